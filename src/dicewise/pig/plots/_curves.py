"""Lines over time: value iteration settling, and learners improving."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dicewise._support.errors import InputError
from dicewise._support.figures import BLUE, COLOURS, drawing, plain_label
from dicewise._support.files import StrPath
from dicewise.pig._answers._data import read_data
from dicewise.pig._dice import dice_of
from dicewise.pig._equations import State
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.grading._turn import WIN, Floats, best_turns_on
from dicewise.pig.learning import CurvePoint, Experiment, Run
from dicewise.pig.learning._curve import curve_from
from dicewise.pig.learning._planning import no_chance, sweeps
from dicewise.pig.learning._settings import check_goal
from dicewise.pig.plots._parts import heading, optimal_play, title_of, whole_ticks
from dicewise.pig.policies._answered import blaming

Curve = StrPath | Iterable[Any]

_MOST_SWEEPS = 1000
_SETTLED = 5e-4
# A logarithmic axis has no 0, so below this loss the axis is linear.
_LEAST_LOSS = 1e-5
# With the colours, these tell 28 lines apart, and 4 even in grey.
_DASHES = ("-", "--", "-.", ":")


def convergence(
    game: StrPath | Rules,
    goal: int | None = None,
    *,
    values: Iterable[Any] | None = None,
    title: str | None = None,
) -> Figure:
    """Value iteration settling on the true chances of up to six states.

    `values` are your own after each sweep, each in any form that can be graded.
    """
    if goal is not None and not isinstance(goal, Integral):
        goal, values = None, goal
    own = None if values is None else _values_by_sweep(values)
    rules = load_rules(game, len(own[-1]) if own and goal is None else goal)
    check_goal(rules)
    solution = optimal_play(rules, None).solution
    near, far = rules.goal // 2, rules.goal - 1
    wanted = [(0, 0, 0), (0, 0, near), (0, far, 0), (0, far, near), (near, 0, 0), (far, far, 0)]
    states = list(dict.fromkeys(wanted))
    truth = [solution.value(*state) for state in states]
    if own is None:
        history = _value_iteration(rules, states, truth)
    elif {len(sweep) for sweep in own} == {rules.goal}:
        history = [[sweep[state] for state in states] for sweep in own]
    else:
        raise InputError(f"The values after each sweep must all be for {rules}.")
    with drawing(7.5, 4.5) as figure:
        axes = figure.subplots()
        for n, (state, line) in enumerate(zip(states, np.transpose(history), strict=True)):
            label = "P({}, {}, {}) → {:.4f}".format(*state, truth[n])
            axes.plot(line, label=label, color=COLOURS[n], marker="osD^vP"[n], ms=4, lw=1.2)
        axes.set(xlabel="sweep", ylabel="estimated chance of winning", ylim=(-0.02, 1.02))
        axes.xaxis.set_major_locator(whole_ticks())
        axes.grid(axis="y")
        axes.set_title(heading(title, f"Value iteration, {title_of(rules)}"))
        figure.legend(loc="outside right center", title="P(score, opponent, turn total)")
    return figure


def _value_iteration(
    rules: Rules, states: Sequence[State], truth: Sequence[float]
) -> list[list[float]]:
    history, dice = [[0.0] * len(states)], dice_of(rules)
    later = (chances for _, chances in itertools.islice(sweeps(rules), _MOST_SWEEPS))
    for before in itertools.chain([no_chance(rules.goal)], later):
        theirs = np.asfortranarray(before)
        wins = {score: best_turns_on(score, theirs, dice)[0][WIN] for score, _, _ in states}
        history.append([wins[score][total, opponent] for score, opponent, total in states])
        if np.allclose(history[-3:], truth, rtol=0, atol=_SETTLED):
            break
    return history


def _values_by_sweep(history: Iterable[Any]) -> list[Floats]:
    found: list[Floats | None] = []
    for sweep in [] if isinstance(history, Mapping) else history:
        with blaming(f"sweep {len(found)}"):
            answer = read_data(sweep).candidates[-1].answer
        # Before the first sweep, values that are all 0 read as choices.
        found.append(answer.rolls if answer.values is None else answer.values)
    if not found or any(values is None for values in found):
        raise InputError("Give a list with a copy of your values after each sweep.")
    return found  # type: ignore[return-value]


def learning(
    runs: Run | Curve | Sequence[Run] | Mapping[str, Run | Curve],
    losses: Iterable[float] | None = None,
    *,
    title: str | None = None,
) -> Figure:
    """The loss of each run as it learned. Give a mapping to name the lines yourself.

    Your own curve is a list of (steps, loss), a dict from steps to loss, a list of losses alone, a
    CSV file, or the steps and then the `losses`.
    """
    lines: list[tuple[str, Any]]
    if losses is not None:
        lines = [("your curve", [*zip(runs, losses, strict=False)])]  # type: ignore[arg-type]
    elif isinstance(runs, Mapping) and all(isinstance(name, str) for name in runs):
        lines = list(runs.items())
    elif isinstance(runs, Run):
        lines = [(runs.method, runs)]
    elif isinstance(runs, list | tuple) and all(isinstance(run, Run) for run in runs):
        lines = [(run.method, run) for run in runs]
    else:
        lines = [("your curve", runs)]
    if not lines:
        raise InputError("There is no learning curve to draw.")
    games = {title_of(run.policy.rules) for _, run in lines if isinstance(run, Run)}
    with drawing() as figure:
        axes = figure.subplots()
        for n, (name, run) in enumerate(lines):
            curve = run.curve if isinstance(run, Run) else curve_from(run)
            _draw_loss(axes, curve, label=plain_label(name), ls=_DASHES[n % 4], marker=".")
        _scale_loss(axes)
        axes.set(xlabel="steps", ylabel="loss against optimal play")
        axes.legend()
        usual = "Learning by self-play" + (f", {games.pop()}" if len(games) == 1 else "")
        axes.set_title(heading(title, usual))
    return figure


def experiment(result: Experiment, *, title: str | None = None) -> Figure:
    """The learning curve of every run, with a panel for each trial."""
    with drawing(11, 5.4) as figure:
        panels = figure.subplots(2, 4, sharex=True, sharey=True)
        for axes, trial in zip(panels.flat, result.trials, strict=False):
            for run in trial.runs:
                _draw_loss(axes, run.curve, color=BLUE, alpha=0.4, lw=1)
            row = trial.summary()
            axes.set_title(
                f"{trial.name}\ngoal {row['goal']}: {row['optimal_tables']} of {len(trial.runs)} "
                "tables optimal",
                size=10,
            )
        for axes in panels.flat:
            _scale_loss(axes)
        if title:
            figure.suptitle(heading(title, ""))
        figure.supxlabel("steps", size=10)
        figure.supylabel("loss against optimal play", size=10)
    return figure


def _draw_loss(axes: Axes, curve: Sequence[CurvePoint], **style: object) -> None:
    steps, losses = [point.steps for point in curve], [point.loss for point in curve]
    axes.plot(steps, losses, **style)  # type: ignore[arg-type]


def _scale_loss(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.set_yscale("symlog", linthresh=_LEAST_LOSS, linscale=0.6)
    axes.set_ylim(-_LEAST_LOSS / 4, 1.2 * max(0.5, axes.dataLim.y1))
    axes.grid(axis="y")
