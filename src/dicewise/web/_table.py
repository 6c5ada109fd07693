"""One live table: its seats, its moves, and the task that plays its agents.

Every change is checked, stored and only then shown, under one lock. So racing requests make one
move, and nobody sees a move that a crash could take back.
"""

import asyncio
import json
import logging
import time
from collections import deque
from dataclasses import replace
from typing import Any

from dicewise._support.errors import DicewiseError
from dicewise._support.text import printable
from dicewise.web._agents import AgentPool, SeatedAgents
from dicewise.web._game import WebGame
from dicewise.web._limits import Limits, RefusedError
from dicewise.web._menu import about, family, title
from dicewise.web._presence import Presence
from dicewise.web._seats import Seat, digest, distinct
from dicewise.web._store import Json, Store, StoredGame

_log = logging.getLogger("dicewise")

_RETRY_SECONDS = 30


class LiveTable:
    def __init__(
        self, game: StoredGame, log: list[Json], store: Store, pool: AgentPool, limits: Limits
    ) -> None:
        self.id, self.setup, self.seats = game.id, game.setup, game.seats
        self.rematch = game.rematch
        self.play: WebGame = family(game.setup).restore(game.setup, log)
        self.about = about(game.setup)
        self.version = len(log) - 1
        self.presence = Presence(len(self.seats), limits)
        self.lock = asyncio.Lock()
        self.host = next(number for number, seat in enumerate(self.seats) if seat.person)
        self._store, self._pool, self._limits = store, pool, limits
        self._agents = SeatedAgents(pool, game.setup)
        self._changed = time.monotonic()
        self._unseen: deque[WebGame] = deque()  # Moments that the agents have yet to look at.
        self._task: asyncio.Task[None] | None = None
        self._failed: dict[int, float] = {}  # When the agent in each seat last failed to start.
        self._shown_abandoned: list[int] = []

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def started(self) -> bool:
        """No die is shown until every seat is taken, so opening a friend's link reveals none."""
        return not any(seat.empty for seat in self.seats)

    @property
    def busy(self) -> bool:
        return self._task is not None or bool(self._agents) or self.lock.locked()

    def seat_of(self, token: str) -> int | None:
        held = digest(token)
        return next((n for n, seat in enumerate(self.seats) if seat.token == held), None)

    def view(self, seat: int) -> Json:
        return {
            "id": self.id,
            **self.about,
            "version": self.version,
            "seat": seat,
            **self.play.view(seat, self.names, started=self.started),
            "players": [
                player_to_json(other) | {"abandoned": self._abandoned(number)}
                for number, other in enumerate(self.seats)
            ],
            "host": self.host,
            "started": self.started,
            "coach": self.setup.coach,
            "pace": self.setup.pace,
            "rematch": self.rematch,
        } | ({"legal": None} if self.seats[seat].agent else {})

    def check_turn(self, seat: int) -> None:
        if self.play.winner is not None:
            raise RefusedError(409, "The game is over.")
        if not self.started:
            raise RefusedError(409, "The game starts when every seat is taken.")
        if self.seats[seat].agent:
            raise RefusedError(409, "An agent is playing your seat. Take it back first.")
        if self.play.turn != seat:
            raise RefusedError(409, "It is not your turn.")

    async def move(self, seat: int, version: int, data: Json) -> Json:
        """Make a person's move, and return their new view."""
        async with self.lock:
            if version != self.version:
                raise RefusedError(409, f"The game has moved on: it is at version {self.version}.")
            self.check_turn(seat)
            await self._commit(self.play.read(data))
            return self.view(seat)

    def invited_seat(self, invitation: str, token: str | None) -> int:
        """The seat that an invitation opens for the holder of `token`, who may be in it already."""
        code, own = digest(invitation), self.seat_of(token) if token else None
        seat = next((n for n, seat in enumerate(self.seats) if seat.invitation == code), None)
        if seat is None:
            raise RefusedError(401, "This invitation is not valid. Was the whole link copied?")
        if own not in (None, seat):
            raise RefusedError(
                409, "You already have a seat at this table. The link is for a friend's browser."
            )
        if own is None and self.seats[seat].token:
            raise RefusedError(
                410,
                "Someone has already used this invitation. If it was not you, someone else "
                "is in your seat: ask for a new table.",
            )
        return seat

    async def join(self, invitation: str, token: str, name: str | None) -> int:
        async with self.lock:
            number = self.invited_seat(invitation, token)
            seat = self.seats[number]
            if seat.token is None:
                others = self.names[:number] + self.names[number + 1 :]
                name = distinct(name or seat.name, others)
                self.presence.touch(number)
                await self._reseat(
                    number, replace(seat, name=name, token=digest(token), agent=None)
                )
            return number

    async def hand_over(self, asker: int, number: int, agent: str) -> None:
        """Let an agent play a seat: one's own, or, for the host, one that is abandoned."""
        async with self.lock:
            if not 0 <= number < len(self.seats):
                raise RefusedError(404, f"The seats run from 0 to {len(self.seats) - 1}.")
            if self.play.winner is not None:
                raise RefusedError(409, "The game is over.")
            host_left = self._abandoned(self.host) or self.seats[self.host].agent
            if asker not in (number, self.host) and not host_left:
                raise RefusedError(403, "Only the host can hand another seat to an agent.")
            if asker != number and not self._abandoned(number):
                raise RefusedError(409, f"{self.names[number]} is still at the table.")
            self._pool.check_room([agent])
            seat = replace(self.seats[number], agent=agent)
            if not seat.person:
                seat = replace(seat, name=distinct(title(agent), self.names))
            self._failed.pop(number, None)
            await self._reseat(number, seat)

    async def take_back(self, number: int) -> None:
        async with self.lock:
            if self.seats[number].agent:
                await self._reseat(number, replace(self.seats[number], agent=None))

    def publish(self) -> None:
        self._shown_abandoned = self._abandoned_seats()
        streams = self.presence.streams
        views = {seat: json.dumps(self.view(seat)) for seat in {s.seat for s in streams}}
        for stream in streams:
            stream.send(views[stream.seat])

    def wake(self) -> None:
        """Set the agents going, if there are any and they are not at it already."""
        if self.started and (self._agents or any(seat.agent for seat in self.seats)):
            self._unseen.append(self.play)
            self._task = self._task or asyncio.create_task(self._run_agents())

    def sweep(self) -> None:
        """See to whatever changes by time alone."""
        if self._abandoned_seats() != self._shown_abandoned:
            self.publish()
        turn = self.play.turn
        if self._task is not None:
            return
        if turn is not None and self.seats[turn].agent:
            self.wake()  # It failed to start, or its move could not be stored.
        elif self._agents and time.monotonic() - self._changed > self._limits.idle_seconds:
            self._task = asyncio.create_task(self._run_agents(dismiss=True))

    async def close(self) -> None:
        if self._task is None:
            await self._agents.dismiss()
        else:
            self._task.cancel()  # A child process that is still thinking ends with the server.

    def _abandoned_seats(self) -> list[int]:
        return [number for number in range(len(self.seats)) if self._abandoned(number)]

    def _abandoned(self, number: int) -> bool:
        seat = self.seats[number]
        if self.play.winner is not None or self.play.is_out(number):
            return False
        if seat.agent:
            return number in self._failed
        on_turn = self.started and self.play.turn == number
        return (
            seat.empty
            or self.presence.quiet_seconds(number) > self._limits.absent_seconds
            or (on_turn and time.monotonic() - self._changed > self._limits.dawdle_seconds)
        )

    async def _commit(self, move: Any) -> None:
        play, entry = self.play.after(move)
        await self._store.add_move(self.id, self.version + 1, entry, play.winner)
        self.play, self.version = play, self.version + 1
        self._show_change()

    async def _reseat(self, number: int, seat: Seat) -> None:
        seats = (*self.seats[:number], seat, *self.seats[number + 1 :])
        await self._store.set_seats(self.id, seats)
        self.seats = seats
        self._show_change()

    def _show_change(self) -> None:
        self._changed = time.monotonic()
        self.publish()
        self.wake()

    async def _run_agents(self, dismiss: bool = False) -> None:
        try:
            if dismiss:
                await self._agents.dismiss()
            while self._unseen:
                play = self._unseen.popleft()
                await self._attend(play)
                if play.winner is not None:
                    await self._agents.dismiss()
        except Exception:
            _log.exception("The agents at table %s stopped, and will be tried again.", self.id)
            self._unseen.clear()
        finally:
            self._task = None

    async def _attend(self, play: WebGame) -> None:
        """Show the agents one moment of the game, and play the one on turn."""
        seats = self.seats
        if play.winner is None:
            for number, seat in enumerate(seats):
                await self._seat_agent(play, number, seat.agent)
        move = await self._agents.consult(play, len(seats))
        if move is None or play is not self.play:
            return
        # Once every person is out, nobody need wait: a page replays the rest at its own pace.
        if any(seat.person and not play.is_out(number) for number, seat in enumerate(seats)):
            await asyncio.sleep(self._changed + self.setup.pace * play.beats - time.monotonic())
        async with self.lock:
            # A change of seats has queued this moment again.
            if play is self.play and seats is self.seats:
                await self._commit(move)

    async def _seat_agent(self, play: WebGame, number: int, agent: str | None) -> None:
        if time.monotonic() - self._failed.get(number, -_RETRY_SECONDS) < _RETRY_SECONDS:
            return
        try:
            await self._agents.seat(play, number, agent)
        except (DicewiseError, RefusedError) as error:
            if number not in self._failed:
                _log.warning("Table %s cannot seat %s: %s", self.id, agent, printable(str(error)))
            self._failed[number] = time.monotonic()
            self.publish()
        else:
            self._failed.pop(number, None)


def player_to_json(seat: Seat) -> Json:
    return {"name": seat.name, "person": seat.person, "agent": seat.agent, "empty": seat.empty}
