"""Adding to a file of games, which other commands may be adding to as well.

Whatever the file holds stays as it is, byte for byte. Each change is made under a lock, and is
made whole or not at all.
"""

import io
import json
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dicewise._common.json_lines import COMMENT, game_texts, json_object
from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE, StrPath, encoding_of, open_text, replacing, writing_to
from dicewise._support.in_place import lock, open_to_change, write_from


class RecordFile:
    """A game goes by its JSON text, since another command may move it within the file."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0

    def check(self) -> None:
        """Refuse a file in which a new game could not be read. Only its ends are looked at."""
        if not self.size:
            return
        try:
            with self._locked() as (file, codec):
                with open_text(self.path) as text:
                    if all(line.isspace() or line.lstrip().startswith(COMMENT) for line in text):
                        return
                games = game_texts(self.path)
                next(games).parse(_check_game)
                if not _ends_a_line(file, codec):
                    for game in games:
                        game.parse(_check_game)
        except InputError as error:
            raise InputError(
                f"Will not add to a file that is not a whole record. {error}"
            ) from None

    def add(self, lines: str) -> None:
        if self.path.exists() and not self.path.is_file():
            with writing_to(self.path), self.path.open("a", encoding="ascii") as stream:
                stream.write(lines)
            return
        with self._locked() as (file, codec):
            gap = "" if _ends_a_line(file, codec) else "\n"
            write_from(file, file.seek(0, os.SEEK_END), (gap + lines).encode(codec))

    def update(self, old: str, new: str) -> None:
        """Put a game in the place of its earlier self or, if that is gone, at the end."""
        if not (self.size and self._replace(old, new)):
            self.add(new + "\n")

    def lines_from(self, start: int) -> Iterator[str]:
        """The lines after so many bytes."""
        if self.size:
            with self.path.open("rb") as file:
                codec = _codec(file)
                file.seek(start)
                yield from io.TextIOWrapper(file, codec, errors="replace")

    def drop_fragment(self, line: str) -> None:
        """Take away a last line that a crash cut short, unless it turns out to be whole."""
        with suppress(ValueError, RecursionError):
            json.loads(line)
            return
        with self._locked() as (file, codec):
            fragment = line.encode(codec, "replace")
            start = file.seek(max(0, self.size - len(fragment)))
            if file.read() == fragment:
                file.truncate(start)

    def _replace(self, old: str, new: str) -> bool:
        with self._locked() as (file, codec):
            before, after = old.encode(codec), new.encode(codec)
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                if (start := data.rfind(before)) < 0:
                    return False
                if data.find(b"{", end := start + len(before)) >= 0:
                    # Another command's games follow, and must not be at risk while they move.
                    with replacing(self.path) as copy, memoryview(data) as whole:
                        copy.writelines([whole[:start], after, whole[end:]])
                    return True
                rest = data[end:]
            write_from(file, start, after + rest)
        return True

    @contextmanager
    def _locked(self) -> Iterator[tuple[io.FileIO, str]]:
        with writing_to(self.path):
            while True:
                with open_to_change(self.path) as file:
                    lock(file)
                    # The command that held the lock may have put a new file in this one's place.
                    if os.path.samestat(os.fstat(file.fileno()), self.path.stat()):
                        yield file, _codec(file)
                        return


def _check_game(data: object) -> None:
    if not {"format", "players"} <= json_object(data, "A record").keys():
        raise InputError('A record has a "format" and "players".')


def _codec(file: IO[bytes]) -> str:
    """The file's encoding, in a form that writes no second byte-order mark."""
    file.seek(0)
    start = file.read(MEGABYTE)
    with_mark = {
        "utf_8_sig": "utf_8",
        "utf_16": "utf_16_le" if start[:1] == b"\xff" else "utf_16_be",
    }
    return with_mark.get(encoding := encoding_of(start), encoding)


def _ends_a_line(file: IO[bytes], codec: str) -> bool:
    ends = ["\n".encode(codec), "\r".encode(codec)]
    file.seek(max(0, file.seek(0, os.SEEK_END) - len(ends[0])))
    return file.read() in (*ends, b"")
