"""The first hint after an install compiles the play-outs, and would otherwise seem to hang."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event

COMPILING = (
    "The coach is compiling its play-outs. That can take a minute, "
    "and happens only once after an install."
)


class _Listener(event.Listener):
    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell, self._has_told = tell, False

    def on_start(self, _: event.Event) -> None:
        if not self._has_told:
            self._has_told = True
            self._tell(COMPILING)

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def when_compiling(tell: Callable[[str], object]) -> Iterator[None]:
    """If anything is compiled in this block, `tell` first gets a sentence for whoever waits."""
    with event.install_listener("numba:compile", _Listener(tell)):
        yield
