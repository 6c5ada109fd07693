import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, strategies as st
from pydantic import TypeAdapter

from dicewise import michigan, pig
from dicewise.web._answers import View

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=6,
)


def test_a_program_gets_a_token_and_a_view_for_each_human_seat(site):
    game = site.create("human", "odds", "human")
    assert set(game["tokens"]) == {"0", "2"}
    views = [site.player(game["id"], token).view() for token in game["tokens"].values()]
    assert [view["seat"] for view in views] == [0, 2]
    for view in views:
        assert len(view["cup"]) == 5
        assert view["dice"] == [5, 5, 5]
        assert view["winner"] is None
        assert (view["legal"] is None) == (view["turn"] != view["seat"])


def test_a_move_answers_with_the_new_view_and_every_seat_shares_its_version(site):
    first, second = site.duel()
    answer = first.move({"bid": [3, 6]}, version=0).json()
    assert (answer["version"], answer["legal"]) == (1, None)
    view = second.view()
    assert view["version"] == 1
    assert view["legal"]["bids"][:2] == [[4, 2], [4, 3]]
    assert view["legal"]["challenge"] == [answer["seat"]]


def test_a_missing_or_wrong_token_gets_401(site):
    (player,), (stranger,) = site.table("human", "odds"), site.table("human", "odds")
    for headers in {}, {"Authorization": "Bearer nonsense"}, stranger.headers:
        for path in "", "/events", "/hint", "/record", "/review":
            assert site.get(f"/api/games/{player.id}{path}", headers=headers).status_code == 401
        move = {"version": 0, "move": {"pass": True}}
        answer = site.post(f"/api/games/{player.id}/moves", headers=headers, json=move)
        assert answer.status_code == 401


def test_an_unknown_game_gets_404(site):
    assert site.player("nothing", "x" * 40).ask("GET").status_code == 404


def test_a_stale_version_or_a_move_out_of_turn_gets_409(site):
    first, second = site.duel()
    assert second.move({"bid": [1, 2]}, version=0).status_code == 409
    first.move({"bid": [1, 2]})
    assert second.move({"bid": [2, 2]}, version=0).status_code == 409
    assert second.view()["version"] == 1


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ({"bid": [11, 2]}, "from 1 to 10"),
        ({"challenge": 0}, "nothing to challenge"),
        ({"exact": True}, "nobody has bid"),
        ({"forfeit": "I give up"}, "forfeit: This route takes no such field"),
        ({"bid": [1, 2], "push": [7]}, "under your cup"),
        ({"bid": "high"}, "should be a valid list"),
        ({}, "exactly one of"),
    ],
)
def test_an_illegal_move_gets_422_and_changes_nothing(site, move, cause):
    player, _ = site.duel()
    before = player.view()
    answer = player.move(move)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]
    assert player.view() == before


def test_a_player_cannot_choose_their_own_reroll(site):
    player, _ = site.duel()
    move = {"bid": [1, 2], "push": player.view()["cup"][:1], "reroll": [9, 9, 9, 9]}
    assert "reroll" in player.move(move).json()["detail"]
    assert player.view()["version"] == 0


def test_racing_requests_make_one_move(site):
    player, _ = site.duel()
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: player.move({"bid": [n, 4]}, version=0), range(1, 9)))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7
    assert len(player.view()["moves"]) == 1


def test_the_stream_brings_every_move_to_the_other_seat(site):
    first, second = site.duel()
    with second.events() as events:
        assert next(events)["version"] == 0
        first.move({"bid": [2, 5]})
        second.move({"pass": True})
        assert next(events)["moves"][-1]["text"].endswith("bids two fives.")
        assert next(events) == second.view()


@pytest.mark.parametrize(
    "table",
    [
        {"game": "michigan-full", "seats": ["odds", "human", "random", "reader"], "dice": 2},
        {"game": "piglet", "seats": ["human", "optimal"], "goal": 3},
        {"game": "big-pig", "seats": ["hold-at-20", "human"], "goal": 30},
    ],
)
def test_a_finished_game_downloads_as_a_record_that_replays(site, table):
    (player,) = site.table(*table["seats"], **{k: v for k, v in table.items() if k != "seats"})
    site.play_out([player])
    (line,) = player.ask("GET", "/record").text.splitlines()
    record = (pig if "goal" in table else michigan).record_from_json(json.loads(line))
    view = player.view()
    assert record.replay().winner == view["winner"]
    assert list(record.players) == [each["name"] for each in view["players"]]
    assert (view["turn"], view["legal"]) == (None, None)
    assert player.move({"pass": True}).status_code == 409


