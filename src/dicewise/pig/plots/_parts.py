"""What several pictures share."""

import os
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise._support.figures import plain_label, plain_text
from dicewise._support.files import StrPath
from dicewise._support.text import printable
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.policies._built_in import Optimal, optimal_for
from dicewise.pig.policies._load import PolicySpec, load_policies
from dicewise.pig.policies._policy import MAX_TABLE_GOAL, Policy

Game = StrPath | Rules | Policy

_DECADES = 6


def optimal_play(game: StrPath | Rules, goal: int | None) -> Optimal:
    return optimal_for(load_rules(game, goal))


def policy_for(game: Game, goal: int | None, policy: PolicySpec | None) -> Policy:
    """What a picture is of. The policy may come first if it is loaded, or second for the goal."""
    if isinstance(game, Policy):
        return game
    if not isinstance(game, str | os.PathLike | Rules):
        raise InputError(
            'Name the game first, and then your own answer: plots.table("piglet", policy=mine).'
        )
    if goal is not None and not isinstance(goal, Integral):
        goal, policy = None, goal
    if policy is None:
        return optimal_play(game, goal)
    return load_policies([policy], game, goal, most=MAX_TABLE_GOAL)[0]


def name_of(policy: Policy) -> str:
    return "optimal play" if isinstance(policy, Optimal) else plain_label(policy.name)


def heading(title: str | None, usual: str) -> str:
    """A user's title is shown as it is written."""
    return usual if title is None else plain_text(printable(title, keep="\n"))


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
