"""A run's games in a record file: each once, however often the run stops and carries on."""

import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence

from dicewise._common.record_file import RecordFile
from dicewise._support.files import StrPath


class Recorder:
    """The file may also hold earlier games, and those that other commands add meanwhile."""

    def __init__(self, path: StrPath) -> None:
        self.path = path
        self._file = RecordFile(path)
        self._lines: Iterator[bytes] = iter(())
        self._unclaimed = Counter[int]()

    def start_at(self, start: int | None) -> int:
        """Where in the file the run began: by default, at its end."""
        if start is None:
            return self._file.size
        self._lines = (line.encode() for line in self._file.lines_from(start))
        return start

    def finds(self, size: int, checksum: int) -> bool:
        """Whether a block's games are in the file, after the last that were found."""
        window, held = deque[bytes](), 0
        for line in self._lines:
            window.append(line)
            held += len(line)
            while held > size:
                held -= len(window.popleft())
            if held == size and zlib.crc32(b"".join(window)) == checksum:
                return True
        return False

    def get_ready(self) -> None:
        """The run may have been killed while it added games, or before it could note them."""
        for line in self._lines:
            if line.endswith(b"\n"):
                self._unclaimed[hash(line)] += 1
            elif line.startswith(b"{"):
                self._file.drop_fragment(line.decode())
        self._file.check()

    def add(self, games: Sequence[bytes]) -> None:
        new = []
        for game in games:
            if self._unclaimed[hash(game)]:
                self._unclaimed[hash(game)] -= 1
            else:
                new.append(game)
        self._file.add(b"".join(new).decode())
