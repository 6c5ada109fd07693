"""What the coach says about one position. Every chance runs from 0 to 1."""

from dataclasses import asdict, dataclass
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

    In a Pig game the move is True to roll and False to hold. Off turn, None is to make no call.
    Unless `exact`, `win` and `loss` are estimates. A move that is within the noise of the best has
    no `loss`.
    """

    move: Move | bool | None
    text: str
    win: float
    loss: float
    probability: float | None
    """How often the solution makes this move. None in a round that is not solved."""
    exact: bool
    stake: float
    """The chance of winning that hangs on this round or, in a Pig game, on this turn."""
    reason: str
    lose: float | None = None
    """In liar's dice, an estimate of the chance of losing at least one `unit` this round."""
    challenged: float | None = None
    """Of a bid or a pass, an estimate of the chance that the next player challenges it."""
    unit: str | None = None
    """In liar's dice, what the round is played for: a "die" or a "life"."""

    @property
    def cost(self) -> float:
        """The loss, as a share of the stake."""
        return self.loss / self.stake

    @property
    def grade(self) -> str:
        fine = "good" if self.loss else "best"
        return next((grade for grade, least in GRADES if self.cost >= least), fine)

    @property
    def is_marked_down(self) -> bool:
        """Whether it is marked down."""
        return self.grade not in ("best", "good")

    @property
    def chance(self) -> str:
        """`win` for people, with the decimal that a small stake needs."""
        return (
            percent(self.win, self.exact) if self.exact or self.stake > 0.2 else f"~{self.win:.1%}"
        )

    @property
    def figures(self) -> str:
        """Its chances, each with its name."""
        risk = "" if self.lose is None else f"lose a {self.unit} {percent(self.lose, False)}, "
        return f"{risk}win the game {self.chance}"

    def to_json(self) -> dict[str, Any]:
        if isinstance(self.move, bool):
            move = {"roll" if self.move else "hold": True}
        elif self.move is None:
            move = {"wait": True}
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
class Hint:
    """The chance of winning, the best few moves, and what the table suggests.

    Off turn there are no moves, unless the player may call out of turn: then, that and waiting.
    """

    win: float
    options: tuple[Choice, ...]
    """Best first. None is marked down."""
    others: tuple[Choice, ...] = ()
    """To set beside them: every other call, and the best two raises if they are not options."""
    bid: BidReading | None = None
    reads: tuple[CupReading, ...] = ()
    assumed: tuple[str, ...] = ()
    """What the opponents are taken to be, and what a typed position left unsaid."""
    noise: float = 0.0
    """Moves whose chances of winning are this close count as equal."""

    def to_json(self) -> dict[str, Any]:
        return {
            "win": self.win,
            "options": [option.to_json() for option in self.options],
            "others": [option.to_json() for option in self.others],
            "bid": self.bid.to_json() if self.bid else None,
            "reads": [asdict(read) for read in self.reads],
            "assumed": list(self.assumed),
            "noise": self.noise,
        }

    def __str__(self) -> str:
        lines = [*self._table(), f"Why: {self.options[0].reason}"] if self.options else []
        lines += [part.text for part in (self.bid, *self.reads) if part]
        if self.assumed:
            lines.append(f"Assumed: {'; '.join(self.assumed)}.")
        return "\n".join(line.rstrip() for line in lines)

    def _table(self) -> list[str]:
        best, listed = self.options[0], (*self.options, *self.others)
        columns = {"": [f"  {choice.text}" for choice in listed]}
        if best.lose is not None:
            columns[f"lose a {best.unit}"] = [percent(each.lose or 0, False) for each in listed]
        columns["win the game"] = [choice.chance for choice in listed]
        if best.lose is not None and best.probability is not None:
            columns["solution"] = [f"{choice.probability:.0%}" for choice in listed]
        columns[" "] = [""] * len(self.options) + [choice.grade for choice in self.others]
        rows = [tuple(columns), *zip(*columns.values(), strict=True)]
        lines = text_table(rows, left={0, len(columns) - 1}).split("\n")
        lines[1 + len(self.options) : 1 + len(self.options)] = ["Other moves:"] * bool(self.others)
        legend = "exact" if best.lose is None else "~ marks an estimate"
        if "solution" in columns:
            legend += "; solution: how often perfect play picks it"
        return [f"The best moves ({legend}):", *lines]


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

    @property
    def better(self) -> str:
        """The best move, in a line. In liar's dice, the played move's reason has told of it."""
        best = self.best
        return f"better: {best.text} ({best.figures})." + f" {best.reason}" * (best.lose is None)

    def to_json(self) -> dict[str, Any]:
        played, best = self.played.to_json(), self.best.to_json()
        return {"played": played, "best": best, "loss": self.loss, "grade": self.grade}

    def __str__(self) -> str:
        played = self.played
        lines = [f"{played.text} ({played.figures}): {self.grade}. {played.reason}"]
        if played.is_marked_down:
            lines.append(self.better)
        return "\n".join(lines)
