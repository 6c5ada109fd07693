"""Bots at someone else's table: the library's client, and `dicewise join`."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, strategies as st

from dicewise import DicewiseError, InputError
from dicewise.agents import RandomAgent, play_game
from dicewise.michigan import record_from_json
from dicewise.web import Client
from dicewise.web._michigan_json import view_from_json, view_to_json
from tests.mixtures import mixtures, starts
from tests.test_docs import FENCE, ROOT
from tests.web.conftest import PATIENCE, random_move
from tests.web.seats import hand_over, invite


def table_for_a_bot(site, *others, **options):
    host, invitations = invite(site, "human", *others, **options)
    return host, f"{site.url}/#/join/{host.id}/{invitations['1']}"


@pytest.fixture
def background():
    pool = ThreadPoolExecutor(1)
    yield pool.submit
    pool.shutdown(wait=False)


@given(starts(4), mixtures(), st.integers(0, 2**32))
def test_a_view_is_the_same_after_the_wire(start, rules, seed):
    class Clumsy(RandomAgent):
        def act(self, view):
            return None if self.rng.random() < 0.1 else super().act(view)

    record = play_game([Clumsy() for _ in start], dice=start, rules=rules, seed=seed)
    for number, state in list(enumerate(record.states()))[::5]:
        view = state.view(seat := number % len(start))
        sent = view_to_json(view, record.players, {}) | {"seat": seat}
        assert view_from_json(sent, rules) == view


class Witness(RandomAgent):
    def __init__(self):
        super().__init__(1)
        self.acted, self.observed = [], []

    def act(self, view):
        self.acted.append(view)
        return super().act(view)

    def observe(self, view):
        self.observed.append(view)


@pytest.mark.parametrize("table", [{"game": "perudo"}, {"rules": {"exact": "spot-on"}}])
def test_an_agent_gets_the_views_that_it_would_get_at_home(site, background, table):
    host, link = table_for_a_bot(site, "random", dice=2, **table)
    with Client(link, agent := Witness()) as client:
        playing = background(client.play)
        site.play_out([host])
        result = playing.result(PATIENCE)
    record = record_from_json(host.ask("GET", "/record").json())
    views = [state.view(1) for state in record.states()]
    assert agent.acted == [view for view in views if view.turn == 1]
    assert all(view in views and view.turn != 1 for view in agent.observed)
    assert agent.observed[-1] == views[-1]
    assert (result.players[1], result.winner) == ("Witness", views[-1].winner)


def test_an_agents_fault_costs_a_die_and_tells_the_table_nothing(site, background):
    class Broken:
        def act(self, view):
            raise ValueError(f"My secret cup is {view.cup}")

    host, link = table_for_a_bot(site, dice=2)
    with Client(link, Broken()) as client:
        playing = background(client.play)
        while (view := host.wait_for(lambda v: v["legal"] or v["winner"] is not None))["legal"]:
            host.move({"bid": [1, 2]})
        assert not playing.result(PATIENCE).won
    assert [s["moves"][-1]["seat"] for s in view["showdowns"]] == [1, 1]
    assert "secret" not in str(view)


def test_a_bot_outlasts_a_restart_and_takes_its_seat_back(start_process, background):
    site = start_process()
    host, link = table_for_a_bot(site)
    with Client(link, "odds") as client:
        playing = background(client.play)
        host.move(random_move(host.turn(), random.Random(0)))
        site.process.kill()
        site.process.wait()
        site = start_process("--port", site.url.rpartition(":")[2], "--no-browser")
        host = site.player(host.id, host.token)
        bot = site.player(host.id, client.link.split("/")[-2])
        assert hand_over(bot, 1, "random").status_code == 204
        host.wait_for(lambda view: view["players"][1]["agent"] is None)
        site.play_out([host])
        assert playing.result(PATIENCE).winner == host.view()["winner"]


def test_a_bot_gives_up_when_its_patience_is_spent(start_site):
    _, link = table_for_a_bot(start_site())
    with Client(link, "odds", patience=0.3) as client:
        start_site.stop()
        with pytest.raises(DicewiseError, match="Cannot reach"):
            client.play()


def test_a_bot_takes_a_device_link_once_and_its_own_link_until_that_is_withdrawn(site, cli):
    (owner,) = site.table("human", "odds", game="perudo")
    code = site.post("/api/device-links", headers=owner.headers, json={}).json()["link"]
    link = f"{site.url}/#/link/{code}/{owner.id}"
    for bad, agent in (link[:-1], "odds"), (link, "hold-at-20"):
        with pytest.raises(InputError):
            Client(bad, agent)
    with Client(link, "odds") as client, Client(client.link, "odds") as again:
        assert again.rules.name == "perudo"
    listed = site.get("/api/devices", headers=owner.headers).json()["devices"]
    assert [(device["kind"], device["name"]) for device in listed] == [
        ("own", None),
        ("bot", "odds"),
    ]
    assert "has been used" in cli("join", link).stderr
    assert cli("join", client.link, "--withdraw").returncode == 0
    assert "no seat" in cli("join", client.link).stderr
    assert owner.view()["seat"] == 0


def test_an_agent_that_cannot_play_leaves_the_invitation_unused(site):
    host, link = table_for_a_bot(site, game="pig")
    with pytest.raises(InputError):
        Client(link, "odds")
    assert host.view()["players"][1]["empty"]
    with Client(link, "hold-at-20") as client, Client(client.link) as again:
        assert again.rules.goal == 100
    with pytest.raises(InputError, match="already used"):
        Client(link)


@pytest.mark.parametrize(
    "link", ["", "http://127.0.0.1", "file:///#/join/a/b", "http://[/#/join/a/b"]
)
def test_a_link_that_is_no_invitation_is_refused(cli, link):
    result = cli("join", link)
    assert (result.returncode, "not an invitation" in result.stderr) == (2, True)


def test_the_command_plays_a_game_and_its_rematch(site):
    host, link = table_for_a_bot(site, game="piglet", goal=2)
    command = [
        sys.executable,
        "-m",
        "dicewise",
        "join",
        link,
        "--agent",
        "hold-at-1",
        "--games",
        "2",
    ]
    with subprocess.Popen([*command, "--name", "Bot"], stdout=subprocess.PIPE, text=True) as bot:
        try:
            assert bot.stdout.readline().startswith("Seated at Piglet.")
            site.play_out([host])
            rematch = site.player(
                host.wait_for(lambda view: view["rematch"])["rematch"], host.token
            )
            site.play_out([rematch])
            printed = bot.communicate(timeout=PATIENCE)[0]
        finally:
            bot.kill()
    wins = sum(game.view()["winner"] == 1 for game in (host, rematch))
    assert (bot.returncode, printed.endswith(f"Won {wins} of 2.\n")) == (0, True)


def test_the_bots_in_the_docs_play_whole_games(site, background):
    page = (ROOT / "docs" / "server.md").read_text(encoding="utf-8")
    programs = {title: body for _, title, body in FENCE.findall(page)}

    def run(name, argument):
        command = [sys.executable, "-c", programs[name], argument]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    for _ in range(3):  # Either seat may open.
        assert run("bot.py", site.url) in ("Player 1 wins\n", "Odds wins\n")
    host, link = table_for_a_bot(site, dice=1, name="Ann")
    guest = background(run, "guest.py", link)
    site.play_out([host])
    assert guest.result(PATIENCE) == ["Ann wins.\n", "Guest wins.\n"][host.view()["winner"]]
