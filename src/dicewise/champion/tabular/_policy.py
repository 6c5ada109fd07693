"""A finished table of logits, as it is stored and played."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dicewise._support.archive import Arrays
from dicewise.champion.network import PER_FACE, Array, Games, over_games
from dicewise.champion.tabular._hashing import MOST_ROWS, look_up, slot_for, slots_for
from dicewise.champion.tabular._keys import (
    GROUPS,
    KEY_FUNCTIONS,
    KEYS,
    Keys,
    add_caution_key,
    find_keys,
)
from dicewise.michigan.batch import FIRST_BID

_STEP = 0.1
"""Logits are kept as whole multiples of this."""


@dataclass(frozen=True, slots=True, eq=False)
class TabularPolicy:
    keys: NDArray[np.uint32]
    """In rising order."""
    rows: NDArray[np.int8]
    """For each key, what it adds to the logits of its group."""
    daring: tuple[float, float] = (0.0, 0.6)
    """The network's weight in a move: against a player who takes risks, and a cautious one."""

    @classmethod
    def of(cls, keys: Keys, logits: Array) -> Self:
        order = np.argsort(keys)
        rows = np.clip(np.rint(logits[order, :PER_FACE] / _STEP), -127, 127)
        return cls(keys[order].astype(np.uint32), rows.astype(np.int8))

    @classmethod
    def mean(cls, several: Sequence[Self]) -> Self:
        """The mean of their logits. If there are too many rows, the faintest are dropped."""
        keys, places = np.unique(np.concatenate([t.keys for t in several]), return_inverse=True)
        rows = np.zeros((len(keys), PER_FACE), np.float32)
        np.add.at(rows, places, np.concatenate([t.rows for t in several]))
        kept = np.sort(np.argsort(-np.square(rows).sum(1), kind="stable")[: MOST_ROWS - 1])
        return cls(keys[kept], np.rint(rows[kept] / len(several)).astype(np.int8))

    def logits(self, games: Games, is_exploiter: bool = False) -> Array:
        """At [game, choice], the sum of the rows of the mover's keys."""
        (slots, rows), found = _indexed(self), np.empty((len(games), GROUPS, KEYS), np.int64)
        _find_rows(games, slots, is_exploiter, found)
        # With the keys outermost, NumPy adds long runs of numbers.
        by_group = rows.take(found.transpose(2, 0, 1), axis=0).sum(0, np.int16) * np.float32(_STEP)
        return np.hstack([by_group[:, 0, :FIRST_BID], by_group[:, 1:].reshape(len(games), -1)])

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


@lru_cache(maxsize=8)
def _indexed(policy: TabularPolicy) -> tuple[Keys, NDArray[np.int8]]:
    return slots_for(policy.keys.astype(np.int64)), np.pad(policy.rows, ((1, 0), (0, 0)))


def _rows_of_turns(games: Games, slots: Keys, is_exploiter: bool, rows: Keys) -> None:
    keys = np.empty((GROUPS, KEYS), np.int64)
    for number in range(len(games)):
        find_keys(games[number], keys)
        if is_exploiter:
            add_caution_key(games[number], keys)
        look_up(slots, keys, rows[number])


TABLE_FUNCTIONS = *KEY_FUNCTIONS, slot_for, look_up
_find_rows = over_games(_rows_of_turns, TABLE_FUNCTIONS)
