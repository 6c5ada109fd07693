"""The game in sentences, for the terminal, the web table and the review."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicewise._text import listing, plural
from dicewise.michigan._moves import Action, Bid, Challenge, Exact, Forfeit, Move, Pass
from dicewise.michigan._rules import count_matching
from dicewise.michigan._showdown import Showdown
from dicewise.michigan._table import Table
from dicewise.michigan._words import dice_phrase, faces_phrase, number_word

YOU = "You"


@dataclass(frozen=True, slots=True)
class Narrator:
    """Tells a game with these names. The player in seat `you`, or called "You", is spoken to.

    The sentences are plain text with the names as given: escape them where they are shown.
    """

    names: Sequence[str]
    you: int | None = None

    def __post_init__(self) -> None:
        if self.you is None and YOU in self.names:
            object.__setattr__(self, "you", self.names.index(YOU))

    def name(self, seat: int) -> str:
        return YOU if seat == self.you else self.names[seat]

    def whose(self, seat: int) -> str:
        return "your" if seat == self.you else f"{self.names[seat]}'s"

    def does(self, seat: int, verb: str) -> str:
        """A subject and its verb: "You pass", "Ann passes"."""
        return f"{self.name(seat)} {self._verb(seat, verb)}"

    def move(self, action: Action, before: Sequence[Action]) -> str:
        """One move, given the moves of the round before it."""
        seat = action.seat
        match action.move:
            case Bid(push=push) as bid if push:
                pushes = f"{self._verb(seat, 'push')} {faces_phrase(push)}"
                rerolls = f"{self._verb(seat, 're-roll')} the rest"
                return f"{self.does(seat, 'bid')} {bid.plain}, {pushes} and {rerolls}."
            case Bid() as bid:
                return f"{self.does(seat, 'bid')} {bid}."
            case Pass():
                return f"{self.does(seat, 'pass')}, claiming all dice alike."
            case Challenge(target):
                return f"{self.does(seat, 'challenge')} {self.claim(target, before)}."
            case Exact():
                bidder = next(a.seat for a in reversed(before) if isinstance(a.move, Bid))
                bids = [a for a in before if isinstance(a.move, Bid)]
                return f"{self.does(seat, 'call')} exact on {self.claim(bidder, bids)}."
            case Forfeit(reason):
                return f"{self.does(seat, 'forfeit')}: {reason.rstrip('.')}."

    def choice(self, move: Move, before: Sequence[Action]) -> str:
        """A move as an option: "bid three sixes", "challenge Ann's pass"."""
        match move:
            case Bid(push=push):
                return f"bid {move.plain}" + (f", push {faces_phrase(push)}" if push else "")
            case Challenge(target):
                return f"challenge {self.claim(target, before)}"
            case Exact():
                return "call exact"
        return str(move)

    def finding(self, showdown: Showdown) -> str:
        """What the dice showed. Nothing after a forfeit."""
        claim = showdown.claim
        if claim is None:
            return ""
        if not isinstance(claim.move, Bid):
            alike = "all alike: the pass was true"
            verdict = alike if showdown.was_true(claim) else "not all alike: the pass was a bluff"
            shown = faces_phrase(tuple(sorted(showdown.shown(claim.seat))))
            return f"{self.does(claim.seat, 'show')} {shown}, {verdict}."
        bid, found = claim.move.plain, showdown.count(claim.move.face)
        every_die = sum(showdown.cups + showdown.pushed, ())
        wilds = found - count_matching(every_die, bid.face, wild=False)
        total = f"There {'is' if found == 1 else 'are'} {dice_phrase(found, bid.face)}"
        if wilds:
            total += f", counting {number_word(wilds)} wild {'one' if wilds == 1 else 'ones'}"
        elif showdown.special and bid.face != 1 and 1 in every_die:
            total += " (ones are not wild this round)"
        if isinstance(showdown.call.move, Exact):
            verdict = "exactly right" if showdown.caller_was_right else "not exact"
        else:
            verdict = "true" if showdown.was_true(claim) else "false"
        return f"{total}: the bid of {bid} was {verdict}."

    def outcome(self, showdown: Showdown, starting_dice: int) -> str:
        """Who lost or gained a die."""
        seat = showdown.loser
        if seat is None:
            seat = showdown.call.seat
            if showdown.dice[seat] == starting_dice:
                full = plural(starting_dice, "die", "dice")
                return f"Nobody loses a die. {self.does(seat, 'stay')} at {full}, the most allowed."
            return f"{self.does(seat, 'gain')} a die, making {showdown.dice[seat] + 1}."
        if left := showdown.dice[seat] - 1:
            return f"{self.does(seat, 'lose')} a die, leaving {left}."
        return f"{self.does(seat, 'lose')} a die and {'are' if seat == self.you else 'is'} out."

    def special_round(self, table: Table) -> str:
        short = listing((self.name(s) for s, n in enumerate(table.dice) if n == 1), "and")
        return (
            f"Special round: ones are not wild, and after the first bid only a player with one "
            f"die ({short}) may change the face."
        )

    def victory(self, winner: int) -> str:
        return f"{self.does(winner, 'win')} the game."

    def _verb(self, seat: int, verb: str) -> str:
        return verb if seat == self.you else verb + ("es" if verb.endswith(("s", "sh")) else "s")

    def claim(self, seat: int, history: Sequence[Action]) -> str:
        """A seat's latest bid or pass, as a noun."""
        move = next(action.move for action in reversed(history) if action.seat == seat)
        return f"{self.whose(seat)} {move.plain if isinstance(move, Bid) else 'pass'}"
