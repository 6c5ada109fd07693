"""Each built-in agent against `odds`, heads-up, in each named rule set.

python benchmarks/rule_sets.py [--games N] [--jobs N]
"""

import argparse

from dicewise.agents import BUILT_IN
from dicewise.arena import match
from dicewise.michigan import RULE_SETS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    names = [
        name
        for name, kind in BUILT_IN.items()
        if kind.is_installed and name not in ("odds", "coach", "equilibrium", "cheat-sheet")
    ]
    print("| rules | " + " | ".join(f"`{name}`" for name in names) + " | forfeits |")
    print("| --- " * (len(names) + 2) + "|")
    for rules in RULE_SETS:
        results = [
            match([name, "odds"], rules=rules, games=options.games, seed=16, jobs=options.jobs)
            for name in names
        ]
        own = (result.agents[0] for result in results)
        cells = ("{:.0%} ({:.0%}–{:.0%})".format(a.win_rate, *a.interval) for a in own)
        forfeits = sum(agent.forfeits for result in results for agent in result.agents)
        print(f"| `{rules}` | {' | '.join(cells)} | {forfeits} |", flush=True)


if __name__ == "__main__":
    main()
