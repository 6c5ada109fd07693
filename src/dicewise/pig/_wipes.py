"""Games in which a roll can wipe a score, so that the pairs of scores form a cycle.

Every cycle passes through a score of 0. Given the vector z of chances just after a wipe, one pass
of the solver gives all the rest, and with them a new vector F(z). The solution has F(z) = z.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import DicewiseError, InputError
from dicewise.pig._rules import Rules
from dicewise.pig._solver import WIPE_TOLERANCE, Progress, Solver

_SETTLED = 1e-14
# Passes in which the change must halve, or an upper bound must come to hold.
_PATIENCE = 200
# Once rounding has lifted an upper bound this far, it does not come back.
_HOPELESS = 10 * WIPE_TOLERANCE
_NEWTON_STEPS = 5
# Limits on a solver's `work`, of which a second does about 10⁹. In a game that lasts too long,
# nearly every choice is in doubt, and a pass sweeps every turn total.
_MOST_IN_A_PASS, _MOST_TO_SETTLE, _MOST_TO_PROVE = 15 * 10**8, 50 * 10**9, 4 * 10**9


def check_length(rules: Rules) -> None:
    """Refuse at once a game in which the goal is all but never reached between two wipes."""
    gains = [(points, float(chance / (1 - rules.bust))) for points, chance in rules.gains]
    unwiped = [1.0]  # The chance of rolling so many points before a wipe.
    for need in range(1, rules.goal + 1):
        unwiped.append(sum(chance * unwiped[max(0, need - points)] for points, chance in gains))
    if unwiped[-1] < _SETTLED:
        raise _too_long(rules)


def settle(solver: Solver, symmetric: bool, progress: Progress | None) -> None:
    """Repeat the pass until it changes nothing, gets no further, or would take too long."""
    best, waited, to_come = 1.0, 0, 0.0
    while best > _SETTLED and waited < _PATIENCE and solver.work + to_come < _MOST_TO_SETTLE:
        before = solver.wiped
        cost = _pass(solver, symmetric)
        change = float(np.abs(solver.wiped - before).max())
        best, waited = (change, 0) if change <= best / 2 else (best, waited + 1)
        to_come = cost * waited * math.log2(max(best / _SETTLED, 1))
        if progress:
            progress(math.log(max(best, _SETTLED), _SETTLED), 1)


def prove(solver: Solver) -> float:
    """A bound on the error of every chance in a settled solver. Fails if it exceeds the tolerance.

    In the same-player equations, F never falls as z rises. So if passes that round upwards take a
    vector u to nowhere above u, the solution lies below u, and below all that those passes give.
    An upper bound on the chance of losing is a lower bound on the chance of winning.
    """
    upper = Solver(solver.rules, solver.arithmetic, upwards=True)
    upper.wiped = start = solver.wiped + 0.9 * WIPE_TOLERANCE
    for _ in range(_PATIENCE):
        _pass(upper, symmetric=False)
        if (upper.wiped > start).all() or not (upper.wiped < start + _HOPELESS).all():
            break
        if (upper.wiped <= start).all():
            found, highest = solver.chances(), upper.chances()
            error = float(np.maximum(highest - found, found - (1 - highest[::-1])).max())
            if error <= WIPE_TOLERANCE:
                return error
        if upper.work > _MOST_TO_PROVE + solver.work:  # What settles slowly is proven slowly.
            break
    raise _too_long(solver.rules)


def _pass(solver: Solver, symmetric: bool) -> int:
    """Run one, and return its work."""
    start = solver.work

    def check(done: float, total: float) -> None:
        if solver.work - start > _MOST_IN_A_PASS:
            raise _too_long(solver.rules)

    solver.run(symmetric, check)
    return solver.work - start


def _too_long(rules: Rules) -> InputError:
    return InputError(
        f"Could not prove the chances in {rules} to within {WIPE_TOLERANCE:g}: "
        "wipes make the game last too long. Try a lower goal."
    )


def settle_exactly(solver: Solver, symmetric: bool, progress: Progress | None) -> None:
    """Solve F(z) = z in fractions, by Newton's method from the solution in doubles.

    F is linear between changes of policy, so a tiny step along each axis gives its exact slopes.
    """
    rough = Solver(solver.rules, "interpreted")
    settle(rough, symmetric, None)
    z = np.array([Fraction(chance) for chance in rough.wiped.tolist()])
    step = Fraction(1, 2**80)

    def change(z: NDArray[Any]) -> NDArray[Any]:
        solver.wiped = z
        solver.run(symmetric)
        return np.asarray(solver.wiped - z)

    for _ in range(_NEWTON_STEPS):
        residual = change(z)
        losses, wins = z.reshape(2, -1)
        if not residual.any() and (losses + wins == 1).all():
            return
        slopes = []
        for axis in np.identity(len(z), object):
            slopes.append((change(z + step * axis) - residual) / step)
            if progress:
                progress(len(slopes), len(z))
        z = z - _solve_linear(np.transpose(slopes), residual)
    raise DicewiseError(f"Could not find exact chances for {solver.rules}. Solve it without.")


def _solve_linear(matrix: NDArray[Any], vector: NDArray[Any]) -> NDArray[Any]:
    """Gauss-Jordan elimination, since NumPy's own does not take fractions."""
    rows = np.column_stack([matrix, vector])
    for n in range(len(rows)):
        pivot = n + int(np.abs(rows[n:, n]).argmax())
        rows[[n, pivot]] = rows[[pivot, n]]
        rows[n] /= rows[n, n]
        for other in np.flatnonzero(rows[:, n]):
            if other != n:
                rows[other, n:] -= rows[other, n] * rows[n, n:]
    return rows[:, -1]
