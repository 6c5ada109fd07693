"""What the champion makes of each option of the rules.

A choice is named by its field in `Rules`, and its value. A test holds these lists to `OPTIONS`.
"""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network._position import Games
from dicewise.michigan import MAX_LIVES, MICHIGAN, OPTIONS
from dicewise.michigan.batch.position import options_of

INPUTS = (
    ("wild_ones", False), ("open_on_ones", False), ("push", False),
    ("ones_rank", "before-double"), ("ones_rank", "lowest"), ("passing", "never"),
    ("exact", "never"), ("exact", "calza"), ("exact", "spot-on"),
    ("last_die", "special"), ("last_die", "palifico"),
    ("penalty", "difference"), ("opener", "winner"),
)  # fmt: skip
"""The networks' last inputs: 1 where a game has this choice. Michigan's are all zeros."""

SHOWN_AS = {
    ("wild_ones", "until-bid"): True,
    ("ones_rank", "highest"): "lowest",
    ("least_opening", "players"): "any",
    ("out_of_turn", True): False,
} | {("lives", lives): 0 for lives in range(1, MAX_LIVES + 1)}
"""Choices that came after the networks' inputs were fixed, and the nearest that they know.

The other features still follow the true rules: which bids are legal, and whether ones are wild now.
"""

_ALIKE_HEADS_UP = {
    ("passing", "again"): "once",
    ("exact", "calza"): "never",
    ("last_die", "special"): "plain",
    ("last_die", "palifico"): "plain",
    ("opener", "winner"): "loser",
    ("out_of_turn", True): False,
}
"""One heads-up policy serves both choices. Any choice that is not here needs its own."""


def trained_choices() -> dict[str, list[Any]]:
    """For each option, the choices that training draws."""
    return {o.field: [c for c in o.choices if (o.field, c) not in SHOWN_AS] for o in OPTIONS}


def option_features(games: Games) -> NDArray[np.bool_]:
    """A row of `INPUTS` for each game."""
    return np.column_stack([_shown_as(field, choice)[games[field]] for field, choice in INPUTS])


def heads_up_kind(games: Any) -> Any:
    """A number that games share if they play alike between two. It takes `options_of` too."""
    kind = 0
    for option in OPTIONS:
        kind = kind * len(option.choices) + _alike(option.field)[games[option.field]]
    return kind


def with_option_inputs(layer: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """A layer that was stored before the networks saw the rules gives them no weight."""
    is_short = len(shape) == 2 and layer.shape == (shape[0] - len(INPUTS), shape[1])
    return np.pad(layer, ((0, len(INPUTS)), (0, 0))) if is_short else layer


@cache
def _choices(field: str) -> list[Any]:
    """An option's choices, in the order of the numbers that a position has for them."""
    (choices,) = (option.choices for option in OPTIONS if option.field == field)
    return sorted(choices, key=lambda c: options_of(replace(MICHIGAN, **{field: c}))[field])


@cache
def _shown_as(field: str, choice: Any) -> NDArray[np.bool_]:
    return np.array([SHOWN_AS.get((field, own), own) == choice for own in _choices(field)])


@cache
def _alike(field: str) -> NDArray[np.int64]:
    choices = _choices(field)
    return np.array([choices.index(_ALIKE_HEADS_UP.get((field, own), own)) for own in choices])
