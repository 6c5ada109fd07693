"""Playing jobs on a Dask cluster.

A Dask task hands its job to a child process of that worker, the same as a local job. So every
thread of a worker fills a core, and agents share no state with each other or with the worker.
Dask runs a lost task again, and since a job always gives the same games, that is harmless.
"""

import logging
import os
import pickle
import secrets
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from distributed import Client, get_worker

from dicewise import __version__
from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import MEGABYTE
from dicewise._support.memory_limit import MEMORY_VARIABLE, memory_limit
from dicewise._support.opened import Opened
from dicewise._support.text import shorten
from dicewise.arena._jobs import Games, JobPlayer
from dicewise.arena._schedule import Job, Schedule
from dicewise.arena._workers import Worker, Workers, pack

MAX_MEGABYTES = 500

_CONNECT_SECONDS = 10
_POLL_SECONDS, _POLLS_A_REMINDER = 1, 60
# A client that is killed never says that its run is over, so workers tidy up after a silence.
_IDLE_SECONDS = 120

_log = logging.getLogger("dicewise")


@dataclass(frozen=True, slots=True)
class _Bundle:
    """All that a worker needs for a run. Files and `folder` go by their paths on the client."""

    run: str
    version: str
    schedule: bytes
    folder: str
    files: dict[str, bytes]
    megabytes: int


class Cluster:
    """Sends jobs to a scheduler, except those of learners, which stay with `local`."""

    def __init__(
        self, scheduler: Any, schedule: Schedule, files: Sequence[Path], local: Workers
    ) -> None:
        if sum(file.stat().st_size for file in files) > MAX_MEGABYTES * MEGABYTE:
            raise InputError(f"The agents' files are more than the limit of {MAX_MEGABYTES} MB.")
        self._scheduler, self._local = scheduler, local
        self._bundle = _Bundle(
            run=secrets.token_hex(8),
            version=__version__,
            schedule=pack(_relocated(schedule)),
            folder=_inside(Path.cwd()).as_posix(),
            files={_inside(file).as_posix(): file.read_bytes() for file in files},
            megabytes=memory_limit(),
        )
        self._tasks: set[Any] = set()
        self._stack = ExitStack()
        self._submitted = 0
        self.size = 1

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            client = self._scheduler
            if not isinstance(client, Client):
                client = stack.enter_context(_connect(client))
            self._client = client
            self._check_installations()
            # The result of a task, unlike scattered data, comes back after its worker dies.
            self._sent = client.submit(_keep, self._bundle, pure=False)
            stack.callback(self._leave)
            stack.callback((leaving := threading.Event()).set)
            threading.Thread(target=self._watch_workers, args=(leaving,), daemon=True).start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def submit(self, job: Job) -> Future[Games]:
        if job.learners:
            self.size = max(self.size, self._local.size)
            return self._local.submit(job)
        future: Future[Games] = Future()
        try:
            if self._submitted % (2 * self.size) == 0:  # Workers come and go.
                self.size = max(1, sum(self._client.nthreads().values()))
            task = self._client.submit(_play, self._sent, job, pure=False)
        except Exception as error:
            raise _failure(error) from error
        self._submitted += 1
        self._tasks.add(task)
        task.add_done_callback(lambda done: self._collect(done, future))
        return future

    def _collect(self, task: Any, future: Future[Games]) -> None:
        try:
            future.set_result(task.result())
        except BaseException as error:
            future.set_exception(_failure(error))
        self._tasks.discard(task)
        task.release()

    def _check_installations(self) -> None:
        """Before any task: a worker that cannot unpickle one does not fail it, but drops out."""

        def version() -> str:  # A local function goes by value, so it runs without dicewise.
            try:
                return f"dicewise {__import__('dicewise').__version__}"
            except ImportError:
                return "no dicewise"

        workers = self._client.run(version, on_error="ignore")
        found = {f"The worker at {address}": has for address, has in workers.items()}
        for who, has in ({"The scheduler": self._client.run_on_scheduler(version)} | found).items():
            if has != f"dicewise {__version__}":
                raise InputError(f"{who} has {has}. Install dicewise {__version__} there.")

    def _watch_workers(self, leaving: threading.Event) -> None:
        """Workers may come later, as when a cluster scales itself. Until they do, say so."""
        polls_without = 0
        with suppress(Exception):  # If the scheduler is lost, the tasks fail and say why.
            while not leaving.is_set():
                polls_without = 0 if self._client.nthreads() else polls_without + 1
                if polls_without % _POLLS_A_REMINDER == 1:
                    _log.warning(
                        "The cluster has no workers. Waiting for one; Ctrl-C stops the run."
                    )
                leaving.wait(_POLL_SECONDS)

    def _leave(self) -> None:
        with suppress(Exception):  # The cluster may be gone, and then there is nothing to tidy.
            if self._client.status == "running":
                self._client.cancel([*self._tasks.copy(), self._sent])
                self._client.run(_finish, self._bundle.run, on_error="ignore")


