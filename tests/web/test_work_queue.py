"""One visitor cannot keep the coach from the others."""

import json
import socket
import threading
from contextlib import ExitStack

import pytest

from dicewise.web import _analysis_routes
from dicewise.web._request_checks import address_of
from tests.web.conftest import PATIENCE

FLOODER = {"X-Forwarded-For": "192.0.2.1"}


class SlowCoach:
    """Each analysis lasts until the test lets it go, and is known by its cup."""

    def __init__(self, site):
        self.site, self.begun, self.go = site, [], threading.Semaphore(0)
        self.connections = ExitStack()

    def answer(self, position, asked, *more):
        self.begun.append(asked.cup)
        assert self.go.acquire(timeout=PATIENCE)
        return {}

    def ask(self, address, cup):
        body = json.dumps({"cup": cup, "dice": [1, 1]})
        line = socket.create_connection(("127.0.0.1", self.site.base_url.port))
        self.connections.enter_context(line).sendall(
            f"POST /api/analysis HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: {address}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )

    def waiting(self):
        counts = list(self.site.lobby.work_queue._waiting.items())
        return sum(count for key, count in counts if isinstance(key, tuple))


@pytest.fixture
def slow(start_site, monkeypatch):
    coach = SlowCoach(start_site())
    monkeypatch.setattr(_analysis_routes, "_answer", coach.answer)
    with coach.connections:
        yield coach
    coach.go.release(100)


def test_an_address_that_fills_its_queue_holds_up_nobody_else(slow, wait_until):
    for _ in range(20):
        slow.ask("192.0.2.1", "1")
    wait_until(lambda: slow.waiting() == 20)
    again = slow.site.post("/api/analysis", json={"cup": "1", "dice": [1, 1]}, headers=FLOODER)
    assert (again.status_code, again.headers["retry-after"]) == (429, "5")
    assert slow.site.post("/api/qr", json={"link": "a"}).status_code == 200
    assert slow.site.duel(coach=True, dice=2)[0].ask("GET", "/hint").status_code == 200
    assert slow.begun == ["1"]


def test_addresses_take_turns(slow, wait_until):
    for number, cup in enumerate("111222", 1):
        slow.ask(f"192.0.2.{cup}", cup)
        wait_until(lambda: slow.waiting() == number)  # noqa: B023
    slow.ask("192.0.2.3", "3")
    wait_until(lambda: slow.waiting() == 7)
    slow.go.release()
    wait_until(lambda: len(slow.begun) == 3)
    assert slow.begun == ["1", "2", "3"]


def test_a_flood_of_one_route_lets_the_same_address_use_another(slow, wait_until):
    for _ in range(20):
        slow.ask("192.0.2.1", "1")
    wait_until(lambda: slow.waiting() == 20)
    threading.Thread(
        target=lambda: wait_until(lambda: slow.waiting() == 21) and slow.go.release()
    ).start()
    assert slow.site.post("/api/qr", json={"link": "a"}, headers=FLOODER).status_code == 200
    assert len(slow.begun) <= 2


def test_questions_are_dropped_when_their_caller_hangs_up(slow, wait_until):
    for _ in range(20):
        slow.ask("192.0.2.1", "1")
    wait_until(lambda: slow.waiting() == 20)
    slow.connections.close()
    wait_until(lambda: slow.waiting() == 1)
    slow.go.release(20)
    wait_until(lambda: not slow.waiting())
    assert slow.begun == ["1"]


def test_an_ipv6_subscriber_is_one_address():
    clients = "2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "192.0.2.1"
    one, same, other, mapped, plain = (address_of({"client": (c, 1)}) for c in clients)
    assert (one == same, one == other, mapped == plain) == (True, False, True)


def test_a_round_of_endless_raises_is_refused(site):
    moves = ", ".join(f"{count}x{face}" for count in range(1, 22) for face in range(2, 7))
    answer = site.post("/api/analysis", json={"cup": "12345", "dice": [5] * 10, "moves": moves})
    assert (answer.status_code, "100 moves, not 105" in answer.json()["detail"]) == (422, True)


def advice_for(player):
    position = {"cup": "16", "dice": [2, 2]}
    analysis = player.site.post("/api/analysis", json=position, headers=player.headers)
    explorer = player.site.get("/api/policy/piglet?goal=2", headers=player.headers)
    return analysis.status_code, explorer.status_code


def test_a_player_at_a_table_with_the_coach_off_gets_no_advice_until_they_are_out(site):
    ann, bea, _ = site.table("human", "human", "human")
    assert advice_for(ann) == (403, 200)
    ann.ask("POST", "/resign")
    assert (advice_for(ann), advice_for(bea)) == ((200, 200), (403, 200))
    assert advice_for(site.duel(game="pig")[0]) == (200, 403)
    assert advice_for(site.duel(coach=True)[0]) == (200, 200)
