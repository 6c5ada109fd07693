"""Do the arena's 95% intervals cover the truth, and does its sequential test err as it says?

python benchmarks/arena_statistics.py [--runs N]

Most cases simulate deals with a known win rate. The last ones play real matches, whose true rate is
known exactly: from the Pig solver, or by symmetry.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import sqrt
from typing import Any

import numpy as np
from scipy.stats import binom

from dicewise import pig
from dicewise.arena import Sprt, match
from dicewise.arena._intervals import Z, share
from dicewise.arena._ratings import ELO, _centre, rate
from dicewise.arena._sprt import judge
from dicewise.pig.grading import win_chances
from dicewise.pig.policies import load_policy

GENERATOR = np.random.default_rng(1)
GAMES = (10, 100, 1000, 10_000)

# The chance that one agent wins 0, 1, 2, ... of a deal's games.
DEALS = {
    "even, independent": [0.25, 0.5, 0.25],
    "55%, most deals split": [0.05, 0.8, 0.15],
    "51%, nearly all split": [0.0, 0.98, 0.02],
    "60%, few deals split": [0.25, 0.3, 0.45],
    "95%": [0.002, 0.096, 0.902],
    "99.9%": [0.0, 0.002, 0.998],
    "5 seats, 30%": [0.05, 0.5, 0.35, 0.1, 0.0, 0.0],
    "10 seats, 10%": list(binom.pmf(range(11), 10, 0.1)),
}


def row(name: str, cells: Sequence[object]) -> None:
    print(f"{name:34}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def win_rate_coverage(chances: Sequence[float], games: int, runs: int) -> float:
    seats = len(chances) - 1
    truth = np.dot(chances, range(seats + 1)) / seats
    covered = 0
    for counts in GENERATOR.multinomial(games // seats, chances, runs).tolist():
        low, high = share([Counter({(wins, seats): n for wins, n in enumerate(counts)})]).interval
        covered += low <= truth <= high
    return covered / runs


def rating_coverage(elo: Sequence[float], seats: int, games: int, runs: int) -> float:
    """In half of the deals, one draw decides every rotation, as when the dice pick a seat."""
    strength = np.array(elo) / ELO
    tables = list(combinations(range(len(elo)), seats))
    truth = ELO * (strength - _centre(strength, np.array(tables), np.ones(len(tables))))
    deals, covered = games // seats, 0
    for _ in range(runs):
        splits = {}
        for table in tables:
            edges = np.cumsum(np.exp(strength[list(table)]))
            shared = (GENERATOR.random((deals, 1)) + np.arange(seats) / seats) % 1
            draws = np.where(
                GENERATOR.random((deals, 1)) < 0.5, shared, GENERATOR.random(shared.shape)
            )
            winners = np.searchsorted(edges / edges[-1], draws)
            wins = (winners[:, :, None] == np.arange(seats)).sum(axis=1)
            splits[table] = Counter(map(tuple, wins.tolist()))
        _, low, high = np.array(rate(splits, len(elo))).T
        covered += int(((low <= truth) & (truth <= high)).sum())
    return covered / runs / len(elo)


def sequential(test: Sprt, win_rate: float, decisive: float, runs: int) -> tuple[float, float]:
    """How often it says "better", and its mean games. `decisive` deals are not split."""
    lead = win_rate - 0.5
    chances = [decisive / 2 - lead, 1 - decisive, decisive / 2 + lead]
    better = games = 0
    for _ in range(runs):
        sample = Counter[tuple[int, int]]()
        for wins in GENERATOR.choice(3, 20_000, p=chances).tolist():
            sample[wins, 2] += 1
            if (answer := judge(test, sample, 2).answer) != "undecided":
                break
        better += answer == "better"
        games += 2 * sample.total()
    return better / runs, games / runs


def real_matches(runs: int) -> None:
    piglet = pig.load_rules("piglet", 5)
    policies = ["hold-at-2", "hold-at-1"]
    exact = sum(win_chances(load_policy(policies[0], piglet), load_policy(policies[1], piglet))) / 2
    cases: dict[str, tuple[float, list[str], dict[str, Any]]] = {
        "piglet to 5, hold-at-2 and 1": (exact, policies, {"rules": piglet}),
        "michigan, 1 die, random twice": (0.5, ["random", "random"], {"dice": 1}),
    }
    row(f"Real matches of 100 games, {runs:,} runs", ["coverage", "width"])
    for name, (truth, agents, game) in cases.items():
        results = (match(agents, games=100, seed=seed, **game) for seed in range(runs))
        low, high = np.array([result.agents[0].interval for result in results]).T
        unpaired = 2 * Z * sqrt(truth * (1 - truth) / (100 + Z**2))
        coverage = np.mean((low <= truth) & (truth <= high))
        row(name, [f"{coverage:.1%}", f"{np.mean(high - low) / unpaired:.2f}x"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="for the slower cases")
    runs = parser.parse_args().runs
    row(f"Win rates, {10 * runs:,} runs; games:", GAMES)
    for name, chances in DEALS.items():
        row(name, [f"{win_rate_coverage(chances, games, 10 * runs):.1%}" for games in GAMES])
    print()
    row(f"Ratings, {runs:,} runs; games a table:", GAMES[:3])
    for elo, seats in ([0, 50, 100, 300], 2), ([-900, 0, 50, 100], 2), ([0, 50, 100, 300], 3):
        cells = [f"{rating_coverage(elo, seats, games, runs):.1%}" for games in GAMES[:3]]
        row(f"{seats} seats, {elo}", cells)
    print()
    row(f"Sequential test, {runs:,} runs", ["false yes", "games", "missed", "games"])
    for margin, decisive in (0.02, 0.5), (0.02, 0.1), (0.05, 0.5):
        false, games_0 = sequential(Sprt(margin=margin), 0.5, decisive, runs)
        found, games_1 = sequential(Sprt(margin=margin), 0.5 + margin, decisive, runs)
        cells = [f"{false:.1%}", f"{games_0:,.0f}", f"{1 - found:.1%}", f"{games_1:,.0f}"]
        row(f"margin {margin}, {1 - decisive:.0%} of deals split", cells)
    print()
    real_matches(runs)


if __name__ == "__main__":
    main()
