"""The shipped solutions: print their figures or, with --rebuild, make them anew.

    python benchmarks/endgames.py [--rebuild GAME ...] [--only equilibrium|restricted]

A rebuild of a game that is solved whole resumes, so delete its files to start again. For michigan,
it measures the larger games that a correct exact leads on to, by the champion playing itself, and
solves every small round. Run that whenever the champion's Michigan play changes.
"""

import argparse
from collections.abc import Iterable
from functools import partial
from itertools import product

from dicewise.champion import load_weights
from dicewise.cli._output import progress
from dicewise.equilibrium import RESTRICTED, SHIPPED, Endgame, shipped, shipped_files
from dicewise.training._selfplay import champion_policy
from dicewise.training.equilibrium import (
    SOLVED_WHOLE,
    build_game,
    build_michigan,
    michigan_endgames,
    self_play,
)


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |")


def report() -> None:
    for name, restricted in product(SOLVED_WHOLE, (False, True)):
        rules, summaries = SOLVED_WHOLE[name], shipped(restricted).summaries
        stake, counts = rules.stake[1], range(1, (rules.lives or 5) + 1)
        rounds = {
            pair: summaries[
                Endgame(dice=(5, 5), lives=pair, rules=rules)
                if rules.lives
                else Endgame(dice=pair, rules=rules)
            ]
            for pair in product(counts, counts)
        }
        bound = sum(rounds[counts[-1], counts[-1]].best_responses or (1, 1)) / 2
        kind = "restricted Nash response" if restricted else "equilibrium"
        print(f"{name}, {kind}: nobody wins more than {bound:.3%} from five dice each.")
        print("The opener's chance, and each round's exploitability:\n")
        row([f"the opener's {stake}", *(f"against {count}" for count in counts)])
        row(["---"] * (1 + len(counts)))
        for first in counts:
            own = (rounds[first, second] for second in counts)
            row([first, *(f"{solved.value:.4f} ({solved.exploitability:.4f})" for solved in own)])
        print()
    for game in michigan_endgames():
        solved = shipped().summaries[game]
        print(f"{solved.value:.4f} ({solved.exploitability:.5f})  {game}")
    for game, tally in shipped().measured.items():
        print(f"{tally.value:.4f} in {tally.games:,} games  {game}")
    print(f"\n{sum(file.stat().st_size for file in shipped_files()) / 1e6:.1f} MB in all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rebuild", nargs="+", choices=[*SOLVED_WHOLE, "michigan"], default=())
    parser.add_argument("--only", choices=["equilibrium", RESTRICTED])
    parser.add_argument("--iterations", type=int, help="for each large round")
    parser.add_argument("--games", type=int, default=10_000, help="for each larger Michigan game")
    options = parser.parse_args()
    for name in options.rebuild:
        with progress(f"Solving {name}") as show:
            if name == "michigan":
                policy = champion_policy(load_weights())
                measure = partial(self_play, policy=policy, games=options.games, seed=1)
                build_michigan(SHIPPED / "michigan.npz", measure, show)
                continue
            if options.only != RESTRICTED:
                build_game(SHIPPED / f"{name}.npz", name, False, options.iterations, show)
            if options.only != "equilibrium":
                path = SHIPPED / RESTRICTED / f"{name}.npz"
                build_game(path, name, True, options.iterations, show)
    if not options.rebuild:
        report()


if __name__ == "__main__":
    main()
