"""How much better than the uninformed odds does `Belief` foresee an opponent's dice?

`reader` plays each agent heads-up. On each of its turns after the opponent has moved, both
forecasts are scored against the dice, by two proper scores:

- the log score of the opponent's whole cup, in bits gained over taking it as a fair roll;
- the Brier score of "the standing bid is true", where lower is better.

Turns of one game are not independent, so the 95% intervals take whole games as their units.

    python benchmarks/ladder_beliefs.py [--games N] [--seed N] [AGENT ...]
"""

import argparse
from collections.abc import Iterator
from math import log2
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from dicewise import load_agent
from dicewise.agents import Belief, play_game
from dicewise.agents._seating import dismiss
from dicewise.michigan import Record
from dicewise.michigan._cups import all_cups
from dicewise.michigan._faces import count_matching

AGENTS = ["random", "expectation", "odds", "reader", "soar", "champion"]


def scores(record: Record) -> Iterator[tuple[float, float, float]]:
    """On each turn of seat 0: bits gained, then the Brier scores of the odds and of the belief."""
    for state in record.states():
        if state.turn == 0 and (bid := state.bid):
            view, cup = state.view(0), state.cups[1]
            belief, cups = Belief(view), all_cups(len(cup))
            true = count_matching(view.seen + cup, bid.face, view.wild) >= bid.count
            yield (
                log2(belief.cups(1)[cup] / cups.fair[cups.column[cup]]),
                (float(view.odds(bid).true) - true) ** 2,
                (belief.chance(bid) - true) ** 2,
            )


def mean_and_margin(totals: NDArray[np.float64], turns: NDArray[np.int64]) -> tuple[float, float]:
    """The mean over turns, and its 95% margin by the delta method over games."""
    mean = totals.sum() / turns.sum()
    error = np.std(totals - mean * turns, ddof=1) / np.sqrt(len(turns)) / turns.mean()
    return mean, 1.96 * error


def row(name: str, records: list[Record]) -> str:
    games = [np.reshape(list(scores(record)), (-1, 3)) for record in records]
    turns = np.array([len(game) for game in games])
    bits, odds, belief = np.array([game.sum(axis=0) for game in games]).T
    last_views = [record.replay().view(0) for record in records]
    bluffs = fmean(Belief(view).bluff_rate(1) for view in last_views)
    return "| `{}` | {:+.3f} ± {:.3f} | {:.3f} | {:.3f} | {:+.4f} ± {:.4f} | {:.0%} |".format(
        name,
        *mean_and_margin(bits, turns),
        odds.sum() / turns.sum(),
        belief.sum() / turns.sum(),
        *mean_and_margin(odds - belief, turns),
        bluffs,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the reader's beliefs.")
    parser.add_argument("agents", nargs="*", default=AGENTS)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| opponent | bits gained | Brier, odds | Brier, belief | Brier gain | bluff rate |")
    print("| --- " * 6 + "|")
    for name in options.agents:
        agents = [load_agent("reader"), load_agent(name)]
        seeds = range(options.seed * options.games, (options.seed + 1) * options.games)
        print(row(name, [play_game(agents, seed=seed) for seed in seeds]), flush=True)
        dismiss(agents)


if __name__ == "__main__":
    main()
