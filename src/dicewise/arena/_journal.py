"""Saving a run as it goes, so that it can carry on after any kind of stop.

A saved run is JSON Lines: the settings, then one line for each block, in the schedule's order. A
block's games reach the record before its line is written, and a line counts only once it is whole.

Agents can read any file that we can, and the seed gives away every cup. So a seed that was drawn
is not among the settings. It has a last line of its own, which is there only while no agent runs.
"""

import io
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from dicewise import __version__
from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE, StrPath, writing_to
from dicewise._support.in_place import lock, open_to_change, write_from
from dicewise._support.seeds import draw_seed
from dicewise._support.text import listing, quoted, shorten
from dicewise.arena._adapter import Conduct
from dicewise.arena._migrations import FORMAT, migrated
from dicewise.arena._recorder import Recorder
from dicewise.arena._schedule import Method
from dicewise.arena._tally import Summary

_KIND = "dicewise run"
_LONGEST_LINE = 10 * MEGABYTE
_SEED_MARK = b'\n{"seed": '


class Journal:
    """The saved run and the games' record. Either may be left out.

    Enter it before any agent is loaded, and leave it after the last is closed.
    """

    def __init__(self, save: StrPath | None, record: StrPath | None) -> None:
        self.path = None if save is None else Path(save)
        self._recorder = None if record is None else Recorder(record)
        self._stack = ExitStack()
        self._file: io.FileIO | None = None
        self._check = 0  # Of every line so far, so that one cannot go missing or come twice.
        self._saved: dict[str, Any] = {}
        self._has_results = False
        self._drawn: dict[str, int] = {}
        self._seed_is_lost = False
        self.method = Method()
        self.changed_work: str | None = None
        """How a user's file or agent differs from the saved run's, if one does."""
        self.changed_built_in: str | None = None

    def __enter__(self) -> Self:
        if self.path is not None:
            if self.path.exists() and not self.path.is_file():
                raise InputError(f"A run is saved in a plain file, and {self.path} is not one.")
            with ExitStack() as stack, writing_to(self.path):
                self._file = stack.enter_context(open_to_change(self.path))
                if not lock(self._file, wait=False):
                    raise InputError(f"Another run is using {self.path}.")
                if line := self._file.readline(_LONGEST_LINE):
                    self._saved, method = migrated(self._read_settings(line))
                    self._start = len(line)
                    self._take_out_seed(self._file)
                    self._has_results = self._file.seek(0, os.SEEK_END) > len(line)
                    self.method = method if self._has_results else self.method
                self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack:
            if self._drawn and self._saved:
                self._append(self._drawn)

    @property
    def games_before_seed(self) -> int:
        """How many games came from a drawn seed that was lost when the run was killed."""
        return self._drawn.get("after", 0)

    def seed(self, given: int | None) -> int:
        """The one given, or else that of the saved run, or else a new one."""
        saved = self._saved.get("seed", self._drawn.get("seed")) if self._has_results else None
        if saved is not None:
            self._compare({"seed": saved}, {"seed": saved if given is None else given})
            return int(saved)
        self._seed_is_lost = self._has_results
        self._seed = draw_seed() if given is None else given
        self._is_given = given is not None
        return self._seed

    def resume(self, settings: dict[str, Any]) -> Iterator[Summary]:
        """The blocks saved so far under these settings. Take them all before the first `add`."""
        settings = json.loads(json.dumps(settings))
        if self._has_results:
            free = ("files", "code", "built-in")
            self._compare(self._saved, {k: v for k, v in settings.items() if k not in free})
            self._compare_players(settings)
            yield from self._read_blocks()
        else:
            self._begin(settings)
        if self._recorder:
            self._recorder.get_ready()

    def add(self, block: Summary) -> None:
        records = b"".join(block.records)
        if self._recorder:
            self._recorder.add(block.records)
        data: dict[str, Any] = {
            "winners": block.winners,
            "conduct": [
                [c.counts, c.forfeits, c.seconds, *filter(None, [c.places])] for c in block.conduct
            ],
            "record": [len(records), zlib.crc32(records)],
        }
        data |= {"learners": block.learners} if block.learners else {}
        data |= {"opened": block.opened} if block.opened else {}
        self._append(data | {"check": self._next_check(data)})

    def _begin(self, settings: dict[str, Any]) -> None:
        """A run that stopped before its first result binds nobody to its settings."""
        header = {"format": FORMAT, "kind": _KIND, "dicewise": __version__, **settings}
        header |= {"seed": self._seed} if self._is_given else {}
        if self._recorder:
            is_again = header.items() <= self._saved.items()
            start = self._saved.get("record-start") if is_again else None
            header["record-start"] = self._recorder.start_at(start)
        if self._file is not None:
            self._file.truncate(0)
        self._saved, self._drawn = {}, {}
        self._append(header)
        self._saved = header
        self._drawn = {} if self._is_given else {"seed": self._seed, "after": 0}

    def _append(self, data: object) -> None:
        if self._file is not None and self.path is not None:
            with writing_to(self.path):
                end = self._file.seek(0, os.SEEK_END)
                write_from(self._file, end, json.dumps(data).encode() + b"\n")

    def _next_check(self, data: object) -> int:
        self._check = zlib.crc32(json.dumps(data).encode(), self._check)
        return self._check

    def _take_out_seed(self, file: io.FileIO) -> None:
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - 1000))
        if (place := (tail := file.readall()).rfind(_SEED_MARK)) >= 0:
            match _parse(tail[place:]):
                case {"seed": int(seed), "after": int(after)}:
                    self._drawn = {"seed": seed, "after": after}
                    file.truncate(start + place + 1)

    def _read_settings(self, line: bytes) -> dict[str, Any]:
        settings = _parse(line) if line.endswith(b"\n") else {}
        if settings.get("kind") == _KIND and settings.get("format") not in (1, FORMAT):
            raise InputError(
                f"{self.path} is in format {quoted(settings.get('format'))}, and this dicewise "
                f"reads formats up to {FORMAT}. Upgrade dicewise to open it."
            )
        numbers = (settings.get(name, 0) for name in ("seed", "record-start"))
        if settings.get("kind") != _KIND or not all(isinstance(n, int) for n in numbers):
            raise InputError(
                f"{self.path} is not a run as dicewise saved it, so it is left alone. "
                "Name another file."
            )
        return settings

    def _compare(self, saved: dict[str, Any], wanted: dict[str, Any]) -> None:
        for name, now in wanted.items():
            if (before := saved.get(name)) != now:
                raise self.refusal(f"it has {name} {quoted(before)}, not {quoted(now)}")

    def _compare_players(self, wanted: dict[str, Any]) -> None:
        for name in "code", "files":
            before, now = self._saved.get(name), wanted[name]
            if before != now:
                changed = [e[0] for e in now if not isinstance(before, list) or e not in before]
                what = changed[0] if changed else "its set of files"
                if what == "the game":
                    raise self.refusal("the game has changed since")
                self.changed_work = f"{what} has changed since"
        version = shorten(str(self._saved.get("dicewise")))
        then = self._saved["built-in"]
        then = then if isinstance(then, dict) else {}
        names = [n.partition(":")[0] for n, now in wanted["built-in"].items() if then.get(n) != now]
        if names := list(dict.fromkeys(names)):
            verb = "have" if len(names) > 1 else "has"
            self.changed_built_in = (
                f"the built-in {listing(names, 'and')} {verb} changed since dicewise {version} "
                "began it"
            )

    def refusal(self, difference: str) -> InputError:
        return InputError(
            f"Cannot resume {self.path}: {difference}. "
            "Put that back to carry on, or name another file to start afresh."
        )

    def _read_blocks(self) -> Iterator[Summary]:
        assert self._file is not None
        if self._recorder:
            self._recorder.start_at(self._saved.get("record-start", 0))
        number, games, end = 1, 0, self._file.seek(self._start)
        with open(self._file.fileno(), "rb", closefd=False) as lines:
            while (line := lines.readline(_LONGEST_LINE)).endswith(b"\n"):
                number, end = number + 1, end + len(line)
                if line.strip():
                    yield (block := self._read_block(line, number))
                    games += sum(map(len, block.winners))
        self._file.truncate(end)
        if self._seed_is_lost:
            self._drawn = {"seed": self._seed, "after": games}

    def _read_block(self, line: bytes, number: int) -> Summary:
        data = _parse(line)
        if data.pop("check", None) != self._next_check(data):
            raise InputError(
                f"{self.path}, line {number} is damaged. "
                "Delete it and every later block's line, and those games will be played again."
            )
        if self._recorder and not self._recorder.finds(*data["record"]):
            raise self.refusal(f"{self._recorder.path} does not hold the games recorded so far")
        conduct = [Conduct(Counter(c), Counter(f), *rest) for c, f, *rest in data["conduct"]]
        return Summary(data["winners"], conduct, data.get("learners", []), data.get("opened", {}))


def _parse(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(line), dict):
            return data
    return {}
