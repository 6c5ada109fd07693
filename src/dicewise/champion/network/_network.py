"""The networks, written once for NumPy and JAX: `xp` is `numpy` or `jax.numpy`."""

from typing import Any, NamedTuple

import numpy as np

from dicewise.champion.network._features import (
    FACE_FEATURES,
    IS_STANDING,
    SEAT_FEATURES,
    TABLE_FEATURES,
    Sight,
)
from dicewise.champion.network._menu import PER_FACE, SURE
from dicewise.michigan.batch import FIRST_BID

Array = Any
Layers = dict[str, Array]

_LUCKS = 2
_NEVER = -1e4
_LEAST_STAKE = 0.002
_RARE = 0.02


class Thought(NamedTuple):
    """What a network makes of each row of a `Sight`."""

    logits: Array
    belief: Array
    """The chance that each choice's claim is right, given how the others have played."""
    value: Array
    """The change in the chance of winning that this round will bring, in stakes."""
    luck_weights: Array
    """How far the luck of the hidden dice moves that change. Only training uses it."""


def think(layers: Layers, sight: Sight, xp: Any = np) -> Thought:
    """One small network reads every face, and trades summaries with another for the table."""
    rows = len(sight.table)
    standing = sight.faces[:, :, IS_STANDING, None]

    def by_face(faces: Array, name: str) -> Array:
        return (faces.reshape(rows * 6, -1) @ layers[name]).reshape(rows, 6, -1)

    def dense(inputs: Array, name: str) -> Array:
        return inputs @ layers[name] + layers[f"{name}_bias"]

    table = xp.maximum(dense(sight.table, "table0"), 0)
    faces = xp.maximum(by_face(sight.faces, "face0") + dense(table, "tell0")[:, None], 0)
    block = 1
    while f"face{block}" in layers:
        summary = xp.concatenate([table, faces.sum(1) / 3, (faces * standing).sum(1)], axis=1)
        table = table + xp.maximum(dense(summary, f"table{block}"), 0)
        told = dense(table, f"tell{block}")[:, None]
        faces = faces + xp.maximum(by_face(faces, f"face{block}") + told, 0)
        block += 1
    bids, calls = by_face(faces, "bids") + layers["bids_bias"], dense(table, "calls")

    def per_choice(part: int) -> Array:
        of_calls = calls[:, part * FIRST_BID : (part + 1) * FIRST_BID]
        of_bids = bids[:, :, part * PER_FACE : (part + 1) * PER_FACE].reshape(rows, -1)
        return xp.concatenate([of_calls, of_bids], axis=1)

    # Bayes' rule: the network gives a likelihood ratio, so what the dice prove stays proved.
    for_it = sight.odds * xp.exp(xp.clip(per_choice(1), -SURE, SURE))
    belief = for_it / (for_it + (1 - sight.odds))
    trust, value, luck_weights = 5 + 2 * calls[:, -2:-1], calls[:, -1], calls[:, -2 - _LUCKS : -2]
    logits = xp.where(sight.legal, 2 * per_choice(0) + trust * _fixed(belief, xp), _NEVER)
    return Thought(logits, belief, value, luck_weights)


def mix(layers: Layers, sight: Sight) -> Array:
    """The chance of each choice in play. Choices that training left very rare are dropped."""
    chances = softmax(think(layers, sight).logits)
    chances *= chances >= _RARE * chances.max(-1, keepdims=True)
    return chances / chances.sum(-1, keepdims=True)


def _fixed(values: Array, xp: Any) -> Array:
    """The same values, through which no gradient flows: a belief answers only to the truth."""
    if xp is np:
        return values
    from jax.lax import stop_gradient

    return stop_gradient(values)


def forecast(layers: Layers, seats: Array, xp: Any = np) -> tuple[Array, Array]:
    """Between rounds: each seat's chance of winning, and its stake.

    A stake is how far the next round will move that chance, on average.
    """
    hidden = seats.reshape(-1, SEAT_FEATURES)
    for name in ("first", "second"):
        hidden = xp.maximum(hidden @ layers[name] + layers[f"{name}_bias"], 0)
    out = (hidden @ layers["last"] + layers["last_bias"]).reshape(*seats.shape[:-1], 2)
    dice = 3 * seats[..., 0]
    # The network corrects a rough guess from the number of dice.
    strength = out[..., 0] + xp.log(xp.maximum(dice, 1)) + dice / 3
    chances = softmax(xp.where(dice > 0, strength, _NEVER), xp)
    spread = _fixed(chances * (1 - chances), xp)
    return chances, _LEAST_STAKE + spread * xp.exp(out[..., 1])


def softmax(logits: Array, xp: Any = np) -> Array:
    weights = xp.exp(xp.maximum(logits - logits.max(-1, keepdims=True), -60)) * (logits > _NEVER)
    return weights / weights.sum(-1, keepdims=True)


def thinker_shapes(width: int, blocks: int) -> dict[str, tuple[int, ...]]:
    """The shape of each array that `think` needs."""
    wide = 2 * width
    shapes = {"table0": (TABLE_FEATURES, wide), "tell0": (wide, width)}
    for block in range(1, blocks + 1):
        shapes |= {f"table{block}": (wide + 2 * width, wide), f"tell{block}": (wide, width)}
    shapes |= {"bids": (width, 2 * PER_FACE), "calls": (wide, 2 * FIRST_BID + _LUCKS + 2)}
    faces = {f"face{n}": (width if n else FACE_FEATURES, width) for n in range(blocks + 1)}
    return _with_biases(shapes) | faces


def forecaster_shapes() -> dict[str, tuple[int, ...]]:
    return _with_biases({"first": (SEAT_FEATURES, 32), "second": (32, 32), "last": (32, 2)})


def _with_biases(shapes: dict[str, tuple[int, int]]) -> dict[str, tuple[int, ...]]:
    return {**shapes, **{f"{name}_bias": shape[1:] for name, shape in shapes.items()}}
