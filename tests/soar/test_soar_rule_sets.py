"""Soar agents under rules other than Michigan's."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import InputError
from dicewise.agents import OddsAgent, RandomAgent, play_game
from dicewise.michigan import (
    CHUI_NIU,
    MICHIGAN,
    PERUDO,
    Bid,
    Challenge,
    Exact,
    Forfeit,
    Game,
    SeededDice,
)
from dicewise.soar import SoarAgent, input_link
from tests.mixtures import mixtures, starts

pytest.importorskip("soar_sml")
FIRST = Path(__file__).parents[2] / "examples" / "soar" / "first.soar"


def forfeits(record):
    return [s.move for round in record.rounds for s in round.steps if isinstance(s.move, Forfeit)]


def test_the_bundled_agent_plays_any_mixture():
    @settings(max_examples=40)
    @given(starts(3), mixtures(), st.integers(0, 2**32))
    def play(dice, rules, seed):
        table = [agent, RandomAgent(), OddsAgent()][: len(dice)]
        assert forfeits(play_game(table, dice=dice, rules=rules, seed=seed)) == []

    with SoarAgent() as agent:
        play()


def test_an_agent_for_the_original_link_plays_what_that_can_express_and_refuses_the_rest():
    rules = replace(MICHIGAN, push=False, passing="never", exact="calza", penalty="difference")
    with SoarAgent(FIRST) as agent:
        assert forfeits(play_game([agent, OddsAgent()], rules=rules, seed=1)) == []
        with pytest.raises(
            InputError, match='cannot express open_on_ones = false and last_die = "'
        ):
            play_game([agent, OddsAgent()], rules="perudo")
        assert forfeits(play_game([agent, OddsAgent()], rules=replace(rules, lives=2))) == []
        with pytest.raises(InputError, match=r'"until-bid".*"highest" and least_opening'):
            play_game([agent, OddsAgent()], rules=CHUI_NIU)


def test_the_link_has_each_players_lives_and_says_when_ones_stop_being_wild():
    game = Game(rules=CHUI_NIU, first=0, source=SeededDice(1))
    for move in Bid(10, 1), Challenge(0):
        game.play(move)
    links = [input_link(game.record, round=r, move=m).to_json() for r, m in ((1, 2), (2, 1))]
    assert [link["state"]["wild"] for link in links] == ["false", "true"]
    assert [player["lives"] for player in links[1]["players"]["player"]] == [2, 3]


CALZA = """
sp {sleep (state <s> ^off <t> ^out <out>) -{(<s> ^in.affordances.action.out-of-turn true)}
--> (<out> ^sleep <z>)}
sp {calza (state <s> ^out <out> ^in.affordances.action.out-of-turn true) --> (<out> ^exact <e>)}
sp {open (state <s> ^turn ^out <out> ^in.history nil)
--> (<out> ^bid <b>) (<b> ^multiplier 1 ^face 2)}
sp {dudo (state <s> ^turn ^out <out> ^in.history.player.id <id>)
--> (<out> ^challenge.target <id>)}
sp {least (state <s> ^in.affordances.action.least-bid) --> (<s> ^reads true)}"""


def test_an_agent_calls_out_of_turn_whenever_the_link_says_that_it_may(agent, caplog):
    rules, calls = replace(PERUDO, out_of_turn=True), 0
    record = play_game([agent(CALZA), OddsAgent(), OddsAgent()], rules=rules, seed=1)
    for before, after in pairwise(record.states()):
        if 0 in before.interrupters:
            assert after.showdowns[-1].call.move == Exact(0)
            calls += 1
    assert (calls > 1, forfeits(record), caplog.messages) == (True, [], [])
