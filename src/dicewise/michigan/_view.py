"""What one player sees: the table, and their own cup."""

from dataclasses import dataclass
from functools import lru_cache

from dicewise._support.errors import IllegalMoveError
from dicewise.michigan._faces import Dice
from dicewise.michigan._moves import Bid, Move, Pass, all_pushes
from dicewise.michigan._odds import Odds, bid_odds
from dicewise.michigan._refusals import check_move
from dicewise.michigan._table import Legal, Table


@dataclass(frozen=True, slots=True)
class View(Table):
    """All that the player in `seat` knows. No other cup is anywhere in it."""

    seat: int
    cup: Dice

    @property
    def hand(self) -> Dice:
        """The player's own dice, pushed and hidden."""
        return self.pushed[self.seat] + self.cup

    @property
    def seen(self) -> Dice:
        """The player's cup, and every pushed die."""
        return sum(self.pushed, self.cup)

    @property
    def unseen(self) -> int:
        """How many dice are under the other cups."""
        return self.dice_in_play - len(self.seen)

    @property
    def legal(self) -> Legal | None:
        """What this player may do, or None off turn."""
        return super(View, self).legal if self.turn == self.seat else None

    @property
    def may_interrupt(self) -> bool:
        """Whether this player, who is not on turn, may make the exact call now."""
        return self.seat in self.interrupters

    def legal_moves(self) -> list[Move]:
        """Every move open to this player, with each different push of each bid. Empty off turn."""
        legal = self.legal
        if legal is None:
            return []
        moves: list[Move] = [*legal.bids, *legal.calls]
        for bid in legal.bids if legal.can_push else ():
            moves += _with_pushes(bid, self.cup)
        return moves

    def legal_pushes(self) -> tuple[Dice, ...]:
        """The different sets of faces that may be pushed with any legal bid."""
        legal = self.legal
        return all_pushes(self.cup) if legal and legal.can_push else ()

    def check(self, move: object) -> None:
        """Raise `IllegalMoveError`, naming the rule, unless this player may make this move."""
        mover = self.mover(move)
        if mover not in (None, self.seat) and self.turn == self.seat:
            raise IllegalMoveError("You may not make the exact call for another player.")
        if mover not in (None, self.seat):
            raise IllegalMoveError("It is not your turn.")
        check_move(self, self.cup, move)

    def is_bluff(self, move: Move) -> bool:
        """Whether this is a claim that is likelier false than true, from the player's own dice."""
        if isinstance(move, Bid):
            return self.odds(move).true < 0.5
        return isinstance(move, Pass) and len(set(self.hand)) > 1

    def odds(self, bid: Bid) -> Odds:
        """The exact chances of a bid, from the dice alone, after any push that it makes."""
        seen, unseen = self.seen, self.unseen
        if bid.push:
            seen, unseen = sum(self.pushed, bid.push), unseen + len(self.cup) - len(bid.push)
        return bid_odds(bid, seen, unseen, wild=self.wild)


# The garbage collector walks both caches, and its pause falls in somebody's move. They are just
# large enough for the pushes of a heads-up game.
@lru_cache(maxsize=2_000)
def _with_pushes(bid: Bid, cup: Dice) -> tuple[Bid, ...]:
    return tuple(_with_push(bid.count, bid.face, push) for push in all_pushes(cup))


@lru_cache(maxsize=13_000)
def _with_push(count: int, face: int, push: Dice) -> Bid:
    """Cups share these."""
    return Bid(count, face, push)
