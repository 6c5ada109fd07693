from math import comb

import pytest

from dicewise.web._guide import script
from dicewise.web._seats import Setup


def test_the_coach_is_on_against_agents_and_off_among_people_unless_asked_for(site):
    (alone,) = site.table("human", "odds")
    alone.turn()
    assert alone.ask("GET", "/hint").status_code == 200
    assert site.duel()[0].ask("GET", "/hint").status_code == 403
    assert site.duel(coach=True)[0].ask("GET", "/hint").status_code == 200


def test_a_hint_has_playable_moves_and_the_exact_odds_of_the_bid(site):
    first, second = site.duel(coach=True)
    first.move({"bid": [4, 5]})
    assert first.ask("GET", "/hint").status_code == 409
    hint = second.ask("GET", "/hint").json()
    needed = 4 - sum(face in (1, 5) for face in second.view()["cup"])
    ways = sum(comb(5, k) * 2 ** (5 - k) for k in range(max(needed, 0), 6))
    assert hint["bid"]["true"] == pytest.approx(ways / 3**5)
    assert [read["seat"] for read in hint["reads"]] == [first.view()["seat"]]
    assert second.move(hint["options"][0]["move"]).status_code == 200


@pytest.mark.parametrize("options", [{"dice": 2}, {"game": "pig", "goal": 20}])
def test_trying_the_same_move_again_gets_the_reviews_grade(site, options):
    players = site.duel(**options)
    site.play_out(players)
    player, other = players
    before = player.view()
    graded = player.ask("GET", "/review").json()["moves"]
    for move in graded[0], graded[-1]:
        path = f"/review/{move['round']}/{move['move']}"
        assert player.ask("GET", path).json()["turn"] == before["seat"]
        again = player.ask("POST", path, {"move": move["played"]["move"]}).json()
        assert (again["grade"], again["loss"]) == (move["grade"], pytest.approx(move["loss"]))
        assert player.ask("POST", path, {"move": {"bid": [99, 2]}}).status_code == 422
        assert other.ask("POST", path, {"move": move["played"]["move"]}).status_code == 409
    for path in "/review/0/1", "/review/99/1", "/review/1/9999", "/review/1/-1":
        assert player.ask("GET", path).status_code == 422
    assert player.view() == before


def test_the_champions_seat_is_known_and_a_name_does_not_make_one(site):
    (player,) = site.table("human", "champion", "odds")
    player.turn()
    assumed = player.ask("GET", "/hint").json()["assumed"]
    assert assumed == ["Champion is the champion", "Odds is of no known kind"]
    assert player.ask("GET", "/hint?opponents=honest").json()["assumed"] == [
        "each opponent is honest"
    ]
    named, other = site.table("human", "human", name="Champion", coach=True)
    if named.view()["legal"]:
        named.move({"bid": [1, 2]})
    assert other.ask("GET", "/hint").json()["assumed"] == ["Champion is of no known kind"]


@pytest.mark.parametrize(("game", "own"), [("perudo", {"bid": [9, 6]}), ("piglet", {"roll": True})])
def test_a_review_grades_no_scripted_move_and_ends_at_a_resignation(site, game, own):
    created = site.post("/api/guided-games", json={"game": game}).json()
    learner = site.player(created["id"], created["tokens"]["0"])
    lessons = script(Setup(game=game, dice=5, goal=None, coach=True, pace=0, guided=True)).lessons
    for move in *[lesson.move for lesson in lessons if lesson.move][:4], own:
        learner.turn()
        assert learner.move(move).status_code == 200
    learner.ask("POST", "/resign")
    site.play_out([learner])
    review = learner.ask("GET", "/review").json()
    assert [move["played"]["move"] for move in review["moves"]] == [own]
    assert (review["ending"], "at the resignation" in review["summary"]) == ("resignation", True)
    assert learner.ask("GET", "/review/progress").json() == {"done": None}


def test_the_explorer_gives_the_values_of_piglet_to_2(site):
    # By hand: P(1,1,0) = 2/3, P(1,0,0) = 4/5, P(0,1,0) = 2/5 and P(0,0,0) = 4/7.
    policy = site.get("/api/policy/piglet?goal=2").json()
    assert policy["hold"] == [[2, 2], [1, 1]]
    assert policy["win"][0] == pytest.approx([4 / 7, 2 / 5], abs=1e-4)
    start, after_heads = site.get("/api/policy/piglet/0/0?goal=2").json()
    assert start == {"action": "roll", "roll": pytest.approx(4 / 7), "hold": None}
    assert after_heads == pytest.approx({"action": "roll", "roll": 5 / 7, "hold": 3 / 5})


@pytest.mark.parametrize("path", ["pig?goal=201", "pig?goal=0", "piglet/10/0", "piglet/0/-1"])
def test_the_explorer_refuses_what_is_out_of_range(site, path):
    assert site.get(f"/api/policy/{path}").status_code == 422
