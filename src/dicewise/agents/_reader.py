"""`reader`: reads the others' cups from their moves, and bluffs."""

from collections.abc import Iterator
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from dicewise.agents._agent import BaseAgent
from dicewise.agents._belief import Belief
from dicewise.michigan import (
    MAX_DICE,
    MAX_LIVES,
    Bid,
    Challenge,
    Dice,
    Exact,
    Floats,
    Move,
    Pass,
    Rules,
    View,
    all_cups,
    at_least,
    count_matching,
    counts_towards,
    fair_counts,
    fair_tail,
)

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
# The value of keeping quiet off turn, where the next loss is likely to be another player's.
_OFF_TURN = 0.1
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

    def interrupt(self, view: View) -> bool:
        return view.exact_pays(view.seat) and _exact_value(view, self._believe(view)) > _OFF_TURN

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
    judge = view.seat_after(view.seat)
    for claim in view.challengeable:
        spare = belief.surplus(claim.move.plain) if isinstance(claim.move, Bid) else None
        true = belief.chance(claim)
        chances = spare or {1: true, -1: 1 - true}
        gains = _gains(view, np.array(list(chances)), claim.seat, view.seat)
        yield Challenge(claim.seat), float(gains @ list(chances.values()))
    if legal.can_exact:
        yield Exact(), _exact_value(view, belief)
    if legal.can_pass:
        cups = all_cups(len(view.cup))
        seems = cups.fair @ cups.alike(view.pushed[view.seat])
        alike = np.array(len(set(view.hand)) == 1, dtype=float)
        called = _gains(view, (2 * alike - 1).astype(int), view.seat, judge)
        yield Pass(), float(_worth(seems, alike, called))
    for face in sorted({bid.face for bid in legal.bids}):
        counts = [bid.count for bid in legal.bids if bid.face == face][:_COUNTS_TRIED]
        matching = tuple(die for die in view.cup if counts_towards(die, face, view.wild))
        for push in (
            ((), matching) if legal.can_push and 0 < len(matching) < len(view.cup) else ((),)
        ):
            values = _bid_values(view, belief, counts, face, push) - _PUSH_COST * bool(push)
            for count, value in zip(counts, values.tolist(), strict=True):
                yield Bid(count, face, push), value


def _exact_value(view: View, belief: Belief) -> float:
    assert view.bid is not None
    exact = belief.chance_exact(view.bid)
    return exact * view.exact_pays(view.seat) - (1 - exact)


def _bid_values(view: View, belief: Belief, counts: list[int], face: int, push: Dice) -> Floats:
    """The value of bidding each count, averaged over what the next player may hold."""
    judge, wild = view.seat_after(view.seat), view.wild
    theirs = belief.matches(judge, face)
    shown = sum(view.pushed, push)
    needed = np.subtract.outer(counts, np.arange(len(theirs))) - count_matching(shown, face, wild)
    unseen_by_judge = view.dice_in_play - len(shown) - view.hidden(judge)
    seems = fair_tail(unseen_by_judge, face, wild).take(needed, mode="clip")

    others = [belief.matches(seat, face) for seat in belief.opponents if seat != judge]
    rerolled = fair_counts(len(view.cup) - len(push) if push else 0, face, wild)
    kept = 0 if push else count_matching(view.cup, face, wild)
    unknown = reduce(np.convolve, others, rerolled)
    true = at_least(unknown).take(needed - kept, mode="clip")
    spare = np.add.outer(kept - needed, np.arange(len(unknown)))
    return _worth(seems, true, _gains(view, spare, view.seat, judge) @ unknown) @ theirs


def _gains(view: View, spare: NDArray[np.int64], maker: int, challenger: int) -> Floats:
    """What a challenge is worth to the viewer, for each number of dice that a claim has to spare.

    A die that another player loses is a gain shared with the rest of the table.
    """
    opponents = len(view.seats_in) - 1
    share = {seat: -1.0 if seat == view.seat else 1 / opponents for seat in view.seats_in}
    lost = _dice_lost(view.rules).take(np.abs(spare), mode="clip")
    by_challenger, by_maker = (
        share[s] * np.minimum(lost, view.remaining[s]) for s in (challenger, maker)
    )
    gains = np.where(spare >= 0, by_challenger, by_maker)
    if view.rules.penalty == "difference":
        return np.where(spare == 0, sum(share.values()) - share[maker], gains)
    return gains


@lru_cache(maxsize=16)
def _dice_lost(rules: Rules) -> NDArray[np.int64]:
    return np.array([rules.dice_lost(out_by) for out_by in range(max(MAX_DICE, MAX_LIVES) + 1)])


def _worth(seems: Floats, true: Floats, called: Floats) -> Floats:
    """The value of a claim, from how likely it seems to the next player, and how likely it is."""
    challenged = 1 / (1 + np.exp((seems - _DOUBT) / _DOUBT_WIDTH))
    return np.asarray(challenged * called + (1 - challenged) * _FOOTING * (2 * true - 1))
