"""What the kernel's process says of a step of the game."""

from typing import NamedTuple

from dicewise.michigan import Move


class Outcome(NamedTuple):
    move: Move | None
    fault: str | None
    """One that costs nothing. It reads on from a subject."""
    is_over: bool
    written: str
