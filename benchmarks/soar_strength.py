"""What does each part of the bundled Soar agent add? rule_sets.py measures the whole agent.

python benchmarks/soar_strength.py [--games N] [--seed N] [--jobs N]
"""

import argparse

from dicewise.arena import match

# Each table, and its share of --games.
TABLES = [
    (["soar:off=heuristics", "odds"], 0.3),
    (["soar:off=probabilities", "odds"], 0.3),
    (["soar:off=model", "odds"], 0.3),
    (["soar:off=heuristics+probabilities+model", "odds"], 0.1),
    (["soar", "soar:off=heuristics"], 0.2),
    (["soar", "soar:off=probabilities"], 0.2),
    (["soar", "soar:off=model"], 0.2),
    (["soar", "odds", "odds", "odds"], 0.1),
]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the bundled Soar agent and its parts.")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    print("| agent | against | games | wins | 95% interval | forfeits |\n" + "| --- " * 6 + "|")
    for agents, share in TABLES:
        games = max(len(agents), round(options.games * share))
        first = match(agents, games=games, seed=options.seed, jobs=options.jobs).agents[0]
        low, high = first.interval
        others = ", ".join(f"`{name}`" for name in agents[1:])
        print(
            f"| `{agents[0]}` | {others} | {games:,} | {first.win_rate:.1%} "
            f"| {low:.1%} to {high:.1%} | {first.forfeits} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
