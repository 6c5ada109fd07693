"""Soar agents under rules other than Michigan's."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import InputError
from dicewise.agents import OddsAgent, RandomAgent, play_game
from dicewise.michigan import MICHIGAN, Forfeit
from dicewise.soar import SoarAgent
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
