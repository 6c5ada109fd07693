"""Handing over the result of long work, so that no one failure loses it."""

from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import TypeVar

from dicewise._support.errors import DicewiseError, Interrupted
from dicewise.cli._output import say

_T = TypeVar("_T")

FileToSave = tuple[Path | None, Callable[[Path], object]]
"""A file, if one was asked for, and how to write it."""


def so_far(work: Callable[[], _T]) -> tuple[_T, bool]:
    """The result, and whether it is only what was done before Ctrl-C."""
    try:
        return work(), False
    except Interrupted as stop:
        return stop.result, True


def deliver(
    saves: Iterable[FileToSave], show: Callable[[bool], object], stopped: bool = False
) -> None:
    """Write every file that can be written, and then `show(whether all were)`.

    Work that was `stopped` never takes the place of a file that is there.
    """
    failures, is_saved = [], False
    try:
        for path, save in saves:
            if path is not None:
                try:
                    save(path := unfinished(path) if stopped else path)
                except DicewiseError as error:
                    failures.append(str(error))
                else:
                    if stopped:
                        say(f"The work so far is saved in {path}.")
        is_saved = not failures
    finally:
        show(is_saved)
    if failures:
        raise DicewiseError(" ".join(failures))
    if stopped:
        raise KeyboardInterrupt


def unfinished(path: Path) -> Path:
    """The path if it is free, or else a free one beside it."""
    if not (path.is_file() and path.stat().st_size):
        return path
    names = (path.with_stem(f"{path.stem}-unfinished-{number}") for number in count(1))
    return next(name for name in names if not name.exists())
