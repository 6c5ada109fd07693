"""Games in SQLite: who sits where, and an append-only log of every move and every die."""

import asyncio
import json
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
from dicewise.web._seats import Seat, Setup

Json = dict[str, Any]
_T = TypeVar("_T")

_LOCK_SECONDS = 5

_GAME = "id, setup, moved, winner, rematch"
_SEAT = "name, person, agent, token, invitation, stood_in, deleted"


@dataclass(frozen=True, slots=True)
class StoredGame:
    id: str
    setup: Setup
    seats: tuple[Seat, ...]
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
            row = (game.id, json.dumps(asdict(game.setup)), game.moved)
            self._db.execute("INSERT INTO games (id, setup, moved) VALUES (?, ?, ?)", row)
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

    async def move_seats(self, token: str, to: str) -> None:
        query = "UPDATE seats SET token = ? WHERE token = ?"
        await self._transact(lambda: self._db.execute(query, (to, token)))

    async def erase(self, game: str, rematch: str | None) -> None:
        """Remove a game. Its own `rematch` then follows the game that it followed."""

        def write() -> None:
            self._db.execute("UPDATE games SET rematch = ? WHERE rematch = ?", (rematch, game))
            for table, column in ("log", "game"), ("seats", "game"), ("games", "id"):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", (game,))

        await self._transact(write)

    async def share_a_table(self, token: str, other: str) -> bool:
        query = """SELECT 1 FROM seats own JOIN seats theirs USING (game)
                   WHERE own.token = ? AND theirs.token = ? AND own.seat != theirs.seat"""
        return await self._historian.read(
            lambda db: bool(db.execute(query, (token, other)).fetchone())
        )

    async def load(self, game: str) -> tuple[StoredGame, list[Json]] | None:
        """A game and its log, oldest entry first."""

        def read(db: sqlite3.Connection) -> tuple[StoredGame, list[Json]] | None:
            row = db.execute(f"SELECT {_GAME} FROM games WHERE id = ?", (game,)).fetchone()
            log = db.execute("SELECT entry FROM log WHERE game = ? ORDER BY version", (game,))
            return (_game(db, row), [json.loads(entry) for (entry,) in log]) if row else None

        return await self._reader.read(read)

    async def games_of(self, token: str, before: tuple[float, str], most: int) -> list[StoredGame]:
        """The games in which this token has a seat, latest first, from `before` a time and id."""
        query = f"""SELECT {_GAME} FROM seats JOIN games ON id = game
                    WHERE token = ? AND NOT deleted AND (moved, id) < (?, ?)
                    ORDER BY moved DESC, id DESC LIMIT ?"""
        return await self._historian.read(
            lambda db: [_game(db, row) for row in db.execute(query, (token, *before, most))]
        )

    async def games_without_coach(self, token: str, most: int) -> list[StoredGame]:
        """This token's unfinished games at which the coach is off, latest first."""
        query = f"""SELECT {_GAME} FROM seats JOIN games ON id = game
                    WHERE token = ? AND winner IS NULL AND NOT json_extract(setup, '$.coach')
                    ORDER BY moved DESC LIMIT ?"""
        return await self._historian.read(
            lambda db: [_game(db, row) for row in db.execute(query, (token, most))]
        )

    async def scores_of(self, token: str) -> list[tuple[str, int, int, int]]:
        """By agent: the games that this token finished by itself, its wins, and the other games."""
        query = """SELECT agent, sum(alone), sum(alone AND won), sum(NOT alone) FROM (
                       SELECT DISTINCT id, other.agent, winner = own.seat AS won,
                                       own.stood_in IS NULL AS alone
                       FROM seats own JOIN games ON id = own.game
                                      JOIN seats other ON id = other.game
                       WHERE own.token = ? AND NOT own.deleted AND winner IS NOT NULL
                             AND NOT other.person AND json_extract(setup, '$.guided') IS NOT 1
                   ) GROUP BY agent ORDER BY count(*) DESC, agent"""
        return await self._historian.read(lambda db: db.execute(query, (token,)).fetchall())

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
    game, setup, moved, winner, rematch = row
    query = f"SELECT {_SEAT} FROM seats WHERE game = ? ORDER BY seat"
    seats = tuple(
        Seat(
            name=name,
            person=bool(person),
            agent=agent,
            token=token,
            invitation=code,
            stood_in=stood_in,
            deleted=bool(deleted),
        )
        for name, person, agent, token, code, stood_in, deleted in db.execute(query, (game,))
    )
    return StoredGame(game, Setup(**json.loads(setup)), seats, moved, winner, rematch)
