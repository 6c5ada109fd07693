"""Running totals, and one byte for each game: its winner."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dicewise.arena._adapter import Conduct, Played
from dicewise.arena._schedule import Group

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Wins = dict[Group, "NDArray[np.int32]"]
"""At each table, how many games of each deal were won by each place."""


@dataclass(slots=True)
class Summary:
    """A played block: the winning places of each deal, each place's conduct, and the records.

    It also has what the block showed: which entrants are `learners`, and which files they `opened`.
    """

    winners: list[list[int]]
    conduct: list[Conduct]
    learners: list[int]
    opened: dict[str, str | None]
    records: list[bytes] = field(default_factory=list)

    def add(self, games: Sequence[Played], before: int) -> None:
        """Take in the rotations of one deal, which follow so many games."""
        self.winners.append([game.winner for game in games])
        for number, game in enumerate(games, before + 1):
            self.records.append(game.record)
            for total, own in zip(self.conduct, game.conduct, strict=True):
                total.add(own, number)


class Tally:
    def __init__(self, entrants: int) -> None:
        self.games = 0
        self.conduct = [Conduct() for _ in range(entrants)]
        self._winners: defaultdict[Group, bytearray] = defaultdict(bytearray)

    def add_deal(self, table: Group, winners: Sequence[int]) -> None:
        self.games += len(winners)
        self._winners[table].extend(winners)

    def add_conduct(self, table: Group, conduct: Sequence[Conduct]) -> None:
        for number, own in zip(table, conduct, strict=True):
            self.conduct[number].add(own)

    def wins(self) -> Wins:
        import numpy as np

        wins = {}
        for table, winners in self._winners.items():
            seats = len(table)
            nobody = bytes([seats] * (-len(winners) % seats))  # The last deal may be cut short.
            deals = np.frombuffer(winners + nobody, np.uint8).reshape(-1, seats, 1)
            wins[table] = (deals == np.arange(seats)).sum(axis=1, dtype=np.int32)
        return wins
