"""The exact chance that a bid is true.

Each unseen die matches with chance p: 1/3 when ones are wild and the bid is on another face, else
1/6. So the number of matches among n unseen dice is binomial(n, p).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import comb

from dicewise._support.errors import InputError
from dicewise.michigan._faces import FACES, MAX_DICE, MAX_PLAYERS, count_matching
from dicewise.michigan._moves import Bid


@dataclass(frozen=True, slots=True)
class Odds:
    """The chance that a bid is `true`, and that it is `exact`."""

    true: Fraction
    exact: Fraction


def bid_odds(bid: Bid, seen: Iterable[int], unseen: int, *, wild: bool = True) -> Odds:
    """The odds of a bid, given the faces in sight and the number of dice out of sight."""
    seen = tuple(seen)
    for face in (bid.face, *seen):
        if face not in FACES:
            raise InputError(f"A die has faces 1 to 6, not {face}.")
    most = MAX_PLAYERS * MAX_DICE
    if not 0 <= unseen <= most:
        raise InputError(f"The number of unseen dice runs from 0 to {most}, not {unseen}.")
    needed = bid.count - count_matching(seen, bid.face, wild)
    return _odds(max(-1, min(needed, unseen + 1)), unseen, count_matching(FACES, bid.face, wild))


@cache
def _odds(needed: int, unseen: int, matching_faces: int) -> Odds:
    ways = {
        k: comb(unseen, k) * matching_faces**k * (6 - matching_faces) ** (unseen - k)
        for k in range(max(needed, 0), unseen + 1)
    }
    return Odds(Fraction(sum(ways.values()), 6**unseen), Fraction(ways.get(needed, 0), 6**unseen))
