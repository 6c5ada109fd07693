"""The champion against every other agent, in the arena.

    python benchmarks/champion_strength.py [FOLDER] [--seed N] [--jobs N] [--share X] [--rows N...]

FOLDER is a copy of the SoarGroup/Domains-Dice repository. Without it, `dice-pmh` is left out.
"""

import argparse
from pathlib import Path

from soar_originals import original

from dicewise.arena import match

PMH = "dice-pmh"
# The opponent, how many copies of it, the rule set, and the games.
TABLES = [
    (PMH, 1, "michigan", 2000),
    (PMH, 3, "michigan", 600),
    ("reader", 1, "michigan", 2000),
    ("soar", 1, "michigan", 2000),
    ("odds", 1, "michigan", 2000),
    ("reader", 1, "michigan-full", 2000),
    ("reader", 3, "michigan-full", 600),
    ("odds", 9, "michigan", 200),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=81226)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="of the usual number of games")
    parser.add_argument("--rows", type=int, nargs="+", help="of the table, counted from 1")
    options = parser.parse_args()
    print("| against | rules | games | wins | 95% interval | forfeits |\n" + "| --- " * 6 + "|")
    for row, (name, copies, rules, games) in enumerate(TABLES, 1):
        if (name == PMH and not options.folder) or row not in (options.rows or [row]):
            continue
        rival = original(options.folder, name) if name == PMH else name
        result = match(
            ["champion", *[rival] * copies],
            games=max(1, round(games * options.share)),
            rules=rules,
            seed=options.seed,
            jobs=options.jobs,
        )
        champion, forfeits = result.agents[0], sum(agent.forfeits for agent in result.agents)
        low, high = champion.interval
        print(
            f"| {f'{copies} × ' * (copies > 1)}`{name}` | `{rules}` | {result.games:,} "
            f"| {champion.win_rate:.1%} | {low:.1%} to {high:.1%} | {forfeits} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