def _connect(address: Any) -> Client:
    # With no address at all, Dask would start a cluster of its own.
    if not address or (isinstance(address, str) and not address.strip()):
        raise InputError("A scheduler's address is like tcp://127.0.0.1:8786, and not empty.")
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None


def _failure(error: BaseException) -> DicewiseError:
    if isinstance(error, DicewiseError):
        hint = ". Name data files with --send." if "FileNotFoundError" in str(error) else ""
        return type(error)(f"On the cluster: {error}{hint}")
    detail = shorten(" ".join(str(error).split()), 300)
    return DicewiseError(f"The cluster failed ({type(error).__name__}: {detail}). See its logs.")


def _inside(path: Path) -> Path:
    """Where a file of the client's goes, in a worker's copy of its folders."""
    return path.relative_to(path.anchor)


def _relocated(schedule: Schedule) -> Schedule:
    """With paths from the current folder, which a worker stands in the copy of."""

    def move(path: Path) -> Path:
        return Path(os.path.relpath(_inside(path), _inside(Path.cwd())))

    entrants = [
        replace(e, source=schedule.adapter.relocate(e.source, move))
        if isinstance(e.source, str)
        else e
        for e in schedule.entrants
    ]
    return replace(schedule, entrants=tuple(entrants))


# The rest runs on the cluster.

_lock = threading.Lock()
_remotes: set["_RemoteWorker"] = set()


class _RemoteWorker:
    """One child process on a Dask worker, with its own copy of the run's files."""

    def __init__(self, bundle: _Bundle) -> None:
        self.run = bundle.run
        self.timer: threading.Timer | None = None  # Running while the remote is idle.
        self._root = TemporaryDirectory(prefix="dicewise-", dir=get_worker().local_directory)
        for name, content in bundle.files.items():
            path = Path(self._root.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        folder = Path(self._root.name, bundle.folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.worker = Worker(_player_in, folder, bundle.schedule, bundle.megabytes)

    def play(self, job: Job) -> Games:
        """The client watches the originals of the copies here, and cannot see any other file."""
        return replace(self.worker.play(job), opened=Opened())

    def close(self) -> None:
        if self.timer:
            self.timer.cancel()
            self.worker.close()
        else:
            self.worker.kill()
        self._root.cleanup()


def _player_in(folder: Path, schedule: bytes, megabytes: int) -> JobPlayer:
    os.environ[MEMORY_VARIABLE] = str(megabytes)
    os.chdir(folder)
    return JobPlayer(pickle.loads(schedule))


def _keep(bundle: _Bundle) -> _Bundle:
    return bundle


def _play(bundle: _Bundle, job: Job) -> Games:
    if bundle.version != __version__:  # It joined after the run began.
        raise InputError(f"a worker has dicewise {__version__}, and this is {bundle.version}.")
    with _lock:
        remote = next((o for o in _remotes if o.run == bundle.run and o.timer), None)
        if remote and remote.timer:
            remote.timer.cancel()
            remote.timer = None
        else:
            _remotes.add(remote := _RemoteWorker(bundle))
    try:
        return remote.play(job)
    finally:
        with _lock:
            remote.timer = threading.Timer(_IDLE_SECONDS, _retire, [remote])
            remote.timer.daemon = True
            remote.timer.start()


def _retire(remote: _RemoteWorker) -> None:
    with _lock:
        if remote.timer is not threading.current_thread() or remote not in _remotes:
            return
        _remotes.remove(remote)
    remote.close()


def _finish(run: str) -> None:
    with _lock:
        done = [remote for remote in _remotes if remote.run == run]
        _remotes.difference_update(done)
    for remote in done:  # Not on the worker's event loop, which an agent's `close` could stall.
        threading.Thread(target=remote.close, daemon=True).start()
