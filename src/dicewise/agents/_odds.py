"""`odds`: exact probabilities, and no model of the opponent."""

from collections.abc import Iterator

from dicewise.agents._agent import BaseAgent
from dicewise.michigan import Action, Bid, Challenge, Exact, Move, Pass, View, counts_towards

# A push shows dice and spends the cup, so it must buy this much chance.
PUSH_COST = 0.1


class OddsAgent(BaseAgent):
    """Makes the move that is likeliest to be right, if every unseen die is a fair roll.

    It never bluffs a pass, and reads nothing into what the others have said.
    """

    def act(self, view: View) -> Move:
        return self.rng.choice(list(self.policy(view)))

    def policy(self, view: View) -> dict[Move, float]:
        chances = dict(self._chances(view))
        best = max(chances.values())
        moves = [move for move, chance in chances.items() if chance == best]
        return dict.fromkeys(moves, 1 / len(moves))

    def _chances(self, view: View) -> Iterator[tuple[Move, float]]:
        legal = view.legal
        assert legal is not None
        # A higher count of the same face is never likelier, so the lowest of each will do.
        for bid in {bid.face: bid for bid in reversed(legal.bids)}.values():
            yield bid, float(view.odds(bid).true)
            matching = tuple(d for d in view.cup if counts_towards(d, bid.face, view.wild))
            if legal.can_push and 0 < len(matching) < len(view.cup):
                push = Bid(bid.count, bid.face, matching)
                yield push, float(view.odds(push).true) - PUSH_COST
        for claim in view.challengeable:
            yield Challenge(claim.seat), 1 - _chance_true(view, claim)
        if legal.can_pass and len(set(view.hand)) == 1:
            yield Pass(), 1.0
        if legal.can_exact and view.bid:
            yield Exact(), float(view.odds(view.bid).exact)


def _chance_true(view: View, claim: Action) -> float:
    if isinstance(claim.move, Bid):
        return float(view.odds(claim.move.plain).true)
    # A pass: every hidden die must match the pushed ones or, with none pushed, the first.
    faces = set(view.pushed[claim.seat])
    return 0.0 if len(faces) > 1 else 6.0 ** (1 - len(faces) - view.hidden(claim.seat))
