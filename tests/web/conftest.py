"""Real servers on loopback: in a thread, or in a process that a test may kill."""

import json
import math
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import httpx
import pytest

from check import BROWSERS
from dicewise import coach
from dicewise.michigan import SecureDice
from dicewise.web._limits import Limits
from dicewise.web._lobby import Lobby
from dicewise.web._menu import AgentMenu
from dicewise.web._serve import Server, listen
from dicewise.web._store import Store

PATIENCE = 15  # Seconds. A guard against hangs on a loaded machine, not a measure of speed.
CUPS = [(1, 2, 4, 4, 6), (3, 3, 4, 5, 5), (2, 2, 3, 6, 6)]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return result


class Site(httpx.Client):
    """A client of one server."""

    def __init__(self, url):
        super().__init__(base_url=url, timeout=PATIENCE, trust_env=False, verify=False)
        self.url = url

    def create(self, *seats, **options):
        answer = self.post("/api/games", json={"game": "michigan", "seats": seats, **options})
        assert answer.status_code == 201, answer.text
        return answer.json()

    def table(self, *seats, **options):
        """A player for each human seat of a new game."""
        game = self.create(*seats, **options)
        return [self.player(game["id"], token) for token in game["tokens"].values()]

    def player(self, game, token):
        return Player(self, game, token)

    def duel(self, **options):
        """Two people, the one on turn first."""
        return sorted(self.table("human", "human", **options), key=lambda p: not p.view()["legal"])

    def play_out(self, players, each=lambda view: None, until=math.inf):
        """Random legal moves to the end, or `until` a version. `each` sees every view."""
        rng = random.Random(0)

        def step():
            for player in players:
                each(view := player.view())
                while view["legal"]:
                    answer = player.move(random_move(view, rng), view["version"])
                    assert answer.status_code == 200, answer.text
                    each(view := answer.json())
            return view["winner"] is not None or view["version"] >= until

        wait_until(step)


class Player:
    def __init__(self, site, game, token):
        self.site, self.id, self.token = site, game, token
        self.headers = {"Authorization": f"Bearer {token}"}

    def ask(self, method, path="", body=None):
        url = f"/api/games/{self.id}{path}"
        return self.site.request(method, url, headers=self.headers, json=body)

    def view(self):
        answer = self.ask("GET")
        assert answer.status_code == 200, answer.text
        return answer.json()

    def wait_for(self, condition):
        return wait_until(lambda: condition(view := self.view()) and view)

    def turn(self):
        return self.wait_for(lambda view: view["legal"])

    def move(self, move, version=None):
        version = self.view()["version"] if version is None else version
        return self.ask("POST", "/moves", {"version": version, "move": move})

    @contextmanager
    def events(self):
        with self.site.stream("GET", f"/api/games/{self.id}/events", headers=self.headers) as live:
            assert live.status_code == 200
            yield (json.loads(line[6:]) for line in live.iter_lines() if line.startswith("data: "))


def random_move(view, rng):
    legal = view["legal"]
    moves = [{kind: True} for kind in ("pass", "exact", "roll", "hold") if legal.get(kind)]
    moves += [{"challenge": seat} for seat in legal.get("challenge", ())]
    for bid in legal.get("bids", ())[:3]:
        moves += [{"bid": bid}] + [{"bid": bid, "push": view["cup"][:1]}] * legal["push"]
    return rng.choice(moves)


@contextmanager
def running(db, *, agents=(), public_url=None, **limits):
    with listen("127.0.0.1", 0) as listener, closing(Store(db)) as store:
        lobby = Lobby(store, AgentMenu(agents), Limits(**limits))
        server = Server(lobby, listener, "127.0.0.1", public_url)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with Site(server.url) as site:
                site.server, site.lobby, site.db = server, lobby, db
                yield site
        finally:
            server.should_exit = True
            thread.join(PATIENCE)


@pytest.fixture(autouse=True, scope="session")
def _compiled_coach():
    """Compiling its kernels may take longer than `PATIENCE`. A solved round has one of its own."""
    for rules in "michigan", "perudo":
        coach.hint(coach.read_position(rules, cup="123", dice=[3, 3], moves="2x3"))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server for the tests that need nothing special of it."""
    with running(tmp_path_factory.mktemp("site") / "games.db") as site:
        yield site


@pytest.fixture
def start_site(tmp_path):
    """Start a server with limits or agents of its own. A later call restarts it."""
    with ExitStack() as stack:

        def start(before=lambda: None, **options):
            stack.close()
            before()
            return stack.enter_context(running(tmp_path / "games.db", **options))

        start.stop = stack.close
        yield start


@pytest.fixture
def start_process(tmp_path):
    """Run `dicewise serve` as a user does, always on the same database."""
    with ExitStack() as stack:

        def start(*arguments, **environment):
            command = [sys.executable, "-m", "dicewise", "serve", "--db", tmp_path / "games.db"]
            process = stack.enter_context(
                subprocess.Popen(
                    [*command, *(arguments or ("--port", "0", "--no-browser"))],
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    text=True,
                    env=os.environ | environment,
                )
            )
            stack.callback(process.kill)
            first_line = process.stdout.readline()
            assert first_line, process.stderr.read()
            site = stack.enter_context(Site(first_line.split()[-1]))
            site.process = process
            return site

        yield start


@pytest.fixture
def loaded_dice(monkeypatch):
    """Seat 0 opens, each seat is dealt from `CUPS`, and every re-roll is fours."""

    def roll(self, count, round, seat, throw):
        return (4,) * count if throw else (*CUPS[seat % 3], 6)[:count]

    monkeypatch.setattr(SecureDice, "roll", roll)
    monkeypatch.setattr(SecureDice, "first", lambda self, players: 0)


@pytest.fixture(name="wait_until")
def wait_until_fixture():
    return wait_until


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    on_path = map(shutil.which, BROWSERS)
    program = os.environ.get("DICEWISE_CHROMIUM") or next(filter(None, on_path), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def visitor(browser, site):
    """Open the page in a new browser profile. No page may fail, or reach for another host."""
    contexts, faults = [], []

    def visit(url=site.url, **options):
        context = browser.new_context(**{"reduced_motion": "reduce", **options})
        contexts.append(context)
        context.set_default_timeout(1000 * PATIENCE)
        context.add_init_script("location.host && localStorage.setItem('dicewise.pace', 0)")
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", lambda said: "Security Policy" in said.text and faults.append(said))
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
