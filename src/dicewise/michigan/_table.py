"""What everyone at the table knows, and so which moves are open. Each rule is written here."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from dicewise.michigan._moves import Action, Bid, Pass, all_bids
from dicewise.michigan._rules import Dice, Rules
from dicewise.michigan._showdown import Showdown


@dataclass(frozen=True, slots=True)
class Legal:
    """What the player on turn may do. `bids` is lowest first; `challenge` lists seats."""

    bids: tuple[Bid, ...]
    can_push: bool
    can_pass: bool
    can_exact: bool
    challenge: tuple[int, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "bids": [[bid.count, bid.face] for bid in self.bids],
            "push": self.can_push,
            "pass": self.can_pass,
            "exact": self.can_exact,
            "challenge": sorted(self.challenge),
        }


@dataclass(frozen=True, slots=True)
class Table:
    """The public part of a game, shared by the whole `State` and each player's `View`."""

    rules: Rules
    starting_dice: int
    dice: tuple[int, ...]
    """Each seat's dice, hidden and pushed together."""
    pushed: tuple[Dice, ...]
    opener: int
    """The seat that opened this round, or opens the next."""
    turn: int | None
    """None between rounds, and when the game is over."""
    special: bool
    history: tuple[Action, ...]
    """This round's bids and passes, oldest first."""
    passed: frozenset[int]
    """Seats whose pass is spent for now."""
    exact_used: frozenset[int]
    had_one_die: frozenset[int]
    """Seats that have started a round with one die."""
    showdowns: tuple[Showdown, ...]

    @property
    def players(self) -> int:
        return len(self.dice)

    @property
    def dice_in_play(self) -> int:
        return sum(self.dice)

    @property
    def seats_in(self) -> tuple[int, ...]:
        """The seats that still have dice."""
        return tuple(seat for seat, count in enumerate(self.dice) if count)

    @property
    def winner(self) -> int | None:
        seats = self.seats_in
        return seats[0] if len(seats) == 1 else None

    @property
    def wild(self) -> bool:
        """Whether ones are wild this round."""
        return not self.special

    @property
    def bid(self) -> Bid | None:
        """The standing bid, without any push that came with it."""
        for action in reversed(self.history):
            if isinstance(action.move, Bid):
                return action.move.plain
        return None

    @property
    def bidder(self) -> int | None:
        """The seat that made the standing bid."""
        return next((a.seat for a in reversed(self.history) if isinstance(a.move, Bid)), None)

    def hidden(self, seat: int) -> int:
        """How many dice are under a seat's cup."""
        return self.dice[seat] - len(self.pushed[seat])

    def seat_after(self, seat: int) -> int:
        """The next seat that still has dice."""
        seats = self.seats_in
        return next((later for later in seats if later > seat), seats[0])

    @property
    def challengeable(self) -> tuple[Action, ...]:
        """The moves that the player on turn may challenge, newest first."""
        reach = 2 if self.history and isinstance(self.history[-1].move, Pass) else 1
        return tuple(a for a in reversed(self.history[-reach:]) if a.seat != self.turn)

    @property
    def fixed_face(self) -> int | None:
        """The face to which a special round holds the player on turn, if it does."""
        if self.special and self.turn is not None and self.dice[self.turn] > 1 and self.bid:
            return self.bid.face
        return None

    @property
    def legal(self) -> Legal | None:
        """What the player on turn may do, or None if nobody is on turn."""
        seat = self.turn
        if seat is None:
            return None
        bids = all_bids(self.dice_in_play)
        if standing := self.bid:
            bids = bids[bisect_right(bids, standing.rank, key=lambda bid: bid.rank) :]
        if face := self.fixed_face:
            bids = tuple(bid for bid in bids if bid.face == face)
        return Legal(
            bids=bids,
            can_push=bool(bids) and self.hidden(seat) > 1,
            can_pass=self.dice[seat] > 1 and seat not in self.passed,
            can_exact=self.bidder not in (None, seat) and seat not in self.exact_used,
            challenge=tuple(action.seat for action in self.challengeable),
        )
