"""The moves of the game, and the order of bids."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from operator import index

from dicewise.michigan._faces import FACES, Dice
from dicewise.michigan._rules import ONES_RANKS, OnesRank, Rules
from dicewise.michigan._words import PLAIN_WORDS, Words, faces_phrase


@dataclass(frozen=True, slots=True)
class Bid:
    """A claim that at least `count` dice show `face`, made while pushing the faces in `push`."""

    count: int
    face: int
    push: Dice = ()

    def __post_init__(self) -> None:
        # Plain sorted integers, so that equal moves compare equal and any move can be recorded.
        object.__setattr__(self, "count", index(self.count))
        object.__setattr__(self, "face", index(self.face))
        object.__setattr__(self, "push", tuple(sorted(map(index, self.push))))

    def rank(self, order: OnesRank = "after-double") -> int:
        """The bid's place in the order. A bid beats those of lower rank."""
        times, plus = ONES_RANKS[order] if self.face == 1 else (10, self.face)
        return times * self.count + plus

    @property
    def plain(self) -> "Bid":
        """The same claim, without a push."""
        return Bid(self.count, self.face) if self.push else self

    def said(self, words: Words) -> str:
        claim = words.dice(self.count, self.face)
        return f"{claim} push {faces_phrase(self.push)}" if self.push else claim

    def __str__(self) -> str:
        return self.said(PLAIN_WORDS)


@dataclass(frozen=True, slots=True)
class Pass:
    """A claim that all the player's dice show one face."""

    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True, slots=True)
class Challenge:
    """A claim that the latest move of the player in `seat` is false."""

    seat: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "seat", index(self.seat))

    def __str__(self) -> str:
        return f"challenge seat {self.seat}"


@dataclass(frozen=True, slots=True)
class Exact:
    """A claim that the standing bid is exactly right. Out of turn, it names the caller's `seat`."""

    seat: int | None = None

    def __post_init__(self) -> None:
        if self.seat is not None:
            object.__setattr__(self, "seat", index(self.seat))

    def __repr__(self) -> str:
        return "Exact()" if self.seat is None else f"Exact(seat={self.seat})"

    def __str__(self) -> str:
        return "exact"


@dataclass(frozen=True, slots=True)
class Forfeit:
    """Stands for an agent's illegal move, crash or time-out. It costs a die, or a life."""

    reason: str

    def __str__(self) -> str:
        return f"forfeit ({self.reason})"


Move = Bid | Pass | Challenge | Exact | Forfeit


@dataclass(frozen=True, slots=True)
class Action:
    """A move, and the seat that made it."""

    seat: int
    move: Move


def ones_are_wild(rules: Rules, special: bool, history: Iterable[Action]) -> bool:
    """Whether ones are wild after these moves of a round."""
    if rules.wild_ones == "until-bid" and not special:
        return not any(isinstance(a.move, Bid) and a.move.face == 1 for a in history)
    return rules.wild(special)


@cache
def all_bids(dice_in_play: int, order: OnesRank) -> tuple[Bid, ...]:
    """Every bid that this many dice allow, lowest first."""
    bids = (Bid(count, face) for count in range(1, dice_in_play + 1) for face in FACES)
    return tuple(sorted(bids, key=lambda bid: bid.rank(order)))


@cache
def all_pushes(cup: Dice) -> tuple[Dice, ...]:
    """Each different way to push from a cup: at least one die out, and one kept."""
    sizes = range(1, len(cup))
    return tuple(dict.fromkeys(push for n in sizes for push in combinations(sorted(cup), n)))
