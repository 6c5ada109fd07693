"""Reading the guard's tables, or an exploiter's, for many games at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.guard import (
    ANGLES,
    GROUPS,
    STEP,
    Tables,
    add_reputation,
    find_keys,
    plainness,
)
from dicewise.champion.network import PER_FACE, Floats
from dicewise.michigan.batch.compiled import Games, kernel

_LOW_BITS = 13


class Index(NamedTuple):
    keys: NDArray[np.uint32]
    rows: NDArray[np.int8]
    starts: NDArray[np.int32]
    """Keys are hashes in rising order, so their high bits say nearly where each one is."""


def index_of(tables: Tables) -> Index:
    starts = np.searchsorted(tables.keys >> _LOW_BITS, np.arange((1 << 32 - _LOW_BITS) + 1))
    return Index(tables.keys, np.ascontiguousarray(tables.rows), starts.astype(np.int32))


@kernel
def look_up(games: Games, index: Index, with_reputation: bool) -> tuple[Floats, Floats]:
    """For each game, its logits by group, and how plain the mover's opponent has looked."""
    logits = np.zeros((len(games), GROUPS, PER_FACE), np.float32)
    keys, plain = np.empty((GROUPS, ANGLES), np.int64), np.empty((len(games), 1), np.float32)
    for number in range(len(games)):
        plain[number, 0] = plainness(games[number])
        find_keys(games[number], keys)
        if with_reputation:
            add_reputation(games[number], keys)
        for group in range(GROUPS):
            for key in keys[group]:
                high = key >> _LOW_BITS
                for row in range(index.starts[high], index.starts[high + 1]):
                    if index.keys[row] == key:
                        for lane in range(PER_FACE):
                            logits[number, group, lane] += index.rows[row, lane]
    logits *= np.float32(STEP)
    return logits, plain
