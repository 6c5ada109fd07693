"""From a request to the seat that it may act for."""

import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from dicewise.web._devices import Devices
from dicewise.web._limits import RefusedError
from dicewise.web._lobby import Lobby
from dicewise.web._seats import TOKEN, Device
from dicewise.web._table import LiveTable

_bearer = HTTPBearer(auto_error=False, description="A seat's token.")


@dataclass(frozen=True, slots=True)
class Caller:
    table: LiveTable
    seat: int


# These are async, though some await nothing, because FastAPI sends the others to a thread.
async def _lobby(request: Request) -> Lobby:
    lobby: Lobby = request.app.state.lobby
    return lobby


async def _devices(request: Request) -> Devices:
    devices: Devices = request.app.state.devices
    return devices


async def _offered_token(
    credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str | None:
    if credentials and not re.fullmatch(TOKEN, credentials.credentials):
        raise RefusedError(401, "That is not a token: one has 32 to 128 URL-safe characters.")
    return credentials.credentials if credentials else None


TheLobby = Annotated[Lobby, Depends(_lobby)]
TheDevices = Annotated[Devices, Depends(_devices)]
OfferedToken = Annotated[str | None, Depends(_offered_token)]


async def _token(token: OfferedToken) -> str:
    if token is None:
        raise RefusedError(401, "Send your seat's token, as `Authorization: Bearer TOKEN`.")
    return token


Token = Annotated[str, Depends(_token)]


async def _device(token: Token, devices: TheDevices) -> Device:
    return await devices.find(token)


async def _offered_device(token: OfferedToken, devices: TheDevices) -> Device | None:
    return await devices.find(token) if token else None


TheDevice = Annotated[Device, Depends(_device)]
OfferedDevice = Annotated[Device | None, Depends(_offered_device)]


async def _caller(id: str, device: TheDevice, lobby: TheLobby) -> Caller:
    table = await lobby.find(id)
    seat = table.seat_of(device.holder)
    if seat is None:
        raise RefusedError(401, "You have no seat at this table.")
    table.presence.touch(seat)
    return Caller(table, seat)


Seated = Annotated[Caller, Depends(_caller)]


async def _finisher(caller: Seated) -> Caller:
    if not caller.table.over:
        raise RefusedError(409, "The record and the review open when the game is over.")
    return caller


Finished = Annotated[Caller, Depends(_finisher)]
