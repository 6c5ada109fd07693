"""Time the Pig solver beside a scalar compiled solver and textbook value iteration. Linux or macOS.

    python benchmarks/pig_solver.py [--goal 1000]

Everything runs on one thread, and times are CPU seconds, so a busy machine hardly moves them.
The peers are timed after compiling, with no start-up or output.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from dicewise import pig

Floats = NDArray[np.float64]
_T = TypeVar("_T")

SIXTH = 1 / 6


@numba.njit()
def value_iteration(goal: int) -> float:
    """Sweep every state in place, the highest scores first, until nothing moves by 1e-12."""
    value = np.ones((goal, goal, goal + 6))
    change = 1.0
    while change > 1e-12:
        change = 0.0
        for i in range(goal - 1, -1, -1):
            for j in range(goal - 1, -1, -1):
                v = value[i, j]
                for k in range(goal - i - 1, -1, -1):
                    ahead = v[k + 6] + v[k + 5] + v[k + 4] + v[k + 3] + v[k + 2]
                    roll = (1 - value[j, i, 0] + ahead) * SIXTH
                    best = max(roll, 1 - value[j, i + k, 0]) if k else roll
                    change = max(change, abs(best - v[k]))
                    v[k] = best
    return float(value[0, 0, 0])


@numba.njit()
def sweep(
    holds: Floats, score: int, busted: float, value: Floats, risk: Floats
) -> tuple[float, float, int]:
    """Best play for a turn: its value less what busting adds, its chance to bust, its hold."""
    goal = len(holds) - 1
    value[goal:], risk[goal:] = holds[goal], 0.0
    first = goal
    for m in range(goal - 1, score - 1, -1):
        roll = busted + value[m + 6] + value[m + 5] + value[m + 4] + value[m + 3] + value[m + 2]
        roll *= SIXTH
        if m > score and holds[m] >= roll:
            value[m], risk[m], first = holds[m], 0.0, m
        else:
            lost = 1 + risk[m + 6] + risk[m + 5] + risk[m + 4] + risk[m + 3] + risk[m + 2]
            value[m], risk[m] = roll, lost * SIXTH
    return value[score] - risk[score] * busted, risk[score], first - score


@numba.njit()
def scalar_solver(goal: int) -> tuple[float, NDArray[Any]]:
    """Pair by pair: sweep both turns, solve the two linear equations, repeat until they hold.

    It carries the trailing player's chance, so that small chances keep their precision.
    """
    loses, minus_wins = np.ones((goal, goal + 1)), np.zeros((goal, goal + 1))
    table = np.zeros((goal, goal), np.int64)
    value, risk = np.zeros(goal + 6), np.zeros(goal + 6)
    for j in range(goal - 1, -1, -1):
        for i in range(j, -1, -1):
            x, y = -minus_wins[i, j + 1], loses[j, i + 1]
            while True:
                a, p, table[i, j] = sweep(loses[j], i, y, value, risk)
                b, q, table[j, i] = sweep(minus_wins[i], j, -x, value, risk)
                before, x = x, (a - p * b) / (1 - p * q)
                y = q * x - b
                if abs(x - before) <= 1e-13 * x:
                    break
            loses[i, j], minus_wins[j, i] = 1 - x, y - 1
            loses[j, i], minus_wins[i, j] = y, -x
    return float(-minus_wins[0, 0]), table


def cpu_seconds() -> float:
    """Used so far by this process and its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(job: Callable[[], _T], repeats: int = 1) -> tuple[float, _T]:
    """The quickest of some runs, in seconds, and the result."""
    seconds = []
    for _ in range(repeats):
        start = cpu_seconds()
        result = job()
        seconds.append(cpu_seconds() - start)
    return min(seconds), result


def run_command(cache: str, *arguments: object) -> tuple[bytes, float]:
    """A command's output, and its peak memory in megabytes."""
    command = [sys.executable, "-m", "dicewise", "solve", *map(str, arguments), "--json"]
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return output, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def show(what: str, seconds: float, peer: float | None = None, note: str = "") -> None:
    ratio = f"{peer / seconds:7.1f}x" if peer else " " * 8
    print(f"  {what:<46}{seconds:8.3f} s{ratio}  {note}".rstrip(), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the Pig solver beside two peers.")
    parser.add_argument("--goal", type=int, default=1000)
    goal = parser.parse_args().goal

    # These come first: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as cache:
        print("Whole commands, with nothing compiled")
        for job in "piglet", "piglet --goal 30 --exact", "pig":
            show(f"solve {job}", timed(partial(run_command, cache, *job.split()), 3)[0])
        cold, _ = timed(lambda: run_command(cache, "pig", "--goal", goal))
        warm, (output, megabytes) = timed(lambda: run_command(cache, "pig", "--goal", goal), 3)

    value_iteration(2), scalar_solver(2), pig.solve("pig", 200)
    print("Pig to 100, compiled")
    textbook, chance = timed(lambda: value_iteration(100))
    show("value iteration", textbook)
    show("scalar solver", timed(lambda: scalar_solver(100), 3)[0], textbook)
    seconds, solution = timed(lambda: pig.solve("pig"), 3)
    show("pig.solve", seconds, textbook)
    assert abs(chance - solution.first_player_wins) < 1e-10

    print(f"Pig to {goal}")
    scalar, (chance, table) = timed(lambda: scalar_solver(goal))
    show("scalar solver", scalar)
    seconds, solution = timed(lambda: pig.solve("pig", goal), 3)
    show("pig.solve", seconds, scalar)
    show("the whole command", warm, scalar, f"{megabytes:.0f} MB")
    show("the whole command, compiling on its first run", cold, scalar)
    assert abs(chance - solution.first_player_wins) < 1e-12
    assert json.loads(output)["hold"] == solution.hold.tolist()
    print(f"  The two hold tables differ in {np.count_nonzero(table != solution.hold)} cells.")


if __name__ == "__main__":
    main()
