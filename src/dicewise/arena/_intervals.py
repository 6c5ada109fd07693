"""95% intervals for a share of games, when the games of one deal are not independent.

Deals are independent, so the variance S of the wins is measured between deals. Independent games
would give B = N p (1 - p). Their ratio is the *design effect*, and N games are worth N / effect
independent ones (Kish), to which Agresti and Coull's interval applies.

S says little while few games have gone to the weaker side, and nothing at 0% or 100%. So the
effect is (S + c) / (B + c): it starts at 1, and moves only as evidence outweighs c.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)

# If each of D heads-up deals is split, up to 3 / D of all deals may still go to one side (the rule
# of three). The interval is that wide when c is at least 2.4; benchmarks/arena_coverage.py checks.
DOUBT = 3.0

Sample = Counter[tuple[int, int]]
"""How many of one table's deals gave each (wins, games)."""


@dataclass(frozen=True, slots=True)
class Share:
    """`wins` out of `games`, with a 95% interval for the true rate."""

    wins: int
    games: int
    interval: tuple[float, float]

    @property
    def rate(self) -> float | None:
        return self.wins / self.games if self.games else None


def totals(samples: Sequence[Sample]) -> tuple[int, int]:
    """Wins, and games."""
    deals = [item for sample in samples for item in sample.items()]
    return sum(wins * n for (wins, _), n in deals), sum(games * n for (_, games), n in deals)


def design_effect(samples: Sequence[Sample]) -> float:
    wins, games = totals(samples)
    per_game = wins * (games - wins) / games**2
    measured = sum(_variance(sample, per_game) for sample in samples)
    return (measured + DOUBT) / (games * per_game + DOUBT)


def _variance(sample: Sample, per_game: float) -> float:
    """Of one table's wins, about that table's own rate: who sits there is not left to chance."""
    wins, games = totals([sample])
    deals = sum(n for (_, played), n in sample.items() if played)
    if deals < 2:
        return games * per_game
    squares = sum(n * (won * games - played * wins) ** 2 for (won, played), n in sample.items())
    return squares / games**2 * deals / (deals - 1)


def share(samples: Sequence[Sample]) -> Share:
    wins, games = totals(samples)
    if not games:
        return Share(0, 0, (0.0, 1.0))
    worth = games / design_effect(samples)
    padded = worth + Z**2
    centre = (worth * wins / games + Z**2 / 2) / padded
    reach = Z * sqrt(centre * (1 - centre) / padded)
    return Share(wins, games, (max(0.0, centre - reach), min(1.0, centre + reach)))
