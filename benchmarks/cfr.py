"""How much sooner than OpenSpiel's C++ CFR+ does dicewise solve OpenSpiel's `liars_dice`?

Each solver runs until OpenSpiel's own function puts its exploitability at 0.0035 or less. The
clock counts building the tree, iterating and averaging, on one thread. It leaves out imports,
compiling, and the measuring of exploitability. Last, a full solution is checked against the
game's known value, -7/258.

    python benchmarks/cfr.py [--level X]
"""

import argparse
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import pyspiel

from dicewise.equilibrium._games import openspiel_graph
from dicewise.equilibrium._public_graph import Decision, Strategy
from dicewise.equilibrium._solve import solve_round
from dicewise.equilibrium._solver import Solver
from dicewise.michigan import Bid

GAME = pyspiel.load_game("liars_dice")
LIAR = 12


def openspiel_policy(strategy: Strategy) -> dict[str, list[tuple[int, float]]]:
    """The strategy by OpenSpiel's information states and action numbers."""
    table = {}

    def walk(moment: Decision, said: str) -> None:
        actions = [
            6 * (move.count - 1) + move.face - 1 if isinstance(move, Bid) else LIAR
            for move in moment.moves
        ]
        for (face,), shares in zip(moment.cups, moment.probabilities().T, strict=True):
            table[f"{face}{said}"] = list(zip(actions, shares.tolist(), strict=True))
        for move in moment.moves:
            if isinstance(move, Bid):
                walk(moment.after([move]), f"{said} {move.count}-{move.face}")

    walk(strategy.start(), "")
    return table


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def run_dicewise(iterations: int) -> tuple[Solver, Strategy]:
    solver = Solver(openspiel_graph(), 1e-4)
    solver.run(iterations)
    return solver, solver.strategy()


def race_dicewise(level: float) -> float:
    solver, strategy = run_dicewise(1)
    # OpenSpiel's payoffs span 2, and a chance of winning spans 1.
    while (own := 2 * solver.exploitability(strategy)) > level:
        solver.run(1)
        strategy = solver.strategy()
    iterations = solver.iterations
    theirs = pyspiel.exploitability(GAME, openspiel_policy(strategy))
    assert theirs <= level
    seconds: float = median(timed(lambda: run_dicewise(iterations))[0] for _ in range(9))
    print(f"dicewise   {seconds:8.3f} s  {iterations:4} iterations  exploitability {theirs:.6f}")
    print(f"           dicewise's own figure differs from OpenSpiel's by {abs(own - theirs):.0e}")
    return seconds


def race_openspiel(level: float) -> float:
    seconds, solver = timed(lambda: pyspiel.CFRPlusSolver(GAME))
    iterations, found = 0, 1.0
    while found > level:
        seconds += timed(solver.evaluate_and_update_policy)[0]
        iterations += 1
        # Measuring takes longer than an iteration, so it is done less often while far off.
        if found < 1.15 * level or iterations % 5 == 0:
            found = pyspiel.exploitability(GAME, solver.average_policy())
    print(f"OpenSpiel  {seconds:8.3f} s  {iterations:4} iterations  exploitability {found:.6f}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--level", type=float, default=0.0035)
    level = parser.parse_args().level
    ours = race_dicewise(level)
    print(f"dicewise is {race_openspiel(level) / ours:.0f} times sooner.\n")

    summary, strategy = solve_round(None, lambda game: 0.0)
    theirs = pyspiel.exploitability(GAME, openspiel_policy(strategy))
    print(f"Value {2 * summary.value - 1:.6f}, against -7/258 = {-7 / 258:.6f}")
    print(f"Exploitability {2 * summary.exploitability:.9f}, and by OpenSpiel {theirs:.9f}")


if __name__ == "__main__":
    main()
