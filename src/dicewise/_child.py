"""An object in a child process, for code that may crash, hang or print.

The child is a fresh interpreter, not a fork, so none of the parent's memory (and no hidden die)
is in it. It is no sandbox: it runs with the user's rights.
"""

import contextlib
import ctypes
import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from typing import IO, Any

from dicewise._errors import DicewiseError, InputError
from dicewise._usercode import describe_error

START_SECONDS = 60.0

_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from dicewise._child import _serve; _serve(int(sys.argv[1]))"
)
_PR_SET_PDEATHSIG = 1

_Process = subprocess.Popen[bytes]


class ChildError(DicewiseError):
    """A call failed. The message reads on from a subject: "took more than 5 s"."""


class Child:
    """Builds `factory(*args)` in a child process, and calls its methods there.

    An `InputError` raised there is raised here. Any other failure is a `ChildError`. After a crash
    or a time-out `alive` is false, and the next call starts a new child. What the child prints
    goes to standard error, or nowhere if `quiet`.
    """

    def __init__(
        self,
        factory: Callable[..., object],
        *args: object,
        start_seconds: float = START_SECONDS,
        quiet: bool = False,
    ) -> None:
        self._recipe = (factory, args)
        self._start_seconds = start_seconds
        self._quiet = quiet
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
        self.close()
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_attend, args=(self._replies, self._quiet), daemon=True).start()
        started = self._replies.get()
        if isinstance(started, OSError):
            raise ChildError(f"could not start: {started}")
        self._process = started
        self._stop = weakref.finalize(self, _stop, started)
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
                _send(process.stdin, request)
            reply = self._replies.get(timeout=seconds)
        except queue.Empty:
            self.close()
            raise ChildError(f"took more than {seconds:g} s") from None
        except BaseException:
            self.close()  # Interrupted: its answer would be taken for that of the next call.
            raise
        if reply is None:
            self.close()
            raise ChildError(_cause_of_death(process.returncode))
        try:
            error, value = pickle.loads(reply)
        except Exception as unreadable:
            raise ChildError("returned something that cannot leave its process") from unreadable
        if error is not None:
            raise error(value)
        return value


def _cause_of_death(code: int) -> str:
    if code < 0:
        return f"crashed ({signal.strsignal(-code) or f'signal {-code}'})"
    return f"ended its process (exit code {code})"


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes | None:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return message if size and len(message) == size else None


def _attend(replies: "queue.SimpleQueue[Any]", quiet: bool) -> None:
    """Start the child and relay its replies.

    Linux ties a child's life to the thread that started it, so this one does, and outlasts it.
    """
    try:
        process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, str(os.getpid()), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env={"PYTHONHASHSEED": "0", **os.environ},  # Sets iterate alike in every run.
            start_new_session=True,  # Ctrl-C is the parent's to handle.
        )
    except OSError as error:
        replies.put(error)
        return
    replies.put(process)
    assert process.stdout is not None
    with process.stdout:
        while (reply := _receive(process.stdout)) is not None:
            replies.put(reply)
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)  # Its own exit code says more than that of our kill.
    replies.put(None)


def _stop(process: _Process) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)  # With whatever it started.
    process.kill()
    process.wait()
    assert process.stdin is not None
    with contextlib.suppress(OSError):
        process.stdin.close()


def _serve(parent: int) -> None:
    """The child's whole life: build the object, then answer calls until the parent is gone."""
    tied = sys.platform == "linux" and not ctypes.CDLL(None).prctl(
        _PR_SET_PDEATHSIG, signal.SIGKILL
    )
    if tied and os.getppid() != parent:
        return
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    served = None
    while (request := _receive(requests)) is not None:
        try:
            target, args, seconds = pickle.loads(request)
            if seconds and not tied:
                # Ends an orphan even while it is stuck in C code that holds the GIL.
                faulthandler.dump_traceback_later(seconds + 5, exit=True)
            if isinstance(target, str):
                reply = pickle.dumps((None, getattr(served, target)(*args)))
            else:
                served, reply = target(*args), pickle.dumps((None, None))
        except InputError as error:
            reply = pickle.dumps((type(error), str(error)))
        except BaseException as error:
            reply = pickle.dumps((ChildError, f"raised {describe_error(error)}"))
        if not tied:
            faulthandler.cancel_dump_traceback_later()
        _send(replies, reply)
