"""The pages on the solved games: a walk through a round, and the cheat sheets."""

import re
from contextlib import closing

import pypdfium2
import pytest
from playwright.sync_api import expect

from dicewise.equilibrium import Endgame, cheat_sheets, shipped_solution
from tests.web.pages import PHONE, button, fits_a_phone


def test_a_student_walks_a_round_shares_it_prints_the_sheet_and_plays_it(visitor):
    page = visitor(**PHONE)
    page.get_by_role("link", name="Solved").click()
    moves = page.get_by_role("region", name="How often each move is made")
    moves.get_by_role("link", name="3 sixes").click()
    expect(page.locator("h1")).to_have_text("The responder after three sixes")
    moves.get_by_role("link", name="4 twos").click()
    expect(page.locator("h1")).to_have_text("The opener after four twos")

    grid = shipped_solution(Endgame(dice=(5, 5), rules="perudo")).grid("3 6, 4 2")
    expect(moves.locator("li", has_text="Dudo")).to_contain_text(f"{grid.shares[-1]:.0%}")
    expect(page.locator(".given-away p")).to_have_text([*map(str, grid.reads)])
    button(page, "Sixes").click()
    expect(page.locator(".cups li")).to_have_count(0)
    page.get_by_text("Sixes or pacos: 5").click()
    expect(page.locator(".cups li")).to_have_count(6)
    assert fits_a_phone(page)

    link = page.get_by_label("Link to this position").input_value()
    assert link.endswith("#/solved?game=perudo&dice=5,5&after=3x6,4x2&face=6")
    page.reload()
    page.get_by_text("Sixes or pacos: 5").click()
    page.locator(".cups a").first.click()
    expect(page.locator(".coach")).to_contain_text("Perfect play picks it")
    page.go_back()
    page.get_by_role("link", name="Start").click()
    expect(page.locator("h1")).to_have_text("The opener at the start")
    page.get_by_role("combobox", name="Responder").select_option("2")
    expect(page.get_by_label("Link to this position")).to_have_value(re.compile("dice=5,2$"))

    page.get_by_role("link", name="Cheat sheet").click()
    page.locator(".record").wait_for()
    # Jokers come last, to be played: they are house rules.
    for name in sorted(cheat_sheets(), key="jokers".__eq__):
        page.get_by_label("Game").select_option(name)
        expect(page.locator(".record")).to_have_text(cheat_sheets()[name].record)
        assert fits_a_phone(page)
        # Letter paper is shorter than A4.
        with closing(pypdfium2.PdfDocument(page.pdf(format="Letter"))) as document:
            (text,) = (printed.get_textpage().get_text_bounded() for printed in document)
        assert "games against the agent equilibrium" in " ".join(text.split())
        assert "Play against it" not in text
    button(page, "Play against it").click()
    expect(page.locator(".felt")).to_contain_text("Cheat sheet")


def test_every_round_on_offer_is_solved(site):
    games = {game["name"]: game for game in site.get("/api/solutions").json()["games"]}
    assert {name: len(game["dice"]) for name, game in games.items()} == {
        **dict.fromkeys(("perudo", "liars-dice", "dudo", "jokers"), 25),
        **dict.fromkeys(("michigan", "michigan-full"), 3),
        "chui-niu": 1,
    }
    for name, game in games.items():
        assert site.get(f"/api/solutions/{name}").json()["dice"] == max(game["dice"])
        assert site.get(f"/api/solutions/{name}/cheat-sheet").is_success == game["has_cheat_sheet"]


def test_each_move_is_typed_so_that_it_leads_to_the_next_position(site):
    def ask(after):
        asked = {"dice": "2,1", "exacts": "0,1", "after": after}
        return site.get("/api/solutions/michigan", params=asked).json()

    moves = {move["name"]: move for move in ask("")["moves"]}
    for name in "two fives push 5", "one one", "pass":
        turn = ask(moves[name]["typed"])
        assert [move["move"] for move in turn["after"]] == [moves[name]["move"]]
        assert turn["reach"] == pytest.approx(moves[name]["share"])
        assert [m["name"] for m in turn["moves"] if not m["typed"]] == ["challenge"] + ["exact"] * (
            name != "pass"
        )


def test_lives_change_the_chance_and_not_the_play(site):
    ahead, behind = (site.get(f"/api/solutions/chui-niu?lives={n}").json() for n in ("3,1", "1,3"))
    assert ahead["value"] > 0.8 > 0.2 > behind["value"]
    assert ahead["moves"] == behind["moves"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("perduo", "Did you mean 'perudo'"),
        ("perudo?dice=5", "two numbers"),
        ("perudo?dice=9,9", "cannot have 9"),
        ("michigan?dice=2,2", "No solution is shipped"),
        ("michigan?exacts=2,0", "0 or 1"),
        ("perudo?lives=1,1", "lives"),
        ("perudo?after=3x6,2x6", "Move 2, two sixes, is not legal"),
        ("perudo?after=3x6,dudo", "ends the round"),
        ("perudo?face=0", "faces run from 1 to 6"),
        ("perudo?after=" + "1" * 2001, "at most 2000"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_link_is_told_why(site, path, cause):
    answer = site.get(f"/api/solutions/{path}")
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_the_solutions_wait_for_a_player_whose_coach_is_off(site):
    player, _ = site.table("human", "human", coach=False)
    assert site.get("/api/solutions/perudo", headers=player.headers).status_code == 403
