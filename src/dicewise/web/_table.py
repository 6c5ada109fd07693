"""One live table: its seats, and the changes that people and agents make to its game.

Every change is checked, stored and only then shown, under one lock. So racing requests make one
move, and nobody sees a move that a crash could take back.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from dicewise.web._agent_task import AgentTask
from dicewise.web._agents import AgentPool
from dicewise.web._game import NO_MOVE
from dicewise.web._limits import NO_SUCH_GAME, Limits, RefusedError
from dicewise.web._menu import about
from dicewise.web._presence import Presence
from dicewise.web._progress import Progress
from dicewise.web._rules_pages import house_rules, rules_page
from dicewise.web._seats import Seat, agent_title, digest, distinct, new_secret
from dicewise.web._store import Json, Store, StoredGame


class LiveTable:
    def __init__(
        self,
        game: StoredGame,
        log: list[Json],
        store: Store,
        pool: AgentPool,
        limits: Limits,
        quiet_seconds: float,
    ) -> None:
        self.id, self.setup, self.seats = game.id, game.setup, game.seats
        self.rematch = game.rematch
        self.progress = Progress.restore(game.setup, len(game.seats), log)
        self.about = about(game.setup)
        self._house_rules = house_rules(game.setup.load_rules())
        self.presence = Presence(len(self.seats), limits, quiet_seconds)
        self.erased = False
        self.agents = AgentTask(self.id, pool, game.setup, self._move_for_agent)
        self._store, self._pool, self._limits = store, pool, limits
        self._lock = asyncio.Lock()
        self._changed = time.monotonic()
        self._next_change = asyncio.Event()
        self._last_move: dict[int, int] = {}
        """Who made it, by the version that it answered."""
        self._shown_absences: object = self._absences()
        self._shown_rounds = self.progress.play.showdowns

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def host(self) -> int:
        return next(number for number, seat in enumerate(self.seats) if seat.holder)

    @property
    def over(self) -> bool:
        return self.progress.winner is not None

    @property
    def started(self) -> bool:
        """No die is shown until every seat is taken, so opening a friend's link reveals none."""
        return self.over or not any(seat.empty for seat in self.seats)

    @property
    def busy(self) -> bool:
        return self.agents.busy or self._lock.locked()

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        async with self._lock:
            if self.erased:
                raise RefusedError(404, NO_SUCH_GAME)
            yield

    def seat_of(self, holder: str) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat.holder == holder), None)

    def is_away(self, number: int) -> bool:
        return self.presence.quiet_seconds(number) > self._limits.absent_seconds

    def from_the_door(self, seat: int) -> Json:
        """What someone who has a link to this seat may see before they use it."""
        return {
            **self.about,
            "coach": self.setup.coach,
            "rules": self.setup.rules,
            "rules_page": rules_page(self.setup.load_rules()),
            "goal": self.setup.goal,
            "dice": self.setup.starting_dice(len(self.seats)),
            "players": [other.to_json() for other in self.seats],
            "winner": self.progress.winner,
            "host": self.host,
            "seat": seat,
            "seated": self.seats[seat].holder is not None,
        }

    def view(self, seat: int, since: int = 0) -> Json:
        """Its `showdowns` leave out those of the first `since` rounds."""
        players = [
            other.to_json()
            | {
                "abandoned": self._abandoned(number),
                "resigned": number in self.progress.resigned,
                "may_hand_over": self._why_not_hand_over(seat, number) is None,
                "may_invite": seat == self.host and other.unclaimed and not self.over,
                "invitation_id": other.invitation_id,
            }
            for number, other in enumerate(self.seats)
        ]
        return {
            "id": self.id,
            **self.about,
            "seat": seat,
            **self.progress.view(seat, self.names, started=self.started, since=since),
            "players": players,
            "host": self.host,
            "started": self.started,
            "coach": self.setup.coach,
            "house_rules": self._house_rules,
            "pace": self.setup.pace,
            "call_seconds": self.setup.pace + self._limits.call_seconds,
            "may_interrupt": self._may_interrupt(seat),
            "rematch": self.rematch,
        } | ({"legal": None} if self.seats[seat].agent else {})

    def check_turn(self, seat: int) -> None:
        self._check_in_play()
        if self.seats[seat].agent:
            raise RefusedError(409, "An agent is playing your seat. Take it back first.")
        if self.progress.turn != seat:
            raise RefusedError(409, "It is not your turn.")

    async def move(self, seat: int, version: int, data: Json | None) -> Json:
        """Make a person's move, or with none a forfeit, and return their new view."""
        async with self.changing():
            progress, play = self.progress, self.progress.play
            if (first := self._last_move.get(version, seat)) != seat:
                raise RefusedError(409, f"Too late: {self.names[first]} moved first.")
            if version != progress.version:
                raise RefusedError(
                    409, f"The game has moved on: it is at version {progress.version}."
                )
            move = (
                play.read_interruption(seat, data) if data and self._may_interrupt(seat) else None
            )
            if move is None:
                self.check_turn(seat)
                move = play.forfeit(NO_MOVE) if data is None else play.read(data)
            await self._commit(seat, *progress.after(move))
            return self.view(seat)

    async def resign(self, seat: int) -> None:
        async with self.changing():
            self._check_in_play()
            if self.progress.is_out(seat):
                raise RefusedError(409, "You are out of this game already.")
            await self._commit(seat, *self.progress.resign(seat))

    async def delete(self, number: int) -> None:
        """Take the game out of a person's history. When it is in nobody's, it is erased."""
        async with self.changing():
            seats = self._with(number, deleted=True)
            if all(seat.deleted for seat in seats if seat.holder):
                await self._store.erase(self.id, self.rematch)
                self.erased = True
                self.presence.hang_up()
                self.agents.dismiss()
            elif self.over or self.progress.is_out(number):
                await self._reseat(seats)
            else:
                await self._commit(number, *self.progress.resign(number), seats)

    async def invite(self, asker: int, number: int) -> str:
        """A new invitation to a seat, in place of any other."""
        async with self.changing():
            self._check_seat(number)
            if asker != self.host:
                raise RefusedError(403, "Only the host makes invitations.")
            if self.over:
                raise RefusedError(409, "The game is over. Invite them to its rematch.")
            if not self.seats[number].unclaimed:
                raise RefusedError(409, f"That seat is {self.names[number]}'s.")
            invitation = new_secret()
            await self._reseat(self._with(number, invitation=digest(invitation)))
            return invitation

    def invited_seat(self, invitation: str, holder: str | None) -> int:
        """The seat that an invitation opens for a `holder`, who may be in it already."""
        code, own = digest(invitation), self.seat_of(holder) if holder else None
        seat = next((n for n, seat in enumerate(self.seats) if seat.invitation == code), None)
        if seat is None:
            raise RefusedError(
                401,
                "This invitation is not valid. Was the whole link copied? If so, the host has "
                "made a newer one.",
            )
        if own not in (None, seat):
            raise RefusedError(
                409, "You already have a seat at this table. The link is for a friend's browser."
            )
        if own is None and self.seats[seat].holder:
            raise RefusedError(
                410,
                "Someone has already used this invitation. If that was you, go to the browser "
                "where you did, and choose “Play on another device” under “Your seat”. If it was "
                "not you, someone else is in your seat: ask for a new table.",
            )
        return seat

    async def join(self, invitation: str, holder: str, name: str | None) -> int:
        async with self.changing():
            number = self.invited_seat(invitation, holder)
            await self._take(number, holder, name)
            return number

    async def join_late(self, number: int, code: str, holder: str, name: str | None) -> None:
        """Seat someone whose invitation, by its digest, has just opened the game before."""
        async with self.changing():
            if self.seats[number].invitation == code:
                await self._take(number, holder, name)

    async def change_holder(self, holder: str, to: str) -> None:
        async with self._lock:
            if (number := self.seat_of(holder)) is not None and not self.erased:
                await self._reseat(self._with(number, holder=to))

    async def hand_over(self, asker: int, number: int, agent: str) -> None:
        """Let an agent play a seat: one's own, or one that is abandoned."""
        async with self.changing():
            self._check_seat(number)
            if refusal := self._why_not_hand_over(asker, number):
                raise refusal
            self._pool.check_room([agent])
            seat = self.seats[number]
            name = seat.name if seat.person else distinct(agent_title(agent), self.names)
            self.agents.failed.pop(number, None)
            await self._reseat(self._with(number, agent=agent, name=name))

    async def take_back(self, number: int) -> None:
        async with self.changing():
            self.presence.touch(number)
            if self.seats[number].agent and not self.over:
                await self._reseat(self._with(number, agent=None))

    def publish(self) -> None:
        self._shown_absences = self._absences()
        streams = self.presence.streams
        since, self._shown_rounds = self._shown_rounds, self.progress.play.showdowns
        news = {seat: json.dumps(self.view(seat, since)) for seat in {s.seat for s in streams}}
        for stream in streams:
            if stream.is_far_behind:
                stream.start_again(json.dumps(self.view(stream.seat)))
            else:
                stream.send(news[stream.seat])

    def wake(self) -> None:
        if self.started and not self.erased:
            self.agents.show(self.progress, self.seats)

    def sweep(self) -> None:
        """See to whatever changes by time alone."""
        if self._absences() != self._shown_absences:
            self.publish()
        if self.agents.working:
            return
        if (turn := self.progress.turn) is not None and self.seats[turn].agent:
            self.wake()  # It failed to start, or its move could not be stored.
        elif self._still_for(self._limits.idle_seconds):
            self.agents.dismiss()

    def _check_seat(self, number: int) -> None:
        if not 0 <= number < len(self.seats):
            raise RefusedError(404, f"The seats run from 0 to {len(self.seats) - 1}.")

    def _check_in_play(self) -> None:
        if self.over:
            raise RefusedError(409, "The game is over.")
        if not self.started:
            raise RefusedError(409, "The game starts when every seat is taken.")

    def _why_not_hand_over(self, asker: int, number: int) -> RefusedError | None:
        if self.over:
            return RefusedError(409, "The game is over.")
        if self.progress.is_out(number):
            return RefusedError(409, f"{self.names[number]} is out of the game.")
        if asker != number and not self._abandoned(number):
            return RefusedError(409, f"{self.names[number]} is still at the table.")
        if self.seats[number].empty and asker != self.host and self._host_attends():
            return RefusedError(403, "While the host is here, only they can give away a seat.")
        return None

    def _host_attends(self) -> bool:
        has_left = self.is_away(self.host) or self.progress.is_out(self.host)
        return not (has_left or self._still_for(self._limits.dawdle_seconds))

    def _abandoned(self, number: int) -> bool:
        seat = self.seats[number]
        if self.over or self.progress.is_out(number):
            return False
        if seat.agent:
            return number in self.agents.failed
        on_turn = self.started and self.progress.turn == number
        dawdles = on_turn and self._still_for(self._limits.dawdle_seconds)
        return seat.empty or self.is_away(number) or dawdles

    def _absences(self) -> object:
        """All in a view that time can change."""
        abandoned = [number for number in range(len(self.seats)) if self._abandoned(number)]
        return abandoned, self.started or self._host_attends()

    def _still_for(self, seconds: float) -> bool:
        return time.monotonic() - self._changed > seconds

    def _with(self, number: int, **changes: Any) -> tuple[Seat, ...]:
        seat = replace(self.seats[number], **changes)
        return (*self.seats[:number], seat, *self.seats[number + 1 :])

    async def _take(self, number: int, holder: str, name: str | None) -> None:
        seat = self.seats[number]
        if seat.holder is None and self.seat_of(holder) is None:
            name = distinct(name or seat.name, self.names[:number] + self.names[number + 1 :])
            # A game that ended without them is its stand-in's, even if that never had a turn.
            late = {"stood_in": seat.stood_in or seat.agent} if self.over else {"agent": None}
            self.presence.touch(number)
            await self._reseat(self._with(number, name=name, holder=holder, **late))

    async def _move_for_agent(self, progress: Progress, seats: tuple[Seat, ...], move: Any) -> None:
        def is_due() -> bool:  # Any change meanwhile has been shown to the agents too.
            return progress is self.progress and seats is self.seats and not self.erased

        if not is_due():
            return
        # A change ends the wait. Otherwise the delay of the next move would give away that an
        # agent had been about to call.
        with suppress(TimeoutError):
            async with asyncio.timeout(self._changed + self._agents_wait() - time.monotonic()):
                await self._next_change.wait()
        async with self._lock:
            if is_due():
                number = progress.play.mover(move)
                seat = seats[number]
                by = seat.agent if seat.person else None
                changed = self._with(number, stood_in=by) if by != seat.stood_in else ()
                await self._commit(number, *progress.after(move, by), changed)

    def _agents_wait(self) -> float:
        """Seconds after a change. It is the same whichever agent moves, and whatever the move."""
        progress = self.progress
        # Once every person is out, nobody need wait: a page replays the rest at its own pace.
        if not any(seat.person and not progress.is_out(n) for n, seat in enumerate(self.seats)):
            return 0
        callers = [n for n in progress.interrupters if self._may_interrupt(n)]
        may_call = progress.scripted_move is None and not all(map(self.is_away, callers))
        return self.setup.pace * progress.play.beats + self._limits.call_seconds * may_call

    def _may_interrupt(self, seat: int) -> bool:
        return seat in self.progress.interrupters and not self.seats[seat].agent

    async def _commit(
        self, mover: int, progress: Progress, entries: list[Json], seats: tuple[Seat, ...] = ()
    ) -> None:
        version = self.progress.version + 1
        await self._store.add_entries(self.id, version, entries, progress.winner, seats)
        self._last_move = {self.progress.version: mover}
        self.progress, self.seats = progress, seats or self.seats
        self._show_change()

    async def _reseat(self, seats: tuple[Seat, ...]) -> None:
        await self._store.set_seats(self.id, seats)
        self.seats = seats
        self._show_change()

    def _show_change(self) -> None:
        self._changed = time.monotonic()
        self._next_change.set()
        self._next_change = asyncio.Event()
        self.publish()
        self.wake()
