"""How a round ends: what was shown, who was right, and what it cost."""

from dataclasses import dataclass

from dicewise.michigan._faces import Dice, count_matching
from dicewise.michigan._moves import Action, Bid, Challenge, Exact, ones_are_wild
from dicewise.michigan._rules import Rules


@dataclass(frozen=True, slots=True)
class Showdown:
    """A finished round.

    `history` ends with the challenge, exact or forfeit, and `claim` is the move that it tested.
    A forfeit tests nothing and lifts no cup: its `claim` is None and its `cups` are empty.
    `dice` and `lives` are each seat's during the round.
    """

    rules: Rules
    starting_dice: int
    dice: tuple[int, ...]
    cups: tuple[Dice, ...]
    pushed: tuple[Dice, ...]
    special: bool
    history: tuple[Action, ...]
    claim: Action | None
    lives: tuple[int, ...] = ()

    @property
    def call(self) -> Action:
        """The move that ended the round."""
        return self.history[-1]

    @property
    def wild(self) -> bool:
        """Whether ones were wild when the cups were lifted."""
        return ones_are_wild(self.rules, self.special, self.history)

    def shown(self, seat: int) -> Dice:
        """All the dice that a seat showed, pushed ones first."""
        return self.pushed[seat] + self.cups[seat]

    def count(self, face: int) -> int:
        """How many of the dice shown count towards a bid on `face`."""
        return count_matching(sum(self.cups + self.pushed, ()), face, self.wild)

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
        """The seat that was wrong. Nobody was after a correct exact."""
        if not self.caller_was_right:
            return self.call.seat
        return self.call.move.seat if isinstance(self.call.move, Challenge) else None

    @property
    def dice_after(self) -> tuple[int, ...]:
        """Each seat's dice once the round is paid for."""
        if not self.lives:
            return self.remaining_after
        return tuple(n if left else 0 for n, left in zip(self.dice, self.lives_after, strict=True))

    @property
    def lives_after(self) -> tuple[int, ...]:
        return self.remaining_after if self.lives else ()

    @property
    def remaining(self) -> tuple[int, ...]:
        """What each seat had to lose: its lives or, in a game without them, its dice."""
        return self.lives or self.dice

    @property
    def remaining_after(self) -> tuple[int, ...]:
        loser, caller, cost = self.loser, self.call.seat, 1
        if loser is None:
            if self.rules.exact == "spot-on":
                return self._each_loses_one(but=caller)
            return self._changed(caller, +1)
        match self.call.move, self.claim:
            case Challenge(), Action(bidder, Bid(count, face)):
                out_by = self.count(face) - count
                if self.rules.penalty == "difference" and not out_by:
                    return self._each_loses_one(but=bidder)
                cost = self.rules.dice_lost(out_by)
        return self._changed(loser, -cost)

    @property
    def first_to_open(self) -> int:
        """The seat that opens the next round, if it is still in."""
        caller, loser = self.call.seat, self.loser
        if self.rules.opener == "winner" and isinstance(self.call.move, Challenge):
            return self.call.move.seat if loser == caller else caller
        return caller if loser is None else loser

    def _changed(self, seat: int, change: int) -> tuple[int, ...]:
        before = self.remaining
        count = min(max(before[seat] + change, 0), self.rules.lives or self.starting_dice)
        return (*before[:seat], count, *before[seat + 1 :])

    def _each_loses_one(self, but: int) -> tuple[int, ...]:
        return tuple(n if seat == but else max(n - 1, 0) for seat, n in enumerate(self.remaining))
