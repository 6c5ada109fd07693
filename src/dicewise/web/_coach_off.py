"""Keeping the coach's other pages from someone who is playing at a table with the coach off."""

from fastapi import Request

from dicewise.web._access import OfferedDevice, TheLobby
from dicewise.web._limits import RefusedError
from dicewise.web._menu import about

# The routes that advise on any position of a family of games, by the first word of their path.
_ADVISERS = {"analysis": "michigan", "solutions": "michigan", "policy": "pig"}
_SEARCHED_GAMES = 50


async def check_coach_is_allowed(request: Request, device: OfferedDevice, lobby: TheLobby) -> None:
    family = _ADVISERS.get(request.url.path.split("/")[2])
    if device is None or family is None:
        return
    for game in await lobby.store.games_without_coach(device.holder, _SEARCHED_GAMES):
        if about(game.setup)["family"] != family:
            continue
        table = await lobby.find(game.id)
        seat = table.seat_of(device.holder)
        if table.started and seat is not None and not table.progress.is_out(seat):
            raise RefusedError(
                403,
                f"You are in a game of {table.about['title']} with the coach off, so this advice "
                "waits until you finish or resign it. It is in your History. This is no proof "
                "against cheating: another browser can still ask.",
            )
