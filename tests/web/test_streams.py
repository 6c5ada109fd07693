"""A stream sends each showdown once, and a reader can still put the whole view together."""

from itertools import chain

import pytest

from dicewise.web import _presence
from dicewise.web._michigan_json import with_earlier_showdowns


def follow(events, player):
    """Each event to the end of the game, and the whole view that they make."""
    sent, whole = [], None
    while not whole or whole["winner"] is None:
        sent.append(next(events))
        whole = with_earlier_showdowns(sent[-1], whole)
    assert whole | {"rematch": None} == player.view() | {"rematch": None}
    return sent, whole


def test_a_stream_sends_every_showdown_once_and_get_has_them_all(site):
    player, other = players = site.duel(dice=4)
    player.move({"bid": [8, 6]})
    other.move({"challenge": player.view()["seat"]})
    before = player.view()["showdowns"]
    with player.events() as events:
        first = next(events)
        site.play_out(players)
        sent, whole = follow(chain([first], events), player)
    assert sent[0]["showdowns"] == before != []
    assert before != whole["showdowns"]
    assert [showdown for view in sent for showdown in view["showdowns"]] == whole["showdowns"]


@pytest.mark.parametrize("game", ["michigan", "piglet"])
def test_a_reader_that_falls_behind_misses_no_showdown(site, monkeypatch, game):
    player, _ = players = site.duel(game=game)
    monkeypatch.setattr(_presence, "_BACKLOG", 3)
    with player.events() as events, monkeypatch.context() as stall:
        next(events)
        (stream,) = site.lobby._tables[player.id].presence.streams
        stall.setattr(stream._news, "set", lambda: None)
        site.play_out(players)
        stall.undo()
        player.ask("POST", "/rematch")
        assert len(follow(events, player)[0]) <= 3
