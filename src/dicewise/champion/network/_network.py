"""The player's network, written once for NumPy and JAX: `xp` is `numpy` or `jax.numpy`."""

from typing import Any, NamedTuple

import numpy as np

from dicewise.champion.network._features import (
    FACE_FEATURES,
    IS_STANDING,
    TABLE_FEATURES,
    Features,
)
from dicewise.champion.network._menu import PER_FACE, SURE
from dicewise.michigan.batch import FIRST_BID

Array = Any
Layers = dict[str, Array]
Shapes = dict[str, tuple[int, ...]]

_LUCKS = 2
NEVER = -1e4


class Outputs(NamedTuple):
    """What a network makes of each row of its features."""

    logits: Array
    belief: Array
    """The chance that each choice's claim is right, given how the others have played."""
    value: Array
    """The change in the chance of winning that this round will bring, in stakes."""
    luck_weights: Array
    """How far the luck of the hidden dice moves that change. Only training uses it."""


def dense(layers: Layers, name: str, inputs: Array) -> Array:
    return inputs @ layers[name] + layers[f"{name}_bias"]


def by_face(layers: Layers, name: str, faces: Array) -> Array:
    return (faces.reshape(len(faces) * 6, -1) @ layers[name]).reshape(len(faces), 6, -1)


def _trunk(layers: Layers, features: Features, xp: Any) -> tuple[Array, Array]:
    """One small network reads every face, and trades summaries with another for the table."""
    standing = features.faces[:, :, IS_STANDING, None]
    table = xp.maximum(dense(layers, "table0", features.table), 0)
    told = dense(layers, "tell0", table)[:, None]
    faces = xp.maximum(by_face(layers, "face0", features.faces) + told, 0)
    block = 1
    while f"table{block}" in layers:
        summary = xp.concatenate([table, faces.sum(1) / 3, (faces * standing).sum(1)], axis=1)
        table = table + xp.maximum(dense(layers, f"table{block}", summary), 0)
        told = dense(layers, f"tell{block}", table)[:, None]
        faces = faces + xp.maximum(by_face(layers, f"face{block}", faces) + told, 0)
        block += 1
    return table, faces


def forward(layers: Layers, features: Features, xp: Any = np) -> Outputs:
    rows, (table, faces) = len(features.table), _trunk(layers, features, xp)
    bids = by_face(layers, "bids", faces) + layers["bids_bias"]
    calls = dense(layers, "calls", table)

    def per_choice(part: int) -> Array:
        of_calls = calls[:, part * FIRST_BID : (part + 1) * FIRST_BID]
        of_bids = bids[:, :, part * PER_FACE : (part + 1) * PER_FACE].reshape(rows, -1)
        return xp.concatenate([of_calls, of_bids], axis=1)

    # Bayes' rule: the network gives a likelihood ratio, so what the dice prove stays proved.
    for_it = features.odds * xp.exp(xp.clip(per_choice(1), -SURE, SURE))
    belief = for_it / (for_it + (1 - features.odds))
    trust, value, luck_weights = 5 + 2 * calls[:, -2:-1], calls[:, -1], calls[:, -2 - _LUCKS : -2]
    # A belief answers only to the truth, so the policy may use it but not bend it.
    logits = xp.where(features.legal, 2 * per_choice(0) + trust * fixed(belief, xp), NEVER)
    return Outputs(logits, belief, value, luck_weights)


def fixed(values: Array, xp: Any) -> Array:
    """The same values, through which no gradient flows."""
    if xp is np:
        return values
    from jax.lax import stop_gradient

    return stop_gradient(values)


def softmax(logits: Array, xp: Any = np) -> Array:
    weights = xp.exp(xp.maximum(logits - logits.max(-1, keepdims=True), -60)) * (logits > NEVER)
    return weights / weights.sum(-1, keepdims=True)


def network_shapes(width: int, blocks: int) -> Shapes:
    """The shape of each array that `forward` needs."""
    wide = 2 * width
    shapes = {"table0": (TABLE_FEATURES, wide), "tell0": (wide, width)}
    for block in range(1, blocks + 1):
        shapes |= {f"table{block}": (wide + 2 * width, wide), f"tell{block}": (wide, width)}
    shapes |= {"bids": (width, 2 * PER_FACE), "calls": (wide, 2 * FIRST_BID + _LUCKS + 2)}
    faces = {f"face{n}": (width if n else FACE_FEATURES, width) for n in range(blocks + 1)}
    return with_biases(shapes) | faces


def with_biases(shapes: dict[str, tuple[int, int]]) -> Shapes:
    return {**shapes, **{f"{name}_bias": shape[1:] for name, shape in shapes.items()}}
