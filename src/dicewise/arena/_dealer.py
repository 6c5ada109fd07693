"""Playing batches, in whichever process is given them, with players that remember only by right."""

import logging
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from dicewise._errors import InputError
from dicewise._seeds import seed_globals
from dicewise._text import printable
from dicewise.agents._referee import dismiss
from dicewise.arena._contest import Contest, Played
from dicewise.arena._entrants import Entrant
from dicewise.arena._plan import Batch, Plan, Table

_log = logging.getLogger("dicewise")

# Beyond this, a game lost to time-outs or crashes is worth a word before the results are in.
_SLOW_SECONDS = 1.0


class Bench:
    """Hands out players with no memory. It keeps one process for each that lives in a process."""

    def __init__(self, contest: Contest, entrants: Sequence[Entrant]) -> None:
        self._contest, self._entrants = contest, entrants
        self._players: dict[int, Any] = {}
        self._used: set[int] = set()

    def learners(self) -> list[bool]:
        """Which entrants learn. Loading them all also refuses any that does not load."""
        players = [self._ready(number) for number in range(len(self._entrants))]
        return [bool(getattr(player, "learns", False)) for player in players]

    def lend(self, number: int) -> Any:
        """A fresh player, until the next is asked for."""
        player = self._ready(number)
        self._used.add(number)
        return player

    def give(self, number: int) -> Any:
        """A fresh player, which the caller keeps and closes."""
        self._ready(number)
        return self._players.pop(number)

    def close(self) -> None:
        dismiss(self._players.values())
        self._players.clear()
        self._used.clear()

    def _ready(self, number: int) -> Any:
        entrant, old = self._entrants[number], self._players.get(number)
        if old is not None and number not in self._used:
            return old
        self._used.discard(number)
        if isinstance(entrant.source, str) and hasattr(old, "forget"):
            self._players[number].forget()
            return old
        dismiss([self._players.pop(number, None)])
        with _own_randomness():
            seed_globals(0)
            player = self._contest.build(entrant.source)
        if hasattr(player, "act") and any(player is p for p in [old, *self._players.values()]):
            raise InputError(
                f"{entrant.name} gives the same agent each time, which would see other players' "
                "cups. Make it build a new one."
            )
        self._players[number] = player
        return player


@dataclass(slots=True)
class _Lane:
    """The learners that play one rotation of a table, and how far they have come."""

    learners: dict[int, Any] = field(default_factory=dict)
    next_deal: int = 0


class Dealer:
    """Plays any batch of a plan, and gives the same games whatever it has played before."""

    def __init__(self, plan: Plan, bench: Bench | None = None) -> None:
        self._plan = plan
        self._bench = bench or Bench(plan.contest, plan.entrants)
        self._table: Table = ()
        self._lanes: dict[int, _Lane] = {}
        self._warned: set[str] = set()
        self._seeds_globals = not all(isinstance(e.source, str) for e in plan.entrants)

    def play(self, batch: Batch) -> list[Played]:
        """The batch's games, with winner and conduct by place at the table rather than by seat."""
        if not batch.deals:
            return []
        if batch.table != self._table:
            self._close_lanes()
            self._table = batch.table
        lane = self._lanes.setdefault(batch.rotation, _Lane())
        if self._plan.has_learner(batch.table) and lane.next_deal < batch.deals.start:
            self._catch_up(lane, batch)
        return self._play(lane, batch)

    def close(self) -> None:
        self._close_lanes()
        self._bench.close()

    def _catch_up(self, lane: _Lane, batch: Batch) -> None:
        """After a resume or a lost worker, learners get their memory back by playing again."""
        _log.warning("Playing %s deals again, so that agents relearn.", f"{batch.deals.start:,}")
        for block in self._plan.blocks_at(batch.table):
            if block.deals.start >= batch.deals.start:
                break
            if block.deals.start >= lane.next_deal:
                self._play(lane, self._plan.batch(block, batch.rotation))

    def _play(self, lane: _Lane, batch: Batch) -> list[Played]:
        players = [self._player(lane, number) for number in batch.table]
        with _own_randomness() if self._seeds_globals else nullcontext():
            games = [self._game(players, batch, number) for number in batch.deals]
        lane.next_deal = batch.deals.stop
        return games

    def _player(self, lane: _Lane, number: int) -> Any:
        if not self._plan.entrants[number].learns:
            return self._bench.lend(number)
        if number not in lane.learners:
            lane.learners[number] = self._bench.give(number)
        return lane.learners[number]

    def _game(self, players: Sequence[Any], batch: Batch, number: int) -> Played:
        plan = self._plan
        deal = plan.deal(batch.table, number, batch.rotation)
        places = plan.seating(deal, batch.rotation)
        names = [plan.entrants[batch.table[place]].label for place in places]
        if self._seeds_globals:
            seed_globals(deal.player_seed)
        game = plan.contest.play([players[p] for p in places], names, deal, plan.keeps_records)
        for name, own in zip(names, game.conduct, strict=True):
            if own.forfeits and own.seconds > _SLOW_SECONDS and name not in self._warned:
                self._warned.add(name)
                _log.warning("%s", printable(f"{name} is forfeiting: {next(iter(own.forfeits))}"))
        conduct = [game.conduct[places.index(place)] for place in range(plan.seats)]
        return Played(places[game.winner], conduct, game.record)

    def _close_lanes(self) -> None:
        for lane in self._lanes.values():
            dismiss(lane.learners.values())
        self._lanes.clear()


@contextmanager
def _own_randomness() -> Iterator[None]:
    """Leave the caller's global generators as they were, though agents here draw from them."""
    numpy = sys.modules.get("numpy")
    states = random.getstate(), numpy and numpy.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        if numpy:
            numpy.random.set_state(states[1])
