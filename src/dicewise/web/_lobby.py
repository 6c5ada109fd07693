"""Every table on the server: opening them, finding them, and putting idle ones away."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace

from dicewise.web._agents import AgentPool
from dicewise.web._limits import Limits, RefusedError
from dicewise.web._menu import AgentMenu, family
from dicewise.web._seats import Seat, Setup
from dicewise.web._store import Store, StoredGame, damage_if_it_fails
from dicewise.web._table import LiveTable
from dicewise.web._work_queue import WorkQueue


class Lobby:
    def __init__(self, store: Store, menu: AgentMenu, limits: Limits) -> None:
        self.store, self.menu, self.limits = store, menu, limits
        self.work_queue = WorkQueue(limits.questions)
        self._pool = AgentPool(menu, limits)
        self._tables: dict[str, LiveTable] = {}
        self._opening = asyncio.Lock()
        self._loading = asyncio.Lock()

    async def open(
        self, setup: Setup, seats: Sequence[Seat], *, rematch_of: str | None = None
    ) -> LiveTable:
        opening = family(setup).opening(setup, len(seats))
        self._pool.check_room([seat.agent for seat in seats if seat.agent])
        game = StoredGame(secrets.token_hex(8), setup, tuple(seats), time.time())
        async with self._opening:
            since = time.time() - 3600 * self.limits.open_hours
            if await self.store.count_open(since) >= self.limits.open_games:
                raise RefusedError(
                    429,
                    f"This server takes {self.limits.open_games:,} open games. Finish one, or "
                    f"wait: a game stops counting {self.limits.open_hours:g} hours after its "
                    "last move.",
                    retry_seconds=60,
                )
            await self.store.add_game(game, opening, rematch_of)
        return await self.find(game.id)

    async def find(self, game: str) -> LiveTable:
        """A table, brought back from the store if need be, with its agents playing on."""
        if game not in self._tables:
            async with self._loading:
                if game not in self._tables:
                    stored = await self.store.load(game)
                    if stored is None:
                        raise RefusedError(404, "There is no such game on this server.")
                    with damage_if_it_fails():
                        table = LiveTable(*stored, self.store, self._pool, self.limits)
                    self._tables[game] = table
                    table.wake()
        return self._tables[game]

    async def rematch(self, table: LiveTable) -> str:
        """The next game with the same seats and tokens. Everyone who asks gets the same one."""
        async with table.lock:
            if table.play.winner is None:
                raise RefusedError(409, "A rematch follows a finished game.")
            if table.rematch is None:
                seats = [replace(seat, invitation=None) for seat in table.seats]
                table.rematch = (await self.open(table.setup, seats, rematch_of=table.id)).id
                table.publish()
            return table.rematch

    async def check_agent(self, setup: Setup, name: str) -> None:
        """Raises `InputError` unless this table can seat it, and it can play by these rules."""
        await self._pool.check_agent(setup, name)

    def check_stream_room(self) -> None:
        if sum(len(t.presence.streams) for t in self._tables.values()) >= self.limits.streams:
            raise RefusedError(
                429, f"This server takes {self.limits.streams} live streams.", retry_seconds=10
            )

    async def sweep_for_ever(self) -> None:
        while True:
            await asyncio.sleep(self.limits.sweep_seconds)
            for table in list(self._tables.values()):
                if table.busy or table.presence.quiet_seconds() < self.limits.idle_seconds:
                    table.sweep()
                else:
                    del self._tables[table.id]

    def hang_up(self) -> None:
        """End every stream, or the server would wait for them before it stopped."""
        for table in self._tables.values():
            for stream in list(table.presence.streams):
                table.presence.disconnect(stream)

    async def close(self) -> None:
        await asyncio.gather(*(table.close() for table in self._tables.values()))
        self._pool.close()
        self.work_queue.close()
