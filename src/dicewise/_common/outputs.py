"""The one check on where a command writes: it may destroy neither its input nor stored work."""

import os
import re
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, check_writable, open_text, user_path

_SNIFFED = 100_000


class FileKind(StrEnum):
    """Files that are not quickly made again. Only an output of the same kind may go in one."""

    SOURCE = "a program or rules"
    RECORD = "recorded games"
    RUN = "a saved run"
    POLICY = "a saved policy"
    WEIGHTS = "trained weights or a checkpoint"
    ROUND = "a solved round"
    LEARNED = "learned Soar rules"
    DATABASE = "a server's games"
    BACKUP = "a backup of a server's games"


_TEXT_MARKS = {
    FileKind.LEARNED: r"\A# Learned Soar rules",
    FileKind.RUN: r'\A\{"format": \d+, "kind": "dicewise run"',
    FileKind.POLICY: r'\A\{"format":\d+,"game":.*,"hold":\[\[',
    FileKind.RECORD: r'(?is)\A(?=.*"format"\s*:)(?=.*"players"\s*:)',
}


def check_outputs(
    outputs: Iterable[StrPath | None] = (),
    inputs: Iterable[StrPath | None] = (),
    *,
    own: Mapping[FileKind, StrPath | None] | None = None,
) -> None:
    """Refuse a file that cannot be written, is named twice, is an input, or holds stored work.

    `own` has the outputs that are stored work themselves, by kind.
    """
    taken = {_identity(user_path(path)) for path in inputs if path}
    for kind, path in [*(own or {}).items(), *((None, path) for path in outputs)]:
        if path is None:
            continue
        check_writable(path)
        if Path(path).exists() and not Path(path).is_file():
            continue  # A device or a pipe.
        if (identity := _identity(path)) in taken:
            raise InputError(f"{path} already has another use in this run. Name another file.")
        taken.add(identity)
        if (held := holding(Path(path))) not in (None, kind):
            raise InputError(f"Will not write over {path}, which holds {held}. Name another file.")


def _identity(path: StrPath) -> object:
    """The same for every name of a file: through links, and in any case where that is ignored."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        return status.st_dev, status.st_ino
    return os.path.realpath(path)


def holding(path: Path) -> FileKind | None:
    with suppress(OSError, InputError, zipfile.BadZipFile):
        with path.open("rb") as file:
            start = file.read(20)
        if start.startswith(b"SQLite format 3"):
            # A server keeps a write-ahead log, which the header tells, and a backup has none.
            return FileKind.BACKUP if start[18:] == b"\1\1" else FileKind.DATABASE
        if start.startswith(b"PK\3\4"):
            with zipfile.ZipFile(path) as archive:
                names = archive.namelist()
            if any(name.endswith(".npy") for name in names):
                return FileKind.ROUND if "contents.npy" in names else FileKind.WEIGHTS
        with open_text(path) as text:
            head = text.read(_SNIFFED)
        for kind, mark in _TEXT_MARKS.items():
            if re.search(mark, head):
                return kind
        if start and path.suffix.lower() in (".py", ".soar", ".toml"):
            return FileKind.SOURCE
    return None
