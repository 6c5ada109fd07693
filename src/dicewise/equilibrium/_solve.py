"""Solving one game."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from dicewise._support.errors import InputError
from dicewise._support.text import printable, quoted
from dicewise.agents import ReaderAgent
from dicewise.equilibrium._file import Summary
from dicewise.equilibrium._games import Worth, openspiel_graph, round_graph
from dicewise.equilibrium._public_graph import Strategy
from dicewise.equilibrium._shipped import shipped_contents, shipped_round, shipped_values
from dicewise.equilibrium._solution import OPENSPIEL, Solution
from dicewise.equilibrium._start import Endgame, before_the_deal
from dicewise.games import referee
from dicewise.michigan import Game, SeededDice, all_cups

LEAST_TARGET = 1e-5
ITERATIONS, MOST_ITERATIONS = 5_000, 100_000
# The exploitability to reach unless asked for another, by the number of dice in play.
_TARGETS = {2: 5e-5, 3: 0.002, 4: 0.004}

_PLAYED_GAMES = 400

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
    each game that the round can lead on to; by default those are solved in turn.
    """
    if not isinstance(game, Endgame) and game != OPENSPIEL:
        raise InputError(f'The game to solve is an Endgame or "{OPENSPIEL}", not {quoted(game)}.')
    endgame = game if isinstance(game, Endgame) else None
    worth = worth or _LaterRounds(progress)
    return Solution(*solve_round(endgame, worth, target, iterations, progress))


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
    from dicewise.equilibrium._solver import Solver

    solver = Solver(round_graph(game, worth) if game else openspiel_graph(), target)
    strategy, exploitability = solver.solve(iterations, progress)
    if exploitability > target:
        _log.warning("The iterations ran out before the exploitability fell to %g.", target)
    chance = float(strategy.worth(0)[0] @ all_cups(strategy.graph.other_dice).fair)
    value = 1 - chance if strategy.start().side else chance
    return Summary(game, value, exploitability, solver.iterations), strategy


def shipped_solution(game: Endgame) -> Solution:
    """The solution that the champion plays, with no solving."""
    _check_size(game)
    if game not in shipped_values():
        raise InputError(f"No solution is shipped for {game}. Solve it instead.")
    summary, strategy = shipped_round(game)
    return Solution(replace(summary, game=game), strategy)


def _check_size(game: Endgame) -> None:
    if not game.is_small:
        raise InputError(
            f"{game.dice[0]} dice against {game.dice[1]} is too large to solve. "
            "The limit is three dice in all, or four in a game with no pushes or passes."
        )


class _LaterRounds:
    """The worth of a game: as shipped, or else solved, or else as `reader` plays it out."""

    def __init__(self, progress: Callable[[float, float], None]) -> None:
        measured = shipped_contents().measured
        self._known = shipped_values() | {game: own.value for game, own in measured.items()}
        self._progress = progress

    def __call__(self, game: Endgame) -> float:
        if game not in self._known:
            if not game.is_small:
                _log.warning("Too large to solve, so estimated by play: %s.", printable(str(game)))
                self._known[game] = _played_out(game)
            else:
                self._known[game] = solve_round(game, self, progress=self._progress)[0].value
        return self._known[game]


def _played_out(game: Endgame) -> float:
    agents, start, wins = [ReaderAgent(0), ReaderAgent(1)], before_the_deal(game), 0
    for deal in range(_PLAYED_GAMES):
        played = Game.from_state(start, SeededDice(0, deal))
        deque(referee(played, agents), maxlen=0)
        wins += played.winner == start.opener
    return wins / _PLAYED_GAMES
