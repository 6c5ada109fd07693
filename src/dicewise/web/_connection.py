"""A bot's line to a server: requests and a live stream, which outlast a lost connection."""

import json
import logging
import time
from collections.abc import Generator
from typing import Any

import httpx
from httpx_sse import EventSource

from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.text import printable, shorten
from dicewise.web._store import Json

_log = logging.getLogger("dicewise")

_SILENCE_SECONDS = 40  # The server sends a heartbeat every 15 s.


class ConflictError(InputError):
    """The table is not as the request supposed."""


class _BusyError(Exception):
    """The server, or a proxy before it, may do better later."""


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
                answer = self._checked(self._http.request(method, path, json=body))
                return self._read(answer.text) if answer.content else None
            except (httpx.TransportError, _BusyError) as error:
                self._wait(error)

    def events(self, path: str) -> Generator[Any, None, None]:
        while True:
            try:
                with self._http.stream("GET", path) as answer:
                    for event in EventSource(self._checked(answer)).iter_sse():
                        if event.data:
                            yield self._read(event.data)
                raise _BusyError("it hung up")
            except (httpx.TransportError, _BusyError) as error:
                self._wait(error)

    def close(self) -> None:
        self._http.close()

    def not_a_table(self) -> InputError:
        return InputError(f"{self._site} does not answer as a table of this dicewise does.")

    def _checked(self, answer: httpx.Response) -> httpx.Response:
        if answer.status_code == 429 or answer.is_server_error:
            raise _BusyError(f"status {answer.status_code}")
        if not answer.is_success:
            answer.read()
            refusal = self._read(answer.text)
            if not isinstance(refusal, dict):
                raise self.not_a_table()
            kind = ConflictError if answer.status_code == 409 else InputError
            raise kind(shorten(printable(str(refusal.get("detail"))), 300))
        self._was_reached, self._lost = True, None
        return answer

    def _read(self, text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            raise self.not_a_table() from None

    def _wait(self, error: Exception) -> None:
        now, cause = time.monotonic(), printable(str(error) or type(error).__name__)
        if self._was_reached and self._lost is None:
            self._lost = now
            _log.warning("Out of touch with %s (%s). Trying again.", self._site, cause)
        if self._lost is None or now - self._lost > self._patience:
            raise DicewiseError(f"Cannot reach {self._site}: {cause.rstrip('.')}.") from None
        time.sleep(min(0.2 + (now - self._lost) / 2, 4))
