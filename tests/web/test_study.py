"""The coach's pages: any position, the replay, leaks and practice."""

import json
import re
import threading

import numba
import pytest
from playwright.sync_api import expect

from dicewise import coach
from tests.web.conftest import PATIENCE
from tests.web.pages import PHONE, button, faces, fits_a_phone, sit_with_programs

ASKED = {"cup": "44166", "dice": [5, 4, 3], "moves": "2x3, 5x4"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"moves": "5x4, 2x3"}, "Move 2"),
        ({"game": "pig"}, "no rule set called"),
        ({"game": "pyproject.toml"}, "no rule set called"),
        ({"rules": {"push": "maybe"}}, "`push` is"),
        ({"dice": [5] * 11}, "players"),
        ({"move": {"bid": [2, 2]}}, "bid at least"),
        ({"move": {}}, "move"),
        ({"opponents": "sly"}, "no kind of opponent"),
    ],
)
def test_a_position_that_cannot_be_gets_its_reason(site, change, cause):
    answer = site.post("/api/analysis", json=ASKED | change)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


def test_a_past_turn_opens_only_once_the_game_is_over_and_has_the_reviews_figures(site):
    player, other = players = site.duel(dice=2)
    assert player.ask("POST", "/analysis/1/1", {}).status_code == 409
    site.play_out(players)
    last = player.ask("GET", "/review").json()["moves"][-1]
    path, move = f"/analysis/{last['round']}/{last['move']}", {"move": last["played"]["move"]}
    found = other.ask("POST", path, move).json()
    assert (found["judged"]["played"], found["hint"]["options"][0]) == (
        last["played"],
        last["best"],
    )
    assert len(found["view"]["showdowns"]) == last["round"] - 1
    assert site.post("/api/analysis", json=found["position"]).status_code == 200


def test_a_hint_that_waits_for_the_compiler_says_so_and_plays_no_move_unasked(
    visitor, site, loaded_dice, monkeypatch
):
    told, hint = threading.Event(), coach.hint

    def first_hint(*arguments, **options):
        numba.njit(lambda: 0)()
        assert told.wait(PATIENCE)
        return hint(*arguments, **options)

    monkeypatch.setattr(coach, "hint", first_hint)
    page, bea = sit_with_programs(visitor, site, table={"coach": True})
    button(page, "Ask the coach").click()
    expect(page.locator(".wait")).to_contain_text("compiling its play-outs")
    told.set()
    page.locator(".option .chances").last.click()
    assert site.get("/api/coach").json() == {"delay": None}
    best = page.locator(".option > span").first.text_content()
    button(page, "Play: ").first.click()
    assert bea.turn()["moves"][0]["text"].startswith("Ann bids" + best[3:].split(",")[0])


def test_a_position_is_tapped_in_on_a_phone_and_its_link_opens_it(visitor, site):
    page = visitor(f"{site.url}/#/analyse", **PHONE)
    editor, coach = (page.get_by_role("region", name=n) for n in ("The position", "The coach"))
    for face in 4, 4, 1, 6:
        button(page, f"Add a {face}").tap()
    button(page, "One more player").tap()
    for face, bid in ("threes", "2 threes"), ("fours", "5 fours"):
        button(editor, f"A bid on {face}").tap()
        button(editor, bid).tap()
    button(page, "That bid pushed").tap()
    button(page, "They pushed a 4").tap()
    expect(coach).to_contain_text("Player 3 bids five fours, pushes 4")
    expect(coach).to_contain_text("Lose a die")
    coach.get_by_label("Your opponents").select_option("honest")
    expect(coach).to_contain_text("each opponent is honest")
    assert page.url.endswith(
        "?game=michigan&cup=4416&dice=4,5,5&moves=2x3,+5x4+push+4&opponents=honest"
    )
    assert fits_a_phone(page)

    again = visitor(page.url)
    expect(again.get_by_role("region", name="The coach")).to_have_text(coach.text_content())
    button(again, "Challenge").click()
    expect(again.locator(".tries li")).to_contain_text("needs 1 of the 9 dice")
    again.get_by_label("This round's moves").fill("5x4, <b>2x3")
    expect(again.get_by_role("status")).to_contain_text("Move ")
    assert again.get_by_role("status").locator("b").count() == 0


def test_the_review_steps_through_the_game_with_the_cups_open_or_closed(visitor, site, loaded_dice):
    page, bea = sit_with_programs(visitor, site)
    ann = site.player(bea.id, json.loads(page.evaluate("localStorage.getItem('dicewise.token')")))
    ann.move({"bid": [2, 4]})
    bea.move({"bid": [8, 6]})
    ann.move({"challenge": 1})
    bea.ask("POST", "/resign")
    page.goto(f"{site.url}/#/review/{bea.id}")
    replay = page.get_by_role("region", name="The game, move by move")
    expect(replay).to_contain_text("The cups are shaken")
    assert faces(page, ".replay .ring .hand") == [3, 3, 4, 5, 5]
    page.get_by_label("Open the cups").uncheck()
    assert faces(page, ".replay .ring .hand") == []
    for words in "You bid two fours", "eight sixes was a bluff: it was caught":
        button(page, "Next move").click()
        expect(replay).to_contain_text(words)
    replay.get_by_role("link", name="Analyse this turn").click()
    expect(page.locator(".options")).to_contain_text(re.compile("^Challenge"))
    expect(page.get_by_label("This round's moves")).to_have_value("2x4, 8x6")


def test_a_blunder_is_retried_from_the_leaks_page(visitor, site, loaded_dice):
    page, bea = sit_with_programs(visitor, site)
    button(page, "Sixes").click()
    button(page, "Bid 10 ").click()
    bea.turn()
    bea.ask("POST", "/resign")
    page.goto(f"{site.url}/#/leaks")
    expect(page.locator(".lede")).to_contain_text("Too few games to tell: 1 game and 1 choice")
    expect(page.locator(".graded li")).to_contain_text(re.compile("Bid ten sixes.*blunder"))
    page.get_by_role("link", name="Try again").click()
    expect(page.locator(".retry")).to_contain_text("You played")
    stranger = site.get("/api/leaks", headers={"Authorization": f"Bearer {'x' * 32}"}).json()
    assert (stranger["games"], stranger["mistakes"]) == ([], [])


def test_practice_grades_a_try_and_deals_another(visitor, site):
    page = visitor(f"{site.url}/#/practice")
    page.locator("button.challenge").first.click()
    expect(page.locator(".tries .tag")).to_have_count(1)
    button(page, "Another position").click()
    expect(page.locator(".tries .tag")).to_have_count(0)
