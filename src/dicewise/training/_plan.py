"""The settings of a training run, and what is measured as it goes."""

import math
from dataclasses import dataclass

from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted
from dicewise.michigan import RULE_SETS

MAX_WIDTH, MAX_BLOCKS, MAX_TABLES = 512, 8, 65_536
MIN_TABLES = 64


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """What to train. Each pair is a setting's value at the first step and at the last."""

    steps: int = 10_000_000
    """Decisions for the player to learn from."""
    critic_steps: int = 1_000_000
    """Decisions for the critic to learn from, once the player is finished."""
    guard_steps: int = 0
    """Decisions for a new heads-up policy to learn from. With none, that of `start` is kept."""
    guard_rules: str = "michigan"
    """The named rule set that it learns. The policies of `start` for other sets are kept."""
    start: str | None = None
    """`champion` or a weights file to go on from, which also sets the width and blocks."""
    learning_rate: tuple[float, float] = (2e-3, 5e-5)
    entropy: tuple[float, float] = (0.13, 0.035)
    sparring: float = 0.22
    """The share of the tables that seat simple players with random quirks."""
    width: int = 48
    blocks: int = 2
    tables: int = 4096
    """Games in play at once. The networks learn after each has played one round."""

    def __post_init__(self) -> None:
        for name in ("steps", "critic_steps", "guard_steps"):
            if getattr(self, name) < 0:
                raise InputError(f"The number of {name.replace('_', ' ')} cannot be negative.")
        for name in ("learning_rate", "entropy"):
            pair = getattr(self, name)
            if len(pair) != 2 or not all(math.isfinite(v) and 0 < v <= 1 for v in pair):
                raise InputError(
                    f"The {name.replace('_', ' ')} is two numbers above 0 and up to 1, not {pair}."
                )
        if self.guard_rules not in RULE_SETS:
            raise InputError(
                f"A heads-up policy learns {listing(RULE_SETS)}, not {quoted(self.guard_rules)}."
            )
        if not 0 <= self.sparring <= 1:
            raise InputError(f"The share of sparring tables is 0 to 1, not {self.sparring}.")
        ranges = ("width", 4, MAX_WIDTH), ("blocks", 1, MAX_BLOCKS)
        for name, low, high in (*ranges, ("tables", MIN_TABLES, MAX_TABLES)):
            if not low <= getattr(self, name) <= high:
                raise InputError(f"The {name} must be {low} to {high}, not {getattr(self, name)}.")


@dataclass(frozen=True, slots=True)
class CurvePoint:
    steps: int
    win_rate: float
    """Of the network alone, heads-up against `odds`."""
    entropy: float
    value_loss: float
    belief_loss: float
