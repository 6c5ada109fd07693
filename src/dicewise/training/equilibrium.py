"""Building the champion's endgames: measure the larger games, then solve the small ones."""

from collections.abc import Callable
from itertools import product

import numpy as np

from dicewise._support.files import StrPath, check_writable
from dicewise._support.seeds import derive_seed
from dicewise.champion.batch import noted_games
from dicewise.equilibrium import (
    MOST_DICE,
    Contents,
    Endgame,
    Measured,
    shipped_contents,
    shipped_round,
    solve,
    solve_round,
    write_rounds,
)
from dicewise.michigan import MAX_DICE, RULE_SETS
from dicewise.training._kernels import deal_all
from dicewise.training._selfplay import Policy, play_out

__all__ = ["Endgame", "build_endgames", "self_play", "small_games", "solve"]


def small_games() -> list[Endgame]:
    """Every different round that is small enough to solve."""
    counts, flags = range(1, MOST_DICE), (False, True)
    games = (
        Endgame(dice=dice, exact=exact, starting_dice=start, rules=rules)
        for dice in product(counts, counts)
        for start in range(MAX_DICE, max(dice) - 1, -1)
        for exact in product(flags, flags)
        for rules in RULE_SETS.values()
    )
    return [game for game in dict.fromkeys(games) if game.is_small]


def _target(game: Endgame) -> float | None:
    """To keep the package small, rounds of three dice get less care under unusual rules."""
    usual = not game.rules.push or game == Endgame(dice=game.dice, exact=game.exact)
    return None if usual or game.dice == (1, 1) else 0.004


def self_play(game: Endgame, policy: Policy, games: int, seed: int) -> Measured:
    """Play a game out from this round, many times, with one policy in both seats."""
    batch = noted_games(games, 2, game.starting_dice, game.rules, derive_seed(seed, str(game)))
    batch["dice"][:, :2], batch["dice_in_play"], batch["turn"] = game.dice, sum(game.dice), 0
    batch["exact_used"] = sum(1 << seat for seat in (0, 1) if not game.exact[seat])
    deal_all(batch)
    return Measured(int(np.sum(play_out(batch, policy) == 0)), games)


def build_endgames(
    path: StrPath,
    measure: Callable[[Endgame], Measured],
    progress: Callable[[float, float], None] = lambda done, total: None,
    keep: Callable[[Endgame], bool] = lambda game: False,
) -> Contents:
    """Solve every small game, each after those that it leads on to, and write them all.

    Those to `keep` are copied from the package.
    """
    check_writable(path)
    games = small_games()
    solved = {game: shipped_round(game) for game in games if keep(game)}
    measured = {game: tally for game, tally in shipped_contents().measured.items() if keep(game)}

    # This ends, because each round costs a die or an exact, and a die is won only with an exact.
    def worth(game: Endgame) -> float:
        if game not in games:
            if game not in measured:
                measured[game] = measure(game)
            return measured[game].value
        if game not in solved:
            solved[game] = solve_round(game, worth, _target(game))
            progress(len(solved), len(games))
        return solved[game][0].value

    for game in games:
        worth(game)
    contents = Contents(tuple(solved[game][0] for game in games), measured)
    write_rounds(path, contents, [solved[game][1] for game in games])
    return contents
