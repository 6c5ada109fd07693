"""Solving a game of the Pig family.

With P(i, j, k) the chance that the player to move wins, on score i against j with k in hand:

    P(i,j,k) = 1                                        if i + k >= goal
    hold     = 1 - P(j, i+k, 0)
    roll     = p(bust) (1 - P(j,i,0)) + p(wipe) (1 - P(j,0,0)) + sum of p(r) P(i,j,k+r)
    P(i,j,k) = max(hold, roll),                         and P(i,j,0) = roll
"""

import sys

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import listing, quoted, suggestion
from dicewise.pig import _close_calls, _wipes
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig._solution import Solution
from dicewise.pig._solver import UNIT, Arithmetic, Progress, Solver

EQUATIONS = ("standard", "same-player")

MAX_WIPE_GOAL = 1000
MAX_EXACT_COIN_GOAL = 100
MAX_EXACT_GOAL = 60
MAX_EXACT_WIPE_GOAL = 20

# The interpreter does this much in about the time that Numba takes to load a cached kernel.
_WORTH_COMPILING = 120_000
_PASSES_FOR_WIPES = 15


def solve(
    game: StrPath | Rules,
    goal: int | None = None,
    *,
    exact: bool = False,
    equations: str = "standard",
    progress: Progress | None = None,
) -> Solution:
    """Optimal play for a built-in game, a rules file or a `Rules`.

    `exact` works in fractions. `equations="same-player"` solves for one player's chances
    throughout, and never takes one minus the opponent's. `progress(done, total)` is called now and
    then.
    """
    rules = load_rules(game, goal)
    if equations not in EQUATIONS:
        raise InputError(
            f"There are no equations called {quoted(equations)}."
            f"{suggestion(equations, EQUATIONS)} Choose {listing(EQUATIONS)}."
        )
    _check_size(rules, exact)
    symmetric = equations == "standard"
    if exact:
        solver = _close_calls.exactly(rules, symmetric, progress)
        return Solution(solver, solver.cells(), UNIT, not symmetric)
    solver = Solver(rules, _quicker_arithmetic(rules))
    if rules.wipe:
        _wipes.check_length(rules)
        _wipes.settle(solver, symmetric, progress)
        error_bound = _wipes.prove(solver)
    else:
        solver.run(symmetric, progress)
        error_bound = solver.relative_error() + UNIT
    is_small = 2 * rules.goal <= _exact_limit(rules)
    cells = _close_calls.settle(rules, solver.cells(), is_small, progress)
    return Solution(solver, cells, error_bound, not symmetric)


def _exact_limit(rules: Rules) -> int:
    if rules.wipe:
        return MAX_EXACT_WIPE_GOAL
    return MAX_EXACT_COIN_GOAL if len(rules.gains) == 1 else MAX_EXACT_GOAL


def _check_size(rules: Rules, exact: bool) -> None:
    limit = _exact_limit(rules) if exact else MAX_WIPE_GOAL
    if (exact or rules.wipe) and rules.goal > limit:
        why = "The fractions grow fast" if exact else "Wipes make long games"
        raise InputError(
            f"{why}, so {rules.name} is solved{' exactly' * exact} up to a goal of {limit:,}, "
            f"not {rules.goal:,}. Choose a lower goal."
        )


def _quicker_arithmetic(rules: Rules) -> Arithmetic:
    """Both give the same result, to the last bit."""
    work = rules.goal**2 * (len(rules.gains) + 5) * (_PASSES_FOR_WIPES if rules.wipe else 1)
    loaded = "dicewise.pig._compiled" in sys.modules
    return "compiled" if loaded or work > _WORTH_COMPILING else "interpreted"
