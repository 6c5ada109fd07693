"""Copying a server's games, and putting a copy back."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from dicewise._common.outputs import FileKind, check_outputs
from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import StrPath, check_writable, writing_to
from dicewise.web._database import (
    beside,
    check_whole,
    damaged,
    default_db,
    is_damage,
    lock,
    set_aside_stale_log,
    version_of,
)


@dataclass(frozen=True, slots=True)
class Restored:
    """How many `games` there now are in `db`, and where the file that it replaced is `kept`."""

    db: Path
    games: int
    kept: Path | None


def backup(file: StrPath, *, db: StrPath | None = None) -> int:
    """Copy the games in `db`, by default the server's own, and say how many there are.

    The copy is of one moment, even while a server is writing. It may replace an earlier backup.
    """
    source = Path(default_db() if db is None else db)
    _check_files(source, file)
    parts = [source, beside(source, "-wal"), beside(source, "-shm")]
    check_outputs((), parts, own={FileKind.BACKUP: file})
    with writing_to(file), _draft(source, file) as (draft, games):
        draft.replace(Path(file).resolve())
    return games


def restore(file: StrPath, *, db: StrPath | None = None) -> Restored:
    """Put the games of a backup in the place of those in `db`, which no server may be using.

    What it replaces is kept beside it, even if that is damaged.
    """
    target = Path(default_db() if db is None else db)
    _check_files(Path(file), target)
    check_writable(target)
    if target.exists() and target.samefile(file):
        raise InputError(f"{file} is the server's own database. Name a backup.")
    with (
        writing_to(target),
        _draft(Path(file), target) as (draft, games),
        lock(target, "Stop it first."),
    ):
        kept = _keep(target) if target.exists() else None
        # After a crash between these two steps, the log is known to be stale.
        draft.replace(target.resolve())
        for ending in "-wal", "-shm":
            beside(target, ending).unlink(missing_ok=True)
    return Restored(target, games, kept)


def _check_files(source: Path, target: StrPath) -> None:
    if not source.is_file():
        raise InputError(f"There is no database {source}.")
    if Path(target).exists() and not Path(target).is_file():
        raise InputError(f"Cannot write {target}: it is not an ordinary file.")


@contextmanager
def _draft(source: Path, target: StrPath) -> Iterator[tuple[Path, int]]:
    """A whole copy in one file, in the target's folder, and the number of its games."""
    with TemporaryDirectory(prefix=".dicewise-", dir=Path(target).resolve().parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)  # It holds every hidden die.
        set_aside_stale_log(source)
        try:
            with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
                if not version_of(live, source):
                    raise InputError(f"{source} holds no games.")
                live.backup(copy)
                check_whole(copy, source)
                copy.execute("PRAGMA journal_mode = DELETE")
                (games,) = copy.execute("SELECT count(*) FROM games").fetchone()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise InputError(f"{source} is not a database of games.") from None
            failure = DicewiseError(f"Cannot copy {source} to {target}: {error}.")
            raise (damaged(source) if is_damage(error) else failure) from None
        yield draft, int(games)


def _keep(db: Path) -> Path:
    """Copy the bytes of a database and of its log, which SQLite need not be able to read."""
    names = (db.with_stem(f"{db.stem}-replaced-{number}") for number in count(1))
    kept = next(name for name in names if not (name.exists() or beside(name, "-wal").exists()))
    for ending in "", "-wal":
        if (part := beside(db, ending)).exists():
            beside(kept, ending).touch(0o600)
            with part.open("rb") as old, beside(kept, ending).open("wb") as new:
                shutil.copyfileobj(old, new)
                new.flush()
                os.fsync(new.fileno())
    return kept
