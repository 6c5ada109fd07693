"""Carrying out a plan: take up what was saved, play the rest, and count each deal once."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from itertools import islice, tee, zip_longest
from typing import Any

from dicewise import __version__
from dicewise.arena._contest import Conduct
from dicewise.arena._dealer import Bench, Dealer
from dicewise.arena._journal import Journal
from dicewise.arena._plan import Batch, Block, Plan
from dicewise.arena._sources import Files, fingerprint
from dicewise.arena._sprt import Sprt, Verdict, judge
from dicewise.arena._tally import Summary, Tally
from dicewise.arena._workers import Games, Workers, in_order

Progress = Callable[[float, float], None]
Play = Callable[[Iterator[Batch]], Iterator[Games]]


class Run:
    """Results are counted in the plan's order, so a test stops at the same deal on any machine."""

    def __init__(self, plan: Plan, files: Files, sprt: Sprt | None, progress: Progress | None):
        self.tally = Tally(len(plan.entrants))
        self.verdict: Verdict | None = None
        self._plan, self._files, self._sprt, self._progress = plan, files, sprt, progress
        self._blocks = plan.blocks()

    @property
    def finished(self) -> bool:
        answered = self.verdict is not None and self.verdict.answer != "undecided"
        return answered or self.tally.games == self._plan.games * self._plan.tables

    def resume(self, journal: Journal, move_seconds: float) -> None:
        for saved, block in zip(
            journal.resume(self._settings(move_seconds)), self._blocks, strict=False
        ):
            for winners in saved.winners:
                self._count(block, winners)
            self.tally.add_conduct(block.table, saved.conduct)
        self._report()

    def play(self, journal: Journal, play: Play) -> None:
        plan = self._plan
        ahead, blocks = tee(self._blocks)
        results = play(plan.batch(block, r) for block in ahead for r in range(plan.seats))
        for block in blocks:
            rotations = list(islice(results, plan.seats))
            self._files.check_unchanged()
            summary = Summary([], [Conduct() for _ in block.table])
            for games in zip_longest(*rotations):
                summary.add([game for game in games if game is not None])
                self._count(block, summary.winners[-1])
                if self.finished:
                    break
            self.tally.add_conduct(block.table, summary.conduct)
            journal.add(summary)
            self._report()
            if self.finished:
                return

    def _count(self, block: Block, winners: list[int]) -> None:
        self.tally.add_deal(block.table, winners)
        # Part of a deal gives some seats and not others, so it can decide nothing.
        if self._sprt and (len(winners) == self._plan.seats or self.verdict is None):
            self.verdict = judge(self._sprt, self.tally.samples(0)[0], self._plan.seats)

    def _report(self) -> None:
        if self._progress:
            total = self._plan.games * self._plan.tables
            done = self.tally.games / total
            if self.verdict:  # A test is as far along as its ratio is towards a bound.
                done = max(done, *(self.verdict.llr / bound for bound in self.verdict.test.bounds))
            self._progress(min(total, round(done * total)), total)

    def _settings(self, move_seconds: float) -> dict[str, Any]:
        """All that could change a result. Jobs and the scheduler cannot."""
        plan = self._plan
        return {
            "dicewise": __version__,
            "agents": [entrant.name for entrant in plan.entrants],
            **plan.contest.settings(),
            "seats": plan.seats,
            "games": plan.games,
            "seed": plan.seed,
            "sprt": self._sprt and asdict(self._sprt),
            "record": plan.keeps_records,
            "move-seconds": move_seconds,
            "files": self._files.fingerprints(),
            "code": [
                ["the game", plan.contest.fingerprint()],
                *([entrant.label, fingerprint(entrant.source)] for entrant in plan.entrants),
            ],
        }


def venue(
    plan: Plan, bench: Bench, files: Files, jobs: int, scheduler: object
) -> AbstractContextManager[Play]:
    """Where the batches are played: in this process, in workers, or on a cluster."""
    if jobs == 1 and scheduler is None:
        return _here(plan, bench)
    bench.close()
    return _elsewhere(plan, files, jobs, scheduler)


@contextmanager
def _here(plan: Plan, bench: Bench) -> Iterator[Play]:
    dealer = Dealer(plan, bench)
    try:
        yield lambda batches: map(dealer.play, batches)
    finally:
        dealer.close()


@contextmanager
def _elsewhere(plan: Plan, files: Files, jobs: int, scheduler: object) -> Iterator[Play]:
    with Workers(plan, jobs) as workers:
        if scheduler is None:
            yield lambda batches: in_order(batches, workers)
        else:
            from dicewise.arena._cluster import Cluster

            with Cluster(scheduler, plan, files.paths, workers) as cluster:
                yield lambda batches: in_order(batches, cluster)
