"""What the server takes on, and how it says no. The limits are listed in docs/server.md."""

from dataclasses import dataclass

MAX_GOAL = 200
MAX_NAME = 24
MAX_PACE = 10.0
MAX_LINK = 500
MAX_MOVES = 100

NO_SUCH_GAME = "There is no such game on this server."


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    body_bytes: int = 16_384
    body_seconds: float = 30
    requests_a_second: float = 500
    request_burst: int = 2000
    games_a_second: float = 5
    game_burst: int = 300
    open_games: int = 1000
    open_hours: float = 24
    """An unfinished game counts as open for this long after its last move."""
    streams: int = 800
    streams_a_seat: int = 4
    devices: int = 50
    link_seconds: float = 600
    new_device_hours: int = 24
    """For this long after it is linked, a device cannot remove an older one."""
    child_processes: int = 40
    questions: int = 20
    """Hints, reviews or solves that one address may have waiting at one route."""
    absent_seconds: float = 60
    """A seat is abandoned once its player has been out of touch for this long..."""
    dawdle_seconds: float = 120
    """...or has been on turn for this long."""
    call_seconds: float = 2
    """While a person may call out of turn, agents wait this much longer than the table's pace."""
    idle_seconds: float = 300
    """A table at which nothing has happened for this long lets its agents go."""
    sweep_seconds: float = 5


class RefusedError(Exception):
    """A request that the server turns down, with its HTTP status and a message for a person."""

    def __init__(self, status: int, message: str, *, retry_seconds: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {"Retry-After": str(retry_seconds)} if retry_seconds else {}
        if status == 401:
            self.headers["WWW-Authenticate"] = "Bearer"
