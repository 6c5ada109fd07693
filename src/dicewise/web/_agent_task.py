"""The task that shows a table's agents each moment of their game, and hands in their moves."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from dicewise._support.errors import DicewiseError
from dicewise._support.text import printable
from dicewise.web._agents import AgentPool, SeatedAgents
from dicewise.web._limits import RefusedError
from dicewise.web._progress import Progress
from dicewise.web._seats import Seat, Setup

_log = logging.getLogger("dicewise")

_RETRY_SECONDS = 30

_Seats = tuple[Seat, ...]


class AgentTask:
    def __init__(
        self,
        table: str,
        pool: AgentPool,
        setup: Setup,
        hand_in: Callable[[Progress, _Seats, Any], Awaitable[None]],
    ) -> None:
        self.failed: dict[int, float] = {}
        """When the agent in each seat last failed to start."""
        self._table, self._hand_in = table, hand_in
        self._agents = SeatedAgents(pool, setup)
        self._unseen: deque[tuple[Progress, _Seats] | None] = deque()  # None: let them go.
        self._task: asyncio.Task[None] | None = None

    @property
    def working(self) -> bool:
        return self._task is not None

    @property
    def busy(self) -> bool:
        return self.working or bool(self._agents)

    def show(self, progress: Progress, seats: _Seats) -> None:
        if self.busy or any(seat.agent for seat in seats):
            self._queue((progress, seats))
        if progress.winner is not None:
            self.dismiss()

    def dismiss(self) -> None:
        """Let the agents go, once they have caught up. The next `show` seats new ones."""
        if self.busy:
            self._queue(None)

    async def close(self) -> None:
        if self._task is None:
            await self._agents.dismiss()
        else:
            self._task.cancel()  # A child process that is still thinking ends with the server.

    def _queue(self, moment: tuple[Progress, _Seats] | None) -> None:
        self._unseen.append(moment)
        self._task = self._task or asyncio.create_task(self._run())

    async def _run(self) -> None:
        try:
            while self._unseen:
                moment = self._unseen.popleft()
                await (self._attend(*moment) if moment else self._agents.dismiss())
        except Exception:
            _log.exception("The agents at table %s stopped, and will be tried again.", self._table)
            self._unseen.clear()
        finally:
            self._task = None

    async def _attend(self, progress: Progress, seats: _Seats) -> None:
        turn, play = progress.turn, progress.play
        if turn is not None:
            for number, seat in enumerate(seats):
                await self._seat(
                    progress, number, None if number in progress.resigned else seat.agent
                )
        elif play.winner is None:
            return  # It ended by resignation, so the game has nothing new to show.
        move = None if turn is None or seats[turn].person else progress.scripted_move
        if move is None:
            move = await self._agents.consult(play, len(seats))
        if move is not None and seats[play.mover(move)].agent:
            await self._hand_in(progress, seats, move)

    async def _seat(self, progress: Progress, number: int, agent: str | None) -> None:
        if time.monotonic() - self.failed.get(number, -_RETRY_SECONDS) < _RETRY_SECONDS:
            return
        try:
            await self._agents.seat(progress.play, number, agent)
        except (DicewiseError, RefusedError) as error:
            if number not in self.failed:
                said = printable(str(error))
                _log.warning("Table %s cannot seat %s: %s", self._table, agent, said)
            self.failed[number] = time.monotonic()
        else:
            self.failed.pop(number, None)
