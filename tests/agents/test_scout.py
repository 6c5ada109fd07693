from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicewise.agents import ChampionAgent, OddsAgent, RandomAgent, play_game
from dicewise.agents._guard._scout import plainness
from dicewise.agents._notes import position_with_notes
from dicewise.michigan import Bid, Challenge, State


def plainness_of(seat, state):
    game = position_with_notes(state.view(1 - seat))
    game.turn = 1 - seat
    return plainness(game)


def after_a_round(state, *moves):
    """Seat 1 holds nothing but threes and fours."""
    state = state.deal([[6] * state.dice[0], [3, 3, 4, 4, 4][: state.dice[1]]])
    for move in moves:
        state = state.play(move)
    return state


@settings(max_examples=15, deadline=None)
@given(st.sampled_from([ChampionAgent, RandomAgent]), st.integers(0, 10**6))
def test_trust_in_the_odds_agent_never_falls(rival, seed):
    states = play_game([rival(), OddsAgent()], seed=seed).states()
    levels = [plainness_of(1, state) for state in states if state.winner is None]
    assert levels == sorted(levels)


def test_a_game_convinces_it_of_the_odds_agent_and_not_of_the_champion():
    def convinced(kind):
        games = (play_game([ChampionAgent(), kind()], seed=seed) for seed in range(20))
        return sum(plainness_of(1, list(game.states())[-2]) == 1 for game in games)

    assert convinced(OddsAgent) >= 15
    assert convinced(ChampionAgent) <= 2


@pytest.mark.parametrize(
    ("answer", "level"),
    # Over three sixes, four fours needs one of five dice (87%), and four threes needs two (54%).
    [(Bid(4, 4), 1 / 9), (Bid(4, 3), 0), (Bid(5, 4), 0)],
)
def test_only_the_safest_move_is_plain(answer, level):
    state = after_a_round(State.new(), Bid(3, 6), answer, Challenge(1))
    assert plainness_of(1, state) == pytest.approx(level)


@pytest.mark.parametrize(("first", "level"), [(Bid(4, 4), 1), (Bid(4, 3), 0)])
def test_one_bluff_is_remembered_for_the_whole_game(first, level):
    def showdown(answer):
        return after_a_round(State.new(), Bid(3, 6), answer, Challenge(1)).showdowns

    state = replace(State.new(), showdowns=showdown(first) + 8 * showdown(Bid(4, 4)))
    assert plainness_of(1, state) == level
