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
    starts = np.searchsorted(tables.keys[:-1] >> _LOW_BITS, np.arange(1 << 32 - _LOW_BITS))
    return Index(tables.keys, np.ascontiguousarray(tables.rows), starts.astype(np.int32))


@kernel
def look_up(games: Games, index: Index, with_reputation: bool) -> tuple[Floats, Floats]:
    """For each game, its logits by group, and how plain the mover's opponent has looked."""
    logits = np.zeros((len(games), GROUPS, PER_FACE), np.float32)
    keys, plain = np.empty((GROUPS, ANGLES), np.int64), np.empty((len(games), 1), np.float32)
    wanted, last = keys.reshape(-1), len(index.keys) - 1
    places, found = np.empty_like(wanted), np.empty_like(wanted)
    for number in range(len(games)):
        plain[number, 0] = plainness(games[number])
        find_keys(games[number], keys)
        if with_reputation:
            add_reputation(games[number], keys)
        # In passes, so that the memory is asked for many places at once.
        for n in range(GROUPS * ANGLES):
            places[n] = index.starts[wanted[n] >> _LOW_BITS]
        for n in range(GROUPS * ANGLES):
            found[n] = index.keys[places[n]]
        for n in range(GROUPS * ANGLES):
            while found[n] < wanted[n] and places[n] < last:
                places[n] += 1
                found[n] = index.keys[places[n]]
        for n in range(GROUPS * ANGLES):
            is_found = np.float32(found[n] == wanted[n])
            for lane in range(PER_FACE):
                logits[number, n // ANGLES, lane] += is_found * index.rows[places[n], lane]
    logits *= np.float32(STEP)
    return logits, plain
