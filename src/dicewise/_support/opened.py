"""Which files a user's code opens, as Python's audit events tell it."""

import os
import stat
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from dicewise._support import PACKAGE

Stamp = tuple[int, int]
"""When a file was last changed, and its size."""

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


@dataclass(slots=True)
class Opened:
    """Absolute paths. A file that was `read` has the stamp that it had then."""

    read: dict[Path, Stamp] = field(default_factory=dict)
    written: set[Path] = field(default_factory=set)

    def add(self, other: "Opened") -> None:
        for path, stamp in other.read.items():
            self.read.setdefault(path, stamp)
        self.written |= other.written


_watcher: ContextVar[Opened | None] = ContextVar("watcher", default=None)
# Apart, because an audit hook can't be removed: it also hears blocks that did not ask for it.
_own_watcher: ContextVar[Opened | None] = ContextVar("own_watcher", default=None)
_whole_process: Opened | None = None


def stamp_of(path: Path) -> Stamp | None:
    """None unless it is an ordinary file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def watching(*, here: bool) -> Iterator[Opened]:
    """Gather what this thread's children open during the block and, with `here`, what it does."""
    if here:
        _listen()
    token = _watcher.set(opened := Opened())
    own_token = _own_watcher.set(opened if here else _own_watcher.get())
    try:
        yield opened
    finally:
        _own_watcher.reset(own_token)
        _watcher.reset(token)
        report(opened)


def report(opened: Opened) -> None:
    """Pass on what a child, or an inner block, has opened."""
    if (watcher := _watcher.get()) is not None:
        watcher.add(opened)


def opened_since() -> Opened:
    """In a child: what any of its threads has opened, modules included, since the last call."""
    global _whole_process
    _listen()
    opened, _whole_process = _whole_process, Opened()
    return opened or Opened()


@cache
def _listen() -> None:
    system = [sysconfig.get_path("stdlib"), str(PACKAGE), "/dev", "/proc", "/sys"]
    folders = tuple(os.path.join(folder, "") for folder in system)  # noqa: PTH118

    def note(name: Any, writes: bool) -> None:
        watcher = _own_watcher.get() or _whole_process
        if watcher is None or not isinstance(name, str | bytes | os.PathLike):
            return
        text = os.path.abspath(os.fsdecode(name))  # noqa: PTH100 - A link keeps its name.
        if text.startswith(folders) or f"-packages{os.sep}" in text:
            return
        # Which modules a caller's own process has yet to import is a matter of chance.
        if text.endswith((".py", ".pyc")) and watcher is not _whole_process:
            return
        if "__pycache__" in text:
            if writes or not text.endswith(".pyc"):
                return
            text = source_from_cache(text)
        if writes:
            watcher.written.add(Path(text))
        elif stamp := stamp_of(Path(text)):
            watcher.read.setdefault(Path(text), stamp)

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.rename", "ctypes.dlopen"):
            with suppress(OSError, ValueError):  # The user's own call will fail, and say why.
                if event == "os.rename":
                    note(arguments[1], writes=True)
                else:
                    note(arguments[0], event == "open" and bool(arguments[2] & _WRITING))

    sys.addaudithook(hear)
