"""Every game of a run, fixed by the seed before the first is played.

A *table* is a set of entrants. A *deal* is played once for each seat, and each *rotation* moves
everyone up one. A *block* is a stretch of one table's deals, and a *job* is one rotation of it:
the unit of work. A job starts with fresh players and holds each deal once, so no player meets a
deal twice, and nothing depends on where or when a job is played.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import comb

from dicewise._support.seeds import derive_seed
from dicewise.arena._adapter import Deal, GameAdapter
from dicewise.arena._entrants import Entrant

# Blocks start small, so that results come at once, and grow, so that players seldom reload.
# Changing these changes what a seed gives for agents that keep state.
_FEWEST_DEALS, _MOST_DEALS, _GROWTH = 10, 100, 4

Group = tuple[int, ...]
"""Entrants by number. A *place* is an index into it."""


@dataclass(frozen=True, slots=True)
class Block:
    table: Group
    deals: range


@dataclass(frozen=True, slots=True)
class Job:
    """`learners` are the entrants that keep their memory, each with the deal where that begins."""

    table: Group
    deals: range
    rotation: int
    learners: Mapping[int, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Method:
    """How a run is played. A saved run keeps the method that it began with, to the end."""

    same_deals: bool = True
    """Every table has the same deals, and the seats of a last deal that is cut short are drawn."""
    finds_learners: bool = True
    """An agent that does not say whether it learns is watched, rather than taken not to."""
    lists_files: bool = True
    """The run has listed every file that its agents opened."""


@dataclass(frozen=True, slots=True)
class Schedule:
    """`games` are played at each table."""

    adapter: GameAdapter
    entrants: tuple[Entrant, ...]
    seats: int
    games: int
    seed: int
    keeps_records: bool
    method: Method

    @property
    def tables(self) -> int:
        return comb(len(self.entrants), self.seats)

    def blocks(self) -> Iterator[Block]:
        for table in combinations(range(len(self.entrants)), self.seats):
            yield from self.blocks_at(table)

    def blocks_at(self, table: Group) -> Iterator[Block]:
        start, deals = 0, self._deals_in(0)
        while start < deals:
            stop = start + min(max(_FEWEST_DEALS, start // _GROWTH), _MOST_DEALS)
            yield Block(table, range(start, min(stop, deals)))
            start = stop

    def job(self, block: Block, rotation: int, learners: Mapping[int, int]) -> Job:
        """The last deal is left out of the rotations that would make too many games."""
        deals = range(block.deals.start, min(block.deals.stop, self._deals_in(rotation)))
        return Job(block.table, deals, rotation, learners)

    def deal(self, table: Group, number: int, rotation: int) -> Deal:
        """Every table has the same dice, so that no entrant is dealt better cups than another.

        In a tournament a seat's whims are the same too, so that equal entrants play equal games.
        """
        is_shared = self.method.same_deals and self.tables > 1
        seed = derive_seed(self.seed, "table", *(range(self.seats) if is_shared else table))
        return Deal(
            seed, number, derive_seed(seed, "players", number, 0 if is_shared else rotation)
        )

    def seating(self, table: Group, deal: Deal, rotation: int) -> list[int]:
        """The place that sits in each seat.

        Rotating never changes who follows whom, which matters in a game of challenges. So each
        deal also draws its own order round the table. A last deal that is cut short starts from a
        rotation that is drawn, and that moves on from table to table.
        """
        if self.method.same_deals and deal.number == self.games // self.seats:
            rotation += derive_seed(deal.seed, "last deal") + sum(table)
        others = range(1, self.seats)
        ring = [0, *sorted(others, key=lambda p: derive_seed(deal.seed, "ring", deal.number, p))]
        return [ring[(seat - rotation) % self.seats] for seat in range(self.seats)]

    def _deals_in(self, rotation: int) -> int:
        return len(range(rotation, self.games, self.seats))
