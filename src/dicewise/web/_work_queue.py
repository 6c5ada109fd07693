"""Where the coach and the solver do their slow work, out of the tables' way."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from typing import TypeVar

from fastapi import Request

from dicewise.web._limits import RefusedError
from dicewise.web._request_checks import address_of

_T = TypeVar("_T")

# With two, one address cannot hold up the rest. More would only take turns with the server.
_THREADS = 2

_request: ContextVar[Request] = ContextVar("request")


async def note_request(request: Request) -> None:
    """A dependency of every route, by which the queue knows whose work it is given."""
    _request.set(request)


class WorkQueue:
    """Addresses take turns, each with one job at a time. So do the routes that one address uses.

    A job passes its route's lock, its address's lock and then a semaphore. Each of those is first
    come, first served, and holds at most one job from each of the locks before it.
    """

    def __init__(self, most_waiting: int) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, "work_queue")
        self._free_threads = asyncio.Semaphore(_THREADS)
        self._most = most_waiting
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._waiting = Counter[Hashable]()

    async def do(self, work: Callable[[], _T]) -> _T:
        """Do it for the present request, unless its caller hangs up before its turn."""
        request = _request.get()
        address = address_of(request.scope)
        route = address, request.scope["route"].path
        if self._waiting[route] >= self._most:
            raise RefusedError(
                429, f"Your address has {self._most} questions waiting. Ask again.", retry_seconds=5
            )
        async with AsyncExitStack() as turn:
            async with _while_connected(request):
                await turn.enter_async_context(self._holding(route))
                await turn.enter_async_context(self._holding(address))
                await turn.enter_async_context(self._free_threads)
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    @asynccontextmanager
    async def _holding(self, key: Hashable) -> AsyncIterator[None]:
        self._waiting[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                yield
        finally:
            self._waiting[key] -= 1
            if not self._waiting[key]:
                del self._waiting[key], self._locks[key]


@asynccontextmanager
async def _while_connected(request: Request) -> AsyncIterator[None]:
    async def listen(deadline: asyncio.Timeout) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        deadline.reschedule(0)

    try:
        if await request.is_disconnected():
            raise TimeoutError
        async with asyncio.timeout(None) as deadline:
            listener = asyncio.create_task(listen(deadline))
            try:
                yield
            finally:
                listener.cancel()
    except TimeoutError:
        raise RefusedError(408, "The caller has hung up.") from None
