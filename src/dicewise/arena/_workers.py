"""Playing jobs in many processes, and taking their results in the schedule's order."""

import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Protocol, Self

from dicewise._support.child import Child
from dicewise._support.errors import ChildError, DicewiseError, InputError
from dicewise._support.usercode import describe_error
from dicewise.arena._jobs import Games, JobPlayer
from dicewise.arena._schedule import Job, Schedule

_ATTEMPTS = 3
_CLOSE_SECONDS = 60.0
# For each worker: jobs in hand, so that it never idles, and jobs held back for order.
_QUEUED, _HELD = 2, 8


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many jobs it can play at once."""

    def submit(self, job: Job) -> Future[Games]: ...


def in_order(jobs: Iterable[Job], pool: Pool) -> Generator[Games, None, None]:
    """Each job's games, once and in order. Memory holds only a few jobs for each worker."""
    pending: deque[Future[Games]] = deque()
    for job in jobs:
        pending.append(pool.submit(job))
        while pending:
            busy = [future for future in pending if not future.done()]
            if pending[0].done():
                yield pending.popleft().result()
            elif len(busy) >= _QUEUED * pool.size or len(pending) >= _HELD * pool.size:
                wait(busy, timeout=1, return_when=FIRST_COMPLETED)
            else:
                break
    while pending:
        yield pending.popleft().result()


def pack(schedule: Schedule) -> bytes:
    """A plan for another process. Classes and functions from a notebook go by value."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(schedule))
    except Exception as error:
        raise InputError(
            f"An agent cannot be sent to another process ({describe_error(error)}). "
            "Use one job, or enter it as FILE.py:NAME."
        ) from error


def _dealer_for(packed: bytes) -> JobPlayer:
    return JobPlayer(pickle.loads(packed))


class Worker:
    """A `JobPlayer` in a child process, which starts when it is first needed, and again if it dies.

    The child is a fresh interpreter that never imports the caller's script, so that needs no
    `__main__` guard.
    """

    def __init__(self, build: Callable[..., JobPlayer], *args: object) -> None:
        self._recipe = build, args
        self._child: Child | None = None
        self._killed = False

    def play(self, job: Job) -> Games:
        failure = "was stopped"
        for _ in range(_ATTEMPTS):
            if self._killed:
                break
            try:
                self._child = self._child or Child(self._recipe[0], *self._recipe[1], limited=False)
                games: Games = self._child.call("play", job)
            except ChildError as error:
                failure = str(error)
            else:
                return games
        raise DicewiseError(f"A worker failed {_ATTEMPTS} times on the same games: it {failure}.")

    def close(self) -> None:
        """Let the players close, then end."""
        if self._child and self._child.alive:
            with suppress(ChildError):
                self._child.call("close", seconds=_CLOSE_SECONDS)
        self.kill()

    def kill(self) -> None:
        self._killed = True
        if self._child:
            self._child.close()


class Workers:
    """Up to `size` workers on this machine."""

    def __init__(self, schedule: Schedule, size: int) -> None:
        self.size = size
        packed = pack(schedule)
        self._workers = [Worker(_dealer_for, packed) for _ in range(size)]
        self._threads = [ThreadPoolExecutor(1) for _ in range(size)]
        self._queues: list[list[Future[Games]]] = [[] for _ in range(size)]

    def submit(self, job: Job) -> Future[Games]:
        self._queues = [[f for f in queue if not f.done()] for queue in self._queues]
        if job.learners:
            chosen = job.rotation % self.size  # Where that rotation's learners live.
        else:
            chosen = min(range(self.size), key=lambda number: len(self._queues[number]))
        future = self._threads[chosen].submit(self._workers[chosen].play, job)
        self._queues[chosen].append(future)
        return future

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        running = [future for queue in self._queues for future in queue if not future.cancel()]
        try:
            if failure is None:
                wait(running)
                for worker in self._workers:
                    worker.close()
        finally:
            self._kill()
            while wait(running, timeout=0.05).not_done:  # One may have been starting just then.
                self._kill()
            for thread in self._threads:
                thread.shutdown()

    def _kill(self) -> None:
        for worker in self._workers:
            worker.kill()
