"""Routes for playing: a seat's view, its live stream, its moves, and the record."""

import json
from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, StreamingResponse

from dicewise.web._access import Finished, Seated, TheLobby
from dicewise.web._schemas import NewMove, View

router = APIRouter(prefix="/games/{id}", tags=["Play"])

_HEARTBEAT_SECONDS = 15


@router.get("", response_model=View)
async def see_the_table(sitter: Seated) -> Response:
    """The view from the token's seat."""
    return JSONResponse(sitter.table.view(sitter.seat))


@router.post("/moves", response_model=View)
async def make_a_move(asked: NewMove, sitter: Seated) -> Response:
    """Answers with the new view once the move is stored.

    A stale `version`, or a move out of turn, gets 409. An illegal move gets 422.
    """
    return JSONResponse(await sitter.table.move(sitter.seat, asked.version, asked.move))


@router.get("/events", response_class=StreamingResponse)
async def follow_the_game(sitter: Seated, lobby: TheLobby) -> Response:
    """Server-sent events: the view now, and again after every change."""
    lobby.check_stream_room()
    table = sitter.table

    async def events() -> AsyncIterator[str]:
        stream = table.presence.connect(sitter.seat)
        try:
            stream.send(json.dumps(table.view(sitter.seat)))
            while stream.open:
                views = await stream.receive(_HEARTBEAT_SECONDS)
                yield "".join(f"data: {view}\n\n" for view in views) or ":\n\n"
        finally:
            table.presence.disconnect(stream)

    # The header tells nginx not to hold events back.
    headers = {"X-Accel-Buffering": "no"}
    return StreamingResponse(events(), media_type="text/event-stream", headers=headers)


@router.get("/record")
async def download_the_record(sitter: Finished) -> Response:
    """A finished game as one line of a record file. It shows every die."""
    table = sitter.table
    return Response(
        json.dumps(table.play.record(table.names).to_json()) + "\n",
        media_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="dicewise-{table.id}.jsonl"'},
    )
