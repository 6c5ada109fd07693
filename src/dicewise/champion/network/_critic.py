"""The critic: a small network that gives each seat's chance of winning between two rounds."""

from typing import Any

import numpy as np

from dicewise.champion.network._features import SEAT_FEATURES
from dicewise.champion.network._network import (
    NEVER,
    Array,
    Layers,
    Shapes,
    dense,
    fixed,
    softmax,
    with_biases,
)

_LEAST_STAKE = 0.002


def critic(layers: Layers, seats: Array, xp: Any = np) -> tuple[Array, Array]:
    """From `seat_features`, each seat's chance of winning, and its stake.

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


def critic_shapes() -> Shapes:
    return with_biases({"first": (SEAT_FEATURES, 32), "second": (32, 32), "last": (32, 2)})
