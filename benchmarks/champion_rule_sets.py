"""The champion in the other named rule sets: against `reader`, and against an exploiter.

python benchmarks/champion_rule_sets.py [--games N] [--four-player N] [--steps N] [--seed N]
"""

import argparse

from dicewise.arena import Standing, match
from dicewise.training import exploit


def rate(standing: Standing) -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(standing.win_rate, *standing.interval)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--four-player", type=int, default=600)
    parser.add_argument("--steps", type=int, default=15_000_000)
    parser.add_argument("--seed", type=int, default=1701)
    parser.add_argument("--rules", nargs="+", default=["perudo", "liars-dice", "dudo"])
    options = parser.parse_args()
    print(
        "| rules | against `reader` | against three | its exploiter wins |\n" + "| --- " * 4 + "|"
    )
    for rules in options.rules:
        same = {"rules": rules, "seed": options.seed}
        row = [
            match(["champion", "reader"], games=options.games, **same).agents[0],
            match(["champion", *["reader"] * 3], games=options.four_player, **same).agents[0],
            exploit("champion:daring=0", steps=options.steps, games=options.games, **same).last[0],
        ]
        print(f"| `{rules}` | {' | '.join(map(rate, row))} |", flush=True)


if __name__ == "__main__":
    main()
