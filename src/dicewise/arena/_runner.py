"""Carrying out a schedule: take up what was saved, play the rest, and count each deal once."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import asdict
from itertools import islice, tee, zip_longest
from typing import Any

from dicewise._support.memory_limit import memory_limit
from dicewise._support.text import listing, printable
from dicewise._support.watched_files import Files
from dicewise.arena._adapter import Conduct
from dicewise.arena._jobs import Games, JobPlayer, PlayerPool
from dicewise.arena._journal import Journal
from dicewise.arena._schedule import Block, Job, Schedule
from dicewise.arena._sprt import Evidence, Sprt, Verdict
from dicewise.arena._tally import Summary, Tally
from dicewise.arena._workers import Workers, in_order

Progress = Callable[[float, float], None]
Play = Callable[[Iterator[Job]], Generator[Games, None, None]]

_log = logging.getLogger("dicewise")


class Runner:
    """Results count in the schedule's order, so a test stops at the same deal anywhere."""

    def __init__(
        self, schedule: Schedule, files: Files, sprt: Sprt | None, progress: Progress | None
    ):
        self.tally = Tally(len(schedule.entrants))
        self.found_learning: dict[int, Block] = {}
        """Entrants that did not say whether they learn, with the block that showed it."""
        self.change: str | None = None
        """How a player differs from the one that played the saved games, if one does."""
        self.changed_work: str | None = None
        """The same, if that player is the user's own."""
        self._schedule, self._files, self._sprt, self._progress = schedule, files, sprt, progress
        self._blocks = schedule.blocks()
        self._evidence = sprt and Evidence(sprt, schedule.seats)

    @property
    def verdict(self) -> Verdict | None:
        return self._evidence.verdict if self._evidence else None

    @property
    def finished(self) -> bool:
        answered = self.verdict is not None and self.verdict.answer != "undecided"
        return answered or self.tally.games == self._schedule.games * self._schedule.tables

    def resume(self, journal: Journal, move_seconds: float) -> None:
        """Count the saved games. If a player has changed since, note that, and play no more."""
        opened: dict[str, str | None] = {}
        for saved, block in zip(
            journal.resume(self._settings(move_seconds)), self._blocks, strict=False
        ):
            for winners in saved.winners:
                self._count(block, winners)
            self._take_in(block, saved)
            opened |= saved.opened
        if self.tally.games:
            self.changed_work = journal.changed_work or self._files.changed_since(
                opened, self._schedule.method.lists_files
            )
            self.change = self.changed_work or journal.changed_built_in
        if self.finished and not self.changed_work:
            _log.warning(
                "%s", printable(f"{journal.path} holds this run, finished. No game was played.")
            )
        self._report()

    def play(self, journal: Journal, play: Play) -> None:
        while self._play_on(journal, play):
            pass

    def _play_on(self, journal: Journal, play: Play) -> bool:
        """To the end, or until a new learner means that jobs in hand must be played again."""
        schedule, learners = self._schedule, len(self.found_learning)
        ahead, self._blocks = tee(self._blocks)
        jobs = (
            schedule.job(block, rotation, self._learners_in(block))
            for block in ahead
            for rotation in range(schedule.seats)
        )
        with closing(play(jobs)) as results:
            for block in self._blocks:
                journal.add(self._sum_up(block, list(islice(results, schedule.seats))))
                self._report()
                if self.finished:
                    break
                if news := list(self.found_learning)[learners:]:
                    names = printable(listing((schedule.entrants[n].label for n in news), "and"))
                    _log.warning("%s may learn, so its games run in order, on this machine.", names)
                    return True
        return False

    def _learners_in(self, block: Block) -> dict[int, int]:
        said = {number: 0 for number in block.table if self._schedule.entrants[number].learns}
        found = {
            number: first.deals.start if first.table == block.table else 0
            for number, first in self.found_learning.items()
            if number in block.table
        }
        return said | found

    def _sum_up(self, block: Block, rotations: list[Games]) -> Summary:
        for games in rotations:
            self._files.notice(games.opened)
        self._files.check_unchanged()
        learners = {number for games in rotations for number in games.learners}
        conduct = [Conduct() for _ in block.table]
        news = sorted(learners - self.found_learning.keys())
        summary = Summary([], conduct, news, self._files.news())
        for deal in zip_longest(*(games.played for games in rotations)):
            summary.add([game for game in deal if game is not None], self.tally.games)
            self._count(block, summary.winners[-1])
            if self.finished:
                break
        self._take_in(block, summary)
        return summary

    def _take_in(self, block: Block, summary: Summary) -> None:
        self.tally.add_conduct(block.table, summary.conduct)
        if self._schedule.method.finds_learners:
            self.found_learning |= dict.fromkeys(summary.learners, block)

    def _count(self, block: Block, winners: list[int]) -> None:
        self.tally.add_deal(block.table, winners)
        # Part of a deal gives some seats and not others, so it can decide nothing.
        if self._evidence and len(winners) == self._schedule.seats:
            self._evidence.add(winners.count(0))

    def _report(self) -> None:
        if self._progress:
            total = self._schedule.games * self._schedule.tables
            done = self.tally.games / total
            if self.verdict:  # A test is as far along as its ratio is towards a bound.
                done = max(done, *(self.verdict.llr / bound for bound in self.verdict.test.bounds))
            self._progress(min(total, round(done * total)), total)

    def _settings(self, move_seconds: float) -> dict[str, Any]:
        """All that could change a result, but for the seed. Jobs and the scheduler cannot."""
        schedule = self._schedule
        return {
            "agents": [entrant.name for entrant in schedule.entrants],
            **schedule.adapter.settings(),
            "seats": schedule.seats,
            "games": schedule.games,
            "sprt": self._sprt and asdict(self._sprt),
            "record": schedule.keeps_records,
            "move-seconds": move_seconds,
            "memory-limit": memory_limit(),
            "files": self._files.fingerprints(),
            "built-in": schedule.adapter.editions([e.source for e in schedule.entrants]),
            "code": [
                ["the game", schedule.adapter.fingerprint()],
                *([entrant.label, entrant.fingerprint] for entrant in schedule.entrants),
            ],
        }


def place_to_play(
    schedule: Schedule, pool: PlayerPool, files: Files, jobs: int, scheduler: object
) -> AbstractContextManager[Play]:
    """Where the jobs are played: in this process, in workers, or on a cluster."""
    if jobs == 1 and scheduler is None:
        return _here(schedule, pool)
    pool.close()
    return _elsewhere(schedule, files, jobs, scheduler)


@contextmanager
def _here(schedule: Schedule, pool: PlayerPool) -> Iterator[Play]:
    with closing(JobPlayer(schedule, pool)) as player:
        yield lambda jobs: (player.play(job) for job in jobs)


@contextmanager
def _elsewhere(schedule: Schedule, files: Files, jobs: int, scheduler: object) -> Iterator[Play]:
    with Workers(schedule, jobs) as workers:
        if scheduler is None:
            yield lambda jobs: in_order(jobs, workers)
        else:
            from dicewise.arena._cluster import Cluster

            with Cluster(scheduler, schedule, files.paths, workers) as cluster:
                yield lambda jobs: in_order(jobs, cluster)
