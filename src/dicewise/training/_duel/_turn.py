"""The record of one turn at one table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.agents._neural._features import Floats
from dicewise.michigan._rules import MAX_DICE
from dicewise.training._duel._cups import MOST_CUPS


@dataclass
class Turn:
    """The fields of `TURN`. A figure for a cup is at its place among the cups of its size."""

    beliefs: Floats
    """For each seat, the chance of each cup, given the moves before this one."""
    mover_worth: Floats
    """The worth of the position to each cup of the player on turn."""
    called_worth: Floats
    """To each cup of the other player, the part of it that comes from being called now."""
    call_worths: Floats
    """Of a challenge and an exact, by the matches in the caller's cup."""
    needed: int
    face: int
    push: int
    """The move that was followed, as `share_of` takes it."""
    drawn: float
    """The chance of following it. Zero if the round was left here, or the move was wild.

    Infinite if a challenger chose it, so that it counts for nothing as a sample of the player.
    """
    onward: float
    """The weight of the next position in this one's worth."""
    weight: float
    """How much more often the player would make that move than it is followed."""


TURN = np.dtype(
    [
        ("beliefs", np.float32, (2, MOST_CUPS)),
        *((name, np.float32, MOST_CUPS) for name in ("mover_worth", "called_worth")),
        ("call_worths", np.float32, (2, MAX_DICE + 1)),
        *((name, np.int64) for name in ("needed", "face", "push")),
        *((name, float) for name in ("drawn", "onward", "weight")),
    ],
    align=True,
)
Turns = NDArray[Any]
