"""The two kinds of experiment: a match at one table, and a tournament at every possible one."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from dicewise import michigan, pig
from dicewise._common.outputs import FileKind, check_outputs
from dicewise._support.errors import ChangedPlayerError, InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath
from dicewise._support.opened import watching
from dicewise._support.text import plural, quoted
from dicewise._support.watched_files import Files
from dicewise.agents import MOVE_SECONDS
from dicewise.arena._adapter import GameAdapter
from dicewise.arena._entrants import Entrant, Lineup, enter, named_in
from dicewise.arena._jobs import PlayerPool
from dicewise.arena._journal import Journal
from dicewise.arena._michigan import Michigan
from dicewise.arena._pig import Pig
from dicewise.arena._result import Result, conclude
from dicewise.arena._runner import Progress, Runner, place_to_play
from dicewise.arena._schedule import Schedule
from dicewise.arena._sprt import Sprt
from dicewise.games import load_game
from dicewise.michigan import MAX_DICE
from dicewise.pig.policies import table_goal

if TYPE_CHECKING:
    from distributed import Client

MATCH_GAMES, SPRT_GAMES, TABLE_GAMES = 1000, 100_000, 200
MAX_GAMES, MAX_TABLES, MAX_JOBS = 10**9, 10_000, 1024

AnyRules = StrPath | michigan.Rules | pig.Rules


def match(
    agents: Lineup,
    *,
    games: int | None = None,
    sprt: Sprt | None = None,
    rules: AnyRules = "michigan",
    dice: michigan.Start | None = None,
    goal: int | None = None,
    seed: int | None = None,
    jobs: int = 1,
    scheduler: "str | Client | None" = None,
    record: StrPath | None = None,
    save: StrPath | None = None,
    files: Iterable[StrPath] = (),
    outputs: Iterable[StrPath] = (),
    move_seconds: float = MOVE_SECONDS,
    progress: Progress | None = None,
) -> Result:
    """Seat all the agents at one table, and play each deal once from every seat.

    `agents` is a list, or a dict by name. Each is a spec as on the command line, a class, a
    function that builds an agent, or an agent to be copied. With the `rules` of a Pig game, each
    is a policy.

    `dice` is one number, or one for each seat.
    `games` is 1,000 unless given. With `sprt` it is only a limit, of 100,000, and play stops once
    the test can tell whether the first agent is better. The games are added to the file
    `record`. The run goes to the file `save`, from which the same call carries on; if a
    player has changed since, that raises `ChangedPlayerError`, with the games so far. `files` names
    data that the agents read, for a cluster to be sent. `outputs` names files that the caller will
    write, which the run must not read. `progress(done, total)` is called as results come.
    """
    entrants = enter(named_in(agents))
    if games is None:
        games = SPRT_GAMES if sprt else MATCH_GAMES
    if sprt is not None and not isinstance(sprt, Sprt):
        raise InputError(f"`sprt` takes a test, such as Sprt(margin=0.02), not {quoted(sprt)}.")
    event = _Event(
        rules, seed, jobs, scheduler, record, save, files, outputs, move_seconds, progress
    )
    adapter = _adapter(entrants, rules, dice, goal, move_seconds, len(entrants))
    return event.hold("match", adapter, entrants, len(entrants), games, sprt)


def round_robin(
    agents: Lineup,
    *,
    games: int = TABLE_GAMES,
    seats: int = 2,
    rules: AnyRules = "michigan",
    dice: michigan.Start | None = None,
    goal: int | None = None,
    seed: int | None = None,
    jobs: int = 1,
    scheduler: "str | Client | None" = None,
    record: StrPath | None = None,
    save: StrPath | None = None,
    files: Iterable[StrPath] = (),
    outputs: Iterable[StrPath] = (),
    move_seconds: float = MOVE_SECONDS,
    progress: Progress | None = None,
) -> Result:
    """A round robin: a match of `games` for every way to choose `seats` of the agents.

    The other arguments are those of `match`.
    """
    entrants = enter(named_in(agents))
    event = _Event(
        rules, seed, jobs, scheduler, record, save, files, outputs, move_seconds, progress
    )
    adapter = _adapter(entrants, rules, dice, goal, move_seconds, seats)
    return event.hold("tournament", adapter, entrants, seats, games, None)


@dataclass(frozen=True, slots=True)
class _Event:
    """What matches and tournaments have in common."""

    rules: AnyRules
    seed: int | None
    jobs: int
    scheduler: object
    record: StrPath | None
    save: StrPath | None
    files: Iterable[StrPath]
    outputs: Iterable[StrPath]
    move_seconds: float
    progress: Progress | None

    def hold(
        self,
        kind: str,
        adapter: GameAdapter,
        entrants: tuple[Entrant, ...],
        seats: int,
        games: int,
        sprt: Sprt | None,
    ) -> Result:
        seats = _check_seats(adapter, len(entrants), seats)
        games = _whole(games, "The number of games", 1, MAX_GAMES)
        jobs = _whole(self.jobs, "The number of jobs", 1, MAX_JOBS)
        self._check()
        own = {FileKind.RUN: self.save, FileKind.RECORD: self.record}
        check_inputs = partial(check_outputs, _paths(self.outputs), own=own)
        check_inputs([self.rules] if isinstance(self.rules, str | os.PathLike) else [])
        with (
            Journal(self.save, self.record) as journal,
            closing(PlayerPool(adapter, entrants)) as pool,
        ):
            began = time.time_ns()
            with watching(here=not all(isinstance(e.source, str) for e in entrants)) as opened:
                learns = pool.learners()
            entrants = tuple(replace(e, learns=it) for e, it in zip(entrants, learns, strict=True))
            specs = (entrant.source for entrant in entrants if isinstance(entrant.source, str))
            named = [path for spec in specs for path in adapter.files(spec)]
            named += [entrant.folder for entrant in entrants if entrant.folder]
            files = Files([*named, *_paths(self.files)], began, journal.path, check_inputs)
            files.notice(opened)
            seed = journal.seed(None if self.seed is None else int(self.seed))
            records = self.record is not None
            schedule = Schedule(adapter, entrants, seats, games, seed, records, journal.method)
            run = Runner(schedule, files, sprt, self.progress)
            run.resume(journal, self.move_seconds)
            if not (run.finished or run.change):
                with place_to_play(schedule, pool, files, jobs, self.scheduler) as play:
                    run.play(journal, play)
        result = conclude(kind, schedule, run, journal.games_before_seed)
        # Whoever edits an agent and runs it again wants a new result, even of a finished run.
        if run.changed_work or (run.change and not run.finished):
            raise ChangedPlayerError(
                f"Cannot play on from {journal.path}, which holds {plural(result.games, 'game')}: "
                f"{run.change}. To start again, name another file.",
                result,
            )
        return result

    def _check(self) -> None:
        if self.seed is not None and not isinstance(self.seed, Integral):
            raise InputError(f"The seed is a whole number, not {quoted(self.seed)}.")
        if not (isinstance(self.move_seconds, Real) and 0 < self.move_seconds <= 86_400):
            raise InputError(
                f"A move's limit is above 0 s and at most a day, not {quoted(self.move_seconds)}."
            )
        if self.scheduler is not None:
            require_extra("cluster", "distributed")


def _paths(given: Iterable[StrPath]) -> list[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _whole(value: object, what: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{what} is a whole number from {low} to {high:,}, not {quoted(value)}.")
    return int(value)


def _check_seats(adapter: GameAdapter, entrants: int, seats: int) -> int:
    seats = _whole(seats, f"With {entrants} agents, the number of seats", 2, entrants)
    adapter.check_seats(seats)
    if (tables := comb(entrants, seats)) > MAX_TABLES:
        raise InputError(
            f"{entrants} agents make {tables:,} tables of {seats}, and the limit is {MAX_TABLES:,}."
        )
    return seats


def _adapter(
    entrants: Sequence[Entrant],
    rules: AnyRules,
    dice: michigan.Start | None,
    goal: int | None,
    move_seconds: float,
    seats: int,
) -> GameAdapter:
    sources: list[Any] = [entrant.source for entrant in entrants]
    chosen = load_game(
        rules, goal, usual_goal=lambda: next(filter(None, map(table_goal, sources)), None)
    )
    if isinstance(chosen, michigan.Rules):
        if isinstance(dice, str) or not isinstance(dice, Iterable):
            dice = _whole(
                michigan.USUAL_DICE if dice is None else dice, "The number of dice", 1, MAX_DICE
            )
            return Michigan(chosen, dice, move_seconds, seats)
        start = tuple(_whole(count, "The number of dice", 1, MAX_DICE) for count in dice)
        return Michigan(chosen, start, move_seconds, seats)
    if dice is not None:
        raise InputError("The number of dice belongs to liar's dice. A Pig game has a goal.")
    return Pig(chosen, move_seconds)
