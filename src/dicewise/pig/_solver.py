"""The kernel's tables for one game, and one pass over every pair of scores."""

import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dicewise._errors import InputError
from dicewise.pig import _kernel
from dicewise.pig._kernel import Game, Precision, Tables
from dicewise.pig._rules import Rules

Progress = Callable[[float, float], None]
Arithmetic = Literal["exact", "interpreted", "compiled"]

EXACT = Precision(unit=0, smallest=0, floor=0, upwards=False)
# The floor covers a chance lost to underflow on every turn of the longest game, many times over.
DOUBLES = Precision(unit=2.0**-53, smallest=sys.float_info.min, floor=2.0**-1005, upwards=False)
# How near the truth every chance of a game with wipes is proven to be.
WIPE_TOLERANCE = 1e-10

_MOST_DIGITS = 10_000
_LARGEST_DENOMINATOR = 10**_MOST_DIGITS
# No stake reaches this, so it stops the kernel's scans at the goal.
_BEYOND_ANY_STAKE = 4
# Between two reports of progress, and so between two chances to notice Ctrl-C.
_WORK_PER_CALL = 200_000


class Solver:
    """Solves every pair of scores, for given values of being wiped."""

    def __init__(self, rules: Rules, arithmetic: Arithmetic) -> None:
        self.rules, self.arithmetic = rules, arithmetic
        self.goal = goal = rules.goal
        self.precision = EXACT if arithmetic == "exact" else DOUBLES
        if rules.wipe and arithmetic != "exact":
            self.precision = DOUBLES._replace(floor=2 * WIPE_TOLERANCE)
        self._compiled = arithmetic == "compiled"
        self._dtype = object if arithmetic == "exact" else np.float64
        self._number = number = Fraction if arithmetic == "exact" else float
        self._game = self._numbers(rules)

        width = goal + len(self._game.landings[0])
        after = np.zeros((2 * goal, width), self._dtype)
        after[:goal, goal:] = number(1)
        after[:goal, 0], after[goal:, 0] = number(0.5), number(-0.5)
        error, roll_above, hold_below = np.zeros((3, 2 * goal, goal + 1), self._dtype)
        roll_above[:, goal] = hold_below[:, goal] = _BEYOND_ANY_STAKE
        hold, marks = np.zeros((goal, goal), np.int32), np.zeros((2, goal, goal), np.bool_)
        scratch = np.zeros((3, width), self._dtype)
        arrays = after, error, roll_above, hold_below, hold, *marks, *scratch
        self._tables = Tables(*map(self._native, arrays))

    def run(self, symmetric: bool, progress: Progress | None = None) -> None:
        """One pass. It takes the values of being wiped from `wiped`, and leaves new ones there."""
        solve_leads = _kernel.solve_leads
        if self._compiled:
            from dicewise.pig._compiled import solve_leads
        goal = self.goal
        for row in self._tables.hold:
            row[:] = 0 if self._compiled else [0] * goal
        exact = self.arithmetic == "exact"
        stride = 1 if exact else max(1, _WORK_PER_CALL // (goal * len(self._game.points)))
        for top in range(goal - 1, -1, -stride):
            stop = max(top - stride, -1)
            solve_leads(self._game, self.precision, self._tables, top, stop, symmetric)
            if exact:
                self._check_digits(top)
            if progress:
                progress(goal**2 - (stop + 1) ** 2, goal**2)

    @property
    def wiped(self) -> NDArray[Any]:
        """The chances against a score of 0: column 0 of both halves of `chances`, end to end."""
        return np.array([abs(row[0]) for row in self._tables.after], self._dtype)

    @wiped.setter
    def wiped(self, chances: NDArray[Any]) -> None:
        for n, chance in enumerate(chances.tolist()):
            self._tables.after[n][0] = chance if n < self.goal else -chance

    def chances(self) -> NDArray[Any]:
        """[0][i, j] is the chance that a player who starts a turn on (i, j) loses; [1], wins."""
        after = np.asarray(self._tables.after, self._dtype)[:, : self.goal]
        return np.reshape(np.abs(after), (2, self.goal, self.goal))

    def hold(self) -> NDArray[np.int64]:
        return np.array(self._tables.hold, np.int64)

    def too_close(self) -> NDArray[np.bool_]:
        return np.array(self._tables.too_close, np.bool_)

    def rolls_again(self) -> NDArray[np.bool_]:
        return np.array(self._tables.rolls_again, np.bool_)

    def relative_error(self) -> float:
        """A bound on the rounding error of every one of `chances`, underflow aside."""
        return float(max(row[0] for row in self._tables.error))

    def _check_digits(self, row: int) -> None:
        if self._tables.after[row][0].denominator > _LARGEST_DENOMINATOR:
            raise InputError(
                f"The fractions for {self.rules} pass the limit of {_MOST_DIGITS:,} digits. "
                "Choose a lower goal, or simpler weights."
            )

    def _native(self, array: NDArray[Any]) -> _kernel.Array:
        """Numba needs arrays, and the interpreter is several times faster with lists."""
        return array if self._compiled else array.tolist()

    def _numbers(self, rules: Rules) -> Game:
        goal, number = rules.goal, self._number
        # Any gain of the whole goal or more is the same: a win.
        gains: dict[int, Fraction] = {}
        for gain, chance in rules.gains:
            gains[min(gain, goal)] = gains.get(min(gain, goal), 0) + chance
        points = np.array(list(gains), np.int64)
        chances = np.array([number(chance) for chance in gains.values()], self._dtype)
        fails = rules.bust + rules.wipe

        landings = np.full((goal + 1, max(gains)), number(0), self._dtype)
        lost_before = np.full(goal + 1, number(0), self._dtype)
        landings[0, 0] = number(1)
        for k in range(goal):
            landings[k + 1, :-1] = landings[k, 1:]
            landings[k + 1, points - 1] += landings[k, 0] * chances
            lost_before[k + 1] = lost_before[k] + landings[k, 0] * number(fails)
        return Game(
            goal,
            self._native(points),
            self._native(chances),
            number(fails),
            number(fails and rules.wipe / fails),
            self._native(landings),
            self._native(lost_before),
        )
