"""The SQLite file: its schema, and opening it for one server."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import platformdirs

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, check_writable
from dicewise._support.text import printable

_log = logging.getLogger("dicewise")

APPLICATION_ID = int.from_bytes(b"dice")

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
    # A game's setup may have house rules and an uneven start, which version 1 would call damage.
    "SELECT 1",
    """
    ALTER TABLE seats ADD COLUMN stood_in TEXT;
    ALTER TABLE seats ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;
    UPDATE seats SET stood_in = agent WHERE person;
    CREATE INDEX games_by_rematch ON games (rematch) WHERE rematch IS NOT NULL
    """,
    # A token with no row in `devices` is its own holder, as every token was before.
    """
    ALTER TABLE seats RENAME COLUMN token TO holder;
    CREATE TABLE devices (
        digest TEXT PRIMARY KEY,
        holder TEXT NOT NULL,
        kind TEXT NOT NULL,
        name TEXT,
        added REAL NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX devices_by_holder ON devices (holder);
    ALTER TABLE games ADD COLUMN opened REAL NOT NULL DEFAULT 0;
    UPDATE games SET opened = moved
    """,
)


def default_db() -> Path:
    try:
        folder = platformdirs.user_data_path("dicewise", appauthor=False, ensure_exists=True)
    except OSError as error:
        raise InputError(f"Cannot make a data folder ({error}). Give a file with --db.") from None
    return folder / "games.sqlite3"


def open_database(path: StrPath, stack: ExitStack) -> sqlite3.Connection:
    """The one connection that writes, to a database that is whole, up to date and ours alone."""
    check_writable(path)
    file = Path(path).resolve()
    if file.exists() and not file.is_file():
        raise InputError(f"Cannot keep games in {path}: it is not an ordinary file.")
    try:
        # It holds every hidden die, so other users of the computer may not read it.
        os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
        set_aside_stale_log(path)
        db = stack.enter_context(closing(sqlite3.connect(file, check_same_thread=False)))
        version_of(db, path)  # Before the lock, so that a wrong path leaves nothing beside it.
        advice = "Use that one, or give this one a database of its own with --db."
        stack.enter_context(lock(path, advice))
        check_whole(db, path)
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        for version in range(version_of(db, path), len(MIGRATIONS)):
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version + 1}"
            db.executescript(f"BEGIN; {MIGRATIONS[version]}; {marks}; COMMIT")
    except (sqlite3.Error, OSError) as error:
        if is_damage(error):
            raise damaged(path) from None
        raise InputError(f"Cannot keep games in {path}: {error}.") from None
    return db


class _InUseError(InputError):
    pass


@contextmanager
def lock(path: StrPath, advice: str = "", seconds: float = 1) -> Iterator[None]:
    """The system drops this lock however a server ends, and readers of the games ignore it."""
    file = beside(path, ".lock")
    with closing(sqlite3.connect(file, timeout=seconds, check_same_thread=False)) as held:
        try:
            held.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise _InUseError(f"Another dicewise server is using {path}. {advice}") from None
        yield


def beside(path: StrPath, ending: str) -> Path:
    """One of the files that go with a database, such as its "-wal"."""
    return Path(f"{Path(path).resolve()}{ending}")


def set_aside_stale_log(path: StrPath) -> None:
    """Call this before SQLite opens a file, or it would write an earlier file's log into it.

    A backup's header says that it keeps no log. So one beside it was left by the file whose place
    it has taken.
    """
    log = beside(path, "-wal")
    if not log.exists():
        return
    # A running server's log is its own. And were it in this process, closing its file here would
    # drop SQLite's locks.
    with suppress(_InUseError), lock(path, seconds=0):
        with Path(path).open("rb") as file:
            header = file.read(72)
        if not header or (header[18:20], header[68:]) == (b"\1\1", APPLICATION_ID.to_bytes(4)):
            kept = next(kept for n in count(1) if not (kept := Path(f"{log}-stale-{n}")).exists())
            log.rename(kept)
            beside(path, "-shm").unlink(missing_ok=True)
            _log.warning("%s", printable(f"Set aside {kept}, the log of an earlier {path}."))


def version_of(db: sqlite3.Connection, path: StrPath) -> int:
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


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT


def check_whole(db: sqlite3.Connection, path: StrPath) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise damaged(path)


def damaged(path: StrPath) -> InputError:
    return InputError(
        f"{path} is damaged, and is left as it is. Put a backup in its place with "
        "dicewise restore, or choose another file with --db."
    )
