"""Results go to standard output; messages and progress go to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from dicewise._support.text import printable

if TYPE_CHECKING:
    from rich.console import Console


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def print_result(result: Any, as_json: bool) -> None:
    """Anything that prints well, and has `to_json`."""
    if as_json:
        print_json(result.to_json())
    else:
        print(result)


def say(message: str) -> None:
    """Tell the user something that is not the result."""
    with suppress(OSError):  # A log that is full or gone must not stop the work.
        print(printable(message, keep="\n"), file=sys.stderr, flush=True)


def console(*, stderr: bool = False) -> "Console":
    """A Rich console on which text stays text: no markup, no emoji codes, no guessed colours."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float, float], None]]:
    """Yield `report(done, total)`. A terminal gets a bar; a log gets a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines(label)
        return
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _progress_lines(label: str, every_seconds: float = 5) -> Callable[[float, float], None]:
    last = time.monotonic()

    def report(done: float, total: float) -> None:
        nonlocal last
        if total and time.monotonic() - last >= every_seconds:
            last = time.monotonic()
            say(f"{label}: {done / total:.0%}")

    return report
