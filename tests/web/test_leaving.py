"""Resigning, deleting, changing device, and going on when others have left."""

import json
import random
import re
import sqlite3
from contextlib import closing

import pytest
from hypothesis import example, given, settings, strategies as st
from playwright.sync_api import expect

from dicewise.michigan import record_from_json
from tests.web.conftest import random_move, wait_until
from tests.web.pages import act, bid, button, sit_with_programs
from tests.web.seats import hand_over, history, invite, seat_friend


def test_whoever_is_still_there_can_always_finish_the_game(start_site):
    site = start_site(absent_seconds=1000, dawdle_seconds=10_000)
    deeds = st.sampled_from(["leave", "return", "lose", "play", "resign", "hand over", "delete"])

    @settings(max_examples=30)
    @given(
        st.lists(st.tuples(st.integers(0, 3), deeds), max_size=12), st.integers(0, 3), st.booleans()
    )
    @example([(0, "lose"), (0, "leave"), (1, "leave")], 2, True)
    def check(story, last, all_came):
        host, invitations = invite(site, *["human"] * 3, dice=1)
        people = [host, *(seat_friend(host, c) for c in list(invitations.values())[: 2 + all_came])]
        presence, rng = site.lobby._tables[host.id].presence, random.Random(0)
        stayer = people[last % len(people)]
        for seat, deed in story:
            person = people[seat % len(people)]
            view = person.view()
            if deed == "leave":
                presence._seen[view["seat"]] -= 1001
            elif deed == "return":
                person.ask("POST", "/return")
            elif deed == "resign":
                person.ask("POST", "/resign")
            elif deed == "hand over":
                hand_over(person, view["seat"], "random")
            elif deed == "delete" and person is not stayer:
                person.ask("DELETE")
            elif deed == "lose" and view["legal"]:
                person.ask("POST", "/forfeit", {"version": view["version"]})
            elif deed == "play" and view["legal"]:
                person.move(random_move(view, rng))
        presence._seen = [seen - 1001 for seen in presence._seen]

        def go_on():
            view = stayer.view()
            for seat, player in enumerate(view["players"]):
                if player["abandoned"] and player["may_hand_over"]:
                    assert hand_over(stayer, seat, "random").status_code in (204, 409)
            if view["legal"]:
                stayer.move(random_move(view, rng), view["version"])
            return view["winner"] is not None

        wait_until(go_on)

    check()


@pytest.mark.parametrize("game", ["michigan", "pig"])
def test_a_resignation_heads_up_ends_the_game_at_once_and_lasts(start_site, game):
    on_turn, other = start_site().duel(game=game)
    assert other.ask("POST", "/resign").status_code == 204
    site = start_site()
    on_turn, other = (site.player(each.id, each.token) for each in (on_turn, other))
    view = on_turn.view()
    assert (view["winner"], view["turn"], view["legal"]) == (view["seat"], None, None)
    assert view["players"][1 - view["seat"]]["resigned"]
    assert history(other)["games"][0]["winner"] == view["seat"]
    assert on_turn.ask("POST", "/resign").status_code == 409
    assert [other.ask("GET", path).status_code for path in ("/record", "/review")] == [200, 200]


@pytest.mark.parametrize("game", ["michigan-full", "perudo", "dudo"])
def test_the_others_play_on_after_a_resignation(site, loaded_dice, game):
    ann, bea, cal = site.table("human", "human", "human", game=game, dice=3)
    bea.ask("POST", "/resign")
    assert ann.view()["dice"] == [3, 3, 3]
    view = ann.move({"bid": [1, 2]}).json()
    assert (view["dice"], view["turn"]) == ([3, 0, 3], 2)
    site.play_out([ann, cal])
    record = record_from_json(json.loads(bea.ask("GET", "/record").text))
    assert record.replay().winner == ann.view()["winner"] != 1


def test_the_showdown_with_a_resigned_player_is_shown_and_they_leave_in_one_step(
    visitor, site, loaded_dice
):
    page, bea, cal = sit_with_programs(visitor, site, others=2, name=lambda letter: f"{letter}ea")
    bid(page, "Twos", 1)
    bea.move({"bid": [1, 3]})
    cal.move({"bid": [9, 6]})
    cal.ask("POST", "/resign")
    expect(page.locator(".felt")).to_contain_text(re.compile("resigned", re.IGNORECASE))
    act(button(page, "Challenge"))
    expect(page.locator(".verdict h2")).to_have_text("Cea loses a die, leaving 4.")
    expect(page.locator(".hand .die[data-face]")).to_have_count(15)
    act(button(page, "Next round"))
    expect(page.locator(".verdict h2")).to_have_text("Cea resigns.")
    expect(page.locator(".loss")).to_have_text("\N{MINUS SIGN}4")
    act(button(page, "Next round"))
    expect(page.locator(".middle")).to_contain_text("Round 2")
    expect(page.locator(".talk .round")).to_have_text(["Round 1", "Round 2"])
    expect(page.locator(".talk li", has_text="resigns")).to_have_count(1)


def rows_of(site, game):
    with closing(sqlite3.connect(site.db)) as db:
        return [
            db.execute(f"SELECT count(*) FROM {table} WHERE {column} = ?", (game,)).fetchone()[0]
            for table, column in (("games", "id"), ("seats", "game"), ("log", "game"))
        ]


def test_a_deleted_game_stays_for_the_others_and_is_erased_with_the_last(site):
    ann, bea = site.table("human", "human", "odds", pace=10)
    assert ann.ask("DELETE").status_code == 204
    assert (history(ann)["games"], len(history(bea)["games"])) == ([], 1)
    assert bea.view()["players"][0]["resigned"]
    assert all(rows_of(site, ann.id))
    assert bea.ask("DELETE").status_code == 204
    assert (bea.ask("GET").status_code, rows_of(site, ann.id)) == (404, [0, 0, 0])


def test_a_deleted_game_leaves_the_score_and_the_chain_of_rematches(site):
    (first,) = site.table("human", "odds")
    games = [first]
    for _ in range(2):
        games[-1].ask("POST", "/resign")
        games.append(site.player(games[-1].ask("POST", "/rematch").json()["id"], first.token))
    assert history(first)["scores"][0]["games"] == 2
    games[1].ask("DELETE")
    assert history(first)["scores"][0]["games"] == 1
    assert first.ask("POST", "/rematch").json()["id"] == games[2].id
