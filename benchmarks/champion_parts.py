"""Do the changing daring, and the tables' hand-written vector code, pay for their keep?

    python benchmarks/champion_parts.py [daring] [lanes] [--steps N] [--games N] [--seed N]

The default daring in the Michigan game is set beside fixed ones: against `reader`, and against an
exploiter. The vector code is set beside plain compiled loops, on the work of one turn of training:
add up a turn's rows, take their exponentials, and make a step of Adagrad on each.
"""

import argparse
import time

import numba
import numpy as np

from dicewise._support.lanes import LANES, exp
from dicewise.arena import Standing, match
from dicewise.champion.tabular._hashing import MOST_ROWS
from dicewise.champion.tabular._keys import GROUPS, KEYS, Keys
from dicewise.champion.tabular._learning_table import (
    LearningTable,
    adagrad_step,
    blank_table,
    logits_of,
)
from dicewise.training import exploit


def rate(standing: Standing) -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(standing.win_rate, *standing.interval)


def daring(steps: int, games: int, seed: int) -> None:
    print("| agent | wins against `reader` | its exploiter wins |\n" + "| --- " * 3 + "|")
    for agent in "champion:daring=0", "champion", "champion:daring=0.6":
        strength = match([agent, "reader"], games=games, seed=seed).agents[0]
        found = exploit(agent, steps=steps, games=games, seed=seed).last[0]
        print(f"| `{agent}` | {rate(strength)} | {rate(found)} |", flush=True)


@numba.njit(error_model="numpy")
def with_lanes(learning: LearningTable, turns: Keys) -> None:
    for rows in turns:
        for group in range(GROUPS):
            adagrad_step(learning, rows, group, exp(logits_of(learning, rows, group)) * -0.01, 0.1)


@numba.njit(error_model="numpy", fastmath=True)
def with_loops(learning: LearningTable, turns: Keys) -> None:
    table, slope = learning.rows, np.empty(LANES, np.float32)
    for rows in turns:
        for group in range(GROUPS):
            slope[:] = 0
            for row in rows[group]:
                for lane in range(LANES):
                    slope[lane] += table[row, 0, lane]
            for lane in range(LANES):
                slope[lane] = np.exp(slope[lane]) * np.float32(-0.01)
            for row in rows[group]:
                for lane in range(LANES):
                    table[row, 1, lane] += slope[lane] * slope[lane]
                    step = np.float32(0.1) * slope[lane] / np.sqrt(table[row, 1, lane])
                    table[row, 0, lane] += step


def lanes(seed: int) -> None:
    # As in training, a few rows are met far more often than the rest.
    turns = np.random.default_rng(seed).zipf(1.2, (100_000, GROUPS, KEYS)) % (MOST_ROWS - 1) + 1
    seconds = np.zeros((6, 2))
    for repeat, way in np.ndindex(seconds.shape):
        learning, began = blank_table(), time.process_time()
        (with_lanes, with_loops)[way](learning, turns)
        seconds[repeat, way] = time.process_time() - began
    ratios = seconds[1:, 1] / seconds[1:, 0]  # The first pair compiles.
    print(
        f"The vector code is {np.median(ratios):.1f} times as fast as plain loops "
        f"({ratios.min():.1f} to {ratios.max():.1f} over {len(ratios)} pairs)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["daring", "lanes"])
    parser.add_argument("--steps", type=int, default=5_000_000)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1702)
    options = parser.parse_args()
    if "lanes" in options.parts:
        lanes(options.seed)
    if "daring" in options.parts:
        daring(options.steps, options.games, options.seed)


if __name__ == "__main__":
    main()
