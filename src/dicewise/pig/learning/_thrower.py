"""The dice, as the learner's surroundings: the one part of self-play that knows the odds."""

import numpy as np
from numpy.typing import NDArray

from dicewise._support.jit import jit
from dicewise.pig._rules import Rules
from dicewise.pig.learning._loop import BUST, WIPE

Results = NDArray[np.int16]

_SLOTS = 4096
_SHARED = -2


class Thrower:
    """Twelve random bits pick a slot of [0, 1), and nearly every slot lies within one outcome.

    A slot that outcomes share gets a full random number, so that the odds are not rounded.
    """

    def __init__(self, rules: Rules, seed: int) -> None:
        outcomes = [(BUST, rules.bust), (WIPE, rules.wipe), *rules.gains]
        self._results = np.array([min(r, rules.goal) for r, p in outcomes if p], dtype=np.int16)
        self._edges = _SLOTS * np.cumsum([float(chance) for _, chance in outcomes if chance])[:-1]
        slots = np.arange(_SLOTS)
        first, last = self._edges.searchsorted(slots, "right"), self._edges.searchsorted(slots + 1)
        self._by_slot = np.where(first == last, self._results[first], _SHARED).astype(np.int16)
        self._generator = np.random.Generator(np.random.SFC64(seed))

    def throw(self, count: int) -> Results:
        bits = self._generator.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
        thrown: Results = _look_up(self._by_slot, bits)
        (shared,) = np.nonzero(thrown == _SHARED)
        places = bits[shared] % _SLOTS + self._generator.random(len(shared))
        thrown[shared] = self._results[self._edges.searchsorted(places, "right")]
        return thrown


@jit(nogil=True)
def _look_up(by_slot: Results, bits: NDArray[np.uint16]) -> Results:
    thrown = np.empty(len(bits), dtype=np.int16)
    for n in range(len(bits)):
        thrown[n] = by_slot[bits[n] & (_SLOTS - 1)]
    return thrown