def test_a_pig_turn_starts_with_a_roll(site):
    player, _ = site.duel(game="pig")
    assert player.view()["legal"] == {"roll": True, "hold": False}
    assert player.move({"hold": True}).status_code == 422
    assert player.move({"bid": [1, 2]}).status_code == 422


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"seats": ["human"]}, "at least 2"),
        ({"seats": ["human"] * 11}, "at most 10"),
        ({"seats": ["odds", "odds"]}, '"human"'),
        ({"seats": ["human", "odd"]}, "Did you mean 'odds'"),
        ({"game": "chess"}, "no game called 'chess'"),
        ({"dice": 7}, "dice"),
        ({"game": "pig", "goal": 201}, "200"),
        ({"game": "pig", "seats": ["human"] * 3}, "2 players"),
        ({"game": "piglet", "seats": ["human", "keep-pace"]}, "keep-pace"),
        ({"name": "x" * 25}, "24 characters"),
        ({"name": "Ann\x1b[2J"}, "control characters"),
        ({"rules": "michigan-full"}, "A named game goes in `game`"),
        ({"seed": 1}, "seed: This route takes no such field"),
    ],
)
def test_a_table_that_cannot_be_set_up_is_refused_with_the_cause(site, request_, cause):
    answer = site.post("/api/games", json={"seats": ["human", "human"]} | request_)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_no_data_makes_the_server_fail(site):
    player, _ = site.duel()
    fields = ["game", "seats", "goal", "name", "pace", "bid", "push", "challenge", "exact"]

    @given(st.dictionaries(st.sampled_from(fields), JSON, max_size=2))
    def check(data):
        bodies = {
            "/api/games": {"seats": ["human", "chess"]} | data,
            f"/api/games/{player.id}/moves": {"version": 0, "move": data},
        }
        for path, body in bodies.items():
            answer = site.post(path, headers=player.headers, content=json.dumps(body))
            assert answer.status_code in (200, 409, 422)

    check()


def test_the_openapi_document_lists_the_routes(site):
    paths = site.get("/openapi.json").json()["paths"]
    assert {"/api/games", "/api/games/{id}", "/api/games/{id}/moves"} <= set(paths)


def test_an_unknown_name_in_a_query_is_refused(site):
    assert site.get("/api/policy/piglet?goal=2").json()["goal"] == 2
    answer = site.get("/api/policy/piglet?gaol=2")
    assert (answer.status_code, "'gaol'" in answer.json()["detail"]) == (422, True)


def test_unseen_marks_are_dropped_from_a_name_and_joiners_are_kept(site):
    for pasted, kept in ("\u202aAnn\u200f Lee\u202c", "Ann Lee"), ("a\u200cb", "a\u200cb"):
        player, _ = site.table("human", "human", name=pasted)
        assert player.view()["players"][0]["name"] == kept


def test_a_view_has_the_standing_bid_its_maker_and_every_showdown(site, loaded_dice):
    ann, bea = site.table("human", "human")
    for count in 9, 8:
        ann.move({"bid": [count, 2]})
        bea.move({"challenge": 0})
    assert (bea.view()["bid"], bea.view()["bidder"]) == (None, None)
    ann.move({"bid": [2, 4], "push": [4]})
    view = bea.move({"pass": True}).json()
    assert (view["bid"], view["bidder"]) == ([2, 4], 0)
    assert [each["claim"]["move"]["bid"] for each in view["showdowns"]] == [[9, 2], [8, 2]]


@pytest.mark.parametrize(
    "table",
    [
        {"game": "michigan-full", "dice": 2},
        {"game": "piglet"},
        {"game": "chui-niu", "dice": 2, "rules": {"lives": 1}},
    ],
)
def test_the_openapi_types_cover_every_field_of_a_view(site, table):
    shape, views = TypeAdapter(View), []
    site.play_out(site.table(*["human"] * (2 + ("dice" in table)), **table), each=views.append)
    for view in views:
        typed = shape.validate_json(json.dumps(view), strict=True)
        assert typed.model_dump(by_alias=True, exclude_unset=True) == view
    schemas = site.get("/openapi.json").json()["components"]["schemas"]
    assert set(views[0]) in [set(schemas[name]["properties"]) for name in ("DiceView", "PigView")]


def test_the_docs_list_every_route(site):
    docs = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(GET|POST|PUT|DELETE) (/[^` ]*)`", docs))
    routes = {
        (method.upper(), re.sub(r"{(\w+)}", lambda name: name[1].upper(), path[len("/api") :]))
        for path, methods in site.get("/openapi.json").json()["paths"].items()
        for method in methods
    }
    assert listed == routes
