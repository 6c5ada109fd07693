"""Optimal play: the value and the best choice of every state."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dicewise.pig._rules import Rules

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Advice:
    """The best choice, the chance of winning, and that after each choice that the rules allow."""

    action: Literal["roll", "hold"]
    win: float
    roll: float | None
    hold: float | None


@dataclass(frozen=True, slots=True, eq=False)
class Choices:
    """Advice for many states, as arrays whose last index is the turn total."""

    win: Floats
    roll: Floats
    hold: Floats
    advantage: Floats
    rolls: NDArray[np.bool_]


class Solution:
    """Optimal play for one game."""

    first_player_wins_exact: Fraction | None = None
    too_close: int = 0

    def __init__(self, rules: Rules, wins: Floats) -> None:
        self.rules, self.wins = rules, wins

    @property
    def first_player_wins(self) -> float:
        return float(self.wins[0, 0])

    @cached_property
    def hold(self) -> NDArray[np.int64]:
        rolls = np.pad(self.choices().rolls, ((0, 0), (0, 0), (0, 1)))
        return np.asarray(rolls.argmin(axis=2), dtype=np.int64)

    def value(self, score: int, opponent: int, turn_total: int = 0) -> float:
        return self.advise(score, opponent, turn_total).win

    def should_roll(self, score: int, opponent: int, turn_total: int) -> bool:
        return self.advise(score, opponent, turn_total).action == "roll"

    def advise(self, score: int, opponent: int, turn_total: int = 0) -> Advice:
        self.rules.check_position(score, opponent, turn_total)
        if not self.rules.can_roll(score, turn_total):
            return Advice("hold", 1.0, None, 1.0)
        c, k = self.choices(score, opponent), turn_total
        hold = float(c.hold[k]) if k else None
        return Advice("roll" if c.rolls[k] else "hold", float(c.win[k]), float(c.roll[k]), hold)

    def choices(self, score: int | None = None, opponent: int | None = None) -> Choices:
        c = self._all
        at = tuple(slice(None) if n is None else n for n in (score, opponent))
        return Choices(c.win[at], c.roll[at], c.hold[at], c.advantage[at], c.rolls[at])

    @cached_property
    def _all(self) -> Choices:
        goal, lose = self.rules.goal, 1 - self.wins.T
        i, j = np.indices((goal, goal))
        win = np.ones((goal, goal, goal + 1))
        roll, hold = np.full((2, goal, goal, goal), np.nan)
        lost = float(self.rules.bust) * lose + float(self.rules.wipe) * lose[0]
        for k in range(goal - 1, -1, -1):
            value = lost + sum(float(p) * win[..., min(k + r, goal)] for r, p in self.rules.gains)
            roll[..., k] = np.where(i + k < goal, value, np.nan)
            if k:
                hold[..., k] = np.where(i + k < goal, lose[np.minimum(i + k, goal - 1), j], 1)
            win[..., k] = np.fmax(roll[..., k], hold[..., k])
        rolls = ~np.isnan(roll) & ~(hold >= roll - 1e-15)
        return Choices(win[..., :goal], roll, hold, roll - hold, rolls)
