"""Solving a game that a user names."""

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import quoted
from dicewise.equilibrium._round import Effort
from dicewise.equilibrium._run import Progress, Run, Worth, estimated
from dicewise.equilibrium._shipped import shipped
from dicewise.equilibrium._solution import Solution
from dicewise.equilibrium._start import (
    MOST_WITH_PUSHES,
    OPENSPIEL,
    AnyGame,
    Endgame,
    OpenSpielGame,
)

LEAST_TARGET = 1e-5
ITERATIONS, MOST_ITERATIONS = 20_000, 100_000
_PLAIN_ITERATIONS = 300


def solve(
    game: AnyGame | str,
    *,
    target: float | None = None,
    iterations: int | None = None,
    worth: Worth | None = None,
    out: StrPath | None = None,
    plain: float = 0.0,
    progress: Progress = lambda done, total: None,
) -> Solution:
    """Solve an `Endgame`, an `OpenSpielGame` or "openspiel", to an exploitability of `target`.

    If `iterations` run out first, a warning is logged. `worth(game)` gives the opener's chance in
    each game that the round can lead on to. By default those are as shipped, or else solved.
    With `out`, they are all solved, and saved there. The same call resumes a run that was stopped.

    With `plain`, that share of opponents are plain players. The result is then a restricted Nash
    response, which punishes them and is more exploitable, and every iteration is run.
    """
    game = OpenSpielGame() if game == OPENSPIEL else game
    if not isinstance(game, AnyGame):
        raise InputError(f'The game to solve is an Endgame or "{OPENSPIEL}", not {quoted(game)}.')
    check_size(game)
    if iterations is None:
        iterations = _PLAIN_ITERATIONS if plain else ITERATIONS
    if target is not None and not LEAST_TARGET <= target <= 1:
        raise InputError(f"The target runs from {LEAST_TARGET:.5f} to 1, not {target:g}.")
    if not 1 <= iterations <= MOST_ITERATIONS:
        raise InputError(f"The iterations run from 1 to {MOST_ITERATIONS:,}, not {iterations:,}.")
    if not 0 <= plain < 1:
        raise InputError(f"The plain players' share is at least 0 and below 1, not {plain:g}.")
    run = Run(
        lambda own: Effort(target or usual_target(own), iterations, plain),
        worth or estimated,
        solves_later=worth is None,
    )
    if out is not None:
        settings = {"target": target, "iterations": iterations, "plain": plain}
        # A game's opener is drawn by lot, so a file that is to play needs it both ways round.
        games = [game, game.swapped] if isinstance(game, Endgame) and not worth else [game]
        run.solve_into(out, games, None if worth else settings, progress)
    else:
        if not plain:
            run.reuse(shipped(), but=game)
        run.solve([game], progress)
    return Solution(game, run)


def check_size(game: AnyGame) -> None:
    if isinstance(game, Endgame) and not game.is_plain and sum(game.dice) > MOST_WITH_PUSHES:
        raise InputError(
            f"{game.dice[0]} dice against {game.dice[1]} is too large to solve. "
            "With pushes or passes, the limit is four dice in all."
        )


def usual_target(game: AnyGame) -> float:
    dice = sum(game.dice)
    if isinstance(game, Endgame) and not game.is_plain:
        return {2: 5e-5, 3: 0.002}.get(dice, 0.004)
    return {2: 5e-5, 3: 5e-4, 4: 0.001, 5: 0.002, 6: 0.002}.get(dice, 0.004)


def shipped_solution(game: Endgame, *, restricted: bool = False) -> Solution:
    """The equilibrium that the package holds or, if `restricted`, the champion's default."""
    check_size(game)
    rounds = shipped(restricted and game in shipped(restricted=True).summaries)
    if game not in rounds.summaries:
        raise InputError(f"No solution is shipped for {game}. Solve it instead.")
    return Solution(game, rounds)
