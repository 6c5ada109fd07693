"""A child process's own side: answering calls, and ending with all that it started."""

import ctypes
import faulthandler
import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import IO, NoReturn

from dicewise._support.errors import ChildError, InputError
from dicewise._support.opened import opened_since
from dicewise._support.usercode import describe_error

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 1, 4, 36


is_serving = False
"""Whether this process is a child."""


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return message if size and len(message) == size else None


def serve(parent: int, tells_opened: bool = True) -> None:
    """The child's whole life: build the object, then answer calls until the parent is gone."""
    global is_serving
    is_serving = True
    tied = sys.platform == "linux"
    if tied:
        _leave_a_supervisor(parent)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    served = None
    opened_since()
    while (request := receive(requests)) is not None:
        try:
            target, args, seconds = pickle.loads(request)
            if seconds and not tied:
                # Ends an orphan even while it is stuck in C code that holds the GIL.
                faulthandler.dump_traceback_later(seconds + 5, exit=True)
            if isinstance(target, str):
                value = getattr(served, target)(*args)
            else:
                served, value = target(*args), None
            opened = opened_since()
            has_news = tells_opened and (opened.read or opened.written)
            reply = pickle.dumps((None, value, opened if has_news else None))
        except InputError as error:
            reply = pickle.dumps((type(error), str(error), None))
        except BaseException as error:
            reply = pickle.dumps((ChildError, f"raised {describe_error(error)}", None))
        if not tied:
            faulthandler.cancel_dump_traceback_later()
        send(replies, reply)


def _leave_a_supervisor(parent: int) -> None:
    """Fork, and return in the new process. The old one stays to clear up, and runs no user's code.

    Linux hands it every orphan below it, even a daemon, and tells it when the parent dies.
    """
    prctl, awaited = ctypes.CDLL(None).prctl, {signal.SIGTERM, signal.SIGCHLD}
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    prctl(_PR_SET_CHILD_SUBREAPER, 1)
    prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != parent:
        os._exit(1)
    if not (child := os.fork()):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, awaited)
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        return
    while True:
        if signal.sigwait(awaited) == signal.SIGTERM:
            os.kill(child, signal.SIGKILL)
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                _end_the_rest()
                prctl(_PR_SET_DUMPABLE, 0)
                _end_as(os.waitstatus_to_exitcode(ended[1]))


def _end_the_rest() -> None:
    with suppress(ChildProcessError):  # None is left.
        while True:
            os.waitpid(-1, os.WNOHANG)
            import psutil  # Only now, as few children start any process.

            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()


def _end_as(code: int) -> NoReturn:
    if code < 0:
        with suppress(OSError):  # SIGKILL has no handler to reset.
            signal.signal(-code, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        signal.raise_signal(-code)
    os._exit(code)
