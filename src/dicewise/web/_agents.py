"""A table's agents. They think on threads, so a slow one holds up only its own table."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from dicewise import michigan
from dicewise._support.errors import InputError
from dicewise.agents import BUILT_IN, check_rules, dismiss, load_agent
from dicewise.web._game import WebGame
from dicewise.web._limits import Limits, RefusedError
from dicewise.web._menu import AgentMenu
from dicewise.web._seats import Setup

_T = TypeVar("_T")


class AgentPool:
    """What all tables share: the menu, the threads, and the allowance of child processes."""

    def __init__(self, menu: AgentMenu, limits: Limits) -> None:
        self.menu = menu
        self.processes = 0
        self._most = limits.child_processes
        # Threads start only when all are busy, and a table keeps at most one busy.
        self._threads = ThreadPoolExecutor(limits.open_games, "agent")

    def check_room(self, agents: Sequence[str]) -> None:
        if self.processes + sum(map(self.menu.needs_process, agents)) > self._most:
            raise RefusedError(
                429,
                f"This server runs at most {self._most} Soar and FILE.py agents at once. "
                "Choose a built-in agent, or wait for a game to end.",
                retry_seconds=60,
            )

    async def check_agent(self, setup: Setup, seats: int, name: str) -> None:
        spec, rules = self.menu.spec(setup, name), setup.load_rules()
        is_apart = self.menu.needs_process(name)
        # A process is slow to start, and any agent that needs one plays the Michigan game.
        if not isinstance(rules, michigan.Rules) or (
            is_apart and (name in BUILT_IN or rules == michigan.MICHIGAN)
        ):
            return
        self.check_room([name])
        self.processes += is_apart
        try:
            why = await self.run(_refusal, spec, rules, setup.starting_dice(seats))
        finally:
            self.processes -= is_apart
        if why:  # The words of any but a built-in agent may hold a path on the server.
            why = why if name in BUILT_IN else f"{name} cannot play by these rules."
            raise InputError(f"{why.partition('. ')[0].rstrip('.')}. Choose another agent.")

    async def run(self, work: Callable[..., _T], *args: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *args)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _refusal(spec: str, rules: michigan.Rules, dice: Sequence[int]) -> str | None:
    agent = None
    try:
        check_rules([agent := load_agent(spec)], rules, dice)
    except InputError as error:
        return str(error)
    finally:
        dismiss([agent])
    return None


@dataclass(frozen=True, slots=True)
class _Seated:
    name: str
    agent: Any


class SeatedAgents:
    """Used by one task at a time: its table's."""

    def __init__(self, pool: AgentPool, setup: Setup) -> None:
        self._pool = pool
        self._setup = setup
        self._seated: dict[int, _Seated] = {}

    def __bool__(self) -> bool:
        return bool(self._seated)

    async def seat(self, play: WebGame, seat: int, name: str | None) -> None:
        """See that the agent called `name`, or none, is in this seat."""
        if seat in self._seated and self._seated[seat].name != name:
            await self._dismiss(seat)
        if name is None or seat in self._seated:
            return
        pool = self._pool
        spec = pool.menu.spec(self._setup, name)
        pool.check_room([name])
        pool.processes += pool.menu.needs_process(name)
        try:
            self._seated[seat] = _Seated(name, await pool.run(play.load_agent, spec))
        except BaseException:
            pool.processes -= pool.menu.needs_process(name)
            raise

    async def consult(self, play: WebGame, players: int) -> Any:
        """Let the agents look, and return the move of the one on turn, if any."""
        agents = [self._seated[n].agent if n in self._seated else None for n in range(players)]
        if play.turn in self._seated or play.watched(agents):
            return await self._pool.run(play.consult, agents)
        return None

    async def dismiss(self) -> None:
        for seat in list(self._seated):
            await self._dismiss(seat)

    async def _dismiss(self, seat: int) -> None:
        seated = self._seated.pop(seat)
        try:
            await self._pool.run(dismiss, [seated.agent])
        finally:
            self._pool.processes -= self._pool.menu.needs_process(seated.name)
