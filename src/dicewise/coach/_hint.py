"""What the coach says about one position. Every chance runs from 0 to 1."""

from dataclasses import asdict, dataclass
from textwrap import indent
from typing import Any

from dicewise._support.tables import text_table
from dicewise.michigan import Bid, Move, move_to_json

GRADES = (("blunder", 0.3), ("mistake", 0.15), ("inaccuracy", 0.075))
"""The least share of the stake that is given up for each grade, worst first."""


def percent(chance: float, exact: bool) -> str:
    """A chance for people. A tilde marks an estimate."""
    return f"{chance:.1%}" if exact else f"~{chance:.0%}"


@dataclass(frozen=True, slots=True)
class Choice:
    """A move, the chance of winning the game after it, and how much less that is than the best.

    In a Pig game the move is True to roll and False to hold. `probability` is how often the coach
    would play it. Unless `exact`, `win` and `loss` are estimates.
    """

    move: Move | bool
    text: str
    win: float
    loss: float
    probability: float
    exact: bool
    stake: float
    """The chance of winning that hangs on this round or, in a Pig game, on this turn."""
    reason: str

    @property
    def cost(self) -> float:
        """The loss, as a share of the stake."""
        return self.loss / self.stake

    @property
    def grade(self) -> str:
        fine = "good" if self.loss else "best"
        return next((grade for grade, least in GRADES if self.cost >= least), fine)

    @property
    def is_slip(self) -> bool:
        """Whether it is marked down."""
        return self.grade not in ("best", "good")

    @property
    def chance(self) -> str:
        """`win` for people, with the decimal that a small stake needs."""
        return (
            percent(self.win, self.exact) if self.exact or self.stake > 0.2 else f"~{self.win:.1%}"
        )

    def to_json(self) -> dict[str, Any]:
        if isinstance(self.move, bool):
            move = {"roll" if self.move else "hold": True}
        else:
            move = move_to_json(self.move)
        return asdict(self) | {"move": move, "grade": self.grade}


@dataclass(frozen=True, slots=True)
class BidReading:
    """The standing bid: its exact odds from the dice, and an estimate that hears the moves too."""

    bid: Bid
    true: float
    exact: float
    read: float
    said: str
    """The bid in the words of its game."""

    @property
    def text(self) -> str:
        return (
            f"By the dice alone, {self.said} is {self.true:.1%} to be true and {self.exact:.1%} to "
            f"be exact. Given the moves so far, it is {percent(self.read, False)} to be true."
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"bid": [self.bid.count, self.bid.face], "text": self.text}


@dataclass(frozen=True, slots=True)
class CupReading:
    """An estimate of an opponent's cup: how many of each face, ones first, to expect in it."""

    seat: int
    text: str
    expected: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class NeverBluff:
    """The best move if no opponent ever bluffs, and how that differs from the usual advice."""

    best: Choice
    text: str


@dataclass(frozen=True, slots=True)
class Hint:
    """The chance of winning, the best few moves (none off turn), and what the table suggests."""

    win: float
    options: tuple[Choice, ...]
    """Best first. None is marked down."""
    others: tuple[Choice, ...] = ()
    """To set beside them: every other call, and the best raise if it is not an option."""
    bid: BidReading | None = None
    reads: tuple[CupReading, ...] = ()
    never_bluff: NeverBluff | None = None
    assumed: tuple[str, ...] = ()
    """What a typed position left unsaid."""

    def to_json(self) -> dict[str, Any]:
        trusting = self.never_bluff
        return {
            "win": self.win,
            "options": [option.to_json() for option in self.options],
            "others": [option.to_json() for option in self.others],
            "bid": self.bid.to_json() if self.bid else None,
            "reads": [asdict(read) for read in self.reads],
            "never_bluff": trusting and {"best": trusting.best.to_json(), "text": trusting.text},
            "assumed": list(self.assumed),
        }

    def __str__(self) -> str:
        lines = []
        if self.options:
            kind = "exact" if self.options[0].exact else "~ marks an estimate"
            rows = [(o.text, o.chance, "") for o in self.options]
            rows += [(o.text, o.chance, o.grade) for o in self.others]
            table = indent(text_table(rows, left={0, 2}), "  ").split("\n")
            lines += [f"The best moves, with your chance of winning the game ({kind}):"]
            lines += table[: len(self.options)] + ["Other moves:"] * bool(self.others)
            lines += [*table[len(self.options) :], f"Why: {self.options[0].reason}"]
        lines += [part.text for part in (self.bid, *self.reads, self.never_bluff) if part]
        if self.assumed:
            lines.append(f"Assumed: {'; '.join(self.assumed)}.")
        return "\n".join(line.rstrip() for line in lines)


@dataclass(frozen=True, slots=True)
class Judgement:
    """A move beside the best one. It is `forced` if there was no other."""

    played: Choice
    best: Choice
    forced: bool

    @property
    def loss(self) -> float:
        return self.played.loss

    @property
    def grade(self) -> str:
        """One of forced, best, good, inaccuracy, mistake and blunder."""
        return "forced" if self.forced else self.played.grade

    def to_json(self) -> dict[str, Any]:
        played, best = self.played.to_json(), self.best.to_json()
        return {"played": played, "best": best, "loss": self.loss, "grade": self.grade}

    def __str__(self) -> str:
        played, best = self.played, self.best
        lines = [f"{played.text}, {played.chance}: {self.grade}. {played.reason}"]
        if played.is_slip:
            lines.append(f"better: {best.text}, {best.chance}. {best.reason}")
        return "\n".join(lines)
