"""The page, in real Chromium."""

import json
import re

from playwright.sync_api import expect

from dicewise.michigan import record_from_json
from tests.web.conftest import CUPS
from tests.web.pages import (
    PHONE,
    act,
    bid,
    button,
    faces,
    fits_a_phone,
    play_to_the_end,
    sit_with_programs,
)


def test_a_whole_game_against_the_champion_with_its_review_record_and_history(visitor, site):
    page = visitor()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    button(page, "Play the champion").click()
    button(page, "Ask the coach").click()
    expect(page.get_by_role("region", name="The coach")).to_contain_text("≈")
    act(page.locator("[data-key=option-0]"))
    play_to_the_end(page, ["[data-key=next]", "button.challenge", ".count", ".face:enabled"])
    with page.expect_download() as download:
        button(page, "Download the record").click()
    record = record_from_json(json.loads(download.value.path().read_text()))
    won = record.replay().winner == 0
    expect(page.locator(".verdict h2")).to_have_text("You win!" if won else "Champion wins")

    page.get_by_role("link", name="Review the game").click()
    expect(page.get_by_role("img", name="Your chance of winning")).to_be_visible()
    expect(page.get_by_role("region", name="Luck or error?")).to_contain_text("Your errors")
    expect(page.locator(".graded li").first).to_contain_text("best")
    button(page, "Try again").first.click()
    button(page, "Pass").click()
    expect(page.locator(".tries li")).to_contain_text("Pass")
    assert faces(page, ".retry .mine .hand") == list(record.rounds[0].cups[0])

    button(page, "Rematch").click()
    expect(page.locator(".replay")).to_have_count(0)
    expect(page.locator(".middle")).to_contain_text("10 dice in play")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".scores")).to_contain_text(f"Won {int(won)} of 1")
    expect(page.locator(".games .tag")).to_have_text(["open", "won" if won else "lost"])
    assert all(url.startswith((site.url, "blob:")) for url in requested)


def test_two_people_play_from_an_invitation_that_works_once(visitor, site, loaded_dice):
    name = "<img src=x onerror=a()>"
    ann = visitor(f"{site.url}/#/new")
    ann.get_by_label("Your name").fill("Ann")
    ann.get_by_label("Dice each").select_option("1")
    ann.get_by_label("Seat 2").select_option("A friend")
    button(ann, "Open the table").click()
    link = ann.get_by_label("Invitation to seat 2").input_value()
    assert faces(ann, ".table") == []

    friend = visitor(link)
    friend.get_by_label("Your name").fill(name)
    button(friend, "Take the seat").click()
    expect(ann.locator(".ring .name")).to_have_text(name)
    expect(visitor(link).get_by_role("alert").first).to_contain_text("already used")
    assert faces(ann, ".table") == [1]
    expect(button(ann, "Ask the coach")).to_have_count(0)

    bid(ann, "Threes", 2)
    button(friend, "Challenge").dblclick()
    expect(ann.locator(".verdict h2")).to_have_text(f"{name} loses a die and is out.")
    expect(friend.locator(".verdict")).to_contain_text("two threes, counting one wild one")
    for page in ann, friend:
        button(page, "See the result").click()
    button(ann, "Rematch").click()
    button(friend, "Join the rematch").click()
    bid(ann, "Twos", 1)
    expect(friend.locator(".talk")).to_contain_text("Ann bids one two.")
    expect(ann.locator("main img")).to_have_count(0)


def test_push_pass_and_exact(visitor, site, loaded_dice):
    page, bea, cal = sit_with_programs(visitor, site, others=2)
    for place in 0, 2, 3, 4, 1, 4:  # The fifth die is refused, and the six is taken back.
        page.locator(".pushable").nth(place).click()
    bid(page, "Fours", 4)
    assert faces(page, ".mine .pushed") == [1, 4, 4]
    assert bea.view()["pushed"][0] == [1, 4, 4]

    bea.move({"bid": [5, 4]})
    cal.move({"pass": True})
    expect(button(page, "Challenge the bid")).to_contain_text("BBBBBBBBB")
    expect(button(page, "Challenge the pass")).to_contain_text("CCCCCCCCC")
    act(button(page, "Pass"))
    bea.move({"bid": [6, 4]})
    cal.move({"bid": [6, 5]})
    button(page, "Fours").click()
    expect(page.locator(".count").first).to_have_accessible_name("Bid 7 fours")
    expect(button(page, "Pass")).to_have_count(0)

    button(page, "Exact").click()
    expect(page.locator(".verdict")).to_contain_text("the bid of six fives was not exact")
    counted = page.locator(".die.counted").evaluate_all("d => d.map(e => +e.dataset.face)")
    assert sorted(counted) == [1, 5, 5]


