"""How a round ends: what was shown, who was right, and whose die it cost."""

from dataclasses import dataclass

from dicewise.michigan._moves import Action, Bid, Challenge, Exact
from dicewise.michigan._rules import Dice, count_matching


@dataclass(frozen=True, slots=True)
class Showdown:
    """A finished round.

    `history` ends with the challenge, exact or forfeit, and `claim` is the move that it tested.
    A forfeit tests nothing and lifts no cup: its `claim` is None and its `cups` are empty.
    `dice` counts each seat's dice during the round.
    """

    dice: tuple[int, ...]
    cups: tuple[Dice, ...]
    pushed: tuple[Dice, ...]
    special: bool
    history: tuple[Action, ...]
    claim: Action | None

    @property
    def call(self) -> Action:
        """The move that ended the round."""
        return self.history[-1]

    def shown(self, seat: int) -> Dice:
        """All the dice that a seat showed, pushed ones first."""
        return self.pushed[seat] + self.cups[seat]

    def count(self, face: int) -> int:
        """How many of the dice shown count towards a bid on `face`."""
        wild = not self.special
        return sum(count_matching(dice, face, wild) for dice in self.cups + self.pushed)

    def was_true(self, claim: Action) -> bool:
        """Whether a bid or a pass holds of the dice as they were shown."""
        if isinstance(claim.move, Bid):
            return self.count(claim.move.face) >= claim.move.count
        return len(set(self.shown(claim.seat))) == 1

    @property
    def caller_was_right(self) -> bool:
        match self.call.move, self.claim:
            case Challenge(), Action() as claim:
                return not self.was_true(claim)
            case Exact(), Action(move=Bid(count, face)):
                return self.count(face) == count
        return False

    @property
    def loser(self) -> int | None:
        """The seat that loses a die. Nobody does after a correct exact."""
        if not self.caller_was_right:
            return self.call.seat
        return self.call.move.seat if isinstance(self.call.move, Challenge) else None
