import json
import os
import shutil
import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from dicewise import InputError
from dicewise.web import _database
from dicewise.web._store import Store


def test_after_a_kill_every_game_goes_on_from_its_last_acknowledged_move(start_process, wait_until):
    site = start_process()
    tables = [site.table("human", "human", "human", dice=3) for _ in range(2)]
    tables += [site.table("human", "random", "odds"), site.table("human", "hold-at-9", game="pig")]
    acknowledged = {}

    def play(players):
        def note(view):
            acknowledged[view["id"]] = view

        with suppress(httpx.TransportError):
            site.play_out(players, each=note)

    threads = [threading.Thread(target=play, args=(players,)) for players in tables]
    for thread in threads:
        thread.start()
    wait_until(lambda: sum(view["version"] >= 5 for view in list(acknowledged.values())) == 4)
    site.process.kill()
    for thread in threads:
        thread.join()

    restarted = start_process()
    for players in tables:
        last = acknowledged[players[0].id]
        players = [restarted.player(player.id, player.token) for player in players]
        view = players[last["seat"]].view()
        assert view["version"] >= last["version"]
        assert view == last or view["version"] > last["version"]
        restarted.play_out(players, until=view["version"] + 5)


def test_a_restart_keeps_every_die_and_seat(start_site):
    site = start_site()
    first, second = site.duel(game="michigan-full")
    first.move({"bid": [9, 6]})
    second.move({"challenge": first.view()["seat"]})
    mover = first if first.view()["legal"] else second
    mover.move({"bid": [1, 2], "push": mover.view()["cup"][:2]})
    before = [first.view(), second.view()]
    site = start_site()
    assert [site.player(p.id, p.token).view() for p in (first, second)] == before


def test_a_move_that_cannot_be_stored_is_not_made(start_site):
    site = start_site()
    player, _ = site.duel()
    site.lobby.store._db.execute("PRAGMA query_only = ON")
    answer = player.move({"bid": [1, 2]})
    assert (answer.status_code, player.view()["version"]) == (503, 0)
    site.lobby.store._db.execute("PRAGMA query_only = OFF")
    assert player.move({"bid": [1, 2]}).status_code == 200


def test_a_second_server_is_refused_the_same_database(site, cli):
    result = cli("serve", "--port", 0, "--db", site.db)
    assert result.returncode == 2
    assert "Another dicewise server is using" in result.stderr


def test_an_older_database_is_migrated_and_a_newer_one_is_left_alone(
    start_site, tmp_path, monkeypatch
):
    player, _ = start_site().duel()
    before = player.view()
    with monkeypatch.context() as later:
        step = "ALTER TABLE games ADD COLUMN note TEXT"
        later.setattr(_database, "MIGRATIONS", (*_database.MIGRATIONS, step))
        assert start_site().player(player.id, player.token).view() == before
    with pytest.raises(
        InputError, match=rf"version {len(_database.MIGRATIONS) + 1}.*Upgrade dicewise"
    ):
        start_site()


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    Store(tmp_path / "games.db").close()
    monkeypatch.setattr(
        _database, "MIGRATIONS", (*_database.MIGRATIONS, "DROP TABLE log; nonsense")
    )
    with pytest.raises(InputError, match="syntax error"):
        Store(tmp_path / "games.db")
    with closing(sqlite3.connect(tmp_path / "games.db")) as db:
        assert db.execute("SELECT count(*) FROM log").fetchone() == (0,)
        assert db.execute("PRAGMA user_version").fetchone() == (len(_database.MIGRATIONS) - 1,)


def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database, but someone's notes.\n" * 10)
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for name, cause in ("notes.txt", "not a database"), ("other.db", "another program's"):
        with pytest.raises(InputError, match=cause):
            Store(tmp_path / name)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.skipif(os.name != "posix", reason="File modes are POSIX's.")
def test_other_users_cannot_read_the_dice(site):
    assert site.db.stat().st_mode & 0o077 == 0


def test_a_released_database_opens_with_every_game(start_site, tmp_path):
    release = Path(__file__).parents[1] / "released" / "0.1.0"
    shutil.copyfile(release / "games.sqlite3", tmp_path / "games.db")
    site = start_site()
    for seat in json.loads((release / "answers.json").read_text())["views"]:
        view = site.player(seat["view"]["id"], seat["token"]).view()
        assert without_new_fields(view, seat["view"]) == seat["view"]


