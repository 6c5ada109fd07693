"""What the coach says about one position. Every chance runs from 0 to 1."""

from dataclasses import asdict, dataclass
from textwrap import indent
from typing import Any

from dicewise._support.tables import text_table
from dicewise.michigan import Bid, Move, move_to_json

# The least chance of winning given up for each grade, worst first.
GRADES = (("blunder", 0.10), ("mistake", 0.05), ("inaccuracy", 0.02))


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

    def to_json(self) -> dict[str, Any]:
        if isinstance(self.move, bool):
            return asdict(self) | {"move": {"roll" if self.move else "hold": True}}
        return asdict(self) | {"move": move_to_json(self.move)}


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
class Hint:
    """The chance of winning, the best few moves (none off turn), and what the table suggests."""

    win: float
    options: tuple[Choice, ...]
    bid: BidReading | None = None
    reads: tuple[CupReading, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "win": self.win,
            "options": [option.to_json() for option in self.options],
            "bid": self.bid.to_json() if self.bid else None,
            "reads": [asdict(read) for read in self.reads],
        }

    def __str__(self) -> str:
        lines = []
        if self.options:
            kind = "exact" if self.options[0].exact else "~ marks an estimate"
            lines.append(f"The best moves, with your chance of winning the game ({kind}):")
            rows = ((o.text, f"{percent(o.win, o.exact):>6}") for o in self.options)
            lines.append(indent(text_table(rows), "  "))
        if self.bid:
            lines.append(self.bid.text)
        return "\n".join(lines + [read.text for read in self.reads])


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
        if self.forced:
            return "forced"
        fine = "good" if self.loss else "best"
        return next((grade for grade, least in GRADES if self.loss >= least), fine)

    def to_json(self) -> dict[str, Any]:
        played, best = self.played.to_json(), self.best.to_json()
        return {"played": played, "best": best, "loss": self.loss, "grade": self.grade}
