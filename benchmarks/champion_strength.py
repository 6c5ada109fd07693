"""The champion against every other agent, in the arena.

    python benchmarks/champion_strength.py [FOLDER] [--rows N ...] [--share X]

FOLDER is a copy of the SoarGroup/Domains-Dice repository, for `dice-pmh`. Without it, those rows
are left out. The last rows are house rules that training never drew.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

from soar_originals import original

from dicewise.arena import match
from dicewise.michigan import PERUDO, RULE_SETS, Rules
from dicewise.training._mixtures import house_mixtures, is_held_out

PMH = "dice-pmh"
CALZA_OUT_OF_TURN = replace(PERUDO, name="perudo, out of turn", out_of_turn=True)
# The opponent, how many copies of it, the rule set, and the games.
TABLES: list[tuple[str, int, str | Rules, int]] = [
    (PMH, 1, "michigan", 2000),
    (PMH, 3, "michigan", 600),
    ("reader", 1, "michigan", 2000),
    ("soar", 1, "michigan", 2000),
    ("odds", 1, "michigan", 2000),
    ("reader", 1, "michigan-full", 2000),
    ("reader", 3, "michigan-full", 600),
    ("odds", 9, "michigan", 200),
    *(("reader", 3, rules, 600) for rules in ("perudo", "liars-dice", "dudo", "chui-niu")),
    ("reader", 1, "chui-niu", 2000),
    ("reader", 3, CALZA_OUT_OF_TURN, 600),
]


def held_out(seed: int) -> list[Rules]:
    named = [rules.options for rules in RULE_SETS.values()]
    unseen = [r for r in house_mixtures() if is_held_out(r) and r.options not in named]
    return Random(seed).sample(unseen, 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=301226)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="of the usual number of games")
    parser.add_argument("--rows", type=int, nargs="+", help="of the table, counted from 1")
    options = parser.parse_args()
    print("| against | rules | games | wins | 95% interval | forfeits |\n" + "| --- " * 6 + "|")
    tables = [*TABLES, *(("reader", 1, rules, 300) for rules in held_out(options.seed))]
    rivals = {PMH: options.folder and original(options.folder, PMH)}
    for row, (name, copies, rules, games) in enumerate(tables, 1):
        if not (rival := rivals.get(name, name)) or row not in (options.rows or [row]):
            continue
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
