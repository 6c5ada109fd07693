"""The exact call out of turn: people, agents and bots, and the races between them."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from dicewise.agents import OddsAgent, RandomAgent
from dicewise.michigan import Bid, Exact, record_from_json
from dicewise.web import Client
from tests.web.conftest import PATIENCE
from tests.web.pages import PHONE, act, bid, button, misfits, sit_with_programs
from tests.web.seats import hand_over, invite

CALZA = {"game": "perudo", "rules": {"out_of_turn": True}}
CALL, OPENING = {"exact": True}, {"bid": [3, 2]}

pytestmark = pytest.mark.usefixtures("loaded_dice")


@pytest.fixture
def eager(monkeypatch):
    """`random` calls whenever it is asked. The semaphore counts how often that is."""
    asked = threading.Semaphore(0)
    monkeypatch.setattr(RandomAgent, "interrupt", lambda *_: not asked.release(), raising=False)
    return asked


def callers(players):
    return [player.view()["may_interrupt"] for player in players]


def test_anyone_but_the_bidder_may_call_and_the_record_names_them(start_site):
    players = start_site().table(*["human"] * 4, **CALZA)
    ann, _, cal, dee = players
    assert (callers(players), cal.move(CALL).status_code) == ([False] * 4, 409)
    ann.move(OPENING)
    assert (callers(players), cal.view()["legal"]) == ([False, False, True, True], None)
    for player, move in (ann, CALL), (cal, {"bid": [4, 2]}), (cal, CALL | {"seat": 3}):
        assert player.move(move).status_code == 409
    assert players[1].move(CALL | {"seat": 3}).status_code == 422
    assert dee.move(CALL | {"seat": 3}).status_code == 200

    site = start_site()
    players = [site.player(player.id, player.token) for player in players]
    assert (players[0].view()["dice"], players[0].view()["turn"]) == ([5, 5, 5, 4], 3)
    for player in players[1:]:
        player.ask("POST", "/resign")
    record = record_from_json(players[0].ask("GET", "/record").json())
    assert record.rounds[0].steps[-1].move == Exact(seat=3)


def test_nobody_calls_out_of_turn_without_the_rule_or_without_their_seat(site):
    plain = site.table(*["human"] * 3, game="perudo")
    plain[0].move(OPENING)
    assert (callers(plain), plain[2].move(CALL).status_code) == ([False] * 3, 409)

    players = site.table(*["human"] * 4, **CALZA)
    players[0].move(OPENING)
    players[2].ask("POST", "/resign")
    hand_over(players[3], 3)
    assert callers(players) == [False] * 4
    assert [player.move(CALL).status_code for player in players[2:]] == [409, 409]


def test_of_racing_moves_the_first_stands_and_the_others_are_told_whose_it_was(site):
    ann, *others = site.table(*["human"] * 4, **CALZA)
    version = ann.move(OPENING).json()["version"]
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda player: player.move(CALL, version), others))
    (showdown,) = ann.view()["showdowns"]
    first = showdown["moves"][-1]["seat"]
    assert answers.pop(first - 1).status_code == 200
    told = [(answer.status_code, answer.json()["detail"]) for answer in answers]
    assert told == [(409, f"Too late: Player {first + 1} moved first.")] * 2


@pytest.mark.parametrize("seats", [("odds", "human"), ("human", "random", "human")])
def test_an_agent_leaves_people_a_moment_before_it_moves_or_calls(start_site, eager, seats):
    ann, *_ = start_site(call_seconds=0.3).table("human", *seats, **CALZA)
    start = time.monotonic()
    ann.move(OPENING)
    ann.wait_for(lambda view: view["version"] > 1)
    assert time.monotonic() - start >= 0.29


def test_a_stand_in_calls_out_of_turn_while_a_person_thinks(site, eager):
    ann, bea, cal = site.table(*["human"] * 3, **CALZA)
    hand_over(cal, 2, "random")
    ann.move(OPENING)
    view = bea.wait_for(lambda view: view["showdown"])
    call = view["showdown"]["moves"][-1]
    assert (call["seat"], call["move"], call["by"]) == (2, CALL | {"seat": 2}, "random")
    assert [player["stood_in"] for player in view["players"]] == [None, None, "random"]


def test_nothing_shows_that_an_agent_was_about_to_call(start_site, eager, monkeypatch):
    """Neither the views differ, nor does the next move wait for the call's moment to pass."""
    site = start_site(call_seconds=1000)
    monkeypatch.setattr(OddsAgent, "act", lambda *_: Bid(1, 2))

    def heard():
        ann, bea, _ = site.table("human", "human", "random", "human", **CALZA)
        hand_over(ann, 0, "odds")
        with bea.events() as events:
            views = [next(view for view in events if view["version"] == 1)]
            assert eager.acquire(timeout=PATIENCE)
            views.append(bea.view())
            bea.move({"challenge": 0})  # The bid was true, so Bea opens.
            hand_over(bea, 1, "odds")
            views.append(next(view for view in events if view["version"] == 3))
        ann.ask("DELETE")
        while eager.acquire(blocking=False):
            pass
        return [view | {"id": None} for view in views]

    with_a_call = heard()
    monkeypatch.setattr(RandomAgent, "interrupt", lambda *_: eager.release())
    assert heard() == with_a_call


