"""Hidden dice stay hidden, on everything that a seat receives over whole games."""

import json
import random
from contextlib import ExitStack

import pytest

from dicewise.michigan import SecureDice, move_from_json, record_from_json


def receive_a_game(site, monkeypatch, rules, secret_seed):
    """WebGame a fixed game, and return all that seat 0 is sent.

    The dice that seat 0 gets to see are the same in every run. The rest, which are the dice that
    the others roll away when they push, depend on `secret_seed`.
    """

    def roll(self, count, round, seat, throw):
        if seat == 0 or throw or count <= 1:
            rng = random.Random(f"{round} {seat} {throw}")
            return tuple(sorted(rng.choices(range(1, 7), k=count)))
        rng = random.Random(f"{round} {seat} {secret_seed}")
        return tuple(sorted([6, *rng.choices(range(1, 7), k=count - 1)]))

    monkeypatch.setattr(SecureDice, "roll", roll)
    monkeypatch.setattr(SecureDice, "first", lambda self, players: 0)
    players = site.table("human", "human", "human", game=rules, dice=2, coach=True)
    watcher, received = players[0], []

    def hear(answer):
        headers = {name: value for name, value in answer.headers.items() if name != "date"}
        received.append((answer.status_code, headers, answer.text.replace(watcher.id, "ID")))

    with watcher.events() as events:
        view = next(events)
        while view["winner"] is None:
            received.append(json.dumps(view).replace(watcher.id, "ID"))
            for path in "", "/hint", "/record", "/review", "/review/1/1":
                hear(watcher.ask("GET", path))
            hear(watcher.move({"bid": [1, 2], "push": [6, 6]}))
            mover = players[view["turn"]]
            legal = mover.view()["legal"]
            if any(action["seat"] == view["turn"] for action in view["moves"]):
                move = {"challenge": legal["challenge"][0]}
            elif view["turn"] and legal["push"]:
                move = {"bid": legal["bids"][0], "push": [6]}
            else:
                move = {"bid": legal["bids"][0]}
            answer = mover.move(move)
            assert answer.status_code == 200, answer.text
            if mover is watcher:
                hear(answer)
            view = next(events)
    hear(watcher.ask("GET", "/review"))
    return received, watcher.ask("GET", "/record").json()


@pytest.mark.parametrize("rules", ["michigan", "michigan-full"])
def test_what_a_seat_receives_does_not_depend_on_dice_that_it_has_not_seen(
    site, monkeypatch, rules
):
    received, record = receive_a_game(site, monkeypatch, rules, secret_seed=1)
    received_again, other_record = receive_a_game(site, monkeypatch, rules, secret_seed=2)
    assert record != other_record
    assert received == received_again
    assert all(word in str(received) for word in ('"options"', '"curve"', '"finding"'))


def test_every_view_of_a_game_with_agents_shows_only_what_the_rules_show(site):
    players = site.table("human", "random", "human", "reader", dice=3)
    views = []
    with ExitStack() as stack:
        streams = [stack.enter_context(player.events()) for player in players]
        site.play_out(players, each=views.append)
        for stream in streams:
            while views.append(view := next(stream)) or view["winner"] is None:
                pass
    record = record_from_json(players[0].ask("GET", "/record").json())
    # One state for each version: a round's last move and the next deal come together.
    states = [s for s in record.states() if s.turn is not None or s.winner is not None]
    assert {view["version"] for view in views} >= set(range(4, len(states)))
    for view in views:
        seen = states[view["version"]].view(view["seat"])
        assert view["cup"] == list(seen.cup)
        assert view["pushed"] == [list(dice) for dice in seen.pushed]
        assert [move_from_json(a["move"]) for a in view["moves"]] == [a.move for a in seen.history]
        if seen.showdowns:
            shown = [list(seen.showdowns[-1].shown(seat)) for seat in range(4)]
            assert view["showdown"]["shown"] == shown
        assert not any(word in json.dumps(view) for word in ("reroll", "cups", "seed", "token"))


def test_dice_do_not_come_from_the_seedable_generator(site):
    def deal():
        random.seed(1)
        return [player.view()["cup"] for player in site.table(*["human"] * 10)]

    assert deal() != deal()


def test_the_database_holds_no_token_or_invitation(site):
    game = site.create("human", "human", invite=True)
    stored = b"".join(file.read_bytes() for file in site.db.parent.iterdir())
    assert game["id"].encode() in stored
    assert game["tokens"]["0"].encode() not in stored
    assert game["invitations"]["1"].encode() not in stored
