"""The critic: the chance of winning between two rounds, and after any move to one who sees all."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dicewise.champion.network._features import SEAT_FEATURES, Sight
from dicewise.champion.network._network import (
    NEVER,
    Array,
    Layers,
    Shapes,
    by_face,
    dense,
    fixed,
    softmax,
    thinker_shapes,
    trunk,
    with_biases,
)
from dicewise.champion.network._options import OPTION_FEATURES
from dicewise.champion.network._reveal import (
    REVEALED_FACE_FEATURES,
    REVEALED_TABLE_FEATURES,
    Revealed,
)

_LEAST_STAKE = 0.002


def equity(layers: Layers, seats: Array, xp: Any = np) -> tuple[Array, Array]:
    """Between rounds: each seat's chance of winning, and its stake.

    A stake is how far the next round will move that chance, on average.
    """
    hidden = seats.reshape(-1, SEAT_FEATURES)
    for name in ("first", "second"):
        hidden = xp.maximum(dense(layers, name, hidden), 0)
    out = dense(layers, "last", hidden).reshape(*seats.shape[:-1], 2)
    dice = 3 * seats[..., 0]
    # The network corrects a rough guess from the number of dice.
    strength = out[..., 0] + xp.log(xp.maximum(dice, 1)) + dice / 3
    chances = softmax(xp.where(dice > 0, strength, NEVER), xp)
    spread = fixed(chances * (1 - chances), xp)
    return chances, _LEAST_STAKE + spread * xp.exp(out[..., 1])


def round_value(layers: Layers, sight: Sight, cups: Revealed, xp: Any = np) -> Array:
    """Off turn: the change that this round will make to the viewer's chance, in stakes.

    One row of sight may go with many rows of cups.
    """
    seen = cups.table @ layers["cups_table"], by_face(layers, "cups_face", cups.faces)
    return dense(layers, "value", trunk(layers, sight, xp, *seen)[0])[:, 0]


def equity_shapes() -> Shapes:
    return with_biases({"first": (SEAT_FEATURES, 32), "second": (32, 32), "last": (32, 2)})


def round_value_shapes(width: int, blocks: int) -> Shapes:
    """The player's trunk, less its last word on each face, which nothing here would read."""
    unread = "bids", "calls", f"face{blocks}", f"tell{blocks}"
    shared = thinker_shapes(width, blocks).items()
    return (
        {name: shape for name, shape in shared if name.removesuffix("_bias") not in unread}
        | with_biases({"value": (2 * width, 1)})
        | {"cups_face": (REVEALED_FACE_FEATURES, width)}
        | {"cups_table": (REVEALED_TABLE_FEATURES, 2 * width)}
    )


def inherited(older: Mapping[str, Array], name: str, shape: tuple[int, ...]) -> Array:
    """An array of today's networks, from those of one with fewer inputs, which get no weight.

    That makes a critic of a player, and opens older files. The name may be a path to the layer.
    """
    layer = name.rpartition("/")[2]
    if layer.startswith("cups"):
        return np.zeros(shape, np.float32)
    if layer.startswith("value"):
        return older[name.replace("value", "calls")][..., -1:]
    array = older[name]
    if layer in ("table0", "first") and array.shape == (shape[0] - OPTION_FEATURES, shape[1]):
        return np.pad(array, ((0, OPTION_FEATURES), (0, 0)))
    return array
