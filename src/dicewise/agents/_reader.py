"""`reader`: reads the others' cups from their moves, and bluffs."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from dicewise.agents._agent import BaseAgent
from dicewise.agents._belief import Belief
from dicewise.agents._cups import Floats, all_cups, at_least, fair_counts, fair_tail
from dicewise.michigan import Bid, Challenge, Exact, Move, Pass, View
from dicewise.michigan._rules import Dice, count_matching, counts_towards

# The next player is taken to challenge half the time when the dice alone give a claim the chance
# _DOUBT, and to change their mind over about _DOUBT_WIDTH either side of that.
_DOUBT, _DOUBT_WIDTH = 0.5, 0.12
# Values are in dice. An unchallenged bid is worth this if true, and costs as much if false.
_FOOTING = 0.15
# Noise on each value, so that close choices are mixed and the reader is harder to read.
_NOISE = 0.03
# The most value that it gives up to bluff.
_BLUFF_COST = 0.25
_PUSH_COST = 0.05
_COUNTS_TRIED = 4


class ReaderAgent(BaseAgent):
    """Weighs each move by the dice that it stands to win or lose, under its `Belief`.

    A bid wins when it is true but looks false to the next player, and is safe when it is false
    but looks true. Now and then, to mislead, it makes a safe bid on its shortest face.
    """

    _bluff_share = 0.4

    def act(self, view: View) -> Move:
        values = dict(_values(view, self._believe(view)))
        if self.rng.random() < self._bluff_share and (bluffs := _bluffs(view, values)):
            return self.rng.choice(bluffs)
        return max(values, key=lambda move: self.rng.gauss(values[move], _NOISE))

    def _believe(self, view: View) -> Belief:
        return Belief(view)


def _bluffs(view: View, values: dict[Move, float]) -> list[Bid]:
    """Of the bids that cost little against the best move, those that its cup least supports."""
    floor = max(values.values()) - _BLUFF_COST
    held = {
        move: count_matching(view.cup, move.face, wild=False)
        for move, value in values.items()
        if isinstance(move, Bid) and not move.push and value >= floor
    }
    return [bid for bid, count in held.items() if count == min(held.values())]


def _values(view: View, belief: Belief) -> Iterator[tuple[Move, float]]:
    legal = view.legal
    assert legal is not None
    # A die that another player loses is a gain shared with the rest of the table.
    prize = 1 / len(belief.opponents)
    for claim in view.challengeable:
        true = belief.chance(claim)
        yield Challenge(claim.seat), (1 - true) * prize - true
    if legal.can_exact and view.bid:
        exact = belief.chance_exact(view.bid)
        yield Exact(), exact * (view.dice[view.seat] < view.starting_dice) - (1 - exact)
    if legal.can_pass:
        cups = all_cups(len(view.cup))
        looks = cups.fair @ cups.alike(view.pushed[view.seat])
        alike = np.array(len(set(view.hand)) == 1, dtype=float)
        yield Pass(), float(_worth(looks, alike, prize))
    for face in sorted({bid.face for bid in legal.bids}):
        counts = [bid.count for bid in legal.bids if bid.face == face][:_COUNTS_TRIED]
        matching = tuple(die for die in view.cup if counts_towards(die, face, view.wild))
        for push in ((), matching) if 0 < len(matching) < len(view.cup) else ((),):
            values = _bid_values(view, belief, counts, face, push, prize) - _PUSH_COST * bool(push)
            for count, value in zip(counts, values.tolist(), strict=True):
                yield Bid(count, face, push), value


def _bid_values(
    view: View, belief: Belief, counts: list[int], face: int, push: Dice, prize: float
) -> Floats:
    """The value of bidding each count, averaged over what the next player may hold."""
    judge, wild = view.seat_after(view.seat), view.wild
    theirs = belief.matches(judge, face)
    shown = sum(view.pushed, push)
    needed = np.subtract.outer(counts, np.arange(len(theirs))) - count_matching(shown, face, wild)
    unseen_by_judge = view.dice_in_play - len(shown) - view.hidden(judge)
    looks = fair_tail(unseen_by_judge, face, wild).take(needed, mode="clip")

    others = [belief.matches(seat, face) for seat in belief.opponents if seat != judge]
    rerolled = fair_counts(len(view.cup) - len(push) if push else 0, face, wild)
    kept = 0 if push else count_matching(view.cup, face, wild)
    true = at_least(reduce(np.convolve, others, rerolled)).take(needed - kept, mode="clip")
    return _worth(looks, true, prize) @ theirs


def _worth(looks: Floats, true: Floats, prize: float) -> Floats:
    """The value of a claim, from how likely it looks to the next player and how likely it is."""
    challenged = 1 / (1 + np.exp((looks - _DOUBT) / _DOUBT_WIDTH))
    called, let_stand = true * prize - (1 - true), _FOOTING * (2 * true - 1)
    return np.asarray(challenged * called + (1 - challenged) * let_stand)
