"""Stopping as on Ctrl-C, whichever signal asks, and whatever the command is doing just then."""

import _thread
import signal
import sys
import threading
import traceback
from types import FrameType

_RETRY_SECONDS = 0.02


def stop_on_signals() -> None:
    """Docker, a job scheduler or a closed terminal must not lose the work done either.

    Python drops an exception that is raised in a finalizer, or in a callback from C, and Numba's
    compiler runs many of both. So such a signal is sent again.
    """
    last: signal.Signals | None = None

    def send_again() -> None:
        timer = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main, [last])
        timer.daemon = True
        timer.start()

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal last
        last = signal.Signals(number)
        modules = (caller.f_globals.get("__name__") for caller, _ in traceback.walk_stack(frame))
        # LLVM, cut short, may be left locked or without the code that it has just compiled.
        if not any(str(module).startswith("llvmlite.binding") for module in modules):
            raise KeyboardInterrupt
        send_again()

    def dropped(error: "sys.UnraisableHookArgs") -> None:
        if last and isinstance(error.exc_value, KeyboardInterrupt):
            send_again()
        else:
            sys.__unraisablehook__(error)

    sys.unraisablehook = dropped
    for name in "SIGINT", "SIGTERM", "SIGHUP":
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
            signal.signal(number, stop)
