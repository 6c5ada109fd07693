"""Will self-play always lead to optimal play? One learner, with one change at a time."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

from dicewise._support.errors import InputError, Interrupted
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise._support.tables import text_table
from dicewise._support.text import plural
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.grading._measures import best_response, loss, win_chances
from dicewise.pig.learning._learn import Run, learn
from dicewise.pig.learning._settings import check_steps
from dicewise.pig.policies import load_policy
from dicewise.pig.policies._built_in import optimal_for

MAX_SEEDS = 1000
MAX_GOAL = 10

# Rare states need a longer game to show.
_LONGER = 3
# A name, how many times the goal is the one asked for, and the settings that are not the default.
_DESIGN: list[tuple[str, int, dict[str, Any]]] = [
    ("Q-learning", 1, {}),
    ("SARSA", 1, {"method": "sarsa"}),
    ("Monte Carlo", 1, {"method": "monte-carlo"}),
    ("no exploration", 1, {"exploration": 0, "starts": 0}),
    ("constant step size", 1, {"step_size": 0.1, "average": 0}),
    ("SARSA, always exploring", 1, {"method": "sarsa", "final_exploration": 0.3}),
    ("exploring starts", _LONGER, {"exploration": 0.05}),
    ("no exploring starts", _LONGER, {"exploration": 0.05, "starts": 0}),
]
_WEAK_OPPONENTS = [("piglet", "hold-at-1"), ("pig", "hold-at-20")]


@dataclass(frozen=True, slots=True, repr=False)
class Trial:
    """One way of learning, run once for each seed."""

    name: str
    runs: tuple[Run, ...]

    def summary(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "goal": self.runs[0].policy.rules.goal,
            "optimal_tables": sum(not run.wrong_cells for run in self.runs),
            "median_wrong_cells": median(run.wrong_cells for run in self.runs),
            "median_loss": median(run.loss for run in self.runs),
            "worst_loss": max(run.loss for run in self.runs),
            "median_unvisited": median(run.unvisited or 0 for run in self.runs),
        }

    def __repr__(self) -> str:
        return f"Trial({self.summary()})"


@dataclass(frozen=True, slots=True)
class Exploit:
    """Exact chances against a weak opponent, over both seats, and what the best response risks."""

    game: str
    opponent: str
    optimal: float
    best_response: float
    best_response_loss: float


@dataclass(frozen=True, slots=True, repr=False)
class Experiment:
    seed: int
    trials: tuple[Trial, ...]
    exploits: tuple[Exploit, ...]

    def to_json(self) -> dict[str, object]:
        trials = [
            {**trial.summary(), "runs": [run.to_json() for run in trial.runs]}
            for trial in self.trials
        ]
        return {"seed": self.seed, "trials": trials, "exploits": list(map(asdict, self.exploits))}

    def __repr__(self) -> str:
        runs = self.trials[0].runs
        lines = [
            f"Piglet by self-play: {plural(len(runs), 'run')} of each kind, "
            f"{plural(runs[0].steps, 'step')} a run, seed {self.seed}",
            "",
        ]
        rows: list[Sequence[object]] = [
            ("", "", "optimal", "median", "median", "median", "worst"),
            ("", "goal", "tables", "wrong", "unvisited", "loss", "loss"),
        ]
        for trial in self.trials:
            row = trial.summary()
            counts = (f"{row[name]:g}" for name in ("median_wrong_cells", "median_unvisited"))
            losses = (f"{row[name]:.2g}" for name in ("median_loss", "worst_loss"))
            tables = f"{row['optimal_tables']}/{len(trial.runs)}"
            rows.append((row["name"], row["goal"], tables, *counts, *losses))
        lines.append(text_table(rows))
        if self.exploits:
            lines += ["", "Against a weak opponent, over both seats:"]
        for exploit in self.exploits:
            lines += [
                f"  {exploit.game}, {exploit.opponent}: optimal play wins {exploit.optimal:.2%}, "
                f"the best response {exploit.best_response:.2%}.",
                f"    Against optimal play, that response wins "
                f"{0.5 - exploit.best_response_loss:.2%}.",
            ]
        return "\n".join(lines)


def run_experiment(
    *,
    goal: int = 4,
    seeds: int = 20,
    steps: float = 20_000_000,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> Experiment:
    """Learn Piglet in each of eight ways, `seeds` times over. `jobs` changes only the speed.

    On Ctrl-C, `Interrupted` has the runs that were finished.
    """
    for what, value, most in (
        ("The goal", goal, MAX_GOAL),
        ("The number of seeds", seeds, MAX_SEEDS),
    ):
        if not 1 <= value <= most:
            raise InputError(f"{what} of the experiment runs from 1 to {most:,}, not {value}.")
    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs is at least 1, not {jobs}.")
    budget, seed = check_steps(steps), draw_seed() if seed is None else seed
    # Short enough to type into `learn --seed`, to repeat one run.
    run_seeds = [derive_seed(seed, number) % 10**9 for number in range(seeds)]
    finished: dict[str, list[Run]] = {}

    def experiment(exploits: tuple[Exploit, ...]) -> Experiment:
        trials = tuple(Trial(name, tuple(runs)) for name, runs in finished.items())
        return Experiment(seed, trials, exploits)

    try:
        for name, times, options in _DESIGN:
            rules = load_rules("piglet", goal * times)
            with closing(_repeat(rules, {**options, "steps": budget}, run_seeds, jobs)) as runs:
                for run in runs:
                    finished[name] = [*finished.get(name, ()), run]
                    if progress:
                        progress(sum(map(len, finished.values())), len(_DESIGN) * seeds)
        return experiment(tuple(_exploit(*weak) for weak in _WEAK_OPPONENTS))
    except KeyboardInterrupt:
        if finished:
            raise Interrupted(experiment(())) from None
        raise


def _repeat(
    rules: Rules, options: dict[str, Any], seeds: Sequence[int], jobs: int | None
) -> Generator[Run, None, None]:
    stopping = False

    def give_up_if_stopping(done: float, total: float) -> None:
        if stopping:
            raise KeyboardInterrupt

    def run(seed: int) -> Run:
        return learn(rules, seed=seed, progress=give_up_if_stopping, **options)

    optimal_for(rules).solution  # noqa: B018 - solved here, and not by each thread at once
    # The compiled loop lets go of the interpreter, so threads are enough.
    with ThreadPoolExecutor(min(jobs or os.cpu_count() or 1, len(seeds))) as pool:
        try:
            yield from pool.map(run, seeds)
        finally:
            stopping = True


def _exploit(game: str, opponent: str) -> Exploit:
    weak = load_policy(opponent, game)
    response = best_response(weak)
    optimal, best = (sum(win_chances(p, weak)) / 2 for p in (optimal_for(weak.rules), response))
    return Exploit(str(weak.rules), opponent, optimal, best, loss(response))
