import secrets
import sqlite3
from contextlib import closing

import pytest

from tests.web.seats import hand_over, history, invite, join, seat_friend


def test_the_host_holds_only_their_own_token(site):
    game = site.create("human", "odds", "human", invite=True)
    assert (set(game["tokens"]), set(game["invitations"])) == ({"0"}, {"2"})
    assert site.player(game["id"], game["invitations"]["2"]).ask("GET").status_code == 401


def test_an_invitation_works_once_and_says_so_to_the_second_comer(site):
    host, invitations = invite(site, "human")
    assert seat_friend(host, invitations["1"], name="Bea").view()["seat"] == 1
    late = join(host, invitations["1"])
    assert late.status_code == 410
    assert "someone else is in your seat" in late.json()["detail"]
    assert "Play on another device" in late.json()["detail"]
    assert host.view()["players"][1]["name"] == "Bea"


def test_reading_an_invitation_or_opening_it_as_the_host_does_not_use_it(site):
    host, invitations = invite(site, "human")
    code = {"invitation": invitations["1"]}
    assert site.post(f"/api/games/{host.id}/invitation", json=code).json()["seat"] == 1
    assert host.ask("POST", "/join", code).status_code == 409
    assert join(host, "not the code").status_code == 401
    assert join(host, invitations["1"]).status_code == 200


def test_a_friend_whose_answer_was_lost_can_join_again_with_the_same_token(site):
    host, invitations = invite(site, "human")
    friend = site.player(host.id, secrets.token_hex(32))
    for _ in range(2):
        answer = friend.ask("POST", "/join", {"invitation": invitations["1"]})
        assert answer.json() == {"seat": 1, "token": friend.token}


def test_no_die_is_shown_until_every_seat_is_taken(site):
    host, invitations = invite(site, "human", "human")
    friend = seat_friend(host, invitations["1"])
    for player in host, friend:
        view = player.view()
        assert (view["cup"], view["turn"], view["legal"]) == ([], None, None)
        assert player.move({"bid": [1, 2]}).status_code == 409
    assert hand_over(host, 2).status_code == 204
    assert len(friend.view()["cup"]) == 5


def test_two_players_never_share_a_name(site):
    host, invitations = invite(site, "human", "odds", "odds", name="Ann")
    seat_friend(host, invitations["1"], name="  ann ")
    assert [p["name"] for p in host.view()["players"]] == ["Ann", "ann 2", "Odds", "Odds 2"]


def test_a_seat_in_use_cannot_be_taken_from_its_player(site):
    host, invitations = invite(site, "human", "human", "odds")
    bea, _ = (seat_friend(host, code) for code in invitations.values())
    assert hand_over(host, 1).status_code == 409
    assert hand_over(host, 3).status_code == 409
    assert hand_over(host, 4).status_code == 404
    assert hand_over(bea, 2).status_code == 409


def test_the_host_hands_an_abandoned_seat_to_an_agent_and_its_player_takes_it_back(start_site):
    site = start_site(absent_seconds=0.2, sweep_seconds=0.05)
    host, invitations = invite(site, "human")
    friend = seat_friend(host, invitations["1"])
    with host.events() as events:
        next(view for view in events if view["players"][1]["abandoned"])
    assert hand_over(host, 1).status_code == 204
    assert host.move({"bid": host.turn()["legal"]["bids"][0]}).status_code == 200
    assert host.turn()["version"] >= 2
    assert friend.ask("POST", "/return").status_code == 204
    host.move({"pass": True})
    assert friend.turn()["players"][1]["agent"] is None


def test_a_player_who_is_connected_but_never_moves_has_abandoned_their_seat(start_site):
    site = start_site(dawdle_seconds=0)
    slow, other = site.duel()
    with slow.events():
        assert hand_over(other, slow.view()["seat"]).status_code == 204


def test_a_rematch_is_one_game_for_all_with_the_same_seats(site):
    players = site.table("human", "odds", "human", dice=1, name="Ann")
    assert players[0].ask("POST", "/rematch").status_code == 409
    site.play_out(players)
    (rematch,) = {player.ask("POST", "/rematch").json()["id"] for player in players}
    assert players[1].view()["rematch"] == rematch
    views = [site.player(rematch, player.token).view() for player in players]
    assert [view["seat"] for view in views] == [0, 2]
    assert [p["name"] for p in views[0]["players"]] == ["Ann", "Odds", "Player 3"]


