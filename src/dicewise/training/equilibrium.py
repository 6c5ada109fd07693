"""Building the solutions that the package holds."""

from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import product

import numpy as np

from dicewise._support.files import StrPath, check_writable
from dicewise._support.seeds import derive_seed
from dicewise.champion.network import deal_all, noted_games
from dicewise.equilibrium import AnyGame, Effort, Endgame, Measured, Run, write_rounds
from dicewise.michigan import (
    CHUI_NIU,
    DUDO,
    LIARS_DICE,
    MAX_DICE,
    MICHIGAN,
    MICHIGAN_FULL,
    PERUDO,
    USUAL_DICE,
)
from dicewise.training._selfplay import Policy, play_out

Progress = Callable[[float, float], None]

JOKERS = replace(LIARS_DICE, name="jokers", title="", blurb="", wild_ones=True, exact="never")
SOLVED_WHOLE = {rules.name: rules for rules in (PERUDO, LIARS_DICE, DUDO, JOKERS, CHUI_NIU)}


_TARGET, _ITERATIONS = 8e-4, 300
_ROUND_TARGET, _ROUND_ITERATIONS = 0.004, 600
"""For a game with lives, in which one round is solved as if it were the whole game."""
_PLAIN = {
    "perudo": (0.34, 140),
    "liars-dice": (0.3, 130),
    "dudo": (0.445, 260),
    "jokers": (0.42, 260),
    "chui-niu": (0.46, 200),
}
"""The plain players' share, which keeps each game's bound under 60%, and the iterations."""


def build_game(
    path: StrPath, name: str, restricted: bool, iterations: int | None, progress: Progress
) -> None:
    """Solve every round of a game up to five dice each. A stopped run resumes."""
    rules, sizes = SOLVED_WHOLE[name], range(USUAL_DICE, 0, -1)
    games = [Endgame(dice=dice, rules=rules) for dice in product(sizes, sizes)]
    usual = _ITERATIONS
    if rules.lives:  # Nobody loses dice, so every round is the first.
        games, usual = games[:1], _ROUND_ITERATIONS
    iterations = iterations or (_PLAIN[name][1] if restricted else usual)

    def effort(game: AnyGame) -> Effort:
        if restricted:
            return Effort(0.002, iterations, _PLAIN[name][0])
        if rules.lives:
            return Effort(_ROUND_TARGET, iterations)
        # Small rounds are quick, so they get more care.
        care = {2: (5e-5, 20_000), 3: (2e-4, 5000), 4: (4e-4, 2000), 5: (_TARGET, 1000)}
        # Some rounds come only after an uneven start, or at a larger table.
        untouched = game.dice[rules.opener == "winner"] == USUAL_DICE
        is_rare = untouched and rules.exact != "spot-on" and game != games[0]
        return Effort(*care.get(sum(game.dice), (_TARGET, iterations // (1 + is_rare))))

    Run(effort).solve_into(path, games, asdict(effort(games[0])), progress)


def michigan_endgames() -> list[Endgame]:
    """Every different round of up to three dice."""
    games = (
        Endgame(dice=dice, exact=exact, starting_dice=start, rules=rules)
        for dice in ((1, 1), (1, 2), (2, 1))
        for start in range(MAX_DICE, max(dice) - 1, -1)
        for exact in product((False, True), (False, True))
        for rules in (MICHIGAN, MICHIGAN_FULL)
    )
    return list(dict.fromkeys(games))


def self_play(game: Endgame, policy: Policy, games: int, seed: int) -> Measured:
    """Play a game out from this round, many times, with one policy in both seats."""
    batch = noted_games(games, 2, game.starting_dice, game.rules, derive_seed(seed, str(game)))
    batch["dice"][:, :2], batch["dice_in_play"], batch["turn"] = game.dice, sum(game.dice), 0
    batch["exact_used"] = sum(1 << seat for seat in (0, 1) if not game.exact[seat])
    deal_all(batch)
    return Measured(int(np.sum(play_out(batch, policy) == 0)), games)


def build_michigan(
    path: StrPath, measure: Callable[[Endgame], Measured], progress: Progress
) -> None:
    """Measure the larger games that a correct exact leads on to, and solve the small ones."""
    check_writable(path)
    measured: dict[Endgame, Measured] = {}

    def worth(game: Endgame) -> float:
        measured[game] = measure(game)
        return measured[game].value

    def effort(game: AnyGame) -> Effort:
        """To keep the package small, rounds of three dice get less care under unusual rules."""
        assert isinstance(game, Endgame)
        is_usual = game == Endgame(dice=game.dice, exact=game.exact)
        return Effort(5e-5 if game.dice == (1, 1) else 0.002 if is_usual else 0.004, 20_000)

    run, games = Run(effort, worth), michigan_endgames()
    for number, game in enumerate(games):
        run.solve([game], lambda done, total: None)
        progress(number + 1, len(games))
    write_rounds(path, games[0], [run.read(game) for game in games], measured)
