"""Games in SQLite: who sits where, and an append-only log of every move and every die."""

import asyncio
import json
import math
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any, TypeVar

from dicewise._support.files import StrPath
from dicewise.web._database import open_database
from dicewise.web._seats import Device, Seat, Setup

Json = dict[str, Any]
_T = TypeVar("_T")

_LOCK_SECONDS = 5

_GAME = "id, setup, opened, moved, winner, rematch"
_SEAT = "name, person, agent, holder, invitation, stood_in, deleted"
_DEVICE = "digest, holder, kind, name, added"


@dataclass(frozen=True, slots=True)
class StoredGame:
    id: str
    setup: Setup
    seats: tuple[Seat, ...]
    opened: float
    moved: float
    winner: int | None = None
    rematch: str | None = None


class Store:
    """One server's hold on a database. A write is on disk by the time that it returns.

    Writes, reads and histories each have a thread, so that none waits for another. With a
    write-ahead log, a reader does not wait for a writer's lock either.
    """

    def __init__(self, path: StrPath) -> None:
        with ExitStack() as stack:
            self._db = open_database(path, stack)
            self._writer = stack.enter_context(ThreadPoolExecutor(1, "store"))
            self._reader, self._historian = _Reader(path, stack), _Reader(path, stack)
            self._cleanup = stack.pop_all()

    def close(self) -> None:
        self._cleanup.close()

    async def add_game(self, game: StoredGame, opening: Json, rematch_of: str | None) -> None:
        def write() -> None:
            row = (game.id, json.dumps(asdict(game.setup)), game.opened, game.moved)
            self._db.execute("INSERT INTO games (id, setup, opened, moved) VALUES (?,?,?,?)", row)
            self._db.execute("UPDATE games SET rematch = ? WHERE id = ?", (game.id, rematch_of))
            self._write_seats(game.id, game.seats)
            self._write_entries(game.id, 0, [opening])

        await self._transact(write)

    async def add_entries(
        self,
        game: str,
        version: int,
        entries: Sequence[Json],
        winner: int | None,
        seats: Sequence[Seat] = (),
    ) -> None:
        """Add to the log from `version` on. Any `seats` change at the same moment."""

        def write() -> None:
            self._write_entries(game, version, entries)
            self._write_seats(game, seats)
            row = (time.time(), winner, game)
            self._db.execute("UPDATE games SET moved = ?, winner = ? WHERE id = ?", row)

        await self._transact(write)

    async def set_seats(self, game: str, seats: Sequence[Seat]) -> None:
        await self._transact(lambda: self._write_seats(game, seats))

    async def set_devices(self, devices: Sequence[Device]) -> None:
        await self._transact(lambda: self._write_devices(devices))

    async def move_seats(self, holder: str, to: str, devices: Sequence[Device]) -> None:
        """The `devices` change at the same moment."""

        def write() -> None:
            self._db.execute("UPDATE seats SET holder = ? WHERE holder = ?", (to, holder))
            self._write_devices(devices)

        await self._transact(write)

    async def device(self, digest: str) -> Device | None:
        query = f"SELECT {_DEVICE} FROM devices WHERE digest = ?"
        row = await self._reader.read(lambda db: db.execute(query, (digest,)).fetchone())
        return Device(*row) if row else None

    async def devices_of(self, holder: str) -> list[Device]:
        query = f"SELECT {_DEVICE} FROM devices WHERE holder = ? ORDER BY added"
        return await self._reader.read(
            lambda db: [Device(*row) for row in db.execute(query, (holder,))]
        )

    async def erase(self, game: str, rematch: str | None) -> None:
        """Remove a game. Its own `rematch` then follows the game that it followed."""

        def write() -> None:
            self._db.execute("UPDATE games SET rematch = ? WHERE rematch = ?", (rematch, game))
            for table, column in ("log", "game"), ("seats", "game"), ("games", "id"):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", (game,))

        await self._transact(write)

    async def share_a_table(self, holder: str, other: str) -> bool:
        query = """SELECT 1 FROM seats own JOIN seats theirs USING (game)
                   WHERE own.holder = ? AND theirs.holder = ? AND own.seat != theirs.seat"""
        return await self._historian.read(
            lambda db: bool(db.execute(query, (holder, other)).fetchone())
        )

    async def load(self, game: str) -> tuple[StoredGame, list[Json]] | None:
        """A game and its log, oldest entry first."""

        def read(db: sqlite3.Connection) -> tuple[StoredGame, list[Json]] | None:
            row = db.execute(f"SELECT {_GAME} FROM games WHERE id = ?", (game,)).fetchone()
            log = db.execute("SELECT entry FROM log WHERE game = ? ORDER BY version", (game,))
            return (_game(db, row), [json.loads(entry) for (entry,) in log]) if row else None

        return await self._reader.read(read)

    async def games_of(
        self, holder: str, most: int, before: tuple[float, str] = (math.inf, "")
    ) -> list[StoredGame]:
        """The games in which this holder has a seat, the newest first, from `before` a time and id.

        They go by when they were opened. An order that a move could change would not keep pages.
        """
        query = f"""SELECT {_GAME} FROM seats JOIN games ON id = game
                    WHERE holder = ? AND NOT deleted AND (opened, id) < (?, ?)
                    ORDER BY opened DESC, id DESC LIMIT ?"""
        return await self._historian.read(
            lambda db: [_game(db, row) for row in db.execute(query, (holder, *before, most))]
        )

    async def count_games(self, holder: str) -> int:
        query = "SELECT count(*) FROM seats WHERE holder = ? AND NOT deleted"
        return await self._historian.read(
            lambda db: int(db.execute(query, (holder,)).fetchone()[0])
        )

    async def games_without_coach(self, holder: str, most: int) -> list[StoredGame]:
        """This holder's unfinished games at which the coach is off, latest first."""
        query = f"""SELECT {_GAME} FROM seats JOIN games ON id = game
                    WHERE holder = ? AND winner IS NULL AND NOT json_extract(setup, '$.coach')
                    ORDER BY moved DESC LIMIT ?"""
        return await self._historian.read(
            lambda db: [_game(db, row) for row in db.execute(query, (holder, most))]
        )

    async def scores_of(self, holder: str) -> list[tuple[str, int, int, int]]:
        """By agent: the games that this holder finished alone, their wins, and the other games."""
        query = """SELECT agent, sum(alone), sum(alone AND won), sum(NOT alone) FROM (
                       SELECT DISTINCT id, other.agent, winner = own.seat AS won,
                                       own.stood_in IS NULL AS alone
                       FROM seats own JOIN games ON id = own.game
                                      JOIN seats other ON id = other.game
                       WHERE own.holder = ? AND NOT own.deleted AND winner IS NOT NULL
                             AND NOT other.person AND json_extract(setup, '$.guided') IS NOT 1
                   ) GROUP BY agent ORDER BY count(*) DESC, agent"""
        return await self._historian.read(lambda db: db.execute(query, (holder,)).fetchall())

    async def count_open(self, since: float) -> int:
        query = "SELECT count(*) FROM games WHERE winner IS NULL AND moved > ?"
        return await self._reader.read(lambda db: int(db.execute(query, (since,)).fetchone()[0]))

    async def _transact(self, write: Callable[[], object]) -> None:
        deadline = time.monotonic() + _LOCK_SECONDS  # Time in the queue counts too.

        def transaction() -> None:
            patience = max(0, round(1000 * (deadline - time.monotonic())))
            self._db.execute(f"PRAGMA busy_timeout = {patience}")
            with self._db:
                write()

        await asyncio.get_running_loop().run_in_executor(self._writer, transaction)

    def _write_entries(self, game: str, first: int, entries: Sequence[Json]) -> None:
        rows = [(game, version, json.dumps(e)) for version, e in enumerate(entries, first)]
        self._db.executemany("INSERT INTO log VALUES (?, ?, ?)", rows)

    def _write_devices(self, devices: Sequence[Device]) -> None:
        query = f"REPLACE INTO devices ({_DEVICE}) VALUES (?, ?, ?, ?, ?)"
        self._db.executemany(query, map(astuple, devices))

    def _write_seats(self, game: str, seats: Sequence[Seat]) -> None:
        rows = [(game, number, *astuple(seat)) for number, seat in enumerate(seats)]
        self._db.executemany(
            f"REPLACE INTO seats (game, seat, {_SEAT}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows
        )