def test_a_reload_or_a_dropped_connection_comes_back_to_the_same_game(
    visitor, site, loaded_dice, wait_until
):
    page, bea = sit_with_programs(visitor, site)
    bid(page, "Fours", 2)
    page.reload()
    expect(page.locator(".talk")).to_contain_text("You bid two fours.")
    assert faces(page, ".mine .hand") == list(CUPS[0])

    wait_until(lambda: site.lobby._tables[bea.id].presence.streams)
    site.server.servers[0].get_loop().call_soon_threadsafe(site.lobby.hang_up)
    bea.move({"challenge": 0})
    expect(page.locator(".verdict h2")).to_contain_text("loses a die")
    bea.move({"bid": [1, 3]})
    page.reload()  # The showdown stays until it has been read, though play has gone on.
    act(button(page, "Next round"))
    page.reload()
    expect(button(page, "Challenge")).to_be_visible()


def test_a_tab_in_the_background_holds_no_connection_and_still_hears_its_turn(
    visitor, site, loaded_dice, wait_until
):
    page, bea = sit_with_programs(visitor, site)
    bid(page, "Fours", 2)
    streams = site.lobby._tables[bea.id].presence.streams
    wait_until(lambda: streams)
    hide = """Object.defineProperty(document, 'hidden', {value: true});
              document.dispatchEvent(new Event('visibilitychange'))"""
    page.evaluate(hide)
    wait_until(lambda: not streams)
    bea.move({"bid": [3, 4]})
    expect(page).to_have_title(re.compile("Your turn"))


def test_the_host_hands_a_seat_that_nobody_took_to_an_agent(visitor, site, loaded_dice):
    page = visitor(f"{site.url}/#/new")
    page.get_by_label("Seat 2").select_option("A friend")
    button(page, "Open the table").click()
    page.get_by_label("Agent for seat 2").select_option("Odds")
    button(page, "Hand the seat to").click()
    bid(page, "Sixes", 10)
    expect(page.locator(".verdict h2")).to_have_text("You lose a die, leaving 4.")


def test_ten_seats_fit_a_phone_and_a_bid_is_two_taps(visitor, site, loaded_dice):
    page, second, *_ = sit_with_programs(visitor, site, others=9, color_scheme="dark", **PHONE)
    for control in button(page, "Fives"), button(page, "Bid 9 fives"):
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert fits_a_phone(page)
        control.tap()
    second.turn()
    second.move({"challenge": 0})
    expect(page.locator(".hand .die[data-face]")).to_have_count(50)
    assert fits_a_phone(page)
    for screen in "", "new", "rules", "history", "explore/piglet":
        page.goto(f"{site.url}/#/{screen}")
        page.locator("main h1:not(.unseen)").wait_for()
        assert fits_a_phone(page), screen


def test_a_round_by_keyboard_alone_is_announced(visitor, site, loaded_dice):
    page, bea = sit_with_programs(visitor, site)
    heard = page.get_by_role("log")
    expect(heard).to_contain_text("Round 1. Under your cup: 1, 2, 4, 4, 6. Your turn.")
    for key in "Shift+Tab", "Space", "4", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(heard).to_contain_text("You bid two fours, push 6 and re-roll the rest.")
    bea.move({"bid": [9, 2]})
    expect(heard).to_contain_text("bids nine twos. Your turn.")
    page.keyboard.press("c")
    page.keyboard.press("Enter")
    expect(heard).to_contain_text("loses a die, leaving 4.")
    page.keyboard.press("Enter")
    expect(heard).to_contain_text("Round 2.")


def test_the_page_follows_the_colour_and_motion_settings(visitor, site, loaded_dice):
    page, _ = sit_with_programs(visitor, site, reduced_motion="no-preference")

    def style(selector, name):
        return page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}")

    def redness():
        return int(re.findall(r"\d+", style("body", "backgroundColor"))[0])

    bid(page, "Fours", 2)
    assert (redness() > 200, style(".standing", "animationName")) == (True, "speak")
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    assert (redness() < 50, style(".standing", "animationName")) == (True, "none")


