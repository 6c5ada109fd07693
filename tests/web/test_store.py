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
from tests.web.seats import history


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


@pytest.mark.parametrize(
    "file", ["0.1.0/games.sqlite3", "0.2.0/games.sqlite3", "0.2.0/backup.sqlite3"]
)
def test_a_released_database_opens_with_every_game(start_site, tmp_path, file):
    released = Path(__file__).parents[1] / "released" / file
    shutil.copyfile(released, tmp_path / "games.db")
    site, answers = start_site(), json.loads(released.with_name("answers.json").read_text())
    for seat in answers["views"]:
        view = site.player(seat["view"]["id"], seat["token"]).view()
        assert without_new_fields(view, seat["view"]) == seat["view"]
    if expected := answers.get("history"):
        found = history(site.player(None, answers["views"][0]["token"]))
        assert without_new_fields(found, expected) == expected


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


@pytest.fixture
def crashed(start_site, cli, tmp_path):
    """A backup of 2 games, and a database of 9 as `kill -9` leaves it: with its log beside it."""
    site, copy, db = start_site(), tmp_path / "copy.db", tmp_path / "games.db"
    players = [site.duel()[0] for _ in range(2)]
    assert cli("backup", copy, "--db", db).returncode == 0
    views = [player.view() for player in players]
    site = start_site()  # The log begins again, and so no longer holds every page.
    for _ in range(7):
        site.duel()[0].move({"bid": [1, 2]})
    left = {file: file.read_bytes() for file in tmp_path.glob("games.db*")}
    start_site.stop()
    for file, data in left.items():
        file.write_bytes(data)

    def check_restored():
        site = start_site()
        assert [site.player(player.id, player.token).view() for player in players] == views
        start_site.stop()
        assert games_in(db) == 2

    return copy, db, check_restored


def test_a_backup_copied_into_place_after_a_crash_is_not_given_the_old_log(crashed):
    copy, db, check_restored = crashed
    log = Path(f"{db}-wal").read_bytes()
    shutil.copy(copy, db)
    check_restored()
    assert Path(f"{db}-wal-stale-1").read_bytes() == log


def test_nor_is_it_by_the_next_backup(crashed, cli, tmp_path):
    copy, db, check_restored = crashed
    shutil.copy(copy, db)
    assert json.loads(cli("backup", tmp_path / "b", "--db", db, "--json").stdout)["games"] == 2
    check_restored()


def test_restore_keeps_what_it_replaces_with_its_latest_moves(crashed, cli):
    copy, db, check_restored = crashed
    done = json.loads(cli("restore", copy, "--db", db, "--json").stdout)
    check_restored()
    assert (done["games"], Path(done["kept"]).stat().st_mode & 0o077) == (2, 0)
    assert "Restored 9 games" in cli("restore", done["kept"], "--db", db).stderr
    assert (games_in(db), games_in(db.with_stem("games-replaced-2"))) == (9, 2)


def test_restore_replaces_a_damaged_database_but_not_with_one(crashed, cli, tmp_path):
    copy, db, check_restored = crashed
    (bad := tmp_path / "bad.db").write_bytes(copy.read_bytes()[:9000])
    (notes := tmp_path / "notes.txt").write_text("Some notes.\n" * 20)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for file, cause in (bad, "damaged"), (notes, "not a database"), (db, "own database"):
        done = cli("restore", file, "--db", db)
        assert (done.returncode, cause in done.stderr) == (2, True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    shutil.copy(bad, db)
    assert cli("restore", copy, "--db", db).returncode == 0
    check_restored()


def test_restore_is_refused_while_the_server_runs(start_site, cli, tmp_path):
    site = start_site()
    cli("backup", tmp_path / "copy.db", "--db", site.db)
    player, _ = site.duel()
    assert "Stop it first" in cli("restore", tmp_path / "copy.db", "--db", site.db).stderr
    assert start_site().player(player.id, player.token).view()["version"] == 0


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


def test_a_game_that_moves_between_two_pages_of_history_is_listed_once(site):
    headers, table = {"Authorization": f"Bearer {'b' * 32}"}, {"seats": ["human", "odds"]}
    created = (
        site.post("/api/games", json=table | {"invite": True}, headers=headers) for _ in "abc"
    )
    games = [answer.json()["id"] for answer in created]
    first = site.get("/api/history?limit=2", headers=headers).json()
    for game in games:
        assert site.player(game, "b" * 32).ask("POST", "/resign").status_code == 204
    second = site.get(f"/api/history?limit=2&before={first['next']}", headers=headers).json()
    assert [game["id"] for game in first["games"] + second["games"]] == games[::-1]
