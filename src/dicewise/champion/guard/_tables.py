"""The guard's finished tables, and their say in a move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dicewise._support.archive import Arrays
from dicewise.champion.guard._keys import Keys
from dicewise.champion.network._features import Sight
from dicewise.champion.network._menu import PER_FACE
from dicewise.champion.network._network import Array, Layers, softmax, think
from dicewise.michigan.batch import FIRST_BID

MOST_ROWS = 1 << 19
STEP = 0.1
"""Logits are kept as whole multiples of this."""
_RARE = 0.001
"""Rare bluffs add up: to drop many more than these would give an opponent a tell."""
_SHARPENING = 5


@dataclass(frozen=True, slots=True, eq=False)
class Tables:
    keys: NDArray[np.uint32]
    """In rising order."""
    rows: NDArray[np.int8]
    """For each key, what it adds to the logits of its group."""
    daring: tuple[float, float] = (0.0, 0.6)
    """The network's weight in a move: against a player who bluffs, and one who seldom does."""

    @classmethod
    def of(cls, keys: Keys, logits: Array) -> Self:
        order = np.argsort(keys)
        rows = np.clip(np.rint(logits[order, :PER_FACE] / STEP), -127, 127)
        return cls(keys[order].astype(np.uint32), rows.astype(np.int8))

    @classmethod
    def mean(cls, several: Sequence[Self]) -> Self:
        """The mean of their logits. If there are too many rows, the faintest are dropped."""
        keys, places = np.unique(np.concatenate([t.keys for t in several]), return_inverse=True)
        rows = np.zeros((len(keys), PER_FACE), np.float32)
        np.add.at(rows, places, np.concatenate([t.rows for t in several]))
        kept = np.sort(np.argsort(-np.square(rows).sum(1), kind="stable")[: MOST_ROWS - 1])
        return cls(keys[kept], np.rint(rows[kept] / len(several)).astype(np.int8))

    def logits(self, keys: Keys) -> Array:
        """For each turn and group, the sum of its keys' rows. A key may have none."""
        wanted = keys.astype(np.uint32)
        places = np.searchsorted(self.keys[:-1], wanted)
        rows = self.rows[places] * (self.keys[places] == wanted)[..., None]
        return rows.sum(axis=2, dtype=np.float32) * STEP

    def daring_for(self, plainness: Array) -> Array:
        return self.daring[0] + plainness * (self.daring[1] - self.daring[0])

    def to_arrays(self) -> Arrays:
        """The gaps between keys compress far better than the keys."""
        gaps = np.diff(self.keys, prepend=np.uint32(0))
        return {"gaps": gaps, "rows": self.rows, "daring": np.array(self.daring, np.float64)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self | None:
        """None if these are not what `to_arrays` gives."""
        count = np.size(arrays.get("gaps", ()))
        if {name: (array.dtype.name, array.shape) for name, array in arrays.items()} != {
            "gaps": ("uint32", (count,)),
            "rows": ("int8", (count, PER_FACE)),
            "daring": ("float64", (2,)),
        }:
            return None
        keys, (least, most) = np.cumsum(arrays["gaps"], dtype=np.uint32), arrays["daring"].tolist()
        sound = 0 < count < MOST_ROWS and (keys[:-1] < keys[1:]).all() and 0 <= least <= most <= 1
        return cls(keys, arrays["rows"], (least, most)) if sound else None


def guarded_logits(by_group: Array, player: Layers, sight: Sight, daring: Array) -> Array:
    """For each choice, a weighted sum of the guard's logits and the network's.

    An equilibrium is indifferent among the moves that it mixes, so a small share for the network
    is enough to tip it towards those that punish simple play. Such play also calls for less
    mixing, so the guard's weight rises with the daring before it falls to nothing at 1.
    """
    logits = by_choice(by_group)
    logits *= (1 - daring) * (1 + _SHARPENING * daring)
    darings = np.broadcast_to(daring, (len(logits), 1)).astype(np.float32)
    if (rows := np.flatnonzero(darings)).size:
        logits[rows] += darings[rows] * think(player, sight.take(rows)).logits
    return logits


def by_choice(by_group: Array) -> Array:
    bids = by_group[:, 1:, :PER_FACE].reshape(len(by_group), -1)
    return np.concatenate([by_group[:, 0, :FIRST_BID], bids], axis=1)


def within_reach(logits: Array, legal: Array) -> Array:
    """What an exploiter's tables add to. A choice that is dropped is only just too rare."""
    best = np.where(legal, logits, -np.inf).max(-1, keepdims=True)
    return np.maximum(logits - best, np.log(_RARE) - STEP)


def chances_of(logits: Array, legal: Array) -> Array:
    """Very rare choices are dropped."""
    chances = softmax(np.where(legal, logits, -np.inf))
    chances *= chances >= _RARE * chances.max(-1, keepdims=True)
    return chances / chances.sum(-1, keepdims=True)