def test_history_scores_a_token_against_each_agent(site):
    token = secrets.token_hex(32)
    headers = {"Authorization": f"Bearer {token}"}
    wins = []
    for agents in ["odds"], ["odds", "odds", "random"], ["random"], ["reader"]:
        table = {"seats": ["human", *agents], "dice": 1, "invite": True}
        player = site.player(
            site.post("/api/games", headers=headers, json=table).json()["id"], token
        )
        if agents != ["reader"]:
            site.play_out([player])
            wins.append(player.view()["winner"] == 0)
    past = history(player)
    assert [game["winner"] is None for game in past["games"]] == [True, False, False, False]
    assert {s["agent"]: (s["wins"], s["games"]) for s in past["scores"]} == {
        "odds": (wins[0] + wins[1], 2),
        "random": (wins[1] + wins[2], 2),
    }


def test_a_friend_gives_away_an_empty_seat_only_once_the_host_has_gone(start_site):
    site = start_site()
    host, invitations = invite(site, "human", "human")
    bea = seat_friend(host, invitations["1"])
    assert hand_over(bea, 2).status_code == 403
    site.lobby._tables[host.id].presence._seen[0] -= 61
    assert hand_over(bea, 2).status_code == 204


def test_a_stand_ins_moves_are_its_own_in_the_talk_the_review_and_the_score(
    start_site, loaded_dice
):
    site = start_site()
    ann, bea = site.table("human", "human", "random", dice=2, name="Ann")
    hand_over(ann, 0)
    (move,) = bea.turn()["moves"]
    assert (move["by"], move["text"].startswith("Odds, for Ann, ")) == ("odds", True)
    assert ann.view()["moves"][0]["text"].startswith("Odds, for you, ")
    ann.ask("POST", "/return")
    site.play_out([ann, bea])

    site = start_site()
    ann, bea = (site.player(each.id, each.token) for each in (ann, bea))
    made = [m for s in ann.view()["showdowns"] for m in s["moves"] if m["seat"] == 0]
    assert [move["by"] for move in made] == ["odds"] + [None] * (len(made) - 1)
    assert [move["by"] for move in ann.ask("GET", "/review").json()["moves"]] == [
        move["by"] for move in made
    ]
    assert history(ann)["scores"] == [
        {"agent": "random", "games": 0, "wins": 0, "stand_in_games": 1}
    ]
    assert history(bea)["scores"][0]["games"] == 1


def test_a_stand_in_is_named_in_a_pig_game_too(site):
    first, second = site.duel(game="piglet")
    hand_over(first, first.view()["seat"], "hold-at-1")
    assert all(move["text"].startswith("Hold at 1, for Player") for move in second.turn()["moves"])


def test_whoever_asks_for_a_rematch_plays_their_own_seat(site, loaded_dice):
    ann, bea = site.table("human", "human", dice=1)
    hand_over(ann, 0), hand_over(bea, 1)
    ann.wait_for(lambda view: view["winner"] is not None)
    site.lobby._tables[ann.id].presence._seen[1] -= 61
    rematch = site.player(ann.ask("POST", "/rematch").json()["id"], ann.token)
    assert [player["agent"] for player in rematch.view()["players"]] == [None, "odds"]
    assert rematch.view()["legal"]
    assert bea.ask("POST", "/rematch").json()["id"] == rematch.id
    assert [player["agent"] for player in rematch.view()["players"]] == [None, None]


def test_a_friend_who_comes_after_the_game_gets_no_win_and_a_seat_in_the_rematch(site, loaded_dice):
    host, invitations = invite(site, "human", dice=1)
    hand_over(host, 1)
    host.move({"bid": [2, 6]})
    assert host.wait_for(lambda view: view["winner"] is not None)["winner"] == 1
    rematch = host.ask("POST", "/rematch").json()["id"]
    told = site.post(f"/api/games/{host.id}/invitation", json={"invitation": invitations["1"]})
    assert (told.json()["winner"], told.json()["players"][1]["stood_in"]) == (1, "odds")
    bea = seat_friend(host, invitations["1"], name="Bea")
    assert bea.ask("POST", "/rematch").json()["id"] == rematch
    seat = site.player(rematch, bea.token).view()["players"][1]
    assert (seat["name"], seat["agent"], seat["stood_in"]) == ("Bea", None, None)


