"""Every table on the server: opening them, finding them, and putting idle ones away."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace

from dicewise.web._agents import AgentPool
from dicewise.web._limits import NO_SUCH_GAME, Limits, RefusedError
from dicewise.web._menu import AgentMenu
from dicewise.web._progress import Progress
from dicewise.web._seats import Device, Seat, Setup, digest, distinct, unnamed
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
        self._started = time.time()

    async def open(
        self, setup: Setup, seats: Sequence[Seat], *, rematch_of: str | None = None
    ) -> LiveTable:
        opening = Progress.opening(setup, len(seats))
        self._pool.check_room([seat.agent for seat in seats if seat.agent])
        game = StoredGame(secrets.token_hex(8), setup, tuple(seats), now := time.time(), now)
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
                        raise RefusedError(404, NO_SUCH_GAME)
                    with damage_if_it_fails():
                        quiet = self._quiet_seconds(stored[0])
                        table = LiveTable(*stored, self.store, self._pool, self.limits, quiet)
                    self._tables[game] = table
                    table.wake()
        if self._tables[game].erased:
            raise RefusedError(404, NO_SUCH_GAME)
        return self._tables[game]

    async def invited_seat(self, table: LiveTable, invitation: str, holder: str | None) -> int:
        """The seat that an invitation opens, unless the host has replaced it in a rematch."""
        number = table.invited_seat(invitation, holder)
        if table.seats[number].unclaimed:
            while table.rematch:
                table = await self.find(table.rematch)
                table.invited_seat(invitation, holder)
        return number

    async def join(self, table: LiveTable, invitation: str, holder: str, name: str | None) -> int:
        """Take an invited seat, here and in every rematch that has followed."""
        await self.invited_seat(table, invitation, holder)
        number = await table.join(invitation, holder, name)
        while table.rematch:
            table = await self.find(table.rematch)
            await table.join_late(number, digest(invitation), holder, name)
        return number

    async def rematch(self, table: LiveTable, asker: int) -> str:
        """The next game to be played with the same seats and tokens. All who ask get that one."""
        if not table.over:
            raise RefusedError(409, "A rematch follows a finished game.")
        holder = table.seats[asker].holder
        while True:
            async with table.changing():
                if table.rematch is None:
                    setup, seats = replace(table.setup, guided=False), _next_seats(table, asker)
                    rematch = await self.open(setup, seats, rematch_of=table.id)
                    rematch.presence.carry_over(table.presence)
                    table.rematch = rematch.id
                    table.publish()
                    return table.rematch
                table = await self.find(table.rematch)
            if table.seats[asker].holder != holder:
                raise RefusedError(
                    409, "You deleted the game, so its rematch has no seat for you. Ask for a link."
                )
            if not table.over:
                await table.take_back(asker)
                return table.id

    async def delete(self, table: LiveTable, seat: int) -> None:
        await table.delete(seat)
        for earlier in self._tables.values() if table.erased else ():
            if earlier.rematch == table.id:
                earlier.rematch = table.rematch
                earlier.publish()

    async def merge(self, holder: str, into: str, devices: Sequence[Device]) -> None:
        """Give all of one holder's seats to another, and with them store these devices."""
        async with self._loading:
            if await self.store.share_a_table(holder, into):
                raise RefusedError(
                    409,
                    "That link is another player's: the two of you have sat at one table. "
                    "If both were you, open it in a private window.",
                )
            await self.store.move_seats(holder, into, devices)
        # A table in memory has its own copy, and may meanwhile have passed that to a rematch.
        while held := [
            t for t in self._tables.values() if t.seat_of(holder) is not None and not t.erased
        ]:
            for table in held:
                await table.change_holder(holder, into)

    async def check_agent(self, setup: Setup, seats: int, name: str) -> None:
        """Raises `InputError` unless this table can seat it, and it can play by these rules."""
        await self._pool.check_agent(setup, seats, name)

    async def agents_on_offer(self, setup: Setup, seats: int) -> list[str]:
        return await self._pool.on_offer(setup, seats)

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

    def hang_up(self, device: str | None = None) -> None:
        """End one device's streams, or all: the server would wait for them before it stopped."""
        for table in self._tables.values():
            table.presence.hang_up(device)

    async def close(self) -> None:
        await asyncio.gather(*(table.agents.close() for table in self._tables.values()))
        self._pool.close()
        self.work_queue.close()

    def _quiet_seconds(self, game: StoredGame) -> float:
        """For a table that is not in memory. After a restart, players get time to come back."""
        since = game.moved if game.winner is not None else max(game.moved, self._started)
        return max(0.0, time.time() - since)


def _next_seats(table: LiveTable, asker: int) -> list[Seat]:
    """A stand-in stays only for someone who is not there. Whoever deleted the game is left out."""
    seats = []
    for number, seat in enumerate(table.seats):
        if seat.deleted and number != asker:
            name = distinct(unnamed(number), table.names[:number] + table.names[number + 1 :])
            seat = Seat(name=name, person=True, agent=seat.agent)
        is_there = number == asker or (seat.holder and not table.is_away(number))
        agent = None if is_there else seat.agent
        seats.append(replace(seat, agent=agent, stood_in=None, deleted=False))
    return seats
