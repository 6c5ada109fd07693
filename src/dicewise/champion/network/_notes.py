"""A position of the batch engine, with room for what the champion notes about each seat."""

from copy import copy
from dataclasses import dataclass, field, fields

import numpy as np

from dicewise.michigan import MAX_PLAYERS, View
from dicewise.michigan.batch.position import POSITION, Position, position_of

NOTES = 11
"""How many numbers are kept on each seat."""

NOTED = np.dtype(
    [
        *((name, POSITION[name]) for name in POSITION.names or ()),
        ("notes", np.int16, MAX_PLAYERS * NOTES),
    ],
    align=True,
)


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
