from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from dicewise.agents import ChampionAgent, OddsAgent, RandomAgent, play_game
from dicewise.champion.network import opponent_caution, position_with_notes
from dicewise.michigan import Bid, Challenge, State


def caution_of(seat, state):
    game = position_with_notes(state.view(1 - seat))
    game.turn = 1 - seat
    return opponent_caution(game.as_batch())[0]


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
    levels = [caution_of(1, state) for state in states if state.winner is None]
    assert levels == sorted(levels)


def test_a_game_convinces_it_of_the_odds_agent_and_seldom_of_the_champion():
    def convinced(kind):
        games = (play_game([ChampionAgent(), kind()], seed=seed) for seed in range(40))
        return sum(caution_of(1, list(game.states())[-2]) == 1 for game in games)

    assert convinced(OddsAgent) >= 32
    # About one game in five does, so this allows three standard deviations.
    assert convinced(ChampionAgent) <= 16


@pytest.mark.parametrize(
    ("answer", "level"),
    # Over three sixes, four fours needs one of five dice (87%), four threes needs two (54%), and
    # four twos needs four (5%).
    [(Bid(4, 4), 1 / 9), (Bid(4, 3), 1 / 9), (Bid(4, 2), 0)],
)
def test_a_move_far_less_safe_than_the_safest_is_risky(answer, level):
    state = after_a_round(State.new(), Bid(3, 6), answer, Challenge(1))
    assert caution_of(1, state) == pytest.approx(level)


@pytest.mark.parametrize(
    ("risky", "safe", "level"),
    [(0, 0, 1 / 36), (0, 5, 1), (1, 4, 0), (1, 5, 1 / 36), (1, 10, 1), (2, 9, 0)],
)
def test_a_risky_move_undoes_five_safe_ones(risky, safe, level):
    def showdown(answer):
        return after_a_round(State.new(), Bid(3, 6), answer, Challenge(1)).showdowns

    state = replace(State.new(), showdowns=risky * showdown(Bid(4, 2)) + safe * showdown(Bid(4, 4)))
    assert caution_of(1, state) == pytest.approx(level)


def test_a_bid_is_judged_as_ones_counted_when_it_was_made():
    """With four wild ones, four twos are certain. Once ones have been bid, they would be 3%."""
    state = State.new(rules="chui-niu").deal([[6] * 5, [1, 1, 1, 1, 5]]).play(Bid(3, 6))
    state = state.play(Bid(4, 2)).play(Bid(4, 1)).play(Bid(5, 1)).play(Challenge(1))
    assert caution_of(1, state) == pytest.approx((3 / 6) ** 2)
