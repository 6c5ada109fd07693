"""The table as friends reach it: through a real TLS proxy, on a line that may drop."""

import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from dicewise.web import Client
from tests.web.conftest import PATIENCE, wait_until
from tests.web.pages import act, bid, button, play_to_the_end

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="needs Caddy, as the proxy")

CADDYFILE = """{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    ocsp_stapling off
}}
https://localhost:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy {upstream}
}}
"""


class Proxy:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.folder = f"https://localhost:{self.port}", folder
        self.certificate = folder / "caddy" / "pki" / "authorities" / "local" / "root.crt"
        self.running = ExitStack()

    def start(self, upstream):
        config, log = self.folder / "Caddyfile", self.folder / "caddy.log"
        config.write_text(CADDYFILE.format(port=self.port, upstream=upstream))
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        command = ["caddy", "run", "--config", config]
        errors = self.running.enter_context(log.open("w"))
        caddy = subprocess.Popen(command, env=os.environ | homes, stderr=errors)
        self.running.enter_context(caddy)
        self.running.callback(caddy.kill)
        wait_until(
            lambda: "serving initial" in log.read_text() and any(self.folder.rglob("localhost.crt"))
        )


@pytest.fixture
def proxy(tmp_path):
    proxy = Proxy(tmp_path)
    with proxy.running:
        yield proxy


def open_a_table(visitor, proxy):
    host = visitor(f"{proxy.url}/#/new", ignore_https_errors=True)
    host.get_by_label("Dice each").select_option("2")
    host.get_by_label("Seat 2").select_option("A friend")
    button(host, "Open the table").click()
    return host, host.get_by_label("Invitation to seat 2").input_value()


def test_a_person_and_a_bot_play_a_whole_game_through_the_proxy(
    visitor, start_process, proxy, monkeypatch
):
    proxy.start(start_process("--port", "0", "--no-browser", "--public-url", proxy.url).url)
    host, link = open_a_table(visitor, proxy)
    assert link.startswith(f"{proxy.url}/#/join/")
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.certificate))
    with ThreadPoolExecutor(1) as pool, Client(link, "odds", patience=1) as bot:
        playing = pool.submit(bot.play)
        play_to_the_end(host, ["[data-key=next]", "button.challenge", ".count", ".face:enabled"])
        won = playing.result(PATIENCE).won
    expect(host.locator(".ending h2")).to_have_text("odds wins" if won else "You win!")


def test_a_tab_that_is_cut_off_until_its_seat_is_abandoned_comes_back_to_its_game(
    visitor, start_site, proxy, loaded_dice
):
    site = start_site(public_url=proxy.url, absent_seconds=2, sweep_seconds=0.2)
    proxy.start(site.url)
    host, link = open_a_table(visitor, proxy)
    game, code = link.split("/")[-2:]
    joined = site.post(f"/api/games/{game}/join", json={"invitation": code, "name": "Bea"})
    bea = site.player(game, joined.json()["token"])
    bid(host, "Fours", 1)

    proxy.running.close()
    expect(host.get_by_text("Out of touch")).to_be_visible()
    bea.move({"bid": [2, 3]})
    bea.wait_for(lambda view: view["players"][0]["abandoned"])
    proxy.start(site.url)

    expect(host.get_by_text("Out of touch")).to_be_hidden()
    act(button(host, "Challenge"))
    assert not bea.view()["players"][0]["abandoned"]
    assert bea.view()["showdown"]["loser"] == 0
