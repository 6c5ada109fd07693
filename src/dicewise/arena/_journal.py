"""Saving a run as it goes, so that it can carry on after any kind of stop.

A saved run is JSON Lines: the settings, then one line for each block, in the plan's order. A
block's games reach the record before its line is written, and a line counts only once it is whole.
"""

import json
import os
import stat
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from io import BufferedRandom
from pathlib import Path
from typing import Any, BinaryIO, Self

from dicewise._errors import InputError
from dicewise._files import MEGABYTE, StrPath
from dicewise._text import quoted
from dicewise.arena._contest import Conduct
from dicewise.arena._tally import Summary

if sys.platform != "win32":
    import fcntl

FORMAT = 1

_KIND = "dicewise run"
_LONGEST_LINE = 10 * MEGABYTE


class Journal:
    """The saved run and the games' record. Either may be left out."""

    def __init__(self, save: StrPath | None, record: StrPath | None) -> None:
        self._save, self._record = save, record
        self._files = ExitStack()
        self._file: BufferedRandom | None = None
        self._record_file: BinaryIO | None = None
        self._record_size = 0
        self._check = 0  # Of every line so far, so that one cannot go missing or come twice.
        self._settings: dict[str, Any] | None = None

    def __enter__(self) -> Self:
        if self._save is not None:
            if Path(self._save).exists() and not Path(self._save).is_file():
                raise InputError(f"A run is saved in a plain file, and {self._save} is not one.")
            with ExitStack() as files:
                self._file = files.enter_context(Path(self._save).open("a+b"))
                self._lock(self._file)
                self._file.seek(0)
                if line := self._file.readline(_LONGEST_LINE):
                    settings = self._read_settings(line)
                    # A run that stopped before its first result binds nobody to its settings.
                    self._settings = settings if self._file.peek(1) else None
                self._files = files.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    @property
    def seed(self) -> int | None:
        """That of the saved run, if there is one."""
        return self._settings["seed"] if self._settings else None

    def resume(self, settings: dict[str, Any]) -> Iterator[Summary]:
        """The blocks saved so far under these settings. Take them all before the first `add`."""
        if self._file is None:
            return
        settings = {"format": FORMAT, "kind": _KIND, **settings}
        if self._settings is None:
            self._file.truncate(0)
            _append(self._file, json.dumps(settings).encode() + b"\n")
            return
        self._compare(self._settings, json.loads(json.dumps(settings)))
        number, end = 1, self._file.tell()
        while (line := self._file.readline(_LONGEST_LINE)).endswith(b"\n"):
            number, end = number + 1, self._file.tell()
            if line.strip():
                yield self._read_block(line, number)
        self._file.truncate(end)

    def add(self, block: Summary) -> None:
        records = b"".join(block.records)
        if self._record is not None:
            _append(self._record_file or self._open_record(self._record), records)
        if self._file is not None:
            data: dict[str, Any] = {
                "winners": block.winners,
                "conduct": [[c.counts, c.forfeits, c.seconds] for c in block.conduct],
                "record": [len(records), zlib.crc32(records)],
            }
            data["check"] = self._next_check(data)
            _append(self._file, json.dumps(data).encode() + b"\n")

    def _next_check(self, data: object) -> int:
        self._check = zlib.crc32(json.dumps(data).encode(), self._check)
        return self._check

    def _lock(self, file: BinaryIO) -> None:
        if sys.platform != "win32":
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"Another run is using {self._save}.") from None
            except OSError:
                pass  # Some network file systems have no locks.

    def _read_settings(self, line: bytes) -> dict[str, Any]:
        settings = _parse(line) if line.endswith(b"\n") else {}
        if settings.get("kind") == _KIND and settings.get("format") != FORMAT:
            raise InputError(
                f"{self._save} is in format {quoted(settings.get('format'))}, and this dicewise "
                f"reads format {FORMAT}. Upgrade dicewise to open it."
            )
        if settings.get("kind") != _KIND or not isinstance(settings.get("seed"), int):
            raise InputError(
                f"{self._save} is not a run as dicewise saved it, so it is left alone. "
                "Name another file."
            )
        return settings

    def _compare(self, saved: dict[str, Any], wanted: dict[str, Any]) -> None:
        for name, now in wanted.items():
            if (before := saved.get(name)) == now:
                continue
            if name in ("files", "code"):
                changed = [e[0] for e in now if not isinstance(before, list) or e not in before]
                difference = f"{changed[0] if changed else 'its set of files'} has changed since"
            else:
                difference = f"it has {name} {quoted(before)}, not {quoted(now)}"
            raise InputError(
                f"Cannot resume {self._save}: {difference}. "
                "Put that back to carry on, or name another file to start afresh."
            )

    def _read_block(self, line: bytes, number: int) -> Summary:
        data = _parse(line)
        if data.pop("check", None) != self._next_check(data):
            raise InputError(
                f"{self._save}, line {number} is damaged. "
                "Delete it and every later line, and those games will be played again."
            )
        if self._record is not None:
            self._check_record(self._record, *data["record"])
        conduct = [Conduct(Counter(c), Counter(f), seconds) for c, f, seconds in data["conduct"]]
        return Summary(data["winners"], conduct)

    def _check_record(self, path: StrPath, size: int, checksum: int) -> None:
        """The record's next bytes must be the games that the saved run remembers writing."""
        found = b""
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                file.seek(self._record_size)
                found = file.read(size)
        if (len(found), zlib.crc32(found)) != (size, checksum):
            raise InputError(
                f"Cannot resume {self._save}: {path} does not hold the games recorded so far."
            )
        self._record_size += size

    def _open_record(self, path: StrPath) -> BinaryIO:
        """Only now, with games to put in it, is anything already in the file given up."""
        file = self._record_file = self._files.enter_context(Path(path).open("ab"))  # noqa: SIM115
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            file.truncate(self._record_size)
        return file


def _parse(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(line), dict):
            return data
    return {}


def _append(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.flush()
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        os.fsync(file.fileno())
