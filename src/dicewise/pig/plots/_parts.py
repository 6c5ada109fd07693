"""What several pictures share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from dicewise._figures import plain_label
from dicewise._files import StrPath
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.grading._grade import optimal_for
from dicewise.pig.policies._built_in import Optimal

Game = StrPath | Rules

_DECADES = 6


def optimal_play(game: Game, goal: int | None) -> Optimal:
    return optimal_for(load_rules(game, goal))


def title_of(rules: Rules) -> str:
    return f"{plain_label(rules.name)} to {rules.goal}"


def whole_ticks(most: int = 10) -> MaxNLocator:
    return MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def score_map(axes: Axes, cells: NDArray[Any], **options: Any) -> AxesImage:
    """[score, opponent] laid out as a hold table is: the player's score runs down the side."""
    image = axes.imshow(cells, interpolation="nearest", **options)
    axes.set(xlabel="opponent's score", ylabel="player's score")
    axes.xaxis.set_major_locator(whole_ticks())
    axes.yaxis.set_major_locator(whole_ticks())
    axes.spines[:].set_visible(True)
    return image


def log_map(axes: Axes, cells: NDArray[Any], label: str) -> None:
    """A `score_map` of amounts that differ by powers of ten. A zero is left white."""
    top = cells.max() or 1.0
    least = cells[cells > 0].min(initial=top / 10)
    norm = LogNorm(max(least, top / 10**_DECADES), top, clip=True)
    image = score_map(axes, np.ma.masked_equal(cells, 0), norm=norm)
    axes.figure.colorbar(image, ax=axes, label=label, shrink=0.8)
