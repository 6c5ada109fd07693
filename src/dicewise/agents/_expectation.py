"""`expectation`: rules of thumb, and no probabilities."""

from dicewise.agents._agent import BaseAgent
from dicewise.michigan import (
    FACES,
    Bid,
    Challenge,
    Move,
    Pass,
    View,
    count_matching,
    counts_towards,
)


class ExpectationAgent(BaseAgent):
    """Counts what it sees, and takes a third of the unseen dice to match (a sixth, for ones).

    It follows the first rule that applies:

    1. Challenge a pass, or a bid that is a whole die more than it expects.
    2. Pass, if all its dice show one face.
    3. Raise to the bid with the most to spare, if it expects that many.
    4. Make the best raise that it can with any push of the dice that match.
    5. With no raise left, challenge.
    """

    def act(self, view: View) -> Move:
        legal = view.legal
        assert legal is not None
        for claim in view.challengeable:
            if not isinstance(claim.move, Bid) or _spare(view, claim.move.plain) <= -1:
                return Challenge(claim.seat)
        if legal.can_pass and len(set(view.hand)) == 1:
            return Pass()
        if not legal.bids:
            return Challenge(legal.challenge[0])
        raises = list({bid.face: bid for bid in reversed(legal.bids)}.values())
        self.rng.shuffle(raises)  # Ties fall at random.
        best = max(raises, key=lambda bid: _spare(view, bid))
        if _spare(view, best) >= 0 or not legal.can_push:
            return best
        return max((_with_push(view, bid) for bid in raises), key=lambda bid: _spare(view, bid))


def _spare(view: View, bid: Bid) -> float:
    """How many more dice the player expects than the bid needs, after any push."""
    rerolled = len(view.cup) - len(bid.push) if bid.push else 0
    seen = sum(view.pushed, bid.push or view.cup)
    share = (view.unseen + rerolled) * count_matching(FACES, bid.face, view.wild) / 6
    return count_matching(seen, bid.face, view.wild) + share - bid.count


def _with_push(view: View, bid: Bid) -> Bid:
    """The bid, pushing the dice that match it if that leaves any to re-roll."""
    matching = tuple(die for die in view.cup if counts_towards(die, bid.face, view.wild))
    return Bid(bid.count, bid.face, matching) if len(matching) < len(view.cup) else bid
