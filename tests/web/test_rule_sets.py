"""Perudo, liar's dice, Dudo and house rules at the web table."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dicewise.michigan import RULE_SETS, record_from_json
from tests.web.pages import PHONE, act, bid, button, misfits, sit_with_programs
from tests.web.seats import invite

FIRST = Path(__file__).parents[2] / "examples" / "soar" / "first.soar"
EVERY_OPTION = RULE_SETS["dudo"].options | {"push": True}


@pytest.mark.parametrize(
    "asked",
    [
        {"game": "perudo"},
        {"game": "liars-dice", "start": [2, 1, 3]},
        {"game": "perudo", "rules": {"pass": "once", "penalty": "difference"}},
        {"game": "chui-niu", "rules": {"lives": 2}},
        {"game": "Friday night", "rules": EVERY_OPTION},
    ],
)
def test_a_game_keeps_its_rules_through_a_restart_and_in_its_record(start_site, asked):
    site = start_site()
    (player,) = site.table("human", "reader", "champion", dice=3, **asked)
    site.play_out([player], until=3)
    player.site = site = start_site()
    site.play_out([player])
    record = record_from_json(json.loads(player.ask("GET", "/record").text))
    base = RULE_SETS.get(asked["game"], RULE_SETS["dudo"])
    assert record.rules.options == base.options | asked.get("rules", {})
    assert [len(cup) for cup in record.rounds[0].cups] == asked.get("start", [3, 3, 3])
    assert player.ask("GET", "/review").status_code == 200


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"rules": {"exact": "twice"}}, '"once", "calza", "spot-on" or "never"'),
        ({"rules": {"exacts": "once"}}, "Did you mean 'exact'"),
        ({"rules": "michigan-full"}, "rules"),
        ({"game": "pyproject.toml"}, "no game called"),
        ({"game": "pig", "rules": {"push": False}}, "for liar's dice"),
        ({"start": [1, 2, 3]}, "each of the 2 players"),
    ],
)
def test_bad_rules_are_refused_with_the_cause(site, asked, message):
    answer = site.post("/api/games", json={"seats": ["human", "odds"], **asked})
    assert (answer.status_code, message in answer.json()["detail"]) == (422, True)


def test_an_agent_that_cannot_play_the_rules_is_not_seated(start_site):
    pytest.importorskip("soar_sml")
    site = start_site(agents=[f"soar:{FIRST}"])
    answer = site.post("/api/games", json={"game": "perudo", "seats": ["human", "first"]})
    assert answer.json()["detail"] == "first cannot play by these rules. Choose another agent."
    assert site.create("human", "first", game="michigan-full")


@pytest.mark.parametrize(
    ("card", "wilds"),
    [
        ("Perudo: Fair", "pacos are wild"),
        ("Liar's dice: Hard", "nothing is wild"),
        ("Play Expectation: Easy", "ones are wild"),
    ],
)
def test_the_home_page_starts_each_game_in_one_click(visitor, card, wilds):
    page = visitor()
    page.get_by_role("button", name=card).click()
    expect(page.locator(".middle")).to_contain_text(wilds)
    agent = {"Easy": "Expectation", "Fair": "Reader", "Hard": "Champion"}[card.split()[-1]]
    expect(page.locator(".ring .name").first).to_have_text(agent)


def test_chui_niu_shows_lives_apart_from_dice_and_when_ones_stop_being_wild(
    visitor, site, loaded_dice
):
    page, bea = sit_with_programs(visitor, site, table={"game": "chui-niu"}, **PHONE)
    expect(page.locator(".middle")).to_contain_text("ones are wild until bid")
    bid(page, "Ones", 2)
    expect(page.locator(".middle")).to_contain_text("ones are no longer wild")
    bea.move({"bid": [4, 4]})  # There are three fours, and a one.
    act(button(page, "Kai"))
    expect(page.locator(".die.counted")).to_have_count(3)
    expect(page.locator(".verdict h2")).to_contain_text("loses a life, leaving 2.")
    assert misfits(page) == []
    act(button(page, "Next round"))
    expect(page.locator(".lives")).to_have_text([re.compile("2$"), re.compile("3$")])
    expect(page.get_by_role("group", name="BBBBBBBBB, 5 dice, 2 lives")).to_be_visible()
    expect(page.locator(".middle")).to_contain_text("10 dice in play · ones are wild until bid")


@pytest.mark.parametrize(
    ("table", "house_rules"),
    [
        ({"game": "perudo", "rules": {"push": False}}, None),
        (
            {"game": "perudo", "rules": {"penalty": "difference"}},
            ("Perudo", "A lost challenge costs: as many as the bid was out by."),
        ),
        (
            {"game": "Friday night", "rules": EVERY_OPTION},
            ("Dudo", "Show some dice, re-roll the rest: with any bid."),
        ),
    ],
)
def test_an_invitation_gives_the_rules_and_what_is_unusual_in_them(site, table, house_rules):
    host, invitations = invite(site, "human", **table)
    read = site.post(f"/api/games/{host.id}/invitation", json={"invitation": invitations["1"]})
    page = read.json()["rules_page"]
    assert page == host.ask("GET", "/rules").json()
    told = house_rules and {"base": house_rules[0], "changes": [house_rules[1]]}
    assert page["house_rules"] == host.view()["house_rules"] == told


@pytest.mark.parametrize(
    ("game", "told"),
    [
        ("piglet", "Heads scores 1. On tails you lose your turn total"),
        ("pig", "pips that it shows. On a one you lose your turn total"),
        ("two-dice-pig", "On two ones you lose your whole score"),
        ("big-pig", "1 and 1 scores 25; 2 and 2 scores 8;"),
    ],
)
def test_a_pig_table_has_its_rules(site, game, told):
    first, _ = site.table("human", "human", game=game, goal=37)
    text = " ".join(section["text"] for section in first.ask("GET", "/rules").json()["sections"])
    assert (told in text, "first to score 37" in text) == (True, True)


def test_house_rules_are_set_up_in_plain_words_and_read_at_the_table(visitor, site):
    page = visitor(f"{site.url}/#/new")
    page.get_by_label("Game").select_option("Perudo")
    page.locator("summary").click()
    page.get_by_label("Calling a bid exactly right").select_option("Spot on: the others lose a die")
    page.get_by_label("Dice each").select_option("Uneven")
    page.get_by_label("Dice of seat 2").select_option("2 dice")
    page.get_by_role("button", name="Open the table").click()
    expect(page.locator(".middle")).to_contain_text("7 dice in play")
    expect(page.get_by_role("region", name="House rules")).to_contain_text("spot on: the others")
    page.get_by_text("The rules of this table").click()
    headings = ["Bid", "Pacos are wild", "Bidding on pacos", "Dudo", "Spot on", "Palifico"]
    expect(page.locator(".table-rules h2")).to_have_text(headings)
    expect(page.get_by_role("button", name="Pacos")).to_be_visible()
    expect(page.locator("[data-key=pass], .pushable")).to_have_count(0)
