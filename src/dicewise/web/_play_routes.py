"""Routes for playing: a seat's view, its live stream, its moves, and the record."""

import json
from collections.abc import AsyncIterator

from fastapi import APIRouter, Depends, Response
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from dicewise.web._access import Finished, Seated, TheDevices, TheLobby, Token
from dicewise.web._answers import Action, PigMove, View
from dicewise.web._requests import NewMove, Turn
from dicewise.web._seats import digest

router = APIRouter(prefix="/games/{id}", tags=["Play"])


@router.get("", response_model=View)
async def see_the_table(caller: Seated) -> Response:
    """The view from the token's seat."""
    return JSONResponse(caller.table.view(caller.seat))


@router.post("/moves", response_model=View)
async def make_a_move(asked: NewMove, caller: Seated) -> Response:
    """Answers with the new view once the move is stored.

    A stale `version`, or a move out of turn, gets 409. An illegal move gets 422. Where
    `may_interrupt` is true, `{"exact": true}` is taken out of turn.
    """
    return JSONResponse(await caller.table.move(caller.seat, asked.version, asked.move.to_json()))


@router.get("/moves", response_model=list[Action] | list[PigMove])
async def read_every_move(caller: Seated) -> Response:
    """The whole game's moves, the first first. A view of a Pig game has only the latest."""
    progress = caller.table.progress
    return JSONResponse(progress.play.moves(caller.seat, caller.table.names, progress.stand_ins))


@router.post("/forfeit", response_model=View)
async def forfeit_a_die(asked: Turn, caller: Seated) -> Response:
    """For a bot of liar's dice that has no legal move to send. It ends the round."""
    return JSONResponse(await caller.table.move(caller.seat, asked.version, None))


@router.post("/resign", status_code=204)
async def resign(caller: Seated) -> None:
    """Give up, on or off turn. If two or more play on, your dice go at your next turn."""
    await caller.table.resign(caller.seat)


async def _room_for_a_stream(caller: Seated, lobby: TheLobby) -> None:
    lobby.check_stream_room()


@router.get(
    "/events", response_class=EventSourceResponse, dependencies=[Depends(_room_for_a_stream)]
)
async def follow_the_game(
    caller: Seated, token: Token, devices: TheDevices
) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events: the view now, and again after every change.

    After the first, `showdowns` has only those that are new. Each has its `round`.
    """
    table = caller.table
    stream = table.presence.connect(caller.seat, digest(token))
    try:
        stream.send(json.dumps(table.view(caller.seat)))
        if table.seat_of((await devices.find(token)).holder) is None:
            return  # It was removed just before it had a stream to end.
        async for view in stream:
            yield ServerSentEvent(raw_data=view)
    finally:
        table.presence.disconnect(stream)


@router.get("/record")
async def download_the_record(caller: Finished) -> Response:
    """A finished game as one line of a record file. It shows every die."""
    table = caller.table
    return Response(
        json.dumps(table.progress.play.record(table.names).to_json()) + "\n",
        media_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="dicewise-{table.id}.jsonl"'},
    )
