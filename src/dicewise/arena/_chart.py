"""A result as a picture: ratings, the cross-table and styles, with one row for each agent."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from dicewise._support.figures import BLUE, GREY, drawing, plain_label
from dicewise.arena._adapter import GameAdapter, possible_habits
from dicewise.arena._findings import Findings, Standing
from dicewise.arena._report import headline, ranking

# A larger cross-table is read by its colours.
_MOST_NUMBERED, _WIDEST_GRID = 20, 10


def chart(result: Findings, adapter: GameAdapter) -> Figure:
    order = ranking(result)
    agents = [result.agents[number] for number in order]
    names = [plain_label(f"{rank}. {agent.label}") for rank, agent in enumerate(agents, 1)]
    widths = [
        3.2,
        min(max(2.4, 0.5 * len(agents)), _WIDEST_GRID),
        max(2.4, 0.75 * len(possible_habits(adapter))),
    ]
    width = sum(widths) + 0.6 + 0.08 * max(map(len, names))
    with drawing(
        width, 1.7 + (0.42 if len(agents) <= _MOST_NUMBERED else 0.2) * len(agents)
    ) as figure:
        ratings, cross, styles = figure.subplots(1, 3, sharey=True, width_ratios=widths)
        _draw_ratings(ratings, agents)
        _draw_cross_table(cross, agents, order)
        _draw_styles(styles, agents, adapter)
        ratings.set_yticks(range(len(agents)), names)
        figure.suptitle(headline(result, adapter), parse_math=False)
    return figure


def _draw_ratings(axes: Axes, agents: Sequence[Standing]) -> None:
    rows = range(len(agents))
    lows, highs = zip(*(agent.rating_interval for agent in agents), strict=True)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.hlines(rows, lows, highs, color=BLUE, linewidth=2)
    axes.plot([agent.rating for agent in agents], rows, "o", color=BLUE, markersize=5)
    axes.set(title="Rating, with 95% interval", xlabel="Elo")
    axes.grid(axis="y")


def _draw_cross_table(axes: Axes, agents: Sequence[Standing], order: Sequence[int]) -> None:
    cells = [[part and part.rate for part in (a.against[r] for r in order)] for a in agents]
    rates = np.array(cells, float)
    is_small = len(agents) <= _MOST_NUMBERED
    _draw_grid(axes, rates, rates, [".0%"] * len(agents) if is_small else [], "RdBu")
    ranks = range(1, len(agents) + 1) if is_small else range(5, len(agents) + 1, 5)
    axes.set_xticks([rank - 1 for rank in ranks], list(map(str, ranks)))
    axes.set(
        title="Share of wins" + ": blue above half, red below" * (not is_small), xlabel="against"
    )


def _draw_styles(axes: Axes, agents: Sequence[Standing], adapter: GameAdapter) -> None:
    habits = possible_habits(adapter)
    rates = np.array([[agent.style[name] for name in habits] for agent in agents], float)
    shades = 0.45 * rates / np.maximum(np.nan_to_num(rates).max(axis=0), 1e-9)
    _draw_grid(axes, rates, shades, [habit.shown_as for habit in habits.values()], "Greys")
    axes.set_xticks(range(len(habits)), [name.replace("_", "\n") for name in habits], size=8)
    axes.set(title="Style")


def _draw_grid(
    axes: Axes,
    values: NDArray[np.float64],
    shades: NDArray[np.float64],
    forms: Sequence[str],
    colours: str,
) -> None:
    image = axes.imshow(shades, cmap=colours, vmin=0, vmax=1, aspect="auto", interpolation="none")
    for (row, column), value in np.ndenumerate(values):
        if forms and not np.isnan(value):
            is_dark = np.mean(image.cmap(shades[row, column])[:3]) < 0.45
            text, ink = format(value, forms[column]), "white" if is_dark else "black"
            axes.text(column, row, text, ha="center", va="center", size=9, color=ink)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
