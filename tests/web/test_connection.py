"""A bot's line to a server, through a proxy that misbehaves."""

import time
from email.utils import formatdate
from itertools import chain, repeat

import httpx
import pytest

from dicewise import DicewiseError
from dicewise.web import _connection

SITE = "http://127.0.0.1:1"


class Clock:
    """Time passes only in `sleep`."""

    def __init__(self):
        self.now, self.start = 0.0, round(time.time())

    def monotonic(self):
        return self.now

    def time(self):
        return self.start + self.now

    def sleep(self, seconds):
        self.now += seconds
        assert self.now < 3600, "It never gives up."


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(_connection, "time", clock := Clock())
    return clock


def line_to(answers, seen=None):
    """A connection that has had one good answer, and then gets these."""
    answers = chain([httpx.Response(204)], answers)

    def answer(request):
        if seen is not None:
            seen.append((request.method, str(request.url), request.content))
        return next(answers)

    line = _connection.Connection(SITE, "t" * 32, patience=600)
    line._http = httpx.Client(
        base_url=line._http.base_url,
        headers=line._http.headers,
        transport=httpx.MockTransport(answer),
    )
    line.ask("GET", "first")
    return line


@pytest.mark.parametrize("heartbeats", [0, None], ids=["that end", "of heartbeats"])
def test_empty_streams_are_given_up_on(clock, heartbeats):
    def stream():
        for _ in repeat(0) if heartbeats is None else ():
            clock.sleep(15)
            yield b": ping\n\n"

    line = line_to(httpx.Response(200, content=stream()) for _ in repeat(0))
    with pytest.raises(DicewiseError, match="Cannot reach"):
        next(line.events("events"))
    assert 600 < clock.now < 700


@pytest.mark.parametrize("as_date", [False, True])
def test_it_waits_as_long_as_retry_after_asks(clock, as_date):
    wait = formatdate(clock.time() + 90, usegmt=True) if as_date else "90"
    busy = httpx.Response(429, headers={"Retry-After": wait})
    assert (line_to([busy, httpx.Response(200, json=1)]).ask("GET", "a"), clock.now) == (1, 90)


def test_a_wait_beyond_its_patience_is_not_begun(clock):
    with pytest.raises(DicewiseError, match="a wait of 86,400 s"):
        line_to([httpx.Response(503, headers={"Retry-After": "86400"})]).ask("GET", "a")
    assert clock.now == 0


@pytest.mark.parametrize("status", [408, 308, 502])
def test_one_bad_answer_from_a_proxy_is_tried_again(clock, status):
    bad = httpx.Response(status, text="<h1>Oops</h1>", headers={"Retry-After": "soon"})
    assert line_to([bad, httpx.Response(200, json=1)]).ask("POST", "moves", {"a": 1}) == 1


def test_a_redirect_is_followed_within_the_site_and_takes_the_secrets_to_no_other(clock):
    places = "http://127.0.0.2:1/api/moves", f"{SITE}/new/moves"
    redirects = [httpx.Response(308, headers={"Location": place}) for place in places]
    line = line_to([*redirects, httpx.Response(200, json=1)], seen := [])
    assert line.ask("POST", "moves", {"a": 1}) == 1
    paths = "api/moves", "api/moves", "new/moves"
    assert seen[1:] == [("POST", f"{SITE}/{path}", b'{"a":1}') for path in paths]
