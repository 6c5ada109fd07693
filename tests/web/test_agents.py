import os
import threading
import time
from importlib.util import find_spec

import pytest

from dicewise.agents import RandomAgent

GUESTS = """
import os, pathlib, time
HERE = pathlib.Path(__file__).parent

class Steady:
    def act(self, view):
        (HERE / "pid").write_text(str(os.getpid()))
        return view.legal_moves()[0]

class Crasher:
    def act(self, view):
        raise RuntimeError(f"my cup is {view.cup}")
"""


@pytest.fixture
def guest(tmp_path):
    (tmp_path / "agents.py").write_text(GUESTS)
    return lambda name: [f"{tmp_path / 'agents.py'}:{name}"]


def reply_to_a_bid(player):
    """Bid as low as possible, and wait for the agent's answer."""
    view = player.turn()
    player.move({"bid": view["legal"]["bids"][0]})
    return player.turn()


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_agents_that_hang_hold_up_only_their_own_tables(start_site, monkeypatch):
    site, release, stuck = start_site(), threading.Event(), threading.Semaphore(0)
    monkeypatch.setattr(RandomAgent, "act", lambda *_: stuck.release() or release.wait())
    try:
        for _ in range(45):  # More than any default pool of threads.
            (player,) = site.table("human", "random")
            player.move({"bid": [1, 2]}, version=0)
            assert stuck.acquire(timeout=90)
        site.play_out(site.table("human", "odds", dice=2))
        assert player.view()["turn"] == 1
    finally:
        release.set()


def test_a_crash_costs_the_agent_a_die_and_tells_the_table_nothing(start_site, guest):
    site = start_site(agents=guest("Crasher"))
    assert site.get("/api/options").json()["agents"][-1] == "Crasher"
    (player,) = site.table("human", "Crasher", dice=1)
    player.move({"bid": [1, 2]}, version=0)
    view = player.wait_for(lambda view: view["winner"] == 0)
    assert "forfeit" in view["showdown"]["moves"][-1]["move"]
    assert "my cup" not in str(view) + player.ask("GET", "/record").text


@pytest.mark.skipif(os.name != "posix", reason="Signal 0 is POSIX's.")
def test_an_idle_table_frees_its_agents_process_and_plays_on_later(
    start_site, guest, tmp_path, wait_until
):
    site = start_site(agents=guest("Steady"), idle_seconds=0.3, sweep_seconds=0.05)
    (player,) = site.table("human", "Steady")
    version = reply_to_a_bid(player)["version"]
    pid = int((tmp_path / "pid").read_text())
    wait_until(lambda: not is_running(pid) and not site.lobby._tables)
    assert reply_to_a_bid(player)["version"] == version + 2


def test_child_processes_are_limited_and_a_finished_game_frees_its_own(
    start_site, guest, wait_until
):
    site = start_site(agents=guest("Steady"), child_processes=1)
    table = {"seats": ["human", "Steady"], "dice": 2}
    (player,) = site.table(*table["seats"], dice=2)
    player.turn()
    assert site.post("/api/games", json=table).status_code == 429
    site.play_out([player])
    wait_until(lambda: site.post("/api/games", json=table).status_code == 201)


def test_an_agent_missing_after_a_restart_can_be_replaced(start_site, guest):
    (player,) = start_site(agents=guest("Steady")).table("human", "Steady")
    player = start_site().player(player.id, player.token)
    player.wait_for(lambda view: view["players"][1]["abandoned"])
    assert player.ask("PUT", "/seats/1/agent", {"agent": "odds"}).status_code == 204
    assert reply_to_a_bid(player)["players"][1]["name"] == "Odds"


def test_an_agent_takes_at_least_the_tables_pace_over_a_move(site):
    (player,) = site.table("human", "odds", pace=0.3)
    bid = player.turn()["legal"]["bids"][0]
    start = time.monotonic()
    player.move({"bid": bid})
    player.turn()
    assert time.monotonic() - start >= 0.29


@pytest.mark.skipif(not find_spec("soar_sml"), reason="Needs the soar extra.")
def test_soar_takes_over_in_mid_game_without_a_forfeit(site):
    first, second = site.duel(dice=2)
    first.move({"bid": [1, 2]})
    second.move({"bid": [1, 3]})
    seat = first.view()["seat"]
    assert first.ask("PUT", f"/seats/{seat}/agent", {"agent": "soar"}).status_code == 204
    site.play_out([second])
    assert "forfeit" not in second.ask("GET", "/record").text


@pytest.mark.parametrize(
    ("table", "can_play"),
    [
        ({"game": "perudo"}, True),
        ({"game": "perudo", "seats": ["human"] * 3}, False),
        ({"game": "perudo", "rules": {"push": True}}, False),
        ({"game": "michigan"}, False),
    ],
)
def test_equilibrium_is_on_offer_only_where_it_can_be_seated(site, table, can_play):
    table = {"seats": ["human", "human"], **table}
    offered = site.post("/api/agents", json=table).json()
    assert (offered[0], "equilibrium" in offered) == ("champion", can_play)
    player = site.table(*table.pop("seats"), **table)[0]
    assert player.ask("GET", "/agents").json() == offered
    handed = player.ask("PUT", "/seats/0/agent", {"agent": "equilibrium"})
    assert handed.status_code == (204 if can_play else 422)
