"""The thread that holds every child to the limit on its memory.

What counts is the memory that a child and its descendants really hold. A limit on address space
would refuse PyTorch or JAX, which reserve far more than they use.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from dicewise._support.files import MEGABYTE

_POLL_SECONDS = 0.05
_POLLS_A_CENSUS = 10


@dataclass(frozen=True, slots=True)
class _Limit:
    megabytes: int
    exceeded: Callable[[], object]


_limits: dict[int, _Limit] = {}
_lock = threading.Lock()
_thread: threading.Thread | None = None


def hold_to(pid: int, megabytes: int, exceeded: Callable[[], object]) -> None:
    """Call `exceeded` once, if the process goes past the limit before `release`."""
    global _thread
    with _lock:
        _limits[pid] = _Limit(megabytes, exceeded)
        if _thread is None or not _thread.is_alive():
            _thread = threading.Thread(target=_watch, name="memory", daemon=True)
            _thread.start()


def release(pid: int) -> None:
    _limits.pop(pid, None)


def _watch() -> None:
    global _thread
    while True:
        time.sleep(_POLL_SECONDS)
        with _lock:
            if not _limits:
                _thread = None
                return
        families = _families()
        for _ in range(_POLLS_A_CENSUS):
            for pid, family in families.items():
                if (limit := _limits.get(pid)) and _exceeds(family, limit.megabytes * MEGABYTE):
                    release(pid)
                    limit.exceeded()
            if not _limits.keys() <= families.keys():
                break
            time.sleep(_POLL_SECONDS)


def _families() -> dict[int, list[psutil.Process]]:
    """Each child with its descendants, from one pass over the machine's processes."""
    families: dict[int, list[psutil.Process]] = {pid: [] for pid in list(_limits)}
    children: defaultdict[int, list[psutil.Process]] = defaultdict(list)
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            (families[pid] if pid in families else children[process.ppid()]).append(process)
    for family in families.values():
        for member in family:
            family += children.pop(member.pid, [])
    return families


def _exceeds(family: list[psutil.Process], limit: int) -> bool:
    def total(size: Callable[[psutil.Process], int]) -> int:
        sizes = []
        for process in family:
            with suppress(psutil.Error):
                sizes.append(size(process))
        return sum(sizes)

    def share(process: psutil.Process) -> int:
        """Slower to find, but pages that forked processes share count once."""
        with suppress(psutil.AccessDenied, AttributeError):
            return int(getattr(process.memory_full_info(), "pss"))  # noqa: B009 - Linux's alone.
        return process.memory_info().rss

    return total(lambda process: process.memory_info().rss) > limit and total(share) > limit
