"""Routes for a token's games: listing them, deleting one, and moving them to another device."""

from typing import Annotated

import segno
from fastapi import APIRouter, Query

from dicewise.web._access import Seated, TheLobby, Token
from dicewise.web._answers import History
from dicewise.web._menu import about
from dicewise.web._requests import Link, Merge
from dicewise.web._seats import digest
from dicewise.web._store import Json

router = APIRouter(tags=["History"])

_LISTED_GAMES = 200


@router.get("/history", response_model=History)
async def your_history(
    token: Token,
    lobby: TheLobby,
    limit: Annotated[int, Query(ge=1, le=_LISTED_GAMES)] = _LISTED_GAMES,
    before: Annotated[str | None, Query(pattern=r"^\d{1,12}\.\d{1,20}-\w{1,64}$")] = None,
) -> Json:
    """A page of this token's games, latest first. For the page after, send `next` as `before`.

    The first page also has its score in all finished games at which each agent sat.
    """
    held = digest(token)
    moved, _, last = (before or "inf").partition("-")
    found = await lobby.store.games_of(held, (float(moved), last), limit + 1)
    listed = []
    for game in found[:limit]:
        seat = next(n for n, other in enumerate(game.seats) if other.token == held)
        summary = {"id": game.id, **about(game.setup), "moved": game.moved, "seat": seat}
        players = [other.to_json() for other in game.seats]
        listed.append(summary | {"winner": game.winner, "players": players})
    scores = [] if before else await lobby.store.scores_of(held)
    columns = ("agent", "games", "wins", "stand_in_games")
    return {
        "games": listed,
        "scores": [dict(zip(columns, score, strict=True)) for score in scores],
        "next": "{moved!r}-{id}".format_map(listed[-1]) if len(found) > limit else None,
    }


@router.delete("/games/{id}", status_code=204)
async def delete_a_game(caller: Seated, lobby: TheLobby) -> None:
    """Take it out of your history and score, and resign if you are still in it.

    The other players keep it. Once all have deleted it, it is erased.
    """
    await lobby.delete(caller.table, caller.seat)


@router.post("/merge", status_code=204)
async def give_your_seats_to_another_token(asked: Merge, token: Token, lobby: TheLobby) -> None:
    """For a browser that takes on the token of another. Two who have shared a table get 409."""
    await lobby.merge(token, asked.token)


@router.post("/qr")
async def draw_a_link(asked: Link, lobby: TheLobby) -> list[str]:
    """A QR code as rows of 0 and 1, without its margin. It is sent in a body, so no log has it."""
    code = await lobby.work_queue.do(lambda: segno.make_qr(asked.link, error="m"))
    return ["".join(map(str, row)) for row in code.matrix]
