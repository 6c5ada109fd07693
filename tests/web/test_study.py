"""The coach's pages: any position, the replay, leaks and practice."""

import json
import re
import threading

import numba
import pytest
from playwright.sync_api import expect

from dicewise import coach, pig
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


def test_the_pad_is_told_only_what_could_come_next(site):
    def after(moves, **more):
        asked = {"game": "perudo", "dice": [1, 1, 1], "moves": moves} | more
        return site.post("/api/analysis/next", json=asked).json()

    assert after("")["bids"] == [[count, face] for count in (1, 2, 3) for face in range(2, 7)]
    assert after("3x5")["bids"] == [[3, 6], [2, 1], [3, 1]]
    assert after("1x4", special=True)["bids"] == [[2, 4], [3, 4]]
    assert after("3x5, 2x5")["bids"] == []
    assert [after(m, game="michigan", dice=[2, 2])["pass"] for m in ("pass", "pass, 1x2")] == [
        True,
        False,
    ]


def is_on_screen(locator):
    box, screen = locator.bounding_box(), locator.page.viewport_size
    return 0 <= box["y"] <= screen["height"] - box["height"]


def test_a_table_of_four_is_tapped_in_on_a_phone_and_followed_into_the_next_round(visitor, site):
    page = visitor(f"{site.url}/#/analyse", **PHONE)
    editor, gist, coach = (
        page.get_by_role("region", name=name, exact=True)
        for name in ("The position", "The coach, in short", "The coach")
    )
    editor.get_by_label("Game").select_option("Perudo")  # Two taps, and eleven more.
    taps = [f"Add a {face}" for face in (2, 3, 3, 4, 6)]
    taps += [f"Add a player with {count} dice" for count in (5, 2, 4)]
    for name in *taps, "3 fives", "4 fives", "5 threes":
        button(editor, name).tap()
    expect(coach).to_contain_text("Player 4 bids five threes")
    expect(gist).to_contain_text(re.compile("^Best: .*Lose a die"))
    assert page.url.endswith("?game=perudo&cup=23346&dice=5,5,2,4&moves=3x5,+4x5,+5x3")
    assert (page.evaluate("scrollY"), is_on_screen(gist), fits_a_phone(page)) == (0, True, True)
    expect(button(editor, "5 fours")).to_be_visible()
    assert button(editor, "5 twos").count() == 0

    again = visitor(page.url)
    expect(again.locator(".coach")).to_have_text(coach.text_content())
    button(again, "Dudo").click()
    expect(again.locator(".tries li")).to_contain_text("needs 3 of the 11 dice")

    editor.get_by_label("This round's moves").fill("5x4, <b>2x3")
    expect(gist).to_contain_text("Move ")
    assert (is_on_screen(gist), gist.locator("b").count()) == (True, 0)

    button(editor, "Next round").tap()
    button(page.get_by_role("dialog"), "Player 3$").tap()
    expect(editor.get_by_role("checkbox", name="Palifico")).to_be_checked()
    assert page.url.endswith("?game=perudo&dice=5,5,1,4&special=true")


def test_a_push_is_tapped_in_and_a_lost_answer_is_asked_for_again(visitor, site):
    page = visitor(f"{site.url}/#/analyse?cup=4416&dice=4,5,5&moves=2x3,5x4")
    button(page, "That bid pushed").click()
    page.route("**/api/analysis", lambda route: route.abort())
    button(page, "They pushed a 4").click()
    expect(page.locator(".gist")).to_contain_text("cannot be reached")
    page.unroute("**/api/analysis")
    button(page, "Try again").click()
    expect(page.locator(".coach")).to_contain_text("Player 3 bids five fours, pushes 4")
    page.get_by_label("Your opponents").select_option("honest")
    expect(page.locator(".coach")).to_contain_text("each opponent is honest")

    page.route("**/api/leaks", lambda route: route.abort(), times=1)
    page.get_by_role("link", name="Your leaks").click()
    button(page, "Try again").click()
    expect(page.locator(".lede")).to_contain_text("Too few games")
    page.set_viewport_size(PHONE["viewport"])
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert fits_a_phone(page)