def without_new_fields(new, old):
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: without_new_fields(new[name], old[name]) for name in old}
    if isinstance(new, list) and isinstance(old, list):
        return [without_new_fields(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT] * 3], ids=["TERM", "INT"])
def test_after_a_stop_the_one_file_holds_every_game(start_process, tmp_path, signals):
    site = start_process()
    site.duel()
    for number in signals:
        site.process.send_signal(number)
        time.sleep(0.02)
    assert (site.process.wait(), site.process.stderr.read()) == (0, "")
    assert games_in(shutil.copy(tmp_path / "games.db", tmp_path / "copy.db")) == 1


def games_in(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM games").fetchone()[0]


def test_a_backup_made_while_serving_holds_every_game(start_site, cli, tmp_path):
    site, copy = start_site(), tmp_path / "copy.db"
    for games in 1, 2:
        player, _ = site.duel()
        assert cli("backup", copy, "--db", site.db).returncode == 0
        assert (games_in(copy), copy.stat().st_mode & 0o077) == (games, 0)
    assert "holds a server's games" in cli("backup", site.db, "--db", copy).stderr
    view, site = player.view(), start_site()
    site.duel()
    site = start_site(before=lambda: shutil.copy(copy, site.db))
    assert (site.player(player.id, player.token).view(), games_in(site.db)) == (view, 2)


@pytest.mark.parametrize(
    "damage", [lambda b: b[:9000], lambda b: b[:8192] + b"x" * (len(b) - 8192)]
)
def test_a_damaged_database_is_named_and_left_alone(cli, tmp_path, damage):
    released = Path(__file__).parents[1] / "released" / "0.1.0" / "games.sqlite3"
    (db := tmp_path / "games.db").write_bytes(damaged := damage(released.read_bytes()))
    for command in ["serve", "--port=0"], ["backup", tmp_path / "copy.db"]:
        done = cli(*command, "--db", db)
        assert (done.returncode, f"{db} is damaged" in done.stderr) == (2, True)
    assert db.read_bytes() == damaged


@pytest.mark.parametrize(
    "change", ["log SET entry = '{'", "log SET entry = '{}'", "games SET setup = 1"]
)
def test_a_damaged_game_is_refused_in_plain_words(start_site, change):
    site = start_site()
    player, _ = site.duel()
    with closing(sqlite3.connect(site.db)) as db, db:
        db.execute(f"UPDATE {change}")
    answer = start_site().player(player.id, player.token).ask("GET")
    assert (answer.status_code, "damaged" in answer.json()["detail"]) == (503, True)


def test_a_locked_database_holds_up_no_read(start_site):
    site = start_site()
    (mover, _), (reader, _) = site.duel(), site.duel()
    site = start_site()
    mover, reader = (site.player(p.id, p.token) for p in (mover, reader))
    with closing(sqlite3.connect(site.db)) as db, ThreadPoolExecutor(1) as pool:
        db.execute("BEGIN EXCLUSIVE")
        move = pool.submit(mover.move, {"bid": [1, 2]})
        time.sleep(0.2)
        assert reader.view()["version"] == 0
        assert len(site.get("/api/history", headers=reader.headers).json()["games"]) == 1
        assert not move.done()
        db.rollback()
        assert move.result().status_code == 200


def test_history_comes_in_pages_with_the_score_of_all_games(start_site):
    site, headers = start_site(), {"Authorization": f"Bearer {'a' * 32}"}
    table = {"seats": ["human", "random", "random"], "dice": 1, "invite": True}
    games = [site.post("/api/games", json=table, headers=headers).json()["id"] for _ in range(5)]
    players = [site.player(game, "a" * 32) for game in games]
    for player in players:
        site.play_out([player])
    pages = [site.get("/api/history?limit=2", headers=headers).json()]
    while before := pages[-1]["next"]:
        pages.append(site.get(f"/api/history?limit=2&before={before}", headers=headers).json())
    assert [[game["id"] for game in page["games"]] for page in pages] == [
        games[:2:-1],
        games[2:0:-1],
        games[:1],
    ]
    wins = sum(player.view()["winner"] == 0 for player in players)
    assert pages[0]["scores"] == [
        {"agent": "random", "games": 5, "wins": wins, "stand_in_games": 0}
    ]
    assert site.get("/api/history?limit=201", headers=headers).status_code == 422