@pytest.mark.parametrize("name", ["You", " you ", "\u200eYOU", "\uff39ou"])
def test_nobody_is_named_you(site, name):
    host, invitations = invite(site, "human")
    opened = site.post("/api/games", json={"seats": ["human", "odds"], "name": name})
    for answer in opened, join(host, invitations["1"], name=name):
        assert (answer.status_code, "another name" in answer.json()["detail"]) == (422, True)
    assert join(host, invitations["1"], name="Young").status_code == 200


def test_only_the_host_makes_an_invitation_again_and_it_replaces_the_old_one(site):
    host, invitations = invite(site, "human", "human", "odds")
    bea = seat_friend(host, invitations["1"])
    assert bea.ask("POST", "/seats/2/invitation").status_code == 403
    refusals = [host.ask("POST", f"/seats/{seat}/invitation").status_code for seat in (0, 1, 3, 4)]
    assert refusals == [409, 409, 409, 404]
    assert [p["may_invite"] for p in host.view()["players"]] == [False, False, True, False]
    before = host.view()["players"][2]["invitation_id"]
    new = host.ask("POST", "/seats/2/invitation").json()["invitation"]
    assert host.view()["players"][2]["invitation_id"] != before
    assert join(host, invitations["2"]).status_code == 401
    assert seat_friend(host, new).view()["seat"] == 2


def test_an_invitation_made_again_in_a_rematch_ends_the_one_to_the_game_before(site):
    host, invitations = invite(site, "human")
    hand_over(host, 1)
    host.ask("POST", "/resign")
    rematch = site.player(host.ask("POST", "/rematch").json()["id"], host.token)
    new = rematch.ask("POST", "/seats/1/invitation").json()["invitation"]
    assert join(host, invitations["1"]).status_code == 401
    assert seat_friend(rematch, new).view()["seat"] == 1


@pytest.mark.parametrize("restart", [False, True])
def test_a_rematch_does_not_wait_for_someone_who_left_long_ago(start_site, restart):
    site = start_site()
    ann, bea = site.table("human", "human")
    bea.ask("POST", "/resign")
    site.lobby._tables[ann.id].presence._seen[1] -= 61

    def age():
        with closing(sqlite3.connect(site.db)) as db, db:
            db.execute("UPDATE games SET moved = moved - 61")

    ann.site = start_site(age) if restart else site
    rematch = ann.site.player(ann.ask("POST", "/rematch").json()["id"], ann.token)
    assert [player["abandoned"] for player in rematch.view()["players"]] == [False, True]
    assert hand_over(rematch, 1).status_code == 204


def test_a_rematch_leaves_out_someone_who_deleted_the_game(site):
    host, invitations = invite(site, "human", name="Ann")
    bea = seat_friend(host, invitations["1"], name="Bea")
    host.ask("DELETE")
    rematch = site.player(bea.ask("POST", "/rematch").json()["id"], bea.token)
    view = rematch.view()
    assert [(p["name"], p["empty"]) for p in view["players"]] == [
        ("Player 1", True),
        ("Bea", False),
    ]
    assert (view["host"], view["players"][0]["may_invite"]) == (1, True)
    assert history(host)["games"] == []
    hand_over(rematch, 0)
    assert host.ask("POST", "/rematch").status_code == 409
    assert rematch.view()["players"][0]["agent"] == "odds"


def test_a_used_invitation_does_not_bring_back_someone_who_deleted_the_game(site):
    host, invitations = invite(site, "human")
    bea = seat_friend(host, invitations["1"])
    bea.ask("DELETE")
    rematch = host.ask("POST", "/rematch").json()["id"]
    bea.ask("POST", "/join", {"invitation": invitations["1"]})
    assert site.player(rematch, bea.token).ask("GET").status_code == 401
