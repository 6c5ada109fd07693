"""Flat pictures over the two scores, or over a score and the turn total."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import PercentFormatter

from dicewise._support.figures import BLUE, ORANGE, drawing, plain_label
from dicewise.pig.grading import Grade
from dicewise.pig.grading._measures import duel
from dicewise.pig.grading._mistakes import points
from dicewise.pig.grading._turn import WIN, Ints
from dicewise.pig.plots._parts import (
    Game,
    heading,
    log_map,
    name_of,
    policy_for,
    score_map,
    title_of,
    whole_ticks,
)
from dicewise.pig.policies._built_in import Optimal, optimal_for
from dicewise.pig.policies._load import PolicySpec

_MOST_NUMBERED = 20
_PALE = "#F0F0F0"


def table(
    game: Game,
    goal: int | None = None,
    *,
    policy: PolicySpec | None = None,
    title: str | None = None,
) -> Figure:
    """The hold table of optimal play, or of `policy`, as a heat map."""
    drawn = policy_for(game, goal, policy)
    hold = drawn.hold
    with drawing(6.4, 5.2) as figure:
        axes = figure.subplots()
        image = score_map(axes, hold, vmin=1, vmax=max(2, hold.max()))
        _write_numbers(axes, image, hold, "{}")
        figure.colorbar(image, label="holds at a turn total of", ticks=whole_ticks())
        axes.set_title(
            heading(title, f"Hold table: {plain_label(drawn.name)}, {title_of(drawn.rules)}")
        )
    return figure


def section(
    game: Game,
    goal: int | None = None,
    *,
    policy: PolicySpec | None = None,
    title: str | None = None,
    opponent: int | None = None,
) -> Figure:
    """Where it rolls and holds, at one score of the opponent's: by default, 30% of the goal."""
    drawn = policy_for(game, goal, policy)
    rules = drawn.rules
    opponent = rules.goal * 3 // 10 if opponent is None else opponent
    rules.check_position(0, opponent, 0)
    if isinstance(drawn, Optimal):
        rolls = drawn.solution.choices(opponent=opponent).rolls
    else:
        rolls = np.array([row[opponent] for row in drawn.rows()])
    rolls = np.pad(rolls, ((0, 0), (0, 1)))
    score, turn_total = np.indices(rolls.shape)
    regions = np.where(score + turn_total >= rules.goal, 2, np.where(rolls, 0, 1))
    legend = {rules.verb: BLUE, "hold": ORANGE, "hold and win": _PALE}
    with drawing(6.4, 4.8) as figure:
        axes = figure.subplots()
        colours = ListedColormap(list(legend.values()))
        axes.imshow(
            regions.T,
            colours,
            vmin=0,
            vmax=2,
            origin="lower",
            aspect="auto",
            interpolation="nearest",
        )
        axes.legend(handles=[Patch(fc=fill, ec="grey", label=n) for n, fill in legend.items()])
        axes.set(xlabel="player's score", ylabel="turn total")
        axes.xaxis.set_major_locator(whole_ticks())
        axes.yaxis.set_major_locator(whole_ticks())
        usual = f"Against a score of {opponent}: {name_of(drawn)}, {title_of(rules)}"
        axes.set_title(heading(title, usual))
    return figure


def contours(
    game: Game,
    goal: int | None = None,
    *,
    policy: PolicySpec | None = None,
    title: str | None = None,
    values: PolicySpec | None = None,
) -> Figure:
    """The chance of winning as a turn starts: by `values`, or when `policy` meets optimal play."""
    drawn = policy_for(game, goal, policy if values is None else values)
    if isinstance(drawn, Optimal):
        wins = drawn.solution.wins
    elif drawn.answer and drawn.answer.values is not None:
        wins = drawn.answer.values[..., 0]
    else:
        wins = duel(drawn, optimal_for(drawn.rules)).chances[0, ..., WIN]
    with drawing(6.4, 5.2) as figure:
        axes = figure.subplots()
        image = score_map(axes, wins, vmin=0, vmax=1)
        levels = [n / 10 for n in range(1, 10) if np.nanmin(wins) < n / 10 < np.nanmax(wins)]
        if levels:
            lines = axes.contour(wins, levels, colors="white", linewidths=1)
            for label in axes.clabel(lines, fmt="{:.0%}".format, fontsize=9):
                label.set_path_effects([withStroke(linewidth=2, foreground="black")])
        figure.colorbar(image, label="chance of winning", format=PercentFormatter(1))
        usual = f"The chance of the player to move: {name_of(drawn)}, {title_of(drawn.rules)}"
        axes.set_title(heading(title, usual))
    return figure


def mistakes(
    grade: Grade | Game,
    goal: int | None = None,
    *,
    policy: PolicySpec | None = None,
    title: str | None = None,
) -> Figure:
    """Where a graded policy's table differs from the optimal one, and what its mistakes cost.

    In place of a grade, give the game and the `policy`.
    """
    if not isinstance(grade, Grade):
        drawn = policy_for(grade, goal, policy)
        grade = Grade(drawn, optimal_for(drawn.rules))
    difference = grade.policy.hold - optimal_for(grade.rules).hold
    most = max(1, int(np.abs(difference).max()))
    with drawing(11, 4.8) as figure:
        cells, costs = figure.subplots(1, 2)
        # Nearly linear for a small table; in a large one, a difference of 1 must still show.
        norm = SymLogNorm(2, vmin=-most, vmax=most)
        image = score_map(cells, difference, cmap="PuOr", norm=norm)
        _write_numbers(cells, image, difference, "{:+}")
        steps = [step for step in (1, 2, 5, 10, 20, 50, 100, 200) if step <= most]
        figure.colorbar(
            image,
            label="holds sooner (−) or later (+) than optimal",
            ticks=[0, *steps, *(-step for step in steps)],
            format="{x:.0f}",
            shrink=0.8,
        ).minorticks_off()
        cells.set_title(f"Wrong cells: {grade.wrong_cells:,} of {difference.size:,}")
        log_map(costs, 100 * grade.costs, "cost in points of percentage (white: none)")
        costs.set_title(f"Loss: {points(grade.loss)} points of percentage")
        figure.suptitle(
            heading(title, f"{plain_label(grade.policy.name)} at {title_of(grade.rules)}")
        )
    return figure


def _write_numbers(axes: Axes, image: AxesImage, cells: Ints, form: str) -> None:
    """Put each number but 0 in its cell, if there is room."""
    if len(cells) > _MOST_NUMBERED:
        return
    for score, opponent in np.argwhere(cells).tolist():
        number = int(cells[score, opponent])
        red, green, blue, _ = image.to_rgba(cells)[score, opponent]
        ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
        size = min(11, 140 / len(cells))
        axes.text(opponent, score, form.format(number), ha="center", va="center", c=ink, size=size)
