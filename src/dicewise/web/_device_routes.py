"""Routes for playing on several devices: links between them, and removing one."""

import segno
from fastapi import APIRouter, Request

from dicewise.web._access import OfferedDevice, TheDevice, TheDevices, TheLobby
from dicewise.web._answers import DeviceList, LinkedGames, MadeLink
from dicewise.web._limits import RefusedError
from dicewise.web._requests import DeviceName, Link, LinkToRead, Merge, NewDevice
from dicewise.web._store import Json

router = APIRouter(tags=["Devices"])

_SEARCHED_GAMES = 50


@router.post("/device-links", status_code=201)
async def make_a_link(
    asked: DeviceName, request: Request, device: TheDevice, devices: TheDevices, lobby: TheLobby
) -> MadeLink:
    """A code with which one more device gets your seats. It replaces this token's last."""
    request.app.state.new_games.spend(request.scope)
    code = await devices.make_link(device, asked.name)
    return MadeLink(link=code, seconds=lobby.limits.link_seconds)


@router.delete("/device-links", status_code=204)
async def withdraw_your_link(device: TheDevice, devices: TheDevices) -> None:
    """The link that this token made stops working."""
    devices.withdraw_link(device)


@router.post("/device-links/read", response_model=LinkedGames)
async def read_a_link(
    asked: LinkToRead, device: OfferedDevice, devices: TheDevices, lobby: TheLobby
) -> Json:
    """What a link leads to. This does not use it up."""
    holder, seen = (await devices.read_link(asked.link, device)).holder, None
    if asked.game is not None:
        table = await lobby.find(asked.game)
        if (seat := table.seat_of(holder)) is None:
            raise RefusedError(404, "This link holds no seat at that table.")
        seen = table.from_the_door(seat)
    games = await lobby.store.games_of(holder, _SEARCHED_GAMES)
    names = (seat.name for game in games for seat in game.seats if seat.holder == holder)
    return {
        "games": await lobby.store.count_games(holder),
        "names": list(dict.fromkeys(names)),
        "linked": device is not None and device.holder == holder,
        "table": seen,
    }


@router.post("/devices", status_code=204)
async def open_a_link(asked: NewDevice, device: TheDevice, devices: TheDevices) -> None:
    """Use up a link. The token sent, and any linked to it, share its maker's seats from now on.

    Two who have sat at one table get 409.
    """
    await devices.open_link(device, asked.link, asked.name, bot=asked.bot)


@router.get("/devices", response_model=DeviceList)
async def your_devices(device: TheDevice, devices: TheDevices) -> Json:
    """Every token that holds your seats, the oldest first."""
    listed = [
        {
            "id": other.id,
            "name": other.name,
            "kind": other.kind,
            "added": other.added or None,
            "you": other.id == device.id,
            "why_not_remove": devices.why_not_remove(device, other),
        }
        for other in await devices.beside(device)
    ]
    return {"devices": listed, "open_link": devices.has_link(device)}


@router.delete("/devices/{id}", status_code=204)
async def remove_a_device(id: str, device: TheDevice, devices: TheDevices) -> None:
    """Its token loses your seats and your history, and its event streams end."""
    await devices.remove(device, id)


@router.post("/merge", status_code=204)
async def link_two_tokens(asked: Merge, device: TheDevice, devices: TheDevices) -> None:
    """For a program that has both: each then holds the seats of either, until it is removed."""
    await devices.merge(device, asked.token)


@router.post("/qr")
async def draw_a_link(asked: Link, lobby: TheLobby) -> list[str]:
    """A QR code as rows of 0 and 1, without its margin. It is sent in a body, so no log has it."""
    code = await lobby.work_queue.do(lambda: segno.make_qr(asked.link, error="m"))
    return ["".join(map(str, row)) for row in code.matrix]
