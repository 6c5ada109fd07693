"""A table's agents. They think on threads, so a slow one holds up only its own table."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from dicewise.agents._referee import dismiss
from dicewise.web._limits import Limits, RefusedError
from dicewise.web._play import Play
from dicewise.web._roster import Roster
from dicewise.web._seats import Setup

_T = TypeVar("_T")


class Agency:
    """What every crew shares: the roster, the threads, and the allowance of child processes."""

    def __init__(self, roster: Roster, limits: Limits) -> None:
        self.roster = roster
        self.processes = 0
        self._most = limits.child_processes
        # Threads start only when all are busy, and a table keeps at most one busy.
        self._threads = ThreadPoolExecutor(limits.open_games, "agent")

    def check_room(self, agents: Sequence[str]) -> None:
        if self.processes + sum(map(self.roster.needs_process, agents)) > self._most:
            raise RefusedError(
                429,
                f"This server runs at most {self._most} Soar and guest agents at once. "
                "Choose a built-in agent, or wait for a game to end.",
                retry_seconds=60,
            )

    async def run(self, work: Callable[..., _T], *args: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *args)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True, slots=True)
class _Hired:
    name: str
    agent: Any


class Crew:
    """Used by one task at a time: its table's."""

    def __init__(self, agency: Agency, setup: Setup) -> None:
        self._agency = agency
        self._setup = setup
        self._hired: dict[int, _Hired] = {}

    def __bool__(self) -> bool:
        return bool(self._hired)

    async def seat(self, play: Play, seat: int, name: str | None) -> None:
        """See that the agent called `name`, or none, is in this seat."""
        if seat in self._hired and self._hired[seat].name != name:
            await self._let_go(seat)
        if name is None or seat in self._hired:
            return
        agency = self._agency
        spec = agency.roster.spec(self._setup, name)
        agency.check_room([name])
        agency.processes += agency.roster.needs_process(name)
        try:
            self._hired[seat] = _Hired(name, await agency.run(play.hire, spec))
        except BaseException:
            agency.processes -= agency.roster.needs_process(name)
            raise

    async def consult(self, play: Play, players: int) -> Any:
        """Let the agents look, and return the move of the one on turn, if any."""
        agents = [self._hired[n].agent if n in self._hired else None for n in range(players)]
        if play.turn in self._hired or play.watched(agents):
            return await self._agency.run(play.consult, agents)
        return None

    async def dismiss(self) -> None:
        for seat in list(self._hired):
            await self._let_go(seat)

    async def _let_go(self, seat: int) -> None:
        hired = self._hired.pop(seat)
        try:
            await self._agency.run(dismiss, [hired.agent])
        finally:
            self._agency.processes -= self._agency.roster.needs_process(hired.name)