class Caller(OddsAgent):
    def interrupt(self, view):
        return True


def test_a_bot_calls_out_of_turn(start_site):
    site = start_site(call_seconds=0.3)
    ann, invitations = invite(site, "human", "human", dice=2, **CALZA)
    joined = site.post(f"/api/games/{ann.id}/join", json={"invitation": invitations["1"]})
    bea, link = site.player(ann.id, joined.json()["token"]), f"/#/join/{ann.id}/{invitations['2']}"
    with Client(site.url + link, Caller()) as client, ThreadPoolExecutor(1) as pool:
        playing = pool.submit(client.play)
        try:
            ann.move({"bid": [1, 3]})  # There are three, with the paco.
            view = ann.wait_for(lambda view: view["showdown"])
            assert view["showdown"]["moves"][-1]["move"] == CALL | {"seat": 2}
        finally:
            for player in ann, bea:
                player.ask("POST", "/resign")
        assert playing.result(PATIENCE).won


def test_a_bot_on_turn_leaves_the_others_a_moment_to_call(start_site):
    site = start_site(call_seconds=0.3)
    ann, invitations = invite(site, "human", "odds", **CALZA)
    link = f"{site.url}/#/join/{ann.id}/{invitations['1']}"
    with Client(link, "odds") as client, ThreadPoolExecutor(1) as pool:
        playing, start = pool.submit(client.play), time.monotonic()
        ann.move(OPENING)
        ann.wait_for(lambda view: view["version"] > 1)
        waited = time.monotonic() - start
        site.player(ann.id, client.link.split("/")[-2]).ask("DELETE")
        ann.ask("POST", "/resign")
        playing.result(PATIENCE)
    assert waited >= 0.29


def test_three_friends_set_it_up_and_race_for_the_call(visitor, site):
    ann = visitor(f"{site.url}/#/new")
    ann.get_by_label("Game").select_option("Perudo")
    ann.get_by_label("Anyone may call calza, even out of turn").check()
    ann.get_by_label("Your name").fill("Ann")
    ann.get_by_label("Seat 2").select_option("A friend")
    button(ann, "Add a friend").click()
    button(ann, "Open the table").click()
    links = [ann.get_by_label(f"Invitation to seat {n}").input_value() for n in (2, 3)]
    *_, game, code = links[0].split("/")
    joined = site.post(f"/api/games/{game}/join", json={"invitation": code, "name": "Bea"})
    bea = site.player(game, joined.json()["token"])

    cal = visitor(links[1], **PHONE)
    expect(cal.get_by_role("region", name="House rules")).to_contain_text("even out of turn")
    cal.get_by_label("Your name").fill("Cal")
    act(button(cal, "Take the seat"))
    button(ann, "Twos").click()
    act(button(ann, "Bid 3 "))
    expect(button(cal, "Calza!")).to_have_accessible_name("Calza! exactly 3 twos")
    expect(button(ann, "Calza!")).to_have_count(0)
    assert misfits(cal) == []

    # Bea's bid arrives while Cal's call is on its way.
    cal.route("**/moves", lambda route: (bea.move({"bid": [4, 2]}), route.continue_()), times=1)
    button(cal, "Calza!").tap()
    expect(cal.locator("#toast")).to_have_text("Too late: Bea moved first.")
    act(button(ann, "Calza!"))
    told = "Ann calls calza on Bea's four twos, out of turn."
    expect(cal.locator(".verdict")).to_contain_text(told)
    expect(ann.locator(".verdict h2")).to_contain_text("Nobody loses a die.")


def test_a_late_tap_does_not_land_on_what_took_the_buttons_place(visitor, site):
    page, bea, cal = sit_with_programs(visitor, site, 2, table=CALZA, **PHONE)
    bid(page, "Twos", 3)
    bea.move({"bid": [4, 2]})
    call = button(page, "Calza!").bounding_box()
    page.evaluate("window.setTimeout = () => {}")  # The finger is no later, however slow the test.
    cal.move({"bid": [4, 3]})
    dudo = button(page, "Dudo").bounding_box()
    page.touchscreen.tap(call["x"] + call["width"] / 2, dudo["y"] + dudo["height"] / 2)
    expect(page.locator("#toast")).to_have_text("Too late: CCCCCCCCC moved first.")
    assert bea.view()["showdown"] is None
