"""The champion's solved endgames: print their tables or, with --rebuild, make them anew.

A rebuild measures the larger games that a correct exact leads on to, by the champion
playing itself on the batch engine. It then solves every small round, and rewrites the package's
file. Run it whenever the champion's Michigan play changes. Only rounds with an exact to spend
depend on that, and `--rebuild RULES ...` keeps the rounds of the other rule sets.

    python benchmarks/endgames.py [--rebuild [RULES ...]] [--games N] [--seed N] [--weights FILE]
"""

import argparse
import time
from collections.abc import Iterable, Mapping
from functools import partial
from math import sqrt

from dicewise.champion._weights import load_weights
from dicewise.cli._output import progress
from dicewise.equilibrium._file import Contents, read_contents
from dicewise.equilibrium._shipped import SHIPPED
from dicewise.equilibrium._start import Endgame
from dicewise.michigan._rules import RULE_SETS
from dicewise.training._selfplay import champion_policy
from dicewise.training.equilibrium import build_endgames, self_play

EXACTS = {(True, True): "both", (True, False): "opener", (False, True): "responder"}


def margin(share: float, games: int) -> float:
    """The 95% margin of a share of independent games."""
    return 1.96 * sqrt(share * (1 - share) / games)


def print_table(cells: Mapping[Endgame, str]) -> None:
    """A row for each round, and a column for each rule set."""

    def row(texts: Iterable[object]) -> None:
        print("| " + " | ".join(map(str, texts)) + " |")

    row(["dice", "exact left", "starting dice", *(f"`{rules}`" for rules in RULE_SETS)])
    row(["---"] * (3 + len(RULE_SETS)))
    rounds = {(game.dice, game.exact, game.starting_dice) for game in cells}
    for dice, exact, start in sorted(rounds, key=lambda r: (sum(r[0]), -r[2], r[0], r[1][::-1])):
        games = [Endgame(dice=dice, exact=exact, starting_dice=start, rules=r) for r in RULE_SETS]
        starts = [
            count
            for count in range(max(dice), 7)
            if Endgame(dice=dice, exact=exact, starting_dice=count) == games[0]
        ]
        span = f"{starts[0]}–{starts[-1]}" if len(starts) > 1 else start
        left = EXACTS.get(exact, "neither")
        row([f"{dice[0]} v {dice[1]}", left, span, *(cells.get(game, "") for game in games)])
    print()


def report(contents: Contents) -> None:
    print("Solved: the opener's chance, and the exploitability\n")
    print_table(
        {
            solved.game: f"{solved.value:.4f} ({solved.exploitability:.5f})"
            for solved in contents.rounds
            if solved.game
        }
    )
    games = max(tally.games for tally in contents.measured.values())
    print(f"Measured: the opener's share of {games:,} games, with its 95% interval\n")
    print_table(
        {
            game: f"{tally.value:.3f} ± {margin(tally.value, games):.3f}"
            for game, tally in contents.measured.items()
        }
    )
    print(f"{len(contents.rounds)} rounds in {SHIPPED.stat().st_size / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--rebuild", nargs="*", choices=RULE_SETS, help="rewrite the package's file"
    )
    parser.add_argument("--games", type=int, default=10_000, help="for each larger game")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--weights", help="a file from dicewise train, in place of the champion's")
    options = parser.parse_args()
    if options.rebuild is not None:
        started = time.process_time()
        policy = champion_policy(load_weights(options.weights))
        measure = partial(self_play, policy=policy, games=options.games, seed=options.seed)
        with progress("Solving") as show:
            wanted = options.rebuild or RULE_SETS
            build_endgames(SHIPPED, measure, show, lambda game: game.rules.name not in wanted)
        print(f"Rebuilt in {time.process_time() - started:.0f} s of processor time.\n")
    report(read_contents(SHIPPED))


if __name__ == "__main__":
    main()
