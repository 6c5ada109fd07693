"""An evening on the page: changing device, leaving, coming late, and keeping one's choices."""

import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.web.conftest import CUPS
from tests.web.pages import PHONE, act, bid, button, faces, sit_with_programs
from tests.web.seats import hand_over, invite


def scan(page):
    picture = Image.open(io.BytesIO(page.get_by_role("img", name="QR code").screenshot()))
    (code,) = zxingcpp.read_barcodes(picture)
    return code.text


def own_seat(page, choice):
    button(page, "Your seat").click()
    return button(page, choice)


def test_a_private_link_brings_the_seat_and_the_history_to_a_phone(visitor, site, loaded_dice):
    laptop, bea = sit_with_programs(visitor, site, color_scheme="dark")
    own_seat(laptop, "Play on another device").click()
    phone = visitor(**PHONE)
    button(phone, "Play the champion").click()
    phone.locator(".table").wait_for()
    phone.goto(scan(laptop))
    expect(phone.locator("main")).to_contain_text("1 game, played as Ann")
    button(phone, "Yes, it is my link").click()
    expect(phone).to_have_url(f"{site.url}/#/game/{bea.id}")
    bid(phone, "Fours", 2)
    assert faces(phone, ".mine .hand") == list(CUPS[0])
    expect(laptop.locator(".talk")).to_contain_text("You bid two fours.")
    for page in laptop, phone:
        page.goto(f"{site.url}/#/history")
        expect(page.locator(".games > li")).to_have_count(2)

    phone.goto(f"{site.url}/#/game/{bea.id}")
    phone.locator(".mine .hand").wait_for()
    laptop.get_by_role("link", name="Your devices").click()
    # The laptop came with a secret as 0.2 kept it, which is now listed beside the two browsers.
    for name, left in ("A reusable link", 2), ("Chrome", 1):
        button(laptop, f"Remove {name}").last.click()
        button(laptop.get_by_role("dialog"), "Remove").click()
        expect(laptop.locator(".games > li")).to_have_count(left)
    expect(phone.locator("main")).to_contain_text("You have no seat at this table")
    laptop.goto(f"{site.url}/#/game/{bea.id}")
    expect(laptop.locator(".talk")).to_contain_text("You bid two fours.")


def test_an_invitation_is_scanned_and_a_friends_joining_keeps_the_hosts_choice(visitor, site):
    host = visitor(f"{site.url}/#/new")
    host.get_by_label("Seat 2").select_option("A friend")
    button(host, "Add a friend").click()
    button(host, "Open the table").click()
    host.get_by_label("Agent for seat 3").select_option("Odds")
    button(host, "QR code for seat 2").click()
    friend = visitor(scan(host), **PHONE)
    friend.get_by_label("Your name").fill("\u202aBea\u202c")
    button(friend, "Take the seat").click()
    expect(host.locator(".ring bdi").first).to_have_text(re.compile("^Bea$"))
    expect(host.get_by_label("Agent for seat 3")).to_have_value("odds")


def test_a_host_on_another_device_makes_an_invitation_again(visitor, site):
    laptop = visitor(f"{site.url}/#/new")
    laptop.get_by_label("Seat 2").select_option("A friend")
    button(laptop, "Open the table").click()
    old = laptop.get_by_label("Invitation to seat 2").input_value()
    own_seat(laptop, "Play on another device").click()
    phone = visitor(laptop.get_by_label("Your private link").input_value(), **PHONE)
    button(phone, "Yes, it is my link").click()
    expect(phone.locator(".invitation")).to_contain_text("Seat 2")
    button(phone, "Make a link for seat 2").click()
    new = phone.get_by_label("Invitation to seat 2").input_value()
    expect(laptop.get_by_label("Invitation to seat 2")).to_have_count(0)
    friend = visitor(old)
    expect(friend.locator("main")).to_contain_text("the host has made a newer one")
    friend.goto(new)
    friend.get_by_text("The rules of this table").click()
    expect(friend.get_by_role("heading", name="Push")).to_be_visible()


