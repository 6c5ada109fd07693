"""The files on which a run depends, and whether any has changed."""

import hashlib
import os
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import StrPath, user_path
from dicewise._support.opened import Opened, Stamp, stamp_of


class Files:
    """Those that are named, as they were when the run began, and those that agents then open.

    A file that the agents write themselves may change. `check_inputs` is shown every file, once.
    A saved run knows a file by its path from `save`, so that the two can move together.
    """

    def __init__(
        self,
        named: Iterable[StrPath],
        began: int,
        save: Path | None,
        check_inputs: Callable[[list[Path]], None],
    ) -> None:
        self.paths = list(dict.fromkeys(p for path in named for p in _files_under(user_path(path))))
        self._check_inputs = check_inputs
        self._began = began
        self._stamps: dict[Path, Stamp | None] = {path: stamp_of(path) for path in self.paths}
        self._digests = {path: _digest(path) for path in self.paths}
        self._own = {_absolute(save)} if save else set()
        self._folder = _absolute(save or Path()).parent
        self._news: dict[Path, str | None] = {}
        check_inputs(self.paths)

    @property
    def watched(self) -> list[Path]:
        return [path for path, stamp in self._stamps.items() if stamp]

    def fingerprints(self) -> list[list[str]]:
        """Each named file's name and digest. Moving the whole folder changes neither."""
        return sorted([path.name, self._digests[path]] for path in self.paths)

    def notice(self, opened: Opened) -> None:
        # A file that has changed since the run began was made by a program that an agent started.
        now = time.time_ns()
        new = {path: stamp for path, stamp in opened.read.items() if path not in self._stamps}
        made = {path for path, (changed, _) in new.items() if self._began <= changed <= now}
        written = sorted(opened.written.difference(self._own, self._stamps))
        for path in (opened.written | made).difference(self._own, self.paths):
            self._own.add(path)
            self._stamps.pop(path, None)
            self._news[path] = None
        inputs = [path for path in new if path not in self._own and os.access(path, os.R_OK)]
        for path in inputs:
            self._stamps[path] = new[path]
            self._digests[path] = _digest(path) if stamp_of(path) == new[path] else ""
            self._news[path] = self._digests[path]
        if inputs or written:
            self._check_inputs([*inputs, *written])

    def news(self) -> dict[str, str | None]:
        """The digest of each file noticed since the last call, or None for the agents' own."""
        news, self._news = self._news, {}
        return {
            str(path.relative_to(self._folder) if self._folder in path.parents else path): digest
            for path, digest in sorted(news.items())
        }

    def changed_since(self, earlier: Mapping[str, str | None], is_complete: bool) -> str | None:
        """What differs from a saved run's `news`, if anything. Those files are then watched too."""
        saved = {self._folder / name: digest for name, digest in earlier.items()}
        for path, digest in saved.items():
            if digest is None:
                self.notice(Opened(written={path}))
            elif path not in self._own:
                if stamp_of(path) is None or _digest(path) != digest:
                    return f"{path} has changed since"
                self._stamps[path], self._digests[path] = stamp_of(path), digest
        self._news = {path: digest for path, digest in self._news.items() if path not in saved}
        unknown = [path for path, digest in self._news.items() if digest]
        return f"an agent now reads {unknown[0]}" if unknown and is_complete else None

    def check_unchanged(self) -> None:
        """Players are loaded again and again, so an edit would mix two agents in one result."""
        for path, stamp in self._stamps.items():
            if (now := stamp_of(path)) != stamp:
                if now is None or _digest(path) != self._digests[path]:
                    raise DicewiseError(
                        f"{path} changed during the run, which has stopped so as not to mix two "
                        "versions. Enter a copy of any file that you mean to edit meanwhile."
                    )
                self._stamps[path] = now


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - A link keeps the name that agents know.


def _files_under(path: Path) -> list[Path]:
    path = _absolute(path)
    if path.is_dir():
        inside = (file for file in path.rglob("*") if "__pycache__" not in file.parts)
        return sorted(file for file in inside if file.is_file())
    if not path.is_file():
        raise InputError(f"There is no file or folder {path}.")
    return [path]


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
