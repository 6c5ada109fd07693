"""How much sooner than OpenSpiel's C++ CFR+ does dicewise solve OpenSpiel's `liars_dice`?

Each solver runs until OpenSpiel's own function puts its exploitability at 0.0035 or less. The
clock is the processor time of all threads. For dicewise it counts everything after the game's
graph, with the best responses and the proof. For OpenSpiel it leaves out the measuring of
exploitability. Neither counts imports or compiling.

Then each size of the game that papers use is solved, and OpenSpiel checks the result.

    python benchmarks/cfr.py [--level X]
"""

import argparse
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import pyspiel

from dicewise.equilibrium import OpenSpielGame, Solution, openspiel_game, openspiel_policy, solve

GAME = pyspiel.load_game("liars_dice")
PUBLISHED = [*(OpenSpielGame(faces=faces) for faces in (4, 5, 6)), OpenSpielGame((2, 2), 3)]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def race_dicewise(level: float) -> float:
    def run() -> Solution:
        return solve("openspiel", target=level / 2)  # Its payoffs span 2, and a chance spans 1.

    solution = run()
    theirs = pyspiel.exploitability(GAME, openspiel_policy(solution))
    assert theirs <= level
    seconds: float = median(timed(run)[0] for _ in range(9))
    print(f"dicewise   {seconds:8.3f} s  {solution.iterations:4} iterations  at {theirs:.6f}")
    return seconds


def race_openspiel(level: float) -> float:
    seconds, solver = timed(lambda: pyspiel.CFRPlusSolver(GAME))
    iterations, found = 0, 1.0
    while found > level:
        seconds += timed(solver.evaluate_and_update_policy)[0]
        iterations += 1
        # Measuring takes longer than an iteration, so it is done less often while far off.
        if found < 1.15 * level or iterations % 10 == 0:
            found = pyspiel.exploitability(GAME, solver.average_policy())
    print(f"OpenSpiel  {seconds:8.3f} s  {iterations:4} iterations  at {found:.6f}")
    return seconds


def check_published_sizes() -> None:
    print("In OpenSpiel's units:\n")
    print("| dice each | faces | value | by OpenSpiel | exploitability | by OpenSpiel |")
    print("| --- | --- | --- | --- | --- | --- |")
    for game in PUBLISHED:
        solution, theirs = solve(game, target=2e-4), openspiel_game(game)
        policy = openspiel_policy(solution)
        value = pyspiel.expected_returns(theirs.new_initial_state(), policy, -1, True, 0.0)[0]
        figures = 2 * solution.value - 1, value, 2 * solution.exploitability
        cells = (f"{x:.6f}" for x in (*figures, pyspiel.exploitability(theirs, policy)))
        print(f"| {game.dice[0]} | {game.faces} | {' | '.join(cells)} |", flush=True)
    print(f"\nThe known value with a die of 6 faces is -7/258 = {-7 / 258:.6f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--level", type=float, default=0.0035)
    level = parser.parse_args().level
    ours = race_dicewise(level)
    print(f"dicewise is {race_openspiel(level) / ours:.0f} times sooner.\n")
    check_published_sizes()


if __name__ == "__main__":
    main()
