"""The figures of a match or a tournament."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dicewise.arena._intervals import Share
from dicewise.arena._sprt import Verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """How one agent did. Intervals are 95%.

    `label` is `name`, numbered if it was entered twice. `against` holds, for each agent in the
    order given, this one's share of the games that either of the two won. `style` holds rates,
    None where there was no occasion, and `counts` the numbers behind them.
    `forfeit_places` says where each reason first arose, with games counted as they are recorded.
    """

    name: str
    label: str
    games: int
    wins: int
    interval: tuple[float, float]
    rating: float
    rating_interval: tuple[float, float]
    against: tuple[Share | None, ...]
    style: Mapping[str, float | None]
    counts: Mapping[str, int]
    forfeit_reasons: Mapping[str, int]
    forfeit_places: Mapping[str, str]
    learns: bool
    seconds_a_move: float | None = field(compare=False)

    @property
    def win_rate(self) -> float:
        return self.wins / self.games if self.games else 0.0

    @property
    def forfeits(self) -> int:
        """Forfeited moves."""
        return sum(self.forfeit_reasons.values())


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Findings:
    kind: str
    games: int
    seed: int
    seats: int
    tables: int
    agents: tuple[Standing, ...]
    sprt: Verdict | None
    notes: tuple[str, ...]
    set_aside: tuple[tuple[str, str], ...] = ()
    """Students whose agents did not load, each with the error."""