def test_a_pig_game_keeps_all_its_talk_and_has_its_rules(visitor, site, monkeypatch):
    monkeypatch.setattr("dicewise.pig.Rules.draw", lambda rules, source: rules.outcomes[0])
    monkeypatch.setattr("dicewise.web._pig.PigWebGame.opening", lambda *_: {"first": 1})
    page, bea = sit_with_programs(visitor, site, table={"game": "piglet", "goal": 50})
    page.locator(".race").wait_for()
    for version in range(45):
        bea.move({"roll": True}, version)
    for _ in range(2):
        expect(page.locator(".talk li")).to_have_count(45)
        expect(page.locator(".talk li").first).to_contain_text("heads: 1 this turn")
        page.reload()
    page.get_by_text("The rules of this table").click()
    expect(page.locator(".table-rules")).to_contain_text("The first to score 50 wins")


def test_the_last_player_goes_on_after_the_host_is_out_and_a_friend_leaves(
    visitor, start_site, loaded_dice
):
    site = start_site(absent_seconds=0.5, sweep_seconds=0.05)
    host, invitations = invite(site, "human", "human", dice=1)
    site.post(f"/api/games/{host.id}/join", json={"invitation": invitations["1"], "name": "Bea"})
    page = visitor(f"{site.url}/#/join/{host.id}/{invitations['2']}")
    page.get_by_label("Your name").fill("Cal")
    act(button(page, "Take the seat"))
    host.ask("POST", "/forfeit", {"version": 0})
    act(button(page, "Next round"))
    page.get_by_label("Agent for seat 2").select_option("Odds")
    button(page, "Hand the seat to").click()
    expect(page.locator(".talk")).to_contain_text("Odds, for Bea, bids")


