"""Routes for a token's games: listing them, and deleting one."""

from typing import Annotated

from fastapi import APIRouter, Query

from dicewise.web._access import Seated, TheDevice, TheLobby
from dicewise.web._answers import History
from dicewise.web._menu import about
from dicewise.web._store import Json

router = APIRouter(tags=["History"])

_LISTED_GAMES = 200


@router.get("/history", response_model=History)
async def your_history(
    device: TheDevice,
    lobby: TheLobby,
    limit: Annotated[int, Query(ge=1, le=_LISTED_GAMES)] = _LISTED_GAMES,
    before: Annotated[str | None, Query(pattern=r"^\d{1,12}\.\d{1,20}-\w{1,64}$")] = None,
) -> Json:
    """A page of this token's games, newest first. For the page after, send `next` as `before`.

    The first page also has its score in all finished games at which each agent sat.
    """
    held = device.holder
    opened, _, last = (before or "inf").partition("-")
    found = await lobby.store.games_of(held, limit + 1, (float(opened), last))
    listed = []
    for game in found[:limit]:
        seat = next(n for n, other in enumerate(game.seats) if other.holder == held)
        summary = {"id": game.id, **about(game.setup), "moved": game.moved, "seat": seat}
        players = [other.to_json() for other in game.seats]
        listed.append(
            summary | {"winner": game.winner, "players": players, "guided": game.setup.guided}
        )
    scores = [] if before else await lobby.store.scores_of(held)
    columns = ("agent", "games", "wins", "stand_in_games")
    return {
        "games": listed,
        "scores": [dict(zip(columns, score, strict=True)) for score in scores],
        "next": f"{found[-2].opened!r}-{found[-2].id}" if len(found) > limit else None,
    }


@router.delete("/games/{id}", status_code=204)
async def delete_a_game(caller: Seated, lobby: TheLobby) -> None:
    """Take it out of your history and score, and resign if you are still in it.

    The other players keep it. Once all have deleted it, it is erased.
    """
    await lobby.delete(caller.table, caller.seat)
