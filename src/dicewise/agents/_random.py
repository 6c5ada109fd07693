"""`random`: the floor of the ladder."""

from dicewise.agents._agent import BaseAgent
from dicewise.michigan import Bid, Challenge, Exact, Move, Pass, View


class RandomAgent(BaseAgent):
    """Picks a kind of move, then a move of that kind, so that bids don't crowd out the rest."""

    def act(self, view: View) -> Move:
        legal = view.legal
        assert legal is not None
        kinds = {
            "bid": bool(legal.bids),
            "push": legal.can_push,
            "pass": legal.can_pass,
            "exact": legal.can_exact,
            "challenge": bool(legal.challenge),
        }
        match self.rng.choice([kind for kind, is_open in kinds.items() if is_open]):
            case "bid":
                return self.rng.choice(legal.bids)
            case "push":
                bid = self.rng.choice(legal.bids)
                return Bid(bid.count, bid.face, self.rng.choice(view.legal_pushes()))
            case "pass":
                return Pass()
            case "exact":
                return Exact()
        return Challenge(self.rng.choice(legal.challenge))