def test_the_replay_keeps_its_place_and_analyses_each_move_from_its_makers_seat(
    visitor, site, loaded_dice
):
    page, bea = sit_with_programs(visitor, site, name=lambda _: "Bea")
    ann = site.player(bea.id, json.loads(page.evaluate("localStorage.getItem('dicewise.token')")))
    ann.move({"bid": [2, 4]})
    bea.move({"bid": [8, 6]})
    ann.move({"challenge": 1})
    bea.ask("POST", "/resign")
    page.goto(f"{site.url}/#/review/{bea.id}")
    replay = page.get_by_role("region", name="The game, move by move")
    expect(replay).to_contain_text("The cups are shaken")
    expect(replay).not_to_contain_text("resigned")
    assert faces(page, ".replay .ring .hand") == [3, 3, 4, 5, 5]
    page.get_by_label("Open the cups").uncheck()
    assert faces(page, ".replay .ring .hand") == []
    for words in "You bid two fours", "eight sixes was a bluff: it was caught":
        button(page, "Next move").click()
        expect(replay).to_contain_text(words)
    expect(replay).to_contain_text("likelier false than true")

    def analyse(move):
        replay.locator("li", has_text=move).get_by_role("link", name="Analyse this turn").click()
        page.locator(".options").wait_for()
        return page.locator(".editor .held h3").text_content(), faces(page, ".editor .held")

    assert analyse("You bid two fours") == ("Your cup", [1, 2, 4, 4, 6])
    page.go_back()
    assert analyse("Bea bids eight sixes") == ("Bea's cup", [3, 3, 4, 5, 5])
    expect(page.locator(".players bdi")).to_have_text(["Bea", "Ann"])
    page.get_by_label("This round's moves").fill("3x4")
    expect(page.locator(".coach")).to_contain_text(re.compile("Advice for Bea.*Ann bids three"))
    page.go_back()
    button(page, "Next move").click()
    expect(replay).to_contain_text("Bea then resigned.")


def test_a_blunder_is_retried_from_the_leaks_page_and_drilled(visitor, site, loaded_dice):
    page, bea = sit_with_programs(visitor, site)
    button(page, "Sixes").click()
    button(page, "Bid 10 ").click()
    bea.turn()
    bea.ask("POST", "/resign")
    page.goto(f"{site.url}/#/leaks")
    expect(page.locator(".lede")).to_contain_text("Too few games to tell: 1 game and 1 choice")
    expect(page.locator(".graded li")).to_contain_text(re.compile("Bid ten sixes.*blunder"))
    page.get_by_role("link", name="Try again").click()
    expect(page.locator(".retry")).to_contain_text("you played")
    page.go_back()
    page.get_by_role("link", name="Drill them all").click()
    expect(page.locator(".retry")).to_contain_text("Position 1 of 1")
    expect(page.locator(".retry")).not_to_contain_text("you played")
    button(page, "Fours").click()
    button(page, "Bid 3 ").click()
    expect(page.locator(".retry")).to_contain_text("you played")
    button(page, "See your score").click()
    expect(page.locator(".drill h2").first).to_have_text("You found a good move in 1 of 1")
    stranger = site.get("/api/leaks", headers={"Authorization": f"Bearer {'x' * 32}"}).json()
    assert (stranger["games"], stranger["mistakes"]) == ([], [])


