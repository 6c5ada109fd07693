"""Settling the cells of a hold table that doubles cannot call.

Without wipes, a pair of scores depends only on higher ones. So the kernel runs again, in decimals
of as many digits as the game's longest odds have, from the goal down to the last close call and no
further. No number of digits can tell an exact tie, so a small game then goes on to fractions.
"""

import decimal
import math
from contextlib import suppress

import numpy as np

from dicewise._support.errors import DicewiseError
from dicewise.pig import _wipes
from dicewise.pig._rules import Rules
from dicewise.pig._solver import Cells, Progress, Solver

# What is affordable, which is some seconds. It is counted in work, so that all machines agree.
_MOST_GOAL, _MOST_DIGITS, _MOST_WORK = 1000, 400, 600_000
_SPARE_DIGITS = 30


def settle(rules: Rules, cells: Cells, try_fractions: bool, progress: Progress | None) -> Cells:
    """The cells, with as many close calls settled as can be."""
    goal = rules.goal
    scores = np.argwhere(cells.too_close).max(axis=1)
    scores = scores[(goal**2 - scores**2) * (len(rules.gains) + 5) <= _MOST_WORK]
    if len(scores) and goal <= _MOST_GOAL and not rules.wipe:
        digits = _SPARE_DIGITS - math.floor(goal * math.log10(min(rules.chances)))
        with decimal.localcontext(decimal.Context(min(digits, _MOST_DIGITS))):
            solver = Solver(rules, "decimal")
            solver.run(True, progress, lowest=int(scores.min()))
        cells = _amended(cells, solver.cells())
    if try_fractions and cells.too_close.any():
        with suppress(DicewiseError):  # They grew too long.
            cells = _amended(cells, exactly(rules, True, progress).cells())
    return cells


def exactly(rules: Rules, symmetric: bool, progress: Progress | None) -> Solver:
    """The whole game, solved in fractions."""
    solver = Solver(rules, "exact")
    if rules.wipe:
        _wipes.settle_exactly(solver, symmetric, progress)
    else:
        solver.run(symmetric, progress)
    return solver


def _amended(cells: Cells, finer: Cells) -> Cells:
    reached = cells.too_close & (finer.hold > 0)
    return Cells(*(np.where(reached, new, old) for new, old in zip(finer, cells, strict=True)))
