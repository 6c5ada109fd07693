"""What the other players' moves suggest that they hold."""

import numpy as np

from dicewise._support.tables import text_table
from dicewise.agents._cup_belief import CupBelief
from dicewise.agents._tells import BLUFF_RATE, PRIOR, read_round, read_showdown
from dicewise.michigan import (
    FACES,
    Floats,
    View,
    all_cups,
)


class Belief(CupBelief):
    """A Bayesian belief over each opponent's cup, from nothing but one player's view.

    This round's bids, passes and pushes are the evidence. The game's showdowns say how far each
    opponent's moves are to be trusted. Every figure is an estimate under a model of how people
    bid; `View.odds` has the exact odds that assume nothing.
    """

    def __init__(self, view: View) -> None:
        evidence = np.zeros((view.players, *PRIOR.shape))
        for showdown in view.showdowns:
            evidence += read_showdown(showdown)
        types = PRIOR * np.exp(evidence - evidence.max(axis=(1, 2), keepdims=True))
        cups: list[Floats] = []
        self._bluff_rates: list[float] = []
        for seat, weights in enumerate(
            read_round(view.rules, view.dice, view.special, view.history)
        ):
            joint = types[seat] * weights
            if seat == view.seat and view.cup:
                joint = joint * all_cups(len(view.cup)).holding(view.cup)
            joint /= joint.sum()
            cups.append(joint.sum(axis=(0, 1)))
            self._bluff_rates.append(float((joint * BLUFF_RATE).sum()))
        super().__init__(view, cups)

    def bluff_rate(self, seat: int) -> float:
        """The share of a seat's moves that seem to be made without regard to its cup."""
        self._hidden(seat)
        return self._bluff_rates[seat]

    def __repr__(self) -> str:
        """The expected count of each face under each opponent's cup, and their bluff rate."""
        rows = [["seat", *map(self._view.rules.words.faces, FACES), "bluffs"]]
        for seat in self.opponents:
            means = (f"{mean:.2f}" for mean in self.expected(seat).values())
            rows.append([str(seat), *means, f"{self.bluff_rate(seat):.0%}"])
        return text_table(rows, left=())
