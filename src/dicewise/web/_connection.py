"""A bot's line to a server: requests and a live stream, which outlast a lost connection."""

import json
import logging
import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.text import printable, shorten
from dicewise.web._store import Json

_T = TypeVar("_T")
_log = logging.getLogger("dicewise")

_SILENCE_SECONDS = 40  # The server sends a heartbeat every 15 s.
_MOST_REDIRECTS = 5


class ConflictError(InputError):
    """The table is not as the request supposed."""


class _BusyError(Exception):
    """The server, or a proxy before it, may do better later."""

    def __init__(self, cause: str, retry_seconds: float = 0) -> None:
        super().__init__(cause)
        self.retry_seconds = retry_seconds


class Connection:
    """Once the server has answered, it is tried for `patience` seconds whenever it is lost."""

    def __init__(self, site: str, token: str, patience: float) -> None:
        self._site, self._patience = site, patience
        self._http = httpx.Client(
            base_url=f"{site}/api/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=_SILENCE_SECONDS,
        )
        self._was_reached = False
        self._lost: float | None = None

    def ask(self, method: str, path: str, body: Json | None = None) -> Any:
        while True:
            try:
                with self._request(method, path, body) as answer:
                    answer.read()
                self._in_touch()
                return self._read(answer.text) if answer.content else None
            except (httpx.RequestError, _BusyError) as error:
                self._wait(error)

    def events(self, path: str) -> Generator[Any, None, None]:
        """A stream counts as being in touch only once it has brought an event."""
        while True:
            try:
                with self._request("GET", path) as answer:
                    first_is_due = time.monotonic() + min(self._patience, _SILENCE_SECONDS)
                    for line in answer.iter_lines():
                        if line.startswith("data:") and (data := line[5:].strip()):
                            first_is_due = math.inf
                            self._in_touch()
                            yield self._read(data)
                        elif time.monotonic() > first_is_due:
                            raise _BusyError("its stream is empty")
                raise _BusyError("it hung up")
            except (httpx.RequestError, _BusyError) as error:
                self._wait(error)

    def check(self, shape: TypeAdapter[_T], data: object) -> _T:
        try:
            return shape.validate_python(data)
        except ValidationError:
            raise self._not_a_table() from None

    def close(self) -> None:
        self._http.close()

    def _not_a_table(self) -> InputError:
        return InputError(f"{self._site} does not answer as a table of this dicewise does.")

    @contextmanager
    def _request(
        self, method: str, path: str, body: Json | None = None
    ) -> Iterator[httpx.Response]:
        request = self._http.build_request(method, path, json=body)
        for _ in range(_MOST_REDIRECTS):
            with closing(self._http.send(request, stream=True)) as answer:
                if answer.next_request is None:
                    yield self._checked(answer)
                    return
                request = self._redirected(request, answer.next_request)
        raise _BusyError("it redirects without end")

    def _redirected(self, old: httpx.Request, new: httpx.Request) -> httpx.Request:
        """The token and the invitation go to no other site. HTTPX knows which those are."""
        if "authorization" not in new.headers:
            site = shorten(printable(f"{new.url.scheme}://{new.url.netloc.decode()}"), 100)
            raise _BusyError(f"it redirects to {site}, where the link must be if it has moved")
        if new.method != old.method:
            raise _BusyError(f"it redirects a {old.method} as a {new.method}")
        return new

    def _checked(self, answer: httpx.Response) -> httpx.Response:
        if answer.status_code in (408, 425, 429) or answer.is_server_error or answer.is_redirect:
            self._was_reached |= not answer.is_server_error or "retry-after" in answer.headers
            raise _BusyError(f"status {answer.status_code}", _retry_seconds(answer))
        if not answer.is_success:
            answer.read()
            refusal = self._read(answer.text)
            if not isinstance(refusal, dict):
                raise self._not_a_table()
            kind = ConflictError if answer.status_code == 409 else InputError
            raise kind(shorten(printable(str(refusal.get("detail"))), 300))
        return answer

    def _in_touch(self) -> None:
        self._was_reached, self._lost = True, None

    def _read(self, text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            raise self._not_a_table() from None

    def _wait(self, error: Exception) -> None:
        now, cause = time.monotonic(), printable(str(error) or type(error).__name__)
        if self._was_reached and self._lost is None:
            self._lost = now
            _log.warning("Out of touch with %s (%s). Trying again.", self._site, cause)
        asked = error.retry_seconds if isinstance(error, _BusyError) else 0
        if self._lost is None or now + asked - self._lost > self._patience:
            wait = f", and a wait of {asked:,.0f} s" if asked else ""
            raise DicewiseError(f"Cannot reach {self._site}: {cause.rstrip('.')}{wait}.") from None
        time.sleep(max(asked, min(0.2 + (now - self._lost) / 2, 4)))


def _retry_seconds(answer: httpx.Response) -> float:
    """Retry-After is a number of seconds, or a date."""
    value = answer.headers.get("retry-after", "")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(value):
            return max(0, mktime_tz(date) - time.time())
    return 0