def test_a_player_hands_over_takes_back_resigns_and_deletes(visitor, site, loaded_dice):
    page, bea = sit_with_programs(visitor, site)
    own_seat(page, "Hand my seat to").click()
    expect(page.locator(".talk")).to_contain_text("Champion, for you, ")
    act(button(page, "Take it back"))
    own_seat(page, "Resign").click()
    button(page, "Cancel").click()
    assert bea.view()["winner"] is None
    own_seat(page, "Resign").click()
    page.get_by_role("dialog", name="Resign?").get_by_role("button", name="Resign").click()
    expect(page.locator(".ending")).to_contain_text("BBBBBBBBB winsYou resigned.")
    page.get_by_role("link", name="Review the game").click()
    expect(page.locator(".graded")).to_contain_text("by Champion, your stand-in")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".games .tag")).to_have_text("stand-in")
    button(page, "Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("main")).to_contain_text("No games yet")


def test_a_late_friend_is_told_what_happened_and_sits_in_the_rematch(visitor, site, loaded_dice):
    host, invitations = invite(site, "human", dice=1)
    hand_over(host, 1)
    host.move({"bid": [2, 6]})
    host.wait_for(lambda view: view["winner"] is not None)
    rematch = host.ask("POST", "/rematch").json()["id"]
    page = visitor(f"{site.url}/#/join/{host.id}/{invitations['1']}")
    expect(page.locator(".notice")).to_have_text(
        "That game is over. Odds played your seat, and won."
    )
    page.get_by_label("Your name").fill("Bea")
    button(page, "Join the rematch").click()
    expect(page).to_have_url(f"{site.url}/#/game/{rematch}")
    site.player(rematch, host.token).move({"bid": [1, 2]})
    expect(button(page, "Challenge")).to_be_visible()
    page.get_by_role("link", name="History").click()
    expect(page.locator(".games .tag")).to_have_text(["open", "stand-in"])
    page.goto(f"{site.url}/#/game/{host.id}")
    button(page, "See the result").click()
    expect(page.locator(".ending h2")).to_have_text("Odds wins for you")


def test_a_reload_keeps_the_talk_of_every_round(visitor, site, loaded_dice):
    page, bea = sit_with_programs(visitor, site)
    for count in 9, 8, 7:
        bid(page, "Sixes", count)
        bea.move({"challenge": 0})
        act(button(page, "Next round"))
    page.reload()
    expect(page.locator(".talk .round")).to_have_count(4)
    expect(page.locator(".talk")).to_contain_text("You bid nine sixes.")


def test_a_double_click_on_roll_rolls_once(visitor, site, monkeypatch):
    monkeypatch.setattr("dicewise.pig.Rules.draw", lambda rules, source: rules.outcomes[-1])
    monkeypatch.setattr("dicewise.web._pig.PigWebGame.opening", lambda *_: {"first": 0})
    page, bea = sit_with_programs(visitor, site, table={"game": "pig"})
    button(page, "Roll").hover()
    for clicks in 1, 2:
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(button(page, "Hold")).to_be_enabled()
    act(button(page, "Hold"))
    assert [move["effect"] for move in bea.turn()["moves"]] == ["points", "hold"]


def test_a_refused_name_is_not_remembered(visitor, site):
    page = visitor(f"{site.url}/#/new")
    page.get_by_label("Your name").fill("Ann\x1b")
    button(page, "Open the table").click()
    expect(page.locator("#toast")).to_contain_text("control characters")
    page.goto(f"{site.url}/#/")
    button(page, "Play the champion").click()
    expect(page.locator(".table")).to_be_visible()


def test_set_up_keeps_its_choices(visitor, site):
    page = visitor(f"{site.url}/#/new")
    game, opponent = page.get_by_label(re.compile("^Game")), page.get_by_label("Seat 2", exact=True)
    opponent.select_option("Odds")
    button(page, "Add a friend").click()
    page.locator("summary").click()
    page.get_by_label("A lost challenge costs").select_option("difference")
    game.select_option("pig")
    opponent.select_option("keep-pace")
    page.get_by_label("Goal").press("Backspace")
    page.get_by_label("Goal").press("0")
    expect(opponent).to_have_value("keep-pace")
    game.select_option("michigan")
    page.get_by_label("Your name").fill("Ann")
    page.get_by_role("link", name="Rules").click()
    page.get_by_role("heading", name="How to play").wait_for()
    page.go_back()
    expect(opponent).to_have_value("odds")
    expect(page.get_by_label("Your name")).to_have_value("Ann")
    expect(page.get_by_label("Seat 3", exact=True)).to_have_value("human")
    expect(page.get_by_label("A lost challenge costs")).to_have_value("difference")

    game.select_option("perudo")
    button(page, "Remove seat 3").click()
    opponent.select_option("Equilibrium")
    button(page, "Add a friend").click()
    expect(opponent.locator("[value=equilibrium]")).to_have_count(0)


def test_the_coach_and_a_retry_close_and_give_the_focus_back(visitor, site, loaded_dice):
    page, bea = sit_with_programs(visitor, site, table={"coach": True}, **PHONE)
    button(page, "Ask the coach").click()
    page.locator(".options li").first.wait_for()
    for part in ".mine .hand", ".options li:first-child":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.locator(".coach .legend").scroll_into_view_if_needed()
    expect(page.locator(".mine .hand")).to_be_in_viewport(ratio=1)
    act(button(page, "Close the coach"))
    expect(button(page, "Ask the coach")).to_be_focused()
    bid(page, "Sixes", 9)
    bea.ask("POST", "/resign")
    page.get_by_role("link", name="Review the game").click()
    button(page, "Try again").click()
    button(page, "Show the coach's move").click()
    expect(page.locator("[data-key=best]")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".retry")).to_be_hidden()
    expect(button(page, "Try again")).to_be_focused()


def test_a_win_is_celebrated_unless_motion_is_reduced(visitor, site):
    page, bea = sit_with_programs(visitor, site, reduced_motion="no-preference")
    page.locator(".table").wait_for()
    bea.ask("POST", "/resign")
    die = page.locator(".triumph .die").first
    expect(die).to_have_css("animation-name", "spill")
    page.emulate_media(reduced_motion="reduce")
    expect(die).to_have_css("animation-name", "none")
    expect(page.locator(".triumph h2")).to_have_text("You win!")
