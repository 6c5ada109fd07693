"""Playing jobs, in whichever process is given them, with players that remember only by right."""

import logging
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.opened import Opened, watching
from dicewise._support.seeds import seed_globals
from dicewise._support.text import printable
from dicewise.agents import SubprocessAgent, dismiss, learns, memory_of, start_game
from dicewise.arena._adapter import GameAdapter, Played
from dicewise.arena._entrants import Entrant
from dicewise.arena._schedule import Group, Job, Schedule

_log = logging.getLogger("dicewise")

# Beyond this, a game lost to time-outs or crashes is worth a word before the results are in.
_SLOW_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Games:
    """A job as played, with winner and conduct by place at the table rather than by seat.

    `learners` are entrants that did not say so, and whose state changed from game to game.
    """

    played: list[Played]
    learners: set[int]
    opened: Opened


class PlayerPool:
    """Hands out players with no memory. It keeps one process for each that lives in a process."""

    def __init__(self, adapter: GameAdapter, entrants: Sequence[Entrant]) -> None:
        self._adapter, self._entrants = adapter, entrants
        self._players: dict[int, Any] = {}
        self._used: set[int] = set()

    def learners(self) -> list[bool | None]:
        """Which entrants learn, or None for a user's agent that does not say.

        Loading them all also refuses any that does not load.
        """
        said = []
        for number, entrant in enumerate(self._entrants):
            player = self._ready(number)
            is_ours = isinstance(entrant.source, str) and not isinstance(player, SubprocessAgent)
            said.append(bool(learns(player)) if is_ours else learns(player))
        return said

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
            player = self._adapter.build(entrant.source)
        if hasattr(player, "act") and any(player is p for p in [old, *self._players.values()]):
            raise InputError(
                f"{entrant.name} gives the same agent each time, which would see other players' "
                "cups. Make it build a new one."
            )
        self._players[number] = player
        return player


@dataclass(slots=True)
class _Learners:
    """The learners that play one rotation of a table, and how far they have come."""

    learners: dict[int, Any] = field(default_factory=dict)
    next_deal: int = 0


class JobPlayer:
    """Plays any job of a schedule, and gives the same games whatever it has played before."""

    def __init__(self, schedule: Schedule, pool: PlayerPool | None = None) -> None:
        self._schedule = schedule
        self._pool = pool or PlayerPool(schedule.adapter, schedule.entrants)
        self._table: Group = ()
        self._learners: dict[int, _Learners] = {}
        self._warned: set[str] = set()
        self._has_objects = not all(isinstance(e.source, str) for e in schedule.entrants)

    def play(self, job: Job) -> Games:
        if not job.deals:
            return Games([], set(), Opened())
        if job.table != self._table:
            self._close_learners()
            self._table = job.table
        with watching(here=self._has_objects) as opened:
            return Games(*self._play(self._learners_for(job), job), opened)

    def close(self) -> None:
        self._close_learners()
        self._pool.close()

    def _learners_for(self, job: Job) -> _Learners:
        """Learners that are new here get their memory by playing its games again."""
        start = job.deals.start
        taught = {number for number, first in job.learners.items() if first < start}
        kept = self._learners.get(job.rotation, _Learners())
        if kept.next_deal == start and kept.learners.keys() == taught:
            self._learners[job.rotation] = kept
            return kept
        dismiss(kept.learners.values())
        kept = self._learners[job.rotation] = _Learners()
        if (first := min(job.learners.values(), default=start)) < start:
            _log.warning("Playing %s deals again, so that agents relearn.", f"{start - first:,}")
            for block in self._schedule.blocks_at(job.table):
                if block.deals.start >= start:
                    break
                if block.deals.start >= first:
                    self._play(kept, self._schedule.job(block, job.rotation, job.learners))
        return kept

    def _play(self, kept: _Learners, job: Job) -> tuple[list[Played], set[int]]:
        players = {number: self._player(kept, job, number) for number in job.table}
        silent = [n for n in players if self._schedule.entrants[n].learns is None]
        memories: dict[int, set[bytes | None]] = {
            n: set() for n in silent if n not in kept.learners
        }
        games = []
        with _own_randomness() if self._has_objects else nullcontext():
            for deal in job.deals:
                is_at_an_end = deal in (job.deals[0], job.deals[-1])
                games.append(self._game(players, job, deal, memories if is_at_an_end else {}))
        kept.next_deal = job.deals.stop
        return games, {number for number, seen in memories.items() if len(seen - {None}) > 1}

    def _player(self, kept: _Learners, job: Job, number: int) -> Any:
        if job.learners.get(number, job.deals.stop) > job.deals.start:
            return self._pool.lend(number)
        if number not in kept.learners:
            kept.learners[number] = self._pool.give(number)
        return kept.learners[number]

    def _game(
        self,
        players: dict[int, Any],
        job: Job,
        number: int,
        memories: dict[int, set[bytes | None]],
    ) -> Played:
        """Play one, and add to `memories` what those entrants hold as it starts."""
        schedule = self._schedule
        deal = schedule.deal(job.table, number, job.rotation)
        places = schedule.seating(job.table, deal, job.rotation)
        entrants = [job.table[place] for place in places]
        seated, names = (
            [players[n] for n in entrants],
            [schedule.entrants[n].label for n in entrants],
        )
        if self._has_objects:
            seed_globals(deal.player_seed)
        for entrant, seed in zip(entrants, start_game(seated, deal.player_seed), strict=True):
            if entrant in memories:
                memories[entrant].add(_memory(players[entrant], seed))
        game = schedule.adapter.play(seated, names, deal, schedule.keeps_records)
        for name, own in zip(names, game.conduct, strict=True):
            if own.forfeits and own.seconds > _SLOW_SECONDS and name not in self._warned:
                self._warned.add(name)
                _log.warning("%s", printable(f"{name} is forfeiting: {next(iter(own.forfeits))}"))
        conduct = [game.conduct[places.index(place)] for place in range(schedule.seats)]
        return Played(places[game.winner], conduct, game.record)

    def _close_learners(self) -> None:
        for kept in self._learners.values():
            dismiss(kept.learners.values())
        self._learners.clear()


def _memory(player: object, seed: int) -> bytes | None:
    if isinstance(player, SubprocessAgent):
        return player.snapshot()
    return memory_of(player, seed)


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
