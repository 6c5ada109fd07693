"""The ASGI application: the routes, the page, and how errors become answers."""

import asyncio
import logging
import mimetypes
import sqlite3
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from dicewise import __version__
from dicewise._support.errors import InputError
from dicewise._support.text import printable, quoted, shorten
from dicewise.web import (
    _analysis_routes,
    _coach_routes,
    _device_routes,
    _history_routes,
    _play_routes,
    _rules_routes,
    _seating_routes,
    _solution_routes,
)
from dicewise.web._answers import Refusal
from dicewise.web._coach_off import check_coach_is_allowed
from dicewise.web._devices import Devices
from dicewise.web._limits import RefusedError
from dicewise.web._lobby import Lobby
from dicewise.web._request_checks import RateLimit, RequestChecks, refusal_response
from dicewise.web._work_queue import note_request

_log = logging.getLogger("dicewise")

_STATIC = Path(__file__).with_name("static")


def create_app(lobby: Lobby, *, names: Collection[str], public_url: str | None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(lobby.sweep_for_ever())
        yield
        sweeper.cancel()
        await lobby.close()

    app = FastAPI(
        title="dicewise",
        version=__version__,
        description="Take a seat at the table from a program.",
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own pages load their scripts from another host.
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "Refused"}},
    )
    limits = lobby.limits
    app.state.lobby, app.state.public_url = lobby, public_url
    app.state.devices = Devices(lobby)
    app.state.new_games = RateLimit(limits.games_a_second, limits.game_burst, "new games")
    app.add_middleware(RequestChecks, limits=limits, names=names, public_url=public_url)
    for kind in (RefusedError, InputError, RequestValidationError, sqlite3.DatabaseError):
        app.add_exception_handler(kind, _refuse)
    checks = [Depends(_check_query), Depends(note_request)]
    for routes in _seating_routes, _play_routes, _history_routes, _device_routes, _rules_routes:
        app.include_router(routes.router, prefix="/api", dependencies=checks)
    for routes in _coach_routes, _analysis_routes, _solution_routes:
        app.include_router(
            routes.router, prefix="/api", dependencies=[*checks, Depends(check_coach_is_allowed)]
        )

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def api_page() -> Response:
        return FileResponse(_STATIC / "api.html")

    # Windows' registry may call these plain text, and a browser would then not run the page.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app


async def _check_query(request: Request) -> None:
    known = [field.alias for field in request.scope["route"].dependant.query_params]
    for name in request.query_params.keys() - known:
        raise RefusedError(422, f"This route takes no {quoted(name)} in its query.")


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case RefusedError():
            refusal = error
        case RequestValidationError():
            refusal = RefusedError(422, _first_problem(error))
        case sqlite3.OperationalError():
            _log.error("The database failed: %s", error)
            refusal = RefusedError(503, f"The server's database failed ({error}). Try again.")
        case sqlite3.DatabaseError():
            _log.error(
                "The database is damaged: %s. Put a backup in its place with dicewise restore.",
                error,
            )
            refusal = RefusedError(503, "The server's database is damaged. Tell whoever runs it.")
        case _:
            refusal = RefusedError(422, str(error))
    return refusal_response(refusal)


def _first_problem(error: RequestValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return "The body is not JSON."
    field = ".".join(map(str, problem["loc"][1:])) or "The body"
    if problem["type"] == "extra_forbidden":
        return printable(f"{shorten(field)}: This route takes no such field. See /docs.")
    return printable(f"{shorten(field)}: {problem['msg'].removeprefix('Value error, ')}.")
