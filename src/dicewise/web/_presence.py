"""Who is in touch with a table, and the live streams on which they hear from it."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator

from dicewise.web._limits import Limits

# A reader this far behind skips to the present.
_BACKLOG = 50


class Stream:
    """One connection's queue of views, as JSON text."""

    def __init__(self, seat: int, device: str) -> None:
        self.seat, self.device = seat, device
        self.open = True
        self._views: deque[str] = deque()
        self._news = asyncio.Event()

    @property
    def is_far_behind(self) -> bool:
        return len(self._views) >= _BACKLOG

    def start_again(self, whole_view: str) -> None:
        self._views.clear()
        self.send(whole_view)

    def send(self, view: str) -> None:
        self._views.append(view)
        self._news.set()

    def close(self) -> None:
        self.open = False
        self._news.set()

    async def __aiter__(self) -> AsyncIterator[str]:
        while self.open:
            await self._news.wait()
            self._news.clear()
            while self._views:
                yield self._views.popleft()


class Presence:
    def __init__(self, players: int, limits: Limits, quiet_seconds: float) -> None:
        """Nobody has been in touch for `quiet_seconds`."""
        self.streams: list[Stream] = []
        self._limits = limits
        self._made = time.monotonic()
        self._seen = [self._made - quiet_seconds] * players

    def carry_over(self, earlier: "Presence") -> None:
        """Whoever had left the game before has left its rematch too."""
        now = time.monotonic()
        self._seen = [now - earlier.quiet_seconds(seat) for seat in range(len(self._seen))]

    def touch(self, seat: int) -> None:
        self._seen[seat] = time.monotonic()

    def quiet_seconds(self, seat: int | None = None) -> float:
        """How long a seat, or the whole table, has been out of touch."""
        if any(seat in (None, stream.seat) for stream in self.streams):
            return 0.0
        return time.monotonic() - (
            max(self._made, *self._seen) if seat is None else self._seen[seat]
        )

    def connect(self, seat: int, device: str) -> Stream:
        """A new stream. The seat's oldest gives way to it: that one is likeliest to be dead."""
        own = [stream for stream in self.streams if stream.seat == seat]
        if len(own) >= self._limits.streams_a_seat:
            self.disconnect(own[0])
        self.streams.append(stream := Stream(seat, device))
        return stream

    def hang_up(self, device: str | None = None) -> None:
        """End every stream, or those of one device."""
        for stream in [s for s in self.streams if device in (None, s.device)]:
            self.disconnect(stream)

    def disconnect(self, stream: Stream) -> None:
        if stream.open:
            stream.close()
            self.streams.remove(stream)
            self.touch(stream.seat)
