"""Every cup that a player could hold, as arrays with a column for each cup."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from dicewise.michigan import Bid, bid_odds
from dicewise.michigan._faces import FACES, Dice, count_matching

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Cups:
    """The different cups of one size: at most 462, for six dice."""

    dice: tuple[Dice, ...]
    column: dict[Dice, int]
    fair: Floats
    """The chance of rolling each."""
    _matching: NDArray[np.int64]

    def matching(self, wild: bool) -> NDArray[np.int64]:
        """At [face - 1, cup], how many dice count towards a bid on the face."""
        rows: NDArray[np.int64] = self._matching[int(wild)]
        return rows

    def holding(self, dice: Dice) -> NDArray[np.bool_]:
        """Which cups have all of these dice in them."""
        wanted = np.array([[dice.count(face)] for face in FACES])
        return np.asarray((self.matching(wild=False) >= wanted).all(axis=0))

    def alike(self, pushed: Dice) -> NDArray[np.bool_]:
        """Which cups, beside these pushed dice, make a pass true."""
        counts = self.matching(wild=False) + np.array([[pushed.count(face)] for face in FACES])
        return np.asarray(counts.max(axis=0) == len(self.dice[0]) + len(pushed))


@cache
def all_cups(size: int) -> Cups:
    dice = tuple(combinations_with_replacement(FACES, size))
    orders = [factorial(size) / prod(map(factorial, Counter(cup).values())) for cup in dice]
    matching = [
        [[count_matching(cup, face, wild) for cup in dice] for face in FACES]
        for wild in (False, True)
    ]
    columns = {cup: column for column, cup in enumerate(dice)}
    return Cups(dice, columns, np.array(orders) / 6**size, np.array(matching))


@cache
def fair_counts(dice: int, face: int, wild: bool) -> Floats:
    """At [k], the chance that exactly k of these many fair dice count towards `face`."""
    odds = (bid_odds(Bid(k, face), (), dice, wild=wild) for k in range(dice + 1))
    return np.array([float(each.exact) for each in odds])


def at_least(counts: Floats) -> Floats:
    """From the chance of exactly k, that of k or more, with a final 0 for too many."""
    return np.append(np.minimum(counts[::-1].cumsum()[::-1], 1.0), 0.0)


@cache
def fair_tail(dice: int, face: int, wild: bool) -> Floats:
    """`at_least` for fair dice. Read it with `take(needed, mode="clip")`."""
    return at_least(fair_counts(dice, face, wild))