def test_a_drill_shows_every_bid_keeps_score_and_is_there_on_coming_back(visitor, site):
    page = visitor(f"{site.url}/#/practice?only=openings&game=dudo", **PHONE)
    with page.expect_response(lambda r: "palifico" in (r.request.post_data or "")) as set_:
        page.get_by_label("Drill").select_option("Palifico")
    found = set_.value.json()
    expect(page.get_by_label("Game")).to_have_value("perudo")
    expect(page.locator(".so-far li")).to_have_count(len(found["view"]["moves"]))
    expect(page.locator(".retry .middle")).to_contain_text("palifico")
    if "bid" in (best := found["best"]["move"]):
        page.locator(".face:enabled").tap()
        button(page, f"Bid {best['bid'][0]} ").tap()
    else:
        page.locator("button.challenge").tap()
    expect(page.locator(".tally-row")).to_have_text("Score: 1 of 1")
    assert (is_on_screen(button(page, "Next")), fits_a_phone(page)) == (True, True)

    page.get_by_role("link", name="Analyse this one").tap()
    expect(page.locator(".gist")).to_contain_text(found["best"]["text"])
    page.go_back()
    button(page, "Next").wait_for()
    assert "".join(map(str, faces(page, ".mine .hand"))) == found["position"]["cup"]
    button(page, "Next").tap()
    expect(page.locator(".retry")).to_contain_text("Position 2 of 10")
    button(page, "Show the coach's move").tap()
    expect(page.locator(".tally-row")).to_have_text("Score: 1 of 2")


def test_a_pig_drill_is_judged_on_the_position_that_its_seed_brings(site):
    asked = {"game": "piglet", "only": "holding-too-late", "seed": 3}
    view = site.post("/api/practice", json=asked).json()["view"]
    judged = site.post("/api/practice", json=asked | {"move": {"hold": True}}).json()["judged"]
    advice = pig.solve("piglet").advise(*view["scores"], view["turn_total"])
    assert judged["played"]["win"] == pytest.approx(advice.hold)


def test_the_analysis_page_takes_lives_and_asks_off_turn(visitor, site):
    page = visitor(f"{site.url}/#/analyse?game=chui-niu&cup=44&dice=2,1,1&moves=4x4", **PHONE)
    page.get_by_label("Player 2's lives").select_option("1 life")
    expect(page.locator(".gist")).to_contain_text("Lose a life")
    assert page.url.endswith("&lives=3,1,3")
    page.get_by_label("Game").select_option("Perudo")
    page.get_by_label("This round's moves").fill("1x4")
    page.get_by_label("Whose turn it is").select_option("Player 3's turn: call calza?")
    expect(page.locator(".gist")).to_contain_text("Best: make no call")
    expect(page.locator(".coach .tried")).to_contain_text(re.compile("Call calza.*blunder"))


def test_a_call_out_of_turn_is_replayed_and_tried_again(visitor, site, loaded_dice):
    table = {"game": "perudo", "rules": {"out_of_turn": True}}
    page, bea, cy = sit_with_programs(visitor, site, 2, table=table)
    ann = site.player(bea.id, json.loads(page.evaluate("localStorage.getItem('dicewise.token')")))
    for player, move in (ann, {"bid": [1, 2]}), (bea, {"bid": [1, 4]}), (ann, {"exact": True}):
        assert player.move(move).status_code == 200
    for player in bea, cy:
        player.ask("POST", "/resign")
    assert cy.ask("GET", "/review").json()["moves"] == []
    assert cy.ask("POST", "/review/1/3", {"move": {"exact": True}}).status_code == 409
    page.goto(f"{site.url}/#/review/{bea.id}?at=1.3")
    call = page.locator(".told li", has_text="out of turn")
    expect(call).to_contain_text("blunder")
    button(call, "Retry").click()
    button(page, "Make no call").click()
    expect(page.locator(".tries li")).to_contain_text(re.compile("^Make no callbest"))


def test_a_leak_leads_to_its_drill_under_the_rules_of_its_table(visitor, site, loaded_dice):
    table = {"game": "perudo", "rules": {"lives": 8}, "dice": 2}
    page, bea = sit_with_programs(visitor, site, table=table)
    ann = site.player(bea.id, json.loads(page.evaluate("localStorage.getItem('dicewise.token')")))
    for _ in range(8):  # Her own wild one proves each bid that she challenges.
        ann.move({"bid": [1, 2]})
        bea.move({"bid": [1, 3]})
        ann.move({"challenge": 1})
    page.goto(f"{site.url}/#/leaks")
    page.locator(".leak", has_text="Challenging too soon").get_by_role("link", name="Drill").click()
    expect(page.get_by_label("Drill")).to_have_value("challenging-too-soon")
    expect(page.locator(".retry .lives")).to_have_count(2)
