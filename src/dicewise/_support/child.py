"""An object in a child process, for code that may crash, hang, print or eat memory.

The child is a fresh interpreter, not a fork, so none of the parent's memory (and no hidden die)
is in it. It is no sandbox: it runs with the user's rights.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from dicewise._support import PACKAGE, opened as _opened
from dicewise._support.child_side import receive, send
from dicewise._support.errors import ChildError
from dicewise._support.memory_limit import memory_limit

START_SECONDS = 60.0

_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from dicewise._support.child_side import serve; serve(int(sys.argv[1]))"
)
# It loads this dicewise, even if it has its own. Versions of Python pickle a path differently.
_BOOT_ANOTHER = (
    "import sys; paths = sys.path[1:] + sys.argv[2:]; "
    f"sys.path[:] = [{str(PACKAGE.parent)!r}, *paths]; import dicewise; sys.path[:] = paths; "
    "from dicewise._support.child_side import serve; serve(int(sys.argv[1]), tells_opened=False)"
)
_STOP_SECONDS = 5

_Process = subprocess.Popen[bytes]


class OutOfMemoryError(ChildError):
    """The child was ended for going past the limit on its memory."""


class Child:
    """Builds `factory(*args)` in a child process, and calls its methods there.

    An `InputError` raised there is raised here. Any other failure is a `ChildError`. After a crash
    or a time-out `alive` is false, and the next call starts a new child. What the child prints
    goes to standard error, or nowhere if `quiet`. Its memory is `limited`, unless it is dicewise's
    own. Given a `folder`, it works there, has its home there, and imports nothing from the
    parent's working folder. Given another `python`, it imports that one's packages first.
    """

    def __init__(
        self,
        factory: Callable[..., object],
        *args: object,
        start_seconds: float = START_SECONDS,
        quiet: bool = False,
        limited: bool = True,
        folder: Path | None = None,
        python: str | None = None,
    ) -> None:
        self._recipe = (factory, args)
        self._start_seconds = start_seconds
        self._quiet, self._limited, self._folder = quiet, limited, folder
        self._python = python
        self._process: _Process | None = None
        self.start()

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def start(self) -> None:
        """Start afresh, with a newly built object."""
        from dicewise._support import (
            memory as _memory,  # Not at the top: a child imports this module too.
        )

        self.close()
        megabytes = memory_limit()
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        launch = partial(_launch, self._quiet, self._folder, self._python)
        threading.Thread(target=_attend, args=(self._replies, launch), daemon=True).start()
        started = self._replies.get()
        if isinstance(started, OSError):
            raise ChildError(f"could not start: {started}")
        self._process = started
        self._stop = weakref.finalize(self, _stop, started, _memory.release)
        if self._limited:
            _memory.hold_to(
                started.pid, megabytes, partial(_evict, started, self._replies, megabytes)
            )
        try:
            self._ask(*self._recipe, self._start_seconds)
        except BaseException:
            self.close()
            raise

    def call(self, method: str, *args: object, seconds: float | None = None) -> Any:
        """What the method returns, if it does so within `seconds`."""
        if self._process is None:
            self.start()
        return self._ask(method, args, seconds)

    def close(self) -> None:
        if self._process is not None:
            self._process = None
            self._stop()

    def _ask(self, target: object, args: tuple[object, ...], seconds: float | None) -> Any:
        process = self._process
        assert process is not None
        assert process.stdin is not None
        request = pickle.dumps((target, args, seconds))
        try:
            with contextlib.suppress(OSError):  # A dead child is reported by its reader.
                send(process.stdin, request)
            reply = self._replies.get(timeout=seconds)
        except queue.Empty:
            self.close()
            raise ChildError(f"took more than {seconds:g} s") from None
        except BaseException:
            self.close()  # Interrupted: its answer would be taken for that of the next call.
            raise
        if not isinstance(reply, bytes):
            self.close()
            raise reply or ChildError(_cause_of_death(process.returncode))
        try:
            error, value, opened = pickle.loads(reply)
        except Exception as unreadable:
            raise ChildError("returned something that cannot leave its process") from unreadable
        if opened is not None:
            _opened.report(opened)
        if error is not None:
            raise error(value)
        return value


def _cause_of_death(code: int) -> str:
    if code < 0:
        return f"crashed ({signal.strsignal(-code) or f'signal {-code}'})"
    return f"ended its process (exit code {code})"


def _launch(quiet: bool, folder: Path | None, python: str | None) -> _Process:
    paths = [os.path.abspath(path) for path in sys.path]  # noqa: PTH100
    environment = os.environ | {"PYTHONHASHSEED": "0"}  # Sets iterate alike in every run.
    if folder is not None:
        shared = {str(Path.cwd())} - {str(PACKAGE.parent)}
        paths = [path for path in paths if path not in shared]
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "PWD"), str(folder))
    start = [python, "-c", _BOOT_ANOTHER] if python else [sys.executable, "-c", _BOOT]
    return subprocess.Popen(
        [*start, str(os.getpid()), *paths],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        cwd=folder,
        env=environment,
        start_new_session=True,  # Ctrl-C is the parent's to handle.
    )


def _attend(replies: "queue.SimpleQueue[Any]", launch: Callable[[], _Process]) -> None:
    """Start the child and relay its replies.

    Linux ties a child's life to the thread that started it, so this one does, and outlasts it.
    """
    try:
        process = launch()
    except OSError as error:
        replies.put(error)
        return
    replies.put(process)
    assert process.stdout is not None
    with process.stdout:
        while (reply := receive(process.stdout)) is not None:
            replies.put(reply)
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)  # Its own exit code says more than that of our kill.
    replies.put(None)


def _evict(process: _Process, replies: "queue.SimpleQueue[Any]", megabytes: int) -> None:
    replies.put(OutOfMemoryError(f"used more than {megabytes:,} MB of memory (--memory-limit)"))
    process.terminate()


def _stop(process: _Process, release: Callable[[int], None]) -> None:
    release(process.pid)
    process.terminate()  # On Linux, its supervisor then ends whatever it started.
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(_STOP_SECONDS)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    assert process.stdin is not None
    with contextlib.suppress(OSError):
        process.stdin.close()
