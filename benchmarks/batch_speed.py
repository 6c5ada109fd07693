"""Decisions a second of the batch engine, beside OpenSpiel's `liars_dice` with five dice each.

    python benchmarks/batch_speed.py [--games N] [--seconds S]

Both sides choose evenly among the legal moves. Rolling the dice is timed, but is no decision.
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from statistics import fmean, median

import numba
import pyspiel

from dicewise.michigan import MICHIGAN, Rules
from dicewise.michigan.batch import Batch

GAME = pyspiel.load_game("liars_dice", {"numdice": 5})
COMPARABLE = Rules("comparable", ones_rank="lowest", push=False, passing="never", exact="never")
"""As in OpenSpiel's: one face is wild, bids rise by count and then face, and one may challenge."""
PEER_GAMES = 2000
REPEATS = 5

Job = Callable[[], float]
"""Does some work, and returns how many decisions that was."""


def openspiel_game(observing: bool) -> int:
    state, decisions = GAME.new_initial_state(), 0
    while not state.is_terminal():
        if not state.is_chance_node():
            decisions += 1
            if observing:
                state.observation_tensor(), state.legal_actions_mask()
        state.apply_action(random.choice(state.legal_actions()))
    return decisions


def openspiel_in_cpp() -> Job:
    """One call into C++ for each game. It does not count decisions, so their mean is measured."""
    length = fmean(openspiel_game(observing=False) for _ in range(50_000))
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]

    def job() -> float:
        for seed in range(PEER_GAMES):
            pyspiel.evaluate_bots(GAME.new_initial_state(), bots, seed)
        return PEER_GAMES * length

    return job


def batch_jobs(batch: Batch) -> tuple[Job, Job]:
    def randomly() -> float:
        batch.play_randomly(100)
        return 100 * len(batch)

    def stepping() -> float:
        batch.step(*batch.random_moves())
        return len(batch)

    return randomly, stepping


def rate(job: Job, seconds: float) -> float:
    job()  # Compiles.
    start, decisions = time.perf_counter(), 0.0
    while (taken := time.perf_counter() - start) < seconds:
        decisions += job()
    return decisions / taken


def compare(name: str, ours: Job, theirs: Job, seconds: float) -> None:
    for threads in sorted({1, numba.config.NUMBA_NUM_THREADS}):  # type: ignore[attr-defined]
        numba.set_num_threads(threads)
        pairs = [(rate(ours, seconds), rate(theirs, seconds)) for _ in range(REPEATS)]
        mine, peer = (median(column) / 1e6 for column in zip(*pairs, strict=True))
        ratio = median(a / b for a, b in pairs)
        print(f"| {name} | {threads} | {mine:.1f} | {peer:.2f} | {ratio:.0f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=4096, help="in the batch")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each timing")
    options = parser.parse_args()
    print(
        "| job | rules | threads | millions a second | OpenSpiel | ratio |\n" + "| --- " * 6 + "|"
    )
    in_cpp, in_python = openspiel_in_cpp(), partial(openspiel_game, observing=True)
    for rules in COMPARABLE, MICHIGAN:
        randomly, stepping = batch_jobs(Batch(options.games, rules=rules, seed=1))
        compare(f"random play | {rules.name}", randomly, in_cpp, options.seconds)
        compare(f"stepping | {rules.name}", stepping, in_python, options.seconds)


if __name__ == "__main__":
    main()
