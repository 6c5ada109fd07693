"""Learning a game by any of the methods, and the report on what was learned."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass

import numpy as np

from dicewise._support.errors import DicewiseError, InputError, Interrupted
from dicewise._support.files import StrPath
from dicewise._support.text import listing, plural, printable
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.grading._measures import loss, wrong_cells
from dicewise.pig.grading._report import describe_loss
from dicewise.pig.grading._turn import Bools, Floats, Ints
from dicewise.pig.learning._curve import CurvePoint, write_curve
from dicewise.pig.learning._planning import policy_iteration, value_iteration
from dicewise.pig.learning._self_play import SelfPlay
from dicewise.pig.learning._settings import (
    SAMPLING,
    Settings,
    check_goal,
    check_method,
    check_steps,
    fill_in,
)
from dicewise.pig.policies import Policy
from dicewise.pig.policies._built_in import DecisionTable

MAX_SWEEPS = 100_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Run:
    """What a learner ended on, and how it got there.

    A method that samples has `settings`, its table `q` of [score, opponent, turn total, hold or
    roll], and a count of `unvisited` states. One that plans says whether it `converged`.
    """

    method: str
    policy: Policy
    curve: tuple[CurvePoint, ...]
    settings: Settings | None = None
    q: Floats | None = None
    unvisited: int | None = None
    converged: bool | None = None

    @property
    def steps(self) -> int:
        return self.curve[-1].steps

    @property
    def loss(self) -> float:
        return self.curve[-1].loss

    @property
    def hold(self) -> Ints:
        return self.policy.hold

    @property
    def wrong(self) -> Bools:
        """[score, opponent]: where `hold` is not the optimal table."""
        return wrong_cells(self.policy)

    @property
    def wrong_cells(self) -> int:
        return int(self.wrong.sum())

    def save_curve(self, path: StrPath) -> None:
        write_curve(path, self.curve)

    def to_json(self) -> dict[str, object]:
        sampled = {**asdict(self.settings), "unvisited": self.unvisited} if self.settings else None
        return {
            "game": self.policy.rules.name,
            "goal": self.policy.rules.goal,
            "method": self.method,
            "steps": self.steps,
            **(sampled or {"converged": self.converged}),
            "hold": self.hold.tolist(),
            "wrong": np.argwhere(self.wrong).tolist(),
            "wrong_cells": self.wrong_cells,
            "loss": self.loss,
            "curve": [point._asdict() for point in self.curve],
        }

    def __repr__(self) -> str:
        width = len(str(self.hold.max()))
        marks = np.where(self.wrong, "*", " ")
        rows = [
            " ".join(f"{cell:{width}}{mark}" for cell, mark in zip(*row, strict=True)).rstrip()
            for row in zip(self.hold, marks, strict=True)
        ]
        title = printable(f"{self.method} on {self.policy.rules}: {plural(self.steps, 'step')}")
        ending = "It converged." if self.converged else "It stopped before converging."
        lines = [title, str(self.settings or ending), "", *rows, ""]
        lines.append(describe_loss(self.loss, self.wrong))
        if self.wrong_cells:
            lines.append("A star marks a cell that differs from the optimal table.")
        if self.unvisited:
            lines.append(f"It never visited {plural(self.unvisited, 'state')}.")
        return "\n".join(lines)


def learn(
    game: StrPath | Rules,
    goal: int | None = None,
    *,
    method: str = "q-learning",
    steps: float | None = None,
    exploration: float | None = None,
    final_exploration: float | None = None,
    starts: float | None = None,
    step_size: float | None = None,
    decay: float | None = None,
    average: float | None = None,
    seed: int | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> Run:
    """Learn `game` by self-play, with one of `METHODS`. `Settings` explains the options.

    A step is a move for the methods that sample, and a pass over all states for those that plan.
    A `step_size` without a `decay` is constant. On Ctrl-C, `Interrupted` has the run so far.
    """
    rules, method = load_rules(game, goal), check_method(method)
    check_goal(rules)
    budget = None if steps is None else check_steps(steps)
    options = {
        "exploration": exploration,
        "final_exploration": final_exploration,
        "starts": starts,
        "step_size": step_size,
        "decay": decay,
        "average": average,
    }
    chosen = {name: value for name, value in options.items() if value is not None}
    if method in SAMPLING:
        return _sample(rules, method, fill_in(rules, method, budget, seed, chosen), progress)
    if chosen:
        names = listing(name.replace("_", " ") for name in chosen)
        raise InputError(f"{method} works from the odds and throws no dice, so it has no {names}.")
    planner = value_iteration if method == "value-iteration" else policy_iteration
    return _plan(rules, method, planner(rules), budget)


def _sample(
    rules: Rules, method: str, settings: Settings, progress: Callable[[float, float], None] | None
) -> Run:
    games = SelfPlay(rules, method, settings)
    curve: list[CurvePoint] = []

    def run() -> Run:
        policy = DecisionTable(method, rules, games.decisions())
        if not curve or curve[-1].steps < games.steps:
            curve.append(_measure(games.steps, policy))
        return Run(
            method=method,
            policy=policy,
            curve=tuple(curve),
            settings=settings,
            q=games.q(),
            unvisited=games.unvisited(),
        )

    try:
        for steps in games.stages(progress or (lambda done, total: None)):
            curve.append(_measure(steps, DecisionTable(method, rules, games.decisions())))
    except KeyboardInterrupt:
        if games.steps:
            raise Interrupted(run()) from None
        raise
    return run()


def _plan(rules: Rules, method: str, policies: Iterator[Bools], budget: int | None) -> Run:
    curve: list[CurvePoint] = []
    steps, decisions = 1, next(policies)

    def run(converged: bool) -> Run:
        policy = DecisionTable(method, rules, decisions)
        earlier = (point for point in curve if point.steps < steps)
        points = (*earlier, _measure(steps, policy))
        return Run(method=method, policy=policy, curve=points, converged=converged)

    try:
        for following in policies:
            if steps == budget:
                return run(converged=False)
            if steps == MAX_SWEEPS and budget is None:
                raise DicewiseError(f"{method} has not converged on {rules} in {steps:,} steps.")
            if not curve or steps >= 1.2 * curve[-1].steps:
                curve.append(_measure(steps, DecisionTable(method, rules, decisions)))
            steps, decisions = steps + 1, following
    except KeyboardInterrupt:
        raise Interrupted(run(converged=False)) from None
    return run(converged=True)


def _measure(steps: int, policy: Policy) -> CurvePoint:
    return CurvePoint(steps, loss(policy), int(wrong_cells(policy).sum()))
