"""What stands before every route: the Host and Origin checks, and the limits of size and rate."""

import asyncio
import ipaddress
from collections.abc import Collection
from contextlib import suppress
from math import ceil
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from throttled import MemoryStore, Throttled, per_hour

from dicewise._support.text import quoted
from dicewise.web._limits import Limits, RefusedError

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REMEMBERED_CLIENTS = 10_000


def address_of(scope: Scope) -> str:
    """The client's. An IPv6 subscriber has a whole /64 to choose from, so that counts as one."""
    client: str = (scope.get("client") or [""])[0]
    with suppress(ValueError):
        address = ipaddress.IPv6Address(client)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return client


class RateLimit:
    """A steady rate for each client address, after a burst."""

    def __init__(self, a_second: float, burst: int, what: str) -> None:
        self._limiter = Throttled(
            using="gcra",
            quota=per_hour(round(3600 * a_second), burst),
            store=MemoryStore(options={"MAX_SIZE": _REMEMBERED_CLIENTS}),
        )
        self._refusal = (
            f"Too many {what}: the limit is {a_second:g} a second from one address, "
            f"after a burst of {burst:,}."
        )

    def spend(self, scope: Scope) -> None:
        answer = self._limiter.limit(address_of(scope) or "no address")
        if answer.limited:
            raise RefusedError(429, self._refusal, retry_seconds=ceil(answer.state.retry_after))


class RequestChecks:
    """`names` are host names that the server answers to. `public_url` may be a proxy's."""

    def __init__(
        self, app: ASGIApp, *, limits: Limits, names: Collection[str], public_url: str | None
    ) -> None:
        self._app, self._limits, self._public_url = app, limits, public_url
        self._names = {"localhost", *names, urlsplit(public_url or "").hostname} - {None}
        self._rate = RateLimit(limits.requests_a_second, limits.request_burst, "requests")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_api = scope["path"].startswith("/api/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-store" if is_api else "no-cache"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._check_host(headers.get("host", ""))
            if is_api:
                self._check_origin(headers)
            self._rate.spend(scope)
            unread = [await self._read_body(headers, receive)]
        except RefusedError as refusal:
            await refusal_response(refusal)(scope, receive, send_with_headers)
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        # Other sites are kept out by their Origin, so a program need not label its JSON.
        MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self._app(scope, receive_again, send_with_headers)

    def _check_host(self, host: str) -> None:
        """A stranger's name that is made to resolve to this machine would be its own origin."""
        try:
            name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
            if name not in self._names:
                ipaddress.ip_address(name)
        except ValueError:
            raise RefusedError(
                403,
                f"This server does not answer to {quoted(host)}. "
                "If that is its name, start it with --public-url.",
            ) from None

    def _check_origin(self, headers: Headers) -> None:
        own = (None, self._public_url, f"http://{headers['host']}", f"https://{headers['host']}")
        site = headers.get("sec-fetch-site", "none")
        if headers.get("origin") not in own or site not in ("none", "same-origin"):
            raise RefusedError(403, "Another site's page may not use this server.")

    async def _read_body(self, headers: Headers, receive: Receive) -> Message:
        most = self._limits.body_bytes
        too_large = RefusedError(413, f"A request's body is limited to {most:,} bytes.")
        if int(headers.get("content-length", 0)) > most:
            raise too_large
        body = b""
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                while (message := await receive())["type"] == "http.request":
                    if len(body := body + message.get("body", b"")) > most:
                        raise too_large
                    if not message.get("more_body"):
                        return {"type": "http.request", "body": body}
        except TimeoutError:
            pass
        raise RefusedError(408, "The request's body did not arrive.")


def refusal_response(refusal: RefusedError) -> JSONResponse:
    return JSONResponse({"detail": str(refusal)}, refusal.status, refusal.headers)
