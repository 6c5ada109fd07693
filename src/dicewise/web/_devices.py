"""A player's devices: linking another, and removing one.

Each device has a token of its own, which never travels in a link that the page makes.
"""

import asyncio
import secrets
import time
from dataclasses import dataclass, replace

from dicewise._support.text import plural
from dicewise.web._limits import RefusedError
from dicewise.web._lobby import Lobby
from dicewise.web._seats import Device, digest, new_secret


@dataclass(slots=True)
class _Link:
    maker: str
    expires: float
    used_by: str | None = None
    """So that a request whose answer was lost can be sent again."""


class Devices:
    """Links are kept in memory alone, by their digests, so a restart withdraws them."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby, self._store, self._limits = lobby, lobby.store, lobby.limits
        self._links: dict[str, _Link] = {}
        self._lock = asyncio.Lock()

    async def find(self, token: str) -> Device:
        return await self._current(digest(token))

    async def beside(self, device: Device) -> list[Device]:
        """All of its holder's, the oldest first."""
        return await self._store.devices_of(device.holder) or [device]

    async def make_link(self, device: Device, name: str | None) -> str:
        """A code that lets in one more device. It replaces any other that this one has made."""
        async with self._lock:
            device = await self._current(device.digest)
            _check_is_own(device, "link another device")
            await self._store.set_devices([_stored(device, name)])
            self.withdraw_link(device)
            expires = time.monotonic() + self._limits.link_seconds
            self._links[digest(code := new_secret())] = _Link(device.digest, expires)
            return code

    def has_link(self, device: Device) -> bool:
        links = self._live_links().values()
        return any(link.maker == device.digest and not link.used_by for link in links)

    def withdraw_link(self, device: Device) -> None:
        links = self._live_links().items()
        self._links = {code: link for code, link in links if link.maker != device.digest}

    async def read_link(self, code: str, asker: Device | None) -> Device:
        """The device that a link leads to. A bot's link, or one from 0.2, is that one's token."""
        if link := self._live_links().get(digest(code)):
            if link.used_by not in (None, asker and asker.digest):
                raise RefusedError(
                    410,
                    "This link has been used. If that was not you, remove the stranger under "
                    "History, Your devices, on the device that made it.",
                )
            return await self._current(link.maker)
        device = await self.find(code)
        if not await self._store.count_games(device.holder):
            raise RefusedError(
                404,
                "This link is not valid. Was all of it copied? A link also ends when it is "
                f"withdrawn, or after {self._limits.link_seconds / 60:g} minutes.",
            )
        if device.kind == "bot":
            raise RefusedError(403, "This link is a bot's, and works with dicewise join alone.")
        return device

    async def open_link(self, device: Device, code: str, name: str | None, *, bot: bool) -> None:
        async with self._lock:
            device = await self._current(device.digest)
            maker, link = await self.read_link(code, device), self._links.get(digest(code))
            if maker.holder != device.holder:
                _check_is_own(device, "open a link")
                maker = _stored(maker if maker.added else replace(maker, kind="link"))
                device = replace(device, kind="bot") if bot and not device.added else device
                await self._join(device, name, maker)
                if link:
                    link.used_by = device.digest

    async def merge(self, device: Device, token: str) -> None:
        """As if `device` had opened a link that the device with this token made."""
        async with self._lock:
            device, other = await self._current(device.digest), await self.find(token)
            if other.holder != device.holder:
                for one in device, other:
                    _check_is_own(one, "be merged")
                await self._join(device, None, _stored(other))

    async def remove(self, asker: Device, id: str) -> None:
        async with self._lock:
            asker = await self._current(asker.digest)
            device = next((d for d in await self.beside(asker) if d.id == id), None)
            if device is None:
                raise RefusedError(404, "You have no such device.")
            if reason := self.why_not_remove(asker, device):
                raise RefusedError(403, reason)
            # Its token starts again, with no seats.
            await self._store.set_devices([_stored(Device(device.digest, secrets.token_hex(32)))])
            self.withdraw_link(device)
            self._lobby.hang_up(device.digest)

    def why_not_remove(self, asker: Device, device: Device) -> str | None:
        """Whoever steals a link must not be able to lock its owner out."""
        if asker.digest == device.digest:
            return None
        if asker.kind != "own":
            return "A bot's token, or a reusable link's, can remove only itself."
        hours = self._limits.new_device_hours
        is_new = time.time() - asker.added < 3600 * hours
        if is_new and device.kind == "own" and device.added < asker.added:
            return f"For its first {plural(hours, 'hour')}, a device cannot remove an older one."
        return None

    async def _join(self, device: Device, name: str | None, maker: Device) -> None:
        """Bring a device, with its seats and all that are linked to it, to the maker's holder."""
        coming, there = await self.beside(device), await self.beside(maker)
        if len(coming) + len(there) > self._limits.devices:
            raise RefusedError(
                409, f"A player may have {self._limits.devices} devices. Remove one first."
            )
        moved = [maker]
        for other in coming:
            # It and those after it are new here. Older ones had no say, so they keep their age.
            other = replace(device, name=device.name or name) if other.id == device.id else other
            added = other.added if other.added < device.added else _after(moved)
            moved.append(replace(other, holder=maker.holder, added=added))
        await self._lobby.merge(device.holder, maker.holder, moved)

    async def _current(self, token_digest: str) -> Device:
        """A token that was never linked is its own holder."""
        return await self._store.device(token_digest) or Device(token_digest, token_digest)

    def _live_links(self) -> dict[str, _Link]:
        now = time.monotonic()
        self._links = {code: link for code, link in self._links.items() if link.expires > now}
        return self._links


def _stored(device: Device, name: str | None = None) -> Device:
    return replace(device, name=device.name or name, added=device.added or time.time())


def _after(devices: list[Device]) -> float:
    """Now, or just after the last of these if the clock is coarse."""
    return max(time.time(), *(device.added + 1e-3 for device in devices))


def _check_is_own(device: Device, action: str) -> None:
    if device.kind != "own":
        raise RefusedError(403, f"A bot's token, or a reusable link's, cannot {action}.")
