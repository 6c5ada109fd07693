"""The kernel's tables for one game, and one pass over every pair of scores."""

import decimal
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise.pig import _kernel
from dicewise.pig._kernel import AFTER, ALWAYS_BELOW, ERROR, FIELDS, ROLL_ABOVE, SWEPT, Game
from dicewise.pig._rules import Rules

Progress = Callable[[float, float], None]
Arithmetic = Literal["exact", "decimal", "interpreted", "compiled"]

UNIT = 2.0**-53
# This covers a chance lost to underflow on every turn of the longest game, many times over.
UNDERFLOW = 2.0**-1005
# How near the truth every chance of a game with wipes is proven to be.
WIPE_TOLERANCE = 1e-10

_MOST_DIGITS = 10_000
_LARGEST_DENOMINATOR = 10**_MOST_DIGITS
# No stake reaches this, so holding at the goal is never in doubt.
_BEYOND_ANY_STAKE = 4
# Between two reports of progress, and so between two chances to notice Ctrl-C.
_WORK_PER_CALL = 200_000


class Cells(NamedTuple):
    """The hold table, where it is too close to call, and where best play rolls again."""

    hold: NDArray[np.int64]
    too_close: NDArray[np.bool_]
    rolls_again: NDArray[np.bool_]


def _decimal(value: Fraction | float) -> Decimal:
    numerator, denominator = value.as_integer_ratio()
    return Decimal(numerator) / denominator


_NUMBERS: dict[Arithmetic, Callable[[Any], Any]] = {"exact": Fraction, "decimal": _decimal}


class Solver:
    """Solves every pair of scores, for given values of being wiped.

    With `upwards`, each value is raised by as much as rounding could have lowered it. Decimals
    have the precision of the current context.
    """

    def __init__(self, rules: Rules, arithmetic: Arithmetic, *, upwards: bool = False) -> None:
        self.rules, self.arithmetic = rules, arithmetic
        self._number = number = _NUMBERS.get(arithmetic, float)
        self._dtype = np.float64 if number is float else object
        self._game = self._as_numbers(upwards)

        goal = rules.goal
        rows = np.zeros((2 * goal + 1, FIELDS, goal + len(self._game.landings[0])), self._dtype)
        rows[:goal, AFTER, goal:] = number(1)
        rows[:goal, AFTER, 0], rows[goal:, AFTER, 0] = number(0.5), number(-0.5)
        rows[:, (ROLL_ABOVE, ALWAYS_BELOW), goal] = _BEYOND_ANY_STAKE
        self._rows = self._native(rows)
        self._cells = self._native(np.zeros((goal, goal), np.int16))

    def run(self, symmetric: bool, progress: Progress | None = None, lowest: int = 0) -> None:
        """One pass, over the pairs whose higher score is at least `lowest`.

        It takes the values of being wiped from `wiped`, and leaves new ones there.
        """
        solve_scores = _kernel.solve_scores
        if self.arithmetic == "compiled":
            from dicewise.pig._compiled import solve_scores
        goal, slow = self.rules.goal, self._dtype is object
        stride = 1 if slow else max(1, _WORK_PER_CALL // (goal * len(self._game.points)))
        for top in range(goal - 1, lowest - 1, -stride):
            stop = max(top - stride, lowest - 1)
            try:
                solve_scores(self._game, self._rows, self._cells, top, stop, symmetric)
            except ArithmeticError:
                raise InputError(
                    f"Could not solve {self.rules}: its odds are too long to work with. "
                    "Try a lower goal."
                ) from None
            self._check_size(self._rows[top][AFTER][0])
            if progress:
                progress(goal**2 - (stop + 1) ** 2, goal**2 - lowest**2)

    @property
    def wiped(self) -> NDArray[Any]:
        """The chances against a score of 0: column 0 of both halves of `chances`, end to end."""
        return np.array([abs(row[AFTER][0]) for row in self._rows[:-1]], self._dtype)

    @wiped.setter
    def wiped(self, chances: NDArray[Any]) -> None:
        for n, chance in enumerate(chances.tolist()):
            self._rows[n][AFTER][0] = chance if n < self.rules.goal else -chance

    @property
    def work(self) -> int:
        """About how many rolls all its passes have weighed. It is the same on every machine."""
        return int(self._rows[-1][SWEPT][0]) * (len(self._game.points) + 5)

    def chances(self) -> NDArray[Any]:
        """[0][i, j] is the chance that a player who starts a turn on (i, j) loses; [1], wins."""
        goal = self.rules.goal
        after = np.array([row[AFTER][:goal] for row in self._rows[:-1]], self._dtype)
        return np.reshape(np.abs(after, out=after), (2, goal, goal))

    def cells(self) -> Cells:
        """A pair of scores that no pass has reached holds at 0."""
        cells = np.asarray(self._cells)
        too_close, rolls_again = cells & _kernel.TOO_CLOSE, cells & _kernel.ROLLS_AGAIN
        hold = (cells - too_close - rolls_again).astype(np.int64)
        return Cells(hold, too_close > 0, rolls_again > 0)

    def relative_error(self) -> float:
        """A bound on the rounding error of every one of `chances`, underflow aside."""
        return float(max(row[ERROR][0] for row in self._rows[:-1]))

    def _check_size(self, chance: Fraction | float) -> None:
        if isinstance(chance, Fraction) and chance.denominator > _LARGEST_DENOMINATOR:
            raise InputError(
                f"The fractions for {self.rules} pass the limit of {_MOST_DIGITS:,} digits. "
                "Choose a lower goal, or simpler weights."
            )

    def _native(self, array: NDArray[Any]) -> _kernel.Array:
        """Numba needs arrays, and the interpreter is several times faster with lists."""
        return array if self.arithmetic == "compiled" else array.tolist()

    def _as_numbers(self, upwards: bool) -> Game:
        rules, goal, number = self.rules, self.rules.goal, self._number
        # Any gain of the whole goal or more is the same: a win.
        gains: dict[int, Fraction] = {}
        for gain, chance in rules.gains:
            gains[min(gain, goal)] = gains.get(min(gain, goal), 0) + chance
        points = np.array(list(gains), np.int64)
        chances = np.array([number(chance) for chance in gains.values()], self._dtype)
        fails = rules.bust + rules.wipe

        landings = np.full((goal + 1, max(gains) + 1), number(0), self._dtype)
        landings[0, 0] = number(1)
        for k in range(goal):
            landings[k + 1, :-2] = landings[k, 1:-1]
            landings[k + 1, points - 1] += landings[k, 0] * chances
            landings[k + 1, -1] = landings[k, -1] + landings[k, 0] * number(fails)
            self._check_size(landings[k + 1, -1])

        unit: Any = UNIT
        smallest, floor = sys.float_info.min, 2 * WIPE_TOLERANCE if rules.wipe else UNDERFLOW
        if self._dtype is object:  # Neither kind underflows.
            unit = smallest = floor = 0
        if self.arithmetic == "decimal":
            unit = Decimal(10) ** (1 - decimal.getcontext().prec)
        return Game(
            goal,
            self._native(points),
            self._native(chances),
            self._native(landings),
            fails=number(fails),
            wipe_share=number(fails and rules.wipe / fails),
            unit=unit,
            smallest=smallest,
            floor=floor,
            upwards=upwards,
        )
