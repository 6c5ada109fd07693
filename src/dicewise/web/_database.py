"""The SQLite file: its schema, opening it for one server, and copying it."""

import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import StrPath, check_writable, writing_to
from dicewise._support.outputs import FileKind, check_outputs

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
        _check_whole(db, path)
        for version in range(_version(db, path), len(MIGRATIONS)):
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version + 1}"
            db.executescript(f"BEGIN; {MIGRATIONS[version]}; {marks}; COMMIT")
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
    except (sqlite3.Error, OSError) as error:
        if is_damage(error):
            raise _damaged(path) from None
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


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT


def _check_whole(db: sqlite3.Connection, path: StrPath) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise _damaged(path)


def _damaged(path: StrPath) -> InputError:
    return InputError(
        f"{path} is damaged, and is left as it is. Put a backup in its place, or choose another "
        "file with --db."
    )


def backup(file: StrPath, *, db: StrPath | None = None) -> int:
    """Copy the games in `db`, by default the server's own, and say how many there are.

    The copy is of one moment, even while a server is writing. It may replace an earlier backup.
    """
    source = Path(default_db() if db is None else db)
    if not source.is_file():
        raise InputError(f"There is no database {source}.")
    if Path(file).exists() and not Path(file).is_file():
        raise InputError(f"Cannot write {file}: it is not an ordinary file.")
    check_outputs((), [source, f"{source}-wal", f"{source}-shm"], own={FileKind.BACKUP: file})
    target = Path(file).resolve()
    with writing_to(file), TemporaryDirectory(prefix=".dicewise-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)  # It holds every hidden die.
        try:
            with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
                if not _version(live, source):
                    raise InputError(f"{source} holds no games.")
                live.backup(copy)
                _check_whole(copy, source)
                copy.execute("PRAGMA journal_mode = DELETE")
                (games,) = copy.execute("SELECT count(*) FROM games").fetchone()
        except sqlite3.Error as error:
            failure = DicewiseError(f"Cannot copy {source} to {file}: {error}.")
            raise (_damaged(source) if is_damage(error) else failure) from None
        draft.replace(target)
    return int(games)
