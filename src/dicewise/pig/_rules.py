"""A game of the Pig family: a goal, and what each roll does."""

from bisect import bisect_right
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from numbers import Integral, Number
from typing import Literal, Protocol

from dicewise._support.errors import InputError
from dicewise._support.text import quoted, shorten

MAX_GOAL = 3000
MAX_OUTCOMES = 1000
MAX_POINTS = 1_000_000
LEAST_CHANCE = Fraction(1, 10**12)

Effect = Literal["points", "bust", "wipe"]


class RandomSource(Protocol):
    """Anything like `random.Random`, `random.SystemRandom` or NumPy's `Generator`."""

    def random(self) -> float: ...


def whole_number(value: object, what: str) -> int:
    """`value` as a plain int, be it Python's or NumPy's."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{what} is a whole number, not {_shown(value)}.")
    return int(value)


def _weight(value: Fraction | float) -> Fraction:
    try:
        # A weight of 0.1 means exactly a tenth.
        weight = Fraction(str(value) if isinstance(value, float) else value)
    except (TypeError, ValueError, ArithmeticError):
        raise InputError(f"A weight is a number, not {_shown(value)}.") from None
    if weight <= 0:
        raise InputError(f"A weight is more than 0, not {_shown(value)}.")
    return weight


def _shown(value: object) -> str:
    try:
        return shorten(str(value)) if isinstance(value, Number) else quoted(value)
    except ValueError:
        return "a number of thousands of digits"


@dataclass(frozen=True, slots=True)
class Outcome:
    """One result of a roll. Its chance is its share of all the weights.

    `label` is the roll as a person sees it: "tails", "4", "1 and 5". `dice` are its faces, if any.
    """

    weight: Fraction | float
    effect: Effect
    points: int = 0
    _: KW_ONLY
    label: str = ""
    dice: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "weight", _weight(self.weight))
        object.__setattr__(self, "points", whole_number(self.points, "`points`"))
        object.__setattr__(self, "dice", tuple(self.dice))
        if self.effect not in ("points", "bust", "wipe"):
            raise InputError(f"An effect is points, bust or wipe, not {quoted(self.effect)}.")
        if self.effect == "points" and not 1 <= self.points <= MAX_POINTS:
            raise InputError(
                f"A roll that scores adds at least 1 point and at most {MAX_POINTS:,}, "
                f"not {_shown(self.points)}."
            )
        if self.effect != "points" and self.points:
            raise InputError(f"A {self.effect} adds no points.")
        if not self.label:
            object.__setattr__(self, "label", str(self.points or f"a {self.effect}"))

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Rules:
    """Two players race to `goal`. `verb` is what they do for an outcome: "roll" or "flip"."""

    name: str
    goal: int
    outcomes: tuple[Outcome, ...]
    _: KW_ONLY
    verb: str = "roll"
    title: str = field(default="", compare=False, repr=False)
    blurb: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "goal", whole_number(self.goal, "The goal"))
        object.__setattr__(self, "title", self.title or self.name)
        object.__setattr__(self, "outcomes", tuple(self.outcomes))
        if not 1 <= self.goal <= MAX_GOAL:
            raise InputError(f"The goal runs from 1 to {MAX_GOAL:,}, not {_shown(self.goal)}.")
        if len(self.outcomes) > MAX_OUTCOMES:
            raise InputError(
                f"A roll has at most {MAX_OUTCOMES:,} outcomes, not {len(self.outcomes):,}."
            )
        if not any(outcome.points for outcome in self.outcomes):
            raise InputError("No outcome adds points, so a game could never end.")
        if min(self.chances) < LEAST_CHANCE:
            raise InputError(f"Each outcome needs a chance of at least {float(LEAST_CHANCE):g}.")

    def __str__(self) -> str:
        return f"{self.name} to {self.goal}"

    @cached_property
    def chances(self) -> tuple[Fraction, ...]:
        """The chance of each of `outcomes`."""
        weights = [Fraction(outcome.weight) for outcome in self.outcomes]
        total = sum(weights)
        return tuple(weight / total for weight in weights)

    @cached_property
    def gains(self) -> tuple[tuple[int, Fraction], ...]:
        """Each number of points that a roll can add, in rising order, with its chance."""
        merged = {points: Fraction() for points in sorted({o.points for o in self.outcomes} - {0})}
        for outcome, chance in zip(self.outcomes, self.chances, strict=True):
            if outcome.points:
                merged[outcome.points] += chance
        return tuple(merged.items())

    @cached_property
    def bust(self) -> Fraction:
        """The chance that a roll loses the turn total, and nothing more."""
        return self._chance_of("bust")

    @cached_property
    def wipe(self) -> Fraction:
        """The chance that a roll loses the turn total and the player's score."""
        return self._chance_of("wipe")

    def draw(self, generator: RandomSource) -> Outcome:
        """Roll once."""
        return self.outcomes[bisect_right(self._boundaries, generator.random())]

    def has(self, outcome: Outcome) -> bool:
        # Comparing the weights of outcomes takes longer than all the rest of a roll.
        return id(outcome) in map(id, self.outcomes) or outcome in self.outcomes

    def can_roll(self, score: int, turn_total: int) -> bool:
        """A player must hold once that wins."""
        return score + turn_total < self.goal

    def can_hold(self, turn_total: int) -> bool:
        """A turn starts with a roll."""
        return turn_total > 0

    def check_position(self, score: int, opponent: int, turn_total: int) -> None:
        """Refuse numbers that no unfinished game can show."""
        for what, value in ("The score", score), ("The opponent's score", opponent):
            if not 0 <= whole_number(value, what) < self.goal:
                raise InputError(
                    f"{what} runs from 0 to {self.goal - 1} in a game to {self.goal}, "
                    f"not {_shown(value)}."
                )
        if whole_number(turn_total, "The turn total") < 0:
            raise InputError(f"The turn total is 0 or more, not {_shown(turn_total)}.")

    def _chance_of(self, effect: Effect) -> Fraction:
        pairs = zip(self.outcomes, self.chances, strict=True)
        return sum((chance for outcome, chance in pairs if outcome.effect == effect), Fraction())

    @cached_property
    def _boundaries(self) -> list[float]:
        return [float(edge) for edge in accumulate(self.chances[:-1])]
