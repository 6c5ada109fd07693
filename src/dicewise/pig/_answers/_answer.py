"""One answer for one goal, as it was read and before any game is known."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]

FORMAT = 1
"""That of a saved policy."""

ROLL_WORDS = {"roll", "flip", "r", "f", "true", "toss", "continue"}
HOLD_WORDS = {"hold", "h", "false", "bank", "stop", "stay"}


@dataclass(frozen=True, slots=True, eq=False)
class Answer:
    """Choices, as a `table` or as `rolls`, or `values`, or both.

    Arrays are indexed [score, opponent, turn total], with NaN where nothing was given. `rolls` is 1
    to roll, and `advantage` is the value of rolling less that of holding. A saved policy has the
    `runs` in which it rolls again. Values that were keyed by whose turn it is also have `waiting`:
    the chance of the player who is not to move, indexed by the mover's state.
    """

    goal: int
    table: list[list[int]] | None = None
    runs: Any = ()
    rolls: "NDArray[Any] | None" = None
    values: "Floats | None" = None
    advantage: "Floats | None" = None
    waiting: "Floats | None" = None
    values_count: bool = True
    """False if they were only found beside the choices, and not handed in as values."""

    @property
    def has_choices(self) -> bool:
        return self.table is not None or self.rolls is not None


def choice_in(word: object) -> bool | None:
    """True for a word or value that means to roll, and false for one that means to hold."""
    text = str(getattr(word, "name", word)).strip().lower()
    return True if text in ROLL_WORDS else False if text in HOLD_WORDS else None
