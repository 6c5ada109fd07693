"""What everyone at the table knows, and so which moves are open. Each rule is written here."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

from dicewise.michigan._faces import FACES, Dice
from dicewise.michigan._moves import (
    Action,
    Bid,
    Challenge,
    Exact,
    Move,
    Pass,
    all_bids,
    ones_are_wild,
)
from dicewise.michigan._rules import OnesRank, Rules
from dicewise.michigan._showdown import Showdown


@dataclass(frozen=True, slots=True)
class Legal:
    """What the player on turn may do. `bids` is lowest first; `challenge` lists seats."""

    bids: tuple[Bid, ...]
    can_push: bool
    can_pass: bool
    can_exact: bool
    challenge: tuple[int, ...]

    @property
    def calls(self) -> list[Move]:
        """The moves that are not bids."""
        challenges = map(Challenge, self.challenge)
        return [*challenges, *[Pass()] * self.can_pass, *[Exact()] * self.can_exact]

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
    """Whether this is a special or a palifico round: one that a player's last die brings on."""
    history: tuple[Action, ...]
    """This round's bids and passes, oldest first."""
    passed: frozenset[int]
    """Seats whose pass is spent for now."""
    exact_used: frozenset[int]
    """Seats that have spent an exact which is allowed once a game."""
    had_one_die: frozenset[int]
    """Seats that have started a round with one die."""
    showdowns: tuple[Showdown, ...]
    lives: tuple[int, ...] = field(default=(), kw_only=True)
    """Each seat's lives, if the rules have them. A player with none has no dice."""

    @property
    def players(self) -> int:
        return len(self.dice)

    @property
    def dice_in_play(self) -> int:
        return sum(self.dice)

    @property
    def remaining(self) -> tuple[int, ...]:
        """What each seat has left to lose: its lives or, in a game without them, its dice."""
        return self.lives or self.dice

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
        """Whether ones are wild now. Under some rules, a bid on ones ends that for the round."""
        return ones_are_wild(self.rules, self.special, self.history)

    @property
    def order(self) -> OnesRank:
        """Where bids on ones rank this round."""
        return self.rules.order(self.special)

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
        """The face to which a special or palifico round holds the player on turn, if it does."""
        if self.special and self.turn is not None and self.bid:
            is_held = self.rules.last_die == "palifico" or self.dice[self.turn] > 1
            return self.bid.face if is_held else None
        return None

    @property
    def has_exact(self) -> bool:
        """Whether this round has an exact call at all."""
        if self.rules.exact == "calza":
            is_palifico = self.special and self.rules.last_die == "palifico"
            return len(self.seats_in) > 2 and not is_palifico
        return self.rules.exact != "never"

    def mover(self, move: object) -> int | None:
        """The seat whose move this is: the one on turn, unless an `Exact` names another."""
        return move.seat if isinstance(move, Exact) and move.seat is not None else self.turn

    def may_call_exact(self, seat: int) -> bool:
        """Whether a seat could make the exact call, if it were on turn."""
        has_one = self.has_exact and self.dice[seat] > 0 and seat not in self.exact_used
        return has_one and self.bidder not in (None, seat)

    def exact_pays(self, seat: int) -> bool:
        """Whether a right exact call would win the seat anything, or cost the others."""
        most = self.rules.lives or self.starting_dice
        return self.rules.exact == "spot-on" or self.remaining[seat] < most

    @property
    def interrupters(self) -> tuple[int, ...]:
        """The seats that may make the exact call out of turn, in the order that they are asked."""
        if self.turn is None or not self.rules.out_of_turn:
            return ()
        others = *range(self.turn + 1, self.players), *range(self.turn)
        return tuple(filter(self.may_call_exact, others))

    def least_opening(self, face: int) -> int:
        """The lowest count of a face with which a round may open."""
        if self.rules.least_opening == "any":
            return 1
        return min(len(self.seats_in) + (face != 1), self.dice_in_play)

    @property
    def legal(self) -> Legal | None:
        """What the player on turn may do, or None if nobody is on turn."""
        seat, rules, order = self.turn, self.rules, self.order
        if seat is None:
            return None
        bids = all_bids(self.dice_in_play, order)
        if standing := self.bid:
            bids = bids[bisect_right(bids, standing.rank(order), key=lambda b: b.rank(order)) :]
        else:
            faces = FACES if rules.open_on_ones or self.special else FACES[1:]
            least = {face: self.least_opening(face) for face in faces}
            bids = tuple(bid for bid in bids if bid.face in least and bid.count >= least[bid.face])
        if face := self.fixed_face:
            bids = tuple(bid for bid in bids if bid.face == face)
        return Legal(
            bids=bids,
            can_push=rules.push and bool(bids) and self.hidden(seat) > 1,
            can_pass=rules.passing != "never" and self.dice[seat] > 1 and seat not in self.passed,
            can_exact=self.may_call_exact(seat),
            challenge=tuple(action.seat for action in self.challengeable),
        )
