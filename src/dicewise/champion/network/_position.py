"""A position of the batch engine, with room for what the champion notes about each seat."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.michigan import MAX_PLAYERS, View
from dicewise.michigan.batch.position import POSITION, Position, position_of, row_of

NOTES = 11
"""How many numbers are kept on each seat."""

NOTED = np.dtype(
    [
        *((name, POSITION[name]) for name in POSITION.names or ()),
        ("notes", np.int16, MAX_PLAYERS * NOTES),
    ],
    align=True,
)

Games = NDArray[Any]
"""An array of `NOTED`."""
Floats = NDArray[np.float32]
Loop = Callable[..., None]


@dataclass(slots=True)
class NotedPosition(Position):
    notes: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, view: View) -> "NotedPosition":
        """With the notes blank."""
        position = position_of(view)
        own = {field.name: getattr(position, field.name) for field in fields(position)}
        return cls(**own, notes=[0] * view.players * NOTES)

    def copy(self) -> "NotedPosition":
        """One that moves can be tried on."""
        return NotedPosition(*(copy(getattr(self, field.name)) for field in fields(self)))

    def as_batch(self) -> Games:
        return row_of(self, NOTED)


def over_games(loop: Loop, helpers: Iterable[Callable[..., Any]]) -> Loop:
    """Let a loop over games, which calls these helpers, run compiled.

    A batch of one runs as plain Python, so that a single player never waits for Numba.
    """

    @cache
    def kernel() -> Loop:
        from dicewise.michigan.batch import compiled

        for helper in helpers:
            compiled.compiled(helper)
        return compiled.kernel(loop)

    def run(games: Games, *arguments: Any) -> None:
        if len(games) != 1:
            return kernel()(games, *arguments)
        game = NotedPosition(**{name: games[name][0].tolist() for name in NOTED.names or ()})
        return loop([game], *arguments)

    return run