def test_piglet_is_played_to_the_end_and_reviewed_exactly(visitor, site):
    page = visitor(f"{site.url}/#/new")
    page.get_by_label("Game").select_option("Piglet")
    page.get_by_label("Goal").fill("2")
    button(page, "Open the table").click()
    play_to_the_end(page, ["[data-key=roll]:enabled", "[data-key=hold]:enabled"])
    assert "2" in page.locator(".score b").all_inner_texts()
    page.get_by_role("link", name="Review the game").click()
    expect(page.locator("figcaption")).to_contain_text("exact chance")
    expect(page.locator(".ledger")).not_to_contain_text("≈")


def test_the_explorer_gives_the_chances_of_the_state_pointed_at(visitor, site):
    page = visitor(f"{site.url}/#/explore/piglet/2")
    turn = page.get_by_role("region", name="This turn")
    expect(turn).to_contain_text("57.14%")  # 4/7
    page.locator(".plot").hover(position={"x": 5, "y": 5})
    expect(turn).to_contain_text(re.compile(r"You 1, opponent 0.*80\.00%"))  # 4/5
    page.locator(".plot").press("ArrowRight")
    expect(turn).to_contain_text(re.compile(r"You 1, opponent 1.*66\.67%"))  # 2/3


def test_a_position_is_typed_pinned_and_linked_to_with_every_run_of_totals(visitor, site):
    page = visitor(f"{site.url}/#/explore/pig/100")
    for label, number in ("Your score", 41), ("Opponent", 49), ("Turn total", 27):
        page.get_by_role("spinbutton", name=label).fill(str(number))
    expect(page).to_have_url(re.compile("#/explore/pig/100/41/49/27$"))
    friend = visitor(page.get_by_label("Link to this position").input_value())
    friend.locator(".plot").hover(position={"x": 5, "y": 5})
    turn = friend.get_by_role("region", name="This turn")
    expect(turn).to_contain_text("Roll at 0–21, hold at 22–26, roll at 27, hold at 28–")
    expect(turn).to_contain_text("with a turn total of 27")
    friend.get_by_label("Pinned").uncheck()
    friend.locator(".plot").hover(position={"x": 1, "y": 1})
    expect(turn).to_contain_text("You 99, opponent 0")


def test_the_explorer_keeps_a_typed_goal_and_refuses_one_that_is_too_large(visitor, site):
    page = visitor(f"{site.url}/#/explore/piglet/999")
    expect(page.locator("main [role=alert]")).to_contain_text("from 1 to 200")
    page.get_by_label("Goal").fill("30")
    page.get_by_label("Game").select_option("Pig")
    expect(page).to_have_url(re.compile("#/explore/pig/30$"))
    page.goto(f"{site.url}/#/explore/piglet/30/0/29/0")
    expect(page.get_by_role("region", name="This turn")).to_contain_text("you win <0.01% of games")


def test_a_small_table_is_copied_as_the_assignment_prints_it(visitor, site):
    page = visitor(
        f"{site.url}/#/explore/piglet/3", permissions=["clipboard-read", "clipboard-write"]
    )
    button(page, "Copy table").click()
    expect(page.locator("#toast")).to_have_text("Copied the table.")
    assert page.evaluate("navigator.clipboard.readText()") == "1 3 3\n2 2 2\n1 1 1"


def test_history_comes_a_page_at_a_time(visitor, site):
    page = visitor()
    for _ in range(3):
        page.goto(f"{site.url}/#/")
        button(page, "Play the champion").click()
        expect(button(page, "Ask the coach")).to_be_visible()
    page.route("**/history?*", lambda r: r.continue_(url=r.request.url.replace("=50", "=2", 1)))
    page.get_by_role("link", name="History").click()
    expect(page.locator(".games > li")).to_have_count(2)
    button(page, "Older games").click()
    expect(page.locator(".games > li")).to_have_count(3)
    expect(button(page, "Older games")).to_have_count(0)


def test_the_api_page_can_create_a_game(visitor, site):
    page = visitor(f"{site.url}/docs")
    route = page.locator("details").first
    route.locator("summary").click()
    route.get_by_role("button", name="Send").click()
    expect(route.get_by_role("status")).to_contain_text('201 {"id"')
