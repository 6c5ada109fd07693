"""What the arena needs of a game, be it Michigan or one of the Pig family."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

# Forfeit reasons may quote the move, so there is no end to how many different ones there are.
_MOST_REASONS = 20
_OTHER_REASONS = "other reasons"


@dataclass(slots=True)
class Conduct:
    """What one player did, in one game or in many."""

    counts: Counter[str] = field(default_factory=Counter)
    forfeits: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    places: dict[str, str] = field(default_factory=dict)
    """Where it first forfeited for each reason."""

    def add(self, other: "Conduct", game: int | None = None) -> None:
        """`game` is the number of the one game that `other` is of."""
        self.counts.update(other.counts)
        self.seconds += other.seconds
        for reason, count in other.forfeits.items():
            has_room = reason in self.forfeits or len(self.forfeits) < _MOST_REASONS
            self.forfeits[reason if has_room else _OTHER_REASONS] += count
            if has_room and (place := other.places.get(reason)):
                self.places.setdefault(reason, f"game {game}, {place}" if game else place)


@dataclass(frozen=True, slots=True)
class Played:
    """One game: its winner, each player's conduct, and its record's line if one is kept."""

    winner: int
    conduct: Sequence[Conduct]
    record: bytes


@dataclass(frozen=True, slots=True)
class Deal:
    """A game's dice come from `seed` and `number`, and its players' whims from `player_seed`."""

    seed: int
    number: int
    player_seed: int


@dataclass(frozen=True, slots=True)
class Habit:
    """A measure of style: the count of `part` for each of `whole`."""

    part: str
    whole: str
    shown_as: str = ".1%"
    is_possible: bool = True
    """Whether the game has such a move."""


class GameAdapter(Protocol):
    """A game with all its settings."""

    @property
    def title(self) -> str: ...

    @property
    def habits(self) -> Mapping[str, Habit]: ...

    def settings(self) -> dict[str, Any]:
        """What a result reports, as JSON data."""

    def fingerprint(self) -> str:
        """Text that changes whenever the rules do."""

    def editions(self, sources: Sequence[object]) -> dict[str, str]:
        """For each built-in player among these, text that changes whenever its play does."""

    def check_seats(self, seats: int) -> None: ...

    def files(self, spec: str) -> list[Path]:
        """The absolute path of each of the user's files that a player needs."""

    def relocate(self, spec: str, move: Callable[[Path], Path]) -> str:
        """The same spec, for a machine that has each file at `move(its path here)`."""

    def build(self, source: object) -> Any:
        """A new player, from a spec or from what a caller of the library gave."""

    def play(self, players: Sequence[Any], names: Sequence[str], deal: Deal, keep: bool) -> Played:
        """Play a game that the players, seated in order, have been told is starting.

        If `keep`, write its record.
        """


def possible_habits(adapter: GameAdapter) -> dict[str, Habit]:
    return {name: habit for name, habit in adapter.habits.items() if habit.is_possible}
