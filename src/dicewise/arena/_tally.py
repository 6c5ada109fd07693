"""Running totals, whose size does not grow with the number of games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from dicewise.arena._contest import Conduct, Played
from dicewise.arena._intervals import Sample
from dicewise.arena._plan import Table


@dataclass(slots=True)
class Summary:
    """A played block: the winning places of each deal, each place's conduct, and the records."""

    winners: list[list[int]]
    conduct: list[Conduct]
    records: list[bytes] = field(default_factory=list)

    def add(self, games: Sequence[Played]) -> None:
        """Take in the rotations of one deal."""
        self.winners.append([game.winner for game in games])
        for game in games:
            self.records.append(game.record)
            for total, own in zip(self.conduct, game.conduct, strict=True):
                total.add(own)


class Tally:
    """`splits` counts, at each table, the deals whose wins were split in each way among places."""

    def __init__(self, entrants: int) -> None:
        self.games = 0
        self.splits: defaultdict[Table, Counter[tuple[int, ...]]] = defaultdict(Counter)
        self.conduct = [Conduct() for _ in range(entrants)]

    def add_deal(self, table: Table, winners: Sequence[int]) -> None:
        self.games += len(winners)
        self.splits[table][tuple(winners.count(place) for place in range(len(table)))] += 1

    def add_conduct(self, table: Table, conduct: Sequence[Conduct]) -> None:
        for number, own in zip(table, conduct, strict=True):
            self.conduct[number].add(own)

    def samples(self, entrant: int, rival: int | None = None) -> list[Sample]:
        """The entrant's deals at each of its tables; with `rival`, only games that either won."""
        samples = []
        for table, splits in self.splits.items():
            if entrant in table and (rival is None or rival in table):
                sample = Sample()
                for wins, deals in splits.items():
                    own = wins[table.index(entrant)]
                    games = sum(wins) if rival is None else own + wins[table.index(rival)]
                    sample[own, games] += deals
                samples.append(sample)
        return samples
