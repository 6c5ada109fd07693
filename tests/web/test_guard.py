import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from dicewise.web._request_checks import RateLimit

TABLE = {"seats": ["human", "odds"]}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"Host": "[broken"},
    ],
)
def test_another_site_cannot_drive_the_server(site, headers):
    answer = site.post("/api/games", json=TABLE, headers=headers)
    assert answer.status_code == 403
    assert "access-control-allow-origin" not in answer.headers


def test_the_servers_own_page_and_a_bare_program_are_let_in(site):
    assert site.post("/api/games", json=TABLE, headers={"Origin": site.url}).status_code == 201
    assert site.post("/api/games", content='{"seats": ["human", "odds"]}').status_code == 201
    assert site.get("/", headers={"Host": "localhost:8642"}).status_code == 200
    assert site.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_a_proxy_is_let_in_by_its_public_url(start_site):
    site = start_site(public_url="https://dice.example.org")
    origin = {"Origin": "https://dice.example.org"}
    for headers in origin, origin | {"Host": "dice.example.org"}:
        assert site.post("/api/games", json=TABLE, headers=headers).status_code == 201


def test_the_page_may_load_nothing_from_elsewhere_and_no_view_is_cached(site):
    for path in "/", "/docs":
        assert "default-src 'self'" in site.get(path).headers["content-security-policy"]
    (player,) = site.table("human", "odds")
    assert player.ask("GET").headers["cache-control"] == "no-store"


def test_a_request_cannot_name_a_path_or_code(site, tmp_path):
    code = tmp_path / "agent.py"
    code.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass A:\n  def act(s, v): ...")
    (tmp_path / "game.toml").write_text("goal = 3")
    (player,) = site.table("human", "odds")
    for name in f"{code}:A", f"soar:{code}", str(tmp_path / "game.toml"):
        for table in (
            {"seats": ["human", name]},
            {"game": "pig", "seats": ["human", name]},
            {"game": name, "seats": ["human", "human"]},
        ):
            assert site.post("/api/games", json=table).status_code == 422
        assert player.ask("PUT", "/seats/0/agent", {"agent": name}).status_code == 422
    assert site.get("/api/policy/game.toml").status_code == 422
    assert not (tmp_path / "ran").exists()


def test_only_the_pages_own_files_are_served(site):
    assert site.get("/static/main.js").headers["content-type"].startswith("text/javascript")
    assert site.get("/static/%2e%2e/_app.py").status_code == 404


def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(site):
    for content in b" " * 16_385, iter([b" " * 9000, b" " * 9000]):
        answer = site.post("/api/games", content=content)
        assert answer.status_code == 413
        assert "16,384 bytes" in answer.json()["detail"]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff\xfe\x00", b"[" * 16_000, b"9" * 16_000])
def test_a_body_that_is_no_request_is_refused(site, body):
    assert site.post("/api/games", content=body).status_code in (400, 422)


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"request_burst": 3, "requests_a_second": 0.001}, "Too many requests"),
        ({"game_burst": 3, "games_a_second": 0.001}, "Too many new games"),
        ({"open_games": 3}, "3 open games"),
    ],
)
def test_a_limit_is_refused_with_its_name(start_site, limits, cause):
    site = start_site(**limits)
    *allowed, refused = [site.post("/api/games", json=TABLE) for _ in range(4)]
    assert [answer.status_code for answer in allowed] == [201] * 3
    assert refused.status_code == 429
    assert cause in refused.json()["detail"]
    assert int(refused.headers["retry-after"]) > 0


def test_a_finished_game_is_no_longer_open(start_site):
    site = start_site(open_games=1)
    site.play_out(site.table("human", "odds", dice=1))
    assert site.post("/api/games", json=TABLE).status_code == 201


def test_streams_are_limited_and_a_seats_oldest_gives_way(start_site):
    first, second = start_site(streams=2, streams_a_seat=1).duel()
    with first.events() as old:
        next(old)
        with first.events() as new, second.events() as other:
            assert next(new)["version"] == next(other)["version"]
            assert list(old) == []
            assert second.ask("GET", "/events").status_code == 429


@pytest.mark.parametrize(
    ("peer", "client"),
    [("127.0.0.9", "far"), ("::1", "far"), ("::ffff:127.0.0.1", "far"), ("192.0.2.1", "192.0.2.1")],
)
def test_forwarded_addresses_are_trusted_from_loopback_alone(start_site, monkeypatch, peer, client):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "*")
    site = start_site()
    site.get("/")
    # The request is handed straight to the application, as if from that peer.
    transport = httpx.ASGITransport(site.server.config.loaded_app, client=(peer, 1))
    seen = []
    monkeypatch.setattr(RateLimit, "spend", lambda _, scope: seen.append(scope["client"][0]))
    visitor = httpx.AsyncClient(transport=transport, headers={"X-Forwarded-For": "far"})
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, visitor.get("http://localhost/api/options")).result()
    assert seen == [client]
