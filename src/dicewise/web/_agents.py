"""A table's agents. They think on threads, so a slow one holds up only its own table."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from dicewise import michigan
from dicewise._support.errors import InputError
from dicewise.agents import BUILT_IN, Agent, check_rules, dismiss, load_agent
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
        # One of each kind never sits down, and is only asked which tables it can play.
        self._spare, self._asking = cache(load_agent), threading.Lock()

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
        if not isinstance(rules, michigan.Rules):
            return
        dice = setup.starting_dice(seats)
        if not self.menu.needs_process(name):
            why = await self.run(self._refusal_at_once, spec, rules, dice)
        elif name in BUILT_IN or rules == michigan.MICHIGAN:
            return  # A process is slow to start, and any agent that needs one plays Michigan.
        else:
            self.check_room([name])
            self.processes += 1
            try:
                why = await self.run(_refusal_from_a_process, spec, rules, dice)
            finally:
                self.processes -= 1
        if why:  # The words of any but a built-in agent may hold a path on the server.
            why = why if name in BUILT_IN else f"{name} cannot play by these rules."
            raise InputError(f"{why.partition('. ')[0].rstrip('.')}. Choose another agent.")

    async def on_offer(self, setup: Setup, seats: int) -> list[str]:
        """The menu for a table. An agent that needs a process is asked only when it is chosen."""
        rules, dice = setup.load_rules(), setup.starting_dice(seats)

        def can_play(name: str) -> bool:
            if not isinstance(rules, michigan.Rules) or self.menu.needs_process(name):
                return True
            return not self._refusal_at_once(self.menu.spec(setup, name), rules, dice)

        return await self.run(lambda: list(filter(can_play, self.menu.choices(setup))))

    def _refusal_at_once(self, spec: str, rules: michigan.Rules, dice: Sequence[int]) -> str | None:
        with self._asking:
            return _refusal(lambda: self._spare(spec), rules, dice)

    async def run(self, work: Callable[..., _T], *args: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *args)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _refusal_from_a_process(spec: str, rules: michigan.Rules, dice: Sequence[int]) -> str | None:
    with ExitStack() as stack:

        def load() -> Agent:
            stack.callback(dismiss, [agent := load_agent(spec)])
            return agent

        return _refusal(load, rules, dice)


def _refusal(load: Callable[[], Agent], rules: michigan.Rules, dice: Sequence[int]) -> str | None:
    try:
        check_rules([load()], rules, dice)
    except InputError as error:
        return str(error)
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
        """Let the agents look, and return the move of the first that makes one."""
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
