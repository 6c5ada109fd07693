import logging
import os
import signal
import sys
from contextlib import closing

import pytest

from dicewise.web._database import default_db
from dicewise.web._serve import _origin

posix_only = pytest.mark.skipif(os.name != "posix", reason="Uses POSIX signals and scripts.")


@posix_only
def test_serve_prints_a_loopback_address_opens_it_and_stops_cleanly(
    start_process, tmp_path, wait_until
):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o700)
    site = start_process("--port", "0", BROWSER=str(browser))
    assert site.url.startswith("http://127.0.0.1:")
    wait_until(lambda: opened.exists() and opened.read_text() == site.url)
    (player,) = site.table("human", "odds")
    with player.events() as events:
        next(events)
        site.process.send_signal(signal.SIGINT)
        list(events)
    assert site.process.wait() == 0
    assert site.process.stderr.read() == ""


def test_a_port_in_use_is_named(site, cli, tmp_path):
    port = site.url.rpartition(":")[2]
    result = cli("serve", "--port", port, "--db", tmp_path / "games.db")
    assert result.returncode == 2
    assert f"Port {port} is in use" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--port", "70000"], "0 to 65535"),
        (["--db", "no/such/folder/games.db"], "no folder"),
        (["--db", "."], "it is a folder"),
        (["--agent", "missing.py:Bot"], "no file missing.py"),
        (["--public-url", "dice.example.org"], "a scheme and a host"),
        (["--public-url", "https://example.org/dice"], "no path"),
    ],
)
def test_a_bad_option_gets_one_message(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = cli("serve", "--port", 0, "--db", "games.db", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_public_url_is_read_as_a_browser_writes_it():
    assert _origin(" HTTPS://Dice.Example.org:443/ ") == "https://dice.example.org"
    assert _origin("http://den.local:8642") == "http://den.local:8642"


@pytest.mark.skipif(sys.platform != "linux", reason="XDG is Linux's convention.")
def test_games_are_kept_in_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert default_db() == tmp_path / "dicewise" / "games.sqlite3"


def test_a_server_closes_none_of_its_callers_logs(start_site, tmp_path):
    """Some libraries' handlers would close their stream too, which may be pytest's capture."""
    with closing(logging.FileHandler(tmp_path / "log")) as handler:
        start_site()
        assert handler.stream is not None
