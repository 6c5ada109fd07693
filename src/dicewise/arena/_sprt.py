"""A sequential test: is the first agent better than its fair share?

H0 is that it wins p0 = 1 / seats of its games, and H1 that it wins p1 = p0 + margin. Wald's ratio
needs the variance of a deal's share of wins x, and errs too often when that is misjudged. So the
ratio is taken in the form of two bets, each sized from the earlier deals alone:

    against H0:  Π (1 + λ (x − p0))        against H1:  Π (1 − λ (x − p1))

With λ = margin / variance, the first is Wald's ratio and the second its inverse, to second order.
But whatever λ is, each is a fair bet under its hypothesis. So by Ville's inequality the first ever
reaches 1 / alpha with a chance of at most alpha, and the second 1 / beta with at most beta.
"""

from dataclasses import dataclass
from math import log, log1p
from typing import Any, Literal

from dicewise._support.errors import InputError

# A bet may lose at most this share of its stake in one deal.
_BOLDEST = 0.9


@dataclass(frozen=True, slots=True, kw_only=True)
class Sprt:
    """A test that stops a match as soon as it can tell whether the first agent is better.

    It calls an equal agent better with a chance of at most `alpha`. It misses one whose win rate
    is `margin` above a fair share with a chance of at most `beta`.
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
        return log(self.beta), -log(self.alpha)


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


class Evidence:
    """The two bets, as logarithms, after the deals so far."""

    def __init__(self, test: Sprt, seats: int) -> None:
        self._test, self._seats = test, seats
        self._against_fair = self._against_better = 0.0
        # To begin with, one imaginary deal of independent games.
        self._deals, self._mean = 1, 1 / seats
        self._squares = self._mean * (1 - self._mean) / seats

    def add(self, wins: int) -> None:
        """Take in a whole deal."""
        margin, share, fair = self._test.margin, wins / self._seats, 1 / self._seats
        better = fair + margin
        bet = margin / (self._squares / self._deals + margin**2)
        self._against_fair += log1p(min(bet, _BOLDEST / fair) * (share - fair))
        self._against_better += log1p(min(bet, _BOLDEST / (1 - better)) * (better - share))
        self._deals += 1
        surprise = share - self._mean
        self._mean += surprise / self._deals
        self._squares += surprise * (share - self._mean)

    @property
    def verdict(self) -> Verdict:
        """Its ratio is that of the bet which is nearer to its bound."""
        low, high = self._test.bounds
        up, down = self._against_fair, -self._against_better
        llr = max(0.0, up) if up / high >= down / low else min(0.0, down)
        return Verdict(self._test, 1 / self._seats, llr)
