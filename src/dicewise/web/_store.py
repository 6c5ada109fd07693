"""Games in SQLite: who sits where, and an append-only log of every move and every die."""

import asyncio
import json
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any, TypeVar

from dicewise._errors import InputError
from dicewise._files import StrPath, check_writable
from dicewise.web._seats import Seat, Setup

Json = dict[str, Any]
_T = TypeVar("_T")

APPLICATION_ID = int.from_bytes(b"dice")

_GAME = "id, setup, moved, winner, rematch"
_SEAT = "name, person, agent, token, invitation"

# Migration n takes a database from version n to n + 1. Append; never edit one that has shipped.
MIGRATIONS = (
    """
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        setup TEXT NOT NULL,
        moved REAL NOT NULL,
        winner INTEGER,
        rematch TEXT REFERENCES games
    );
    CREATE INDEX open_games ON games (moved) WHERE winner IS NULL;
    CREATE TABLE seats (
        game TEXT NOT NULL REFERENCES games,
        seat INTEGER NOT NULL,
        name TEXT NOT NULL,
        person INTEGER NOT NULL,
        agent TEXT,
        token TEXT,
        invitation TEXT,
        PRIMARY KEY (game, seat)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_token ON seats (token);
    CREATE TABLE log (
        game TEXT NOT NULL REFERENCES games,
        version INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (game, version)
    ) WITHOUT ROWID;
    """,
)


@dataclass(frozen=True, slots=True)
class StoredGame:
    id: str
    setup: Setup
    seats: tuple[Seat, ...]
    moved: float
    winner: int | None = None
    rematch: str | None = None


class Store:
    """One server's hold on a database. A write is on disk by the time that it returns."""

    def __init__(self, path: StrPath) -> None:
        with ExitStack() as stack:
            self._db = _open(path, stack)
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "store"))
            self._cleanup = stack.pop_all()

    def close(self) -> None:
        self._cleanup.close()

    async def add_game(self, game: StoredGame, opening: Json, rematch_of: str | None) -> None:
        def write() -> None:
            row = (game.id, json.dumps(asdict(game.setup)), game.moved)
            self._db.execute("INSERT INTO games (id, setup, moved) VALUES (?, ?, ?)", row)
            self._db.execute("UPDATE games SET rematch = ? WHERE id = ?", (game.id, rematch_of))
            self._write_seats(game.id, game.seats)
            self._write_entry(game.id, 0, opening)

        await self._transact(write)

    async def add_move(self, game: str, version: int, entry: Json, winner: int | None) -> None:
        def write() -> None:
            self._write_entry(game, version, entry)
            row = (time.time(), winner, game)
            self._db.execute("UPDATE games SET moved = ?, winner = ? WHERE id = ?", row)

        await self._transact(write)

    async def set_seats(self, game: str, seats: Sequence[Seat]) -> None:
        await self._transact(lambda: self._write_seats(game, seats))

    async def load(self, game: str) -> tuple[StoredGame, list[Json]] | None:
        """A game and its log, oldest entry first."""

        def read() -> tuple[StoredGame, list[Json]] | None:
            row = self._db.execute(f"SELECT {_GAME} FROM games WHERE id = ?", (game,)).fetchone()
            log = self._db.execute("SELECT entry FROM log WHERE game = ? ORDER BY version", (game,))
            return (self._game(row), [json.loads(entry) for (entry,) in log]) if row else None

        return await self._transact(read)

    async def games_of(self, token: str) -> list[StoredGame]:
        """Every game in which this token has a seat, latest first."""
        query = f"""SELECT {_GAME} FROM seats JOIN games ON id = game
                   WHERE token = ? ORDER BY moved DESC"""
        return await self._transact(
            lambda: [self._game(row) for row in self._db.execute(query, (token,)).fetchall()]
        )

    async def count_open(self, since: float) -> int:
        query = "SELECT count(*) FROM games WHERE winner IS NULL AND moved > ?"
        return await self._transact(lambda: int(self._db.execute(query, (since,)).fetchone()[0]))

    async def _transact(self, work: Callable[[], _T]) -> _T:
        def transaction() -> _T:
            with self._db:
                return work()

        return await asyncio.get_running_loop().run_in_executor(self._thread, transaction)

    def _write_entry(self, game: str, version: int, entry: Json) -> None:
        self._db.execute("INSERT INTO log VALUES (?, ?, ?)", (game, version, json.dumps(entry)))

    def _write_seats(self, game: str, seats: Sequence[Seat]) -> None:
        rows = [(game, number, *astuple(seat)) for number, seat in enumerate(seats)]
        self._db.executemany(
            f"REPLACE INTO seats (game, seat, {_SEAT}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows
        )

    def _game(self, row: tuple[Any, ...]) -> StoredGame:
        game, setup, moved, winner, rematch = row
        query = f"SELECT {_SEAT} FROM seats WHERE game = ? ORDER BY seat"
        seats = tuple(
            Seat(name=name, person=bool(person), agent=agent, token=token, invitation=invitation)
            for name, person, agent, token, invitation in self._db.execute(query, (game,))
        )
        return StoredGame(game, Setup(**json.loads(setup)), seats, moved, winner, rematch)


def _open(path: StrPath, stack: ExitStack) -> sqlite3.Connection:
    check_writable(path)
    file = Path(path).resolve()
    if file.exists() and not file.is_file():
        raise InputError(f"Cannot keep games in {path}: it is not an ordinary file.")

    def connect(target: Path, timeout: float) -> sqlite3.Connection:
        return stack.enter_context(
            closing(sqlite3.connect(target, timeout=timeout, check_same_thread=False))
        )

    try:
        # It holds every hidden die, so other users of the computer may not read it.
        os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
        db = connect(file, 5)
        _version(db, path)  # Before the lock, so that a wrong path leaves nothing beside it.
        # The system drops this lock however the server ends, and readers of the games ignore it.
        lock = connect(file.with_name(f"{file.name}.lock"), 1)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        for version in range(_version(db, path), len(MIGRATIONS)):
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version + 1}"
            db.executescript(f"BEGIN; {MIGRATIONS[version]}; {marks}; COMMIT")
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(
                f"Another dicewise server is using {path}. "
                "Use that one, or give this one a database of its own with --db."
            ) from None
        raise InputError(f"Cannot keep games in {path}: {error}.") from None
    return db


def _version(db: sqlite3.Connection, path: StrPath) -> int:
    owner, version, tables = (
        int(db.execute(query).fetchone()[0])
        for query in (
            "PRAGMA application_id",
            "PRAGMA user_version",
            "SELECT count(*) FROM sqlite_master",
        )
    )
    if owner != APPLICATION_ID and (owner or version or tables):
        raise InputError(f"{path} is another program's database. Choose a new file with --db.")
    if version > len(MIGRATIONS):
        raise InputError(
            f"{path} has schema version {version}, and this dicewise knows {len(MIGRATIONS)}. "
            "Upgrade dicewise, or choose another file with --db."
        )
    return version
