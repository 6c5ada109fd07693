"""What follows from the chance of each cup that each player might hold."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from dicewise._support.errors import InputError
from dicewise.michigan import (
    FACES,
    Action,
    Bid,
    Dice,
    Floats,
    View,
    all_cups,
    at_least,
    count_matching,
    fair_counts,
)


class CupBelief:
    """`cups` has, for each seat, a weight for each of `all_cups`. The viewer's own is not read."""

    def __init__(self, view: View, cups: Sequence[Floats]) -> None:
        self._view = view
        self._cups: list[Floats] = [weights / weights.sum() for weights in cups]
        if view.cup:
            self._cups[view.seat] = all_cups(len(view.cup)).holding(view.cup).astype(np.float64)

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other seats that still have dice."""
        return tuple(seat for seat in self._view.seats_in if seat != self._view.seat)

    def chances(self, seat: int) -> Floats:
        """The chance of each of `all_cups`, for a seat."""
        self._hidden(seat)
        return self._cups[seat]

    def cups(self, seat: int) -> dict[Dice, float]:
        """The chance of each cup that a seat could be hiding, likeliest first."""
        chances = zip(all_cups(self._hidden(seat)).dice, self._cups[seat].tolist(), strict=True)
        return dict(sorted(chances, key=lambda item: -item[1]))

    def expected(self, seat: int) -> dict[int, float]:
        """How many of each face to expect under a seat's cup. Ones count as ones only."""
        means = all_cups(self._hidden(seat)).matching(wild=False) @ self._cups[seat]
        return dict(zip(FACES, means.tolist(), strict=True))

    def matches(self, seat: int, face: int) -> Floats:
        """At [k], the chance that k dice under a seat's cup count towards a bid on `face`."""
        if face not in FACES:
            raise InputError(f"A die has faces 1 to 6, not {face}.")
        matching = all_cups(self._hidden(seat)).matching(self._view.wild)[face - 1]
        return np.bincount(matching, self._cups[seat]).astype(np.float64, copy=False)

    def chance(self, claim: Bid | Action) -> float:
        """The chance that a claim is true.

        A `Bid` is the viewer's own, and is judged after any push that it makes. An `Action` is a
        bid or a pass from this round's `history`, and is judged as the dice now lie.
        """
        if isinstance(claim, Bid):
            needed, counts = self._needed(claim)
            return float(at_least(counts).take(needed, mode="clip"))
        if isinstance(claim.move, Bid):
            return self.chance(claim.move.plain)
        alike = all_cups(self._hidden(claim.seat)).alike(self._view.pushed[claim.seat])
        return float(self._cups[claim.seat] @ alike)

    def chance_exact(self, bid: Bid) -> float:
        """The chance that a bid is exactly right."""
        needed, counts = self._needed(bid)
        return float(counts[needed]) if 0 <= needed < len(counts) else 0.0

    def surplus(self, bid: Bid) -> dict[int, float]:
        """The chance that there are so many more dice than a bid claims. Below 0, it is false."""
        needed, counts = self._needed(bid)
        return dict(enumerate(counts.tolist(), -needed))

    def _needed(self, bid: Bid) -> tuple[int, Floats]:
        """How many unseen dice must match, and the chance of each number that could."""
        view = self._view
        own = bid.push or view.cup
        seen = count_matching(sum(view.pushed, own), bid.face, view.wild)
        others = [self.matches(seat, bid.face) for seat in self.opponents]
        fresh = fair_counts(view.hidden(view.seat) - len(own), bid.face, view.wild)
        return bid.count - seen, reduce(np.convolve, others, fresh)

    def _hidden(self, seat: int) -> int:
        if not 0 <= seat < self._view.players:
            raise InputError(f"The seats run from 0 to {self._view.players - 1}, not {seat}.")
        return self._view.hidden(seat)
