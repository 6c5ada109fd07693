"""Where the coach and the solver do their slow work, out of the tables' way."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from dicewise.web._limits import RefusedError

_T = TypeVar("_T")


class WorkQueue:
    """One thread, and a short queue for it: more threads would only take turns with the server."""

    def __init__(self, most_waiting: int) -> None:
        self._thread = ThreadPoolExecutor(1, "work_queue")
        self._most = most_waiting
        self._waiting = 0

    async def do(self, work: Callable[[], _T]) -> _T:
        if self._waiting >= self._most:
            raise RefusedError(
                429, f"The coach has {self._most} questions waiting. Ask again.", retry_seconds=5
            )
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
