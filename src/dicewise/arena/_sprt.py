"""Wald's sequential probability ratio test: is the first agent better than its fair share?

H0 is that it wins p0 = 1 / seats of its games, and H1 that it wins p1 = p0 + margin. After each
deal, with W wins and L losses so far,

    LLR = (W ln(p1 / p0) + L ln((1 - p1) / (1 - p0))) / design effect

and the test stops once LLR leaves (ln(beta / (1 - alpha)), ln((1 - beta) / alpha)).
"""

from dataclasses import dataclass
from math import log
from typing import Any, Literal

from dicewise._errors import InputError
from dicewise.arena._intervals import Sample, design_effect, totals


@dataclass(frozen=True, slots=True, kw_only=True)
class Sprt:
    """A test that stops a match as soon as it can tell whether the first agent is better.

    It calls an equal agent better with chance `alpha`. It misses one whose win rate is `margin`
    above a fair share with chance `beta`.
    """

    margin: float = 0.02
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name in ("margin", "alpha", "beta"):
            if not 0 < (value := getattr(self, name)) < 0.5:
                raise InputError(
                    f"The test's {name} lies between 0 and 0.5 (0.02 is 2%), not {value}."
                )

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which the test stops."""
        return log(self.beta / (1 - self.alpha)), log((1 - self.beta) / self.alpha)


@dataclass(frozen=True, slots=True)
class Verdict:
    """Where a sequential test stands. `fair` is the win rate of an agent that is no better."""

    test: Sprt
    fair: float
    llr: float

    @property
    def answer(self) -> Literal["better", "not better", "undecided"]:
        low, high = self.test.bounds
        return "better" if self.llr >= high else "not better" if self.llr <= low else "undecided"

    def to_json(self) -> dict[str, Any]:
        return {
            "answer": self.answer,
            "llr": self.llr,
            "bounds": list(self.test.bounds),
            "h0": self.fair,
            "h1": self.fair + self.test.margin,
            "alpha": self.test.alpha,
            "beta": self.test.beta,
        }


def judge(test: Sprt, sample: Sample, seats: int) -> Verdict:
    wins, games = totals([sample])
    fair = 1 / seats
    better = fair + test.margin
    llr = wins * log(better / fair) + (games - wins) * log((1 - better) / (1 - fair))
    return Verdict(test, fair, llr / design_effect([sample]))