class _Reader:
    def __init__(self, path: StrPath, stack: ExitStack) -> None:
        db = sqlite3.connect(Path(path).resolve(), check_same_thread=False)
        self._db = stack.enter_context(closing(db))
        self._thread = stack.enter_context(ThreadPoolExecutor(1, "reader"))

    async def read(self, read: Callable[[sqlite3.Connection], _T]) -> _T:
        def at_one_moment() -> _T:
            with self._db, damage_if_it_fails():
                self._db.execute("BEGIN")
                return read(self._db)

        return await asyncio.get_running_loop().run_in_executor(self._thread, at_one_moment)


@contextmanager
def damage_if_it_fails() -> Iterator[None]:
    """SQLite has no checksums, so damage may first show as a stored game that makes no sense."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise sqlite3.DatabaseError("a stored game is damaged") from error


def _game(db: sqlite3.Connection, row: tuple[Any, ...]) -> StoredGame:
    game, setup, opened, moved, winner, rematch = row
    query = f"SELECT {_SEAT} FROM seats WHERE game = ? ORDER BY seat"
    seats = tuple(
        Seat(
            name=name,
            person=bool(person),
            agent=agent,
            holder=holder,
            invitation=code,
            stood_in=stood_in,
            deleted=bool(deleted),
        )
        for name, person, agent, holder, code, stood_in, deleted in db.execute(query, (game,))
    )
    return StoredGame(game, Setup(**json.loads(setup)), seats, opened, moved, winner, rematch)
