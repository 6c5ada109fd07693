"""Value iteration over all states, as the equations have it or with a usual slip in them.

Values are indexed [score, opponent, turn total], and are NaN where the game is won.
"""

from typing import NamedTuple

import numpy as np

from dicewise._support.jit import jit
from dicewise.pig._answers._arrays import states_of
from dicewise.pig._choices import Floats
from dicewise.pig._dice import Dice, dice_of
from dicewise.pig._rules import Rules

BETTER, WORSE, ALWAYS_ROLL = range(3)
# A sweep reads the values from before it, or works in place in either direction.
TOGETHER, FORWARD, BACKWARD, _GAPS_ONLY = range(4)


class Equations(NamedTuple):
    """The right ones, by default.

    When the turn passes, the scores are swapped and the chance is taken from 1. A `discount` draws
    the next state's value towards `centre`: before the "1 −" if `inner`.
    """

    swaps_on_bust: bool = True
    swaps_on_hold: bool = True
    from_one_on_bust: bool = True
    from_one_on_hold: bool = True
    discount: float = 1.0
    centre: float = 0.0
    inner: bool = False
    discounts_wins: bool = True
    discounts_holds: bool = True
    holds_on_zero: bool = False
    choice: int = BETTER


RIGHT = Equations()


def sweep(
    rules: Rules, values: Floats, equations: Equations = RIGHT, order: int = TOGETHER
) -> tuple[Floats, Floats, Floats]:
    """The new values, and those of rolling and of holding that they were chosen from."""
    old = np.array(values, np.float64, order="C")
    new = old.copy() if order == TOGETHER else old
    roll, hold = _sweep(old, new, dice_of(rules), equations, order)
    return new, roll, hold


def complete(rules: Rules, values: Floats, equations: Equations = RIGHT) -> Floats:
    """With any values that are missing within a turn worked out from those that are there."""
    values = values.copy()
    values[..., 0] = np.nan_to_num(values[..., 0])
    return sweep(rules, values, equations, _GAPS_ONLY)[0]


def all_equal(rules: Rules, value: float) -> Floats:
    return np.where(states_of(rules.goal), value, np.nan)


def rounding_of(values: Floats) -> float:
    """Half a unit in the last place, if the values were printed with 2 to 9 decimals."""
    given = values[~np.isnan(values)]
    for places in range(2, 10):
        if np.abs(given - given.round(places)).max() < 1e-12:
            return 0.5 * 10.0**-places
    return 0.0


@jit(inline="always")
def _later(value: float, e: Equations) -> float:
    return e.centre + e.discount * (value - e.centre)


@jit()
def _passing(values: Floats, i: int, j: int, holds: bool, e: Equations) -> float:
    swaps = e.swaps_on_hold if holds else e.swaps_on_bust
    theirs: float = values[j, i, 0] if swaps else values[i, j, 0]
    if not (e.from_one_on_hold if holds else e.from_one_on_bust):
        return theirs
    if holds and not e.discounts_holds:
        return 1 - theirs
    return 1 - _later(theirs, e) if e.inner else _later(1 - theirs, e)


@jit()
def _sweep(old: Floats, new: Floats, dice: Dice, e: Equations, order: int) -> tuple[Floats, Floats]:
    goal = len(old)
    rolls, holds = np.full(old.shape, np.nan), np.full(old.shape, np.nan)
    won = _later(1.0, e) if e.discounts_wins else 1.0
    for n in range(old.size):
        state = old.size - 1 - n if order >= BACKWARD else n
        i, j, k = state // goal**2, state // goal % goal, state % goal
        if i + k >= goal or (order == _GAPS_ONLY and not np.isnan(old[i, j, k])):
            continue
        roll = dice.bust * _passing(old, i, j, False, e)
        roll += dice.wipe * _passing(old, 0, j, False, e)
        for m in range(len(dice.points)):
            total = k + dice.points[m]
            ahead = won if i + total >= goal else _later(old[i, j, total], e)
            roll += dice.chances[m] * ahead
        rolls[i, j, k] = value = roll
        if k or e.holds_on_zero:
            holds[i, j, k] = hold = _passing(old, i + k, j, True, e)
            if e.choice != ALWAYS_ROLL:
                value = max(roll, hold) if e.choice == BETTER else min(roll, hold)
        new[i, j, k] = value
    return rolls, holds
