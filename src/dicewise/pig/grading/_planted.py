"""What value iteration gives with each usual slip planted in it, to hold an answer against."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from dicewise.pig._choices import Floats, Scores
from dicewise.pig._rules import Rules
from dicewise.pig._sweep import (
    ALWAYS_ROLL,
    BACKWARD,
    FORWARD,
    RIGHT,
    TOGETHER,
    WORSE,
    Equations,
    all_equal,
    sweep,
)

MAX_GOAL = 20
MAX_SWEEPS = 400

DISCOUNTS = [
    Equations(centre=centre, inner=inner, discounts_wins=wins, discounts_holds=holds)
    for (centre, inner), wins, holds in product(
        [(0.0, False), (0.0, True), (0.5, False)], (True, False), (True, False)
    )
]
_USUAL_DISCOUNTS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)
_WHERE = [(False, False), (False, True), (True, False)]
SLIPS = {
    "scores-not-swapped": [Equations(swaps_on_bust=a, swaps_on_hold=b) for a, b in _WHERE],
    "missing-one-minus": [Equations(from_one_on_bust=a, from_one_on_hold=b) for a, b in _WHERE],
    "choices-swapped": [Equations(choice=WORSE)],
    "never-holds": [Equations(choice=ALWAYS_ROLL)],
}


def either_start(equations: Equations) -> tuple[Equations, Equations]:
    """Many solvers allow a hold on a turn total of 0. The right equations never choose it."""
    return equations, equations._replace(holds_on_zero=True)


def _runs(rules: Rules, equations: Equations) -> Iterator[tuple[float, Floats, Floats, Floats]]:
    """Each sweep, with its largest change, in each usual order and from each usual start."""
    for either, order, start in product(
        either_start(equations), (TOGETHER, FORWARD, BACKWARD), (0.0, 0.5)
    ):
        values = all_equal(rules, start)
        for _ in range(MAX_SWEEPS):
            new, roll, hold = sweep(rules, values, either, order)
            change, values = float(np.nanmax(np.abs(new - values))), new
            yield change, values, roll, hold
            if change < (1e-6 if equations == RIGHT else 1e-15):
                break


def _settled(rules: Rules, equations: Equations) -> tuple[Floats, Floats]:
    values = all_equal(rules, 0.0)
    for _ in range(MAX_SWEEPS):
        new, roll, hold = sweep(rules, values, equations, BACKWARD)
        if np.nanmax(np.abs(new - values)) < 1e-12:
            break
        values = (values + new) / 2  # Some wrong equations would swing to and fro.
    return roll, hold


def _tables(roll: Floats, hold: Floats) -> set[bytes]:
    """The hold table, whichever way ties go, and whether a hold on 0 is looked for or not."""
    tables = set()
    for rolls in roll > hold, roll >= hold:
        rolls[..., 0] |= np.isnan(hold[..., 0])
        padded = np.concatenate([rolls, np.zeros_like(rolls[..., :1])], axis=2)
        tables |= {
            np.maximum(padded.argmin(2), 1).tobytes(),
            (padded[..., 1:].argmin(2) + 1).tobytes(),
        }
    return tables


@lru_cache(maxsize=4)
def _slips_by_table(rules: Rules) -> dict[bytes, set[str]]:
    slips = defaultdict(set)

    def note(slip: str, roll: Floats, hold: Floats) -> None:
        for table in _tables(roll, hold):
            slips[table].add(slip)

    for form, discount in product(DISCOUNTS, _USUAL_DISCOUNTS):
        for equations in either_start(form._replace(discount=discount)):
            note("discount", *_settled(rules, equations))
    for slip, forms in SLIPS.items():
        for equations in (either for form in forms for either in either_start(form)):
            note(slip, *_settled(rules, equations))
    # With no "1 −" every value nears 1, so the table depends on just where the sweeps stopped.
    for slip, equations in (
        ("unconverged", RIGHT),
        ("missing-one-minus", SLIPS["missing-one-minus"][0]),
    ):
        for change, values, roll, hold in _runs(rules, equations):
            if equations == RIGHT or change < 0.01:
                note(slip, roll, hold)
                note(slip, *sweep(rules, values, equations)[1:])
    return dict(slips)


def slips_that_give(rules: Rules, table: Scores) -> set[str]:
    if rules.goal > MAX_GOAL:
        return set()
    return _slips_by_table(rules).get(table.astype(np.intp).tobytes(), set())


def is_an_early_sweep(rules: Rules, values: Floats, rounding: float) -> bool:
    return rules.goal <= MAX_GOAL and any(
        np.nanmax(np.abs(swept - values)) <= rounding + 1e-9
        for _, swept, _, _ in _runs(rules, RIGHT)
    )
