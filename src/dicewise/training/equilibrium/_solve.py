"""Solving one game."""

import logging
from collections.abc import Callable

from dicewise._errors import InputError
from dicewise._text import quoted
from dicewise.agents._endgame import shipped_contents, shipped_round
from dicewise.agents._endgame_file import MOST_DICE, Summary
from dicewise.agents._endgame_start import Endgame
from dicewise.agents._public_graph import Strategy
from dicewise.training.equilibrium._games import Worth, michigan_graph, openspiel_graph
from dicewise.training.equilibrium._solution import OPENSPIEL, Solution

LEAST_TARGET = 1e-5
ITERATIONS, MOST_ITERATIONS = 5_000, 100_000
# The exploitability to reach unless asked for another, by the number of dice in play.
_TARGETS = {2: 5e-5, 3: 0.002}

_log = logging.getLogger("dicewise")


def solve(
    game: Endgame | str,
    *,
    target: float | None = None,
    iterations: int = ITERATIONS,
    worth: Worth | None = None,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> Solution:
    """Solve an `Endgame`, or "openspiel", until the exploitability is at most `target`.

    If `iterations` run out first, a warning is logged. `worth(game)` gives the opener's chance in
    each game that the round can lead on to; by default it is the champion's.
    """
    if not isinstance(game, Endgame) and game != OPENSPIEL:
        raise InputError(f'The game to solve is an Endgame or "{OPENSPIEL}", not {quoted(game)}.')
    endgame = game if isinstance(game, Endgame) else None
    return Solution(*solve_round(endgame, worth or _shipped_worth, target, iterations, progress))


def solve_round(
    game: Endgame | None,
    worth: Worth,
    target: float | None = None,
    iterations: int = ITERATIONS,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> tuple[Summary, Strategy]:
    if game:
        _check_size(game)
    if target is None:
        target = _TARGETS[sum(game.dice) if game else 2]
    if not LEAST_TARGET <= target <= 1:
        raise InputError(f"The target runs from {LEAST_TARGET:.5f} to 1, not {target:g}.")
    if not 1 <= iterations <= MOST_ITERATIONS:
        raise InputError(f"The iterations run from 1 to {MOST_ITERATIONS:,}, not {iterations:,}.")
    # Only now, so that reading a strategy never waits for Numba.
    from dicewise.training.equilibrium._solver import Solver

    solver = Solver(michigan_graph(game, worth) if game else openspiel_graph(), target)
    strategy, exploitability = solver.solve(iterations, progress)
    if exploitability > target:
        _log.warning("The iterations ran out before the exploitability fell to %g.", target)
    chance = float(strategy.worth(0).mean())
    value = 1 - chance if strategy.start().side else chance
    return Summary(game, value, exploitability, solver.iterations), strategy


def shipped_solution(game: Endgame) -> Solution:
    """The solution that the champion plays, with no solving."""
    _check_size(game)
    return Solution(*shipped_round(game))


def _check_size(game: Endgame) -> None:
    if sum(game.dice) > MOST_DICE + 1:
        raise InputError(
            f"{game.dice[0]} dice against {game.dice[1]} is too large to solve. "
            "The limit is two dice against one."
        )


def _shipped_worth(game: Endgame) -> float:
    contents = shipped_contents()
    if game in contents.measured:
        return contents.measured[game].value
    return next(summary.value for summary in contents.rounds if summary.game == game)
