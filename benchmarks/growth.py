"""Does each job cost what it needs? Time and memory at its usual size, and at ten times that.

    python benchmarks/growth.py [JOB ...]

Each figure is of a whole command, after a first run that compiles. The ratio is the larger size's
time over the smaller's, in the same run.
"""

import asyncio
import json
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from dicewise.agents import OddsAgent, play_game
from dicewise.web._store import Store

Cost = tuple[float, float]
"""Seconds, and megabytes."""


def command(*arguments: object, typed: str = "") -> Cost:
    words = [sys.executable, "-m", "dicewise", *map(str, arguments)]
    Path("typed").write_text(typed)
    start = time.perf_counter()
    with Path("typed").open() as keys:
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(words, stdin=keys, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def record(games: int) -> str:
    line = json.dumps(play_game([OddsAgent(), OddsAgent()], seed=1).to_json()) + "\n"
    with Path("games.jsonl").open("w") as file:
        file.writelines(line for _ in range(games))
    return file.name


def play(games: int) -> Cost:
    """A whole game."""
    typed = "c\nc pass\n1 2\n" * 80
    return command("play", "--against=odds", "--seed=1", "--record", record(games), typed=typed)


def review(games: int) -> Cost:
    return command("review", record(games))


def history(games: int) -> Cost:
    """The first page and the scores, from the store of one player with so many games."""
    with closing(Store(f"{games}.db")) as store, closing(sqlite3.connect(f"{games}.db")) as db:
        setup = '{"game": "michigan", "dice": 5, "goal": null, "coach": true, "pace": 0}'
        add_game = "INSERT INTO games (id, setup, opened, moved, winner) VALUES (?, ?, ?, 0, 0)"
        add_seat = "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, NULL, NULL, 0)"
        with db:
            for game in map(str, range(games)):
                db.execute(add_game, (game, setup, game))
                seats = [(game, 0, "Ann", 1, None, "ann"), (game, 1, "Odds", 0, "odds", None)]
                db.executemany(add_seat, seats)
        start = time.perf_counter()
        asyncio.run(store.games_of("ann", 200))
        asyncio.run(store.scores_of("ann"))
        return time.perf_counter() - start, 0


def chart(entrants: int) -> Cost:
    policies = (f"hold-at-{1 + n % 9}" for n in range(entrants))
    return command("tournament", *policies, "--rules=piglet", "--games=2", "--chart=chart.png")


def policies(entrants: int) -> Cost:
    """Pig policies in Python files, at the default 200 games a pair."""
    for n in range(entrants):
        Path(f"{n}.py").write_text(f"def policy(i, j, k): return k < {10 + n}")
    return command("tournament", *(f"{n}.py:policy" for n in range(entrants)), "--rules=pig")


def grade(goal: int) -> Cost:
    return command("grade", "pig", "hold-at-20", "--goal", goal)


JOBS: dict[Callable[[int], Cost], tuple[int, str]] = {
    play: (10_000, "games"),
    review: (10_000, "games"),
    history: (1000, "games"),
    chart: (10, "entrants"),
    policies: (3, "entrants"),
    grade: (50, "points"),
}


def main(names: list[str]) -> None:
    for job, (size, unit) in JOBS.items():
        if not names or job.__name__ in names:
            with TemporaryDirectory() as folder, chdir(folder):
                job(2)
                costs = {n: job(n) for n in (size, 10 * size)}
            cells = (
                f"{n:>7,} {unit:8} {seconds:6.2f} s {f'{megabytes:.0f} MB' if megabytes else '':>7}"
                for n, (seconds, megabytes) in costs.items()
            )
            ratio = costs[10 * size][0] / costs[size][0]
            print(f"{job.__name__:9}", *cells, f"{ratio:5.1f}x", sep="  ", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
