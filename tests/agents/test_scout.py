from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicewise.agents import ChampionAgent, OddsAgent, RandomAgent, play_game
from dicewise.agents._guard._scout import plainness
from dicewise.agents._notes import position_with_notes
from dicewise.michigan import Bid, Challenge, Exact, Pass, State
from dicewise.michigan.batch._position import NOTES


def plainness_of(seat, state):
    game = position_with_notes(state.view(1 - seat))
    game.turn = 1 - seat
    return plainness(game)


def after_a_round(*moves, rolls=()):
    """Seat 0 opens, and holds five sixes. Seat 1 holds two threes and three fours."""
    state, rolls = State.new().deal([[6] * 5, [3, 3, 4, 4, 4]]), iter(rolls)
    for move in moves:
        pushes = isinstance(move, Bid) and move.push
        state = state.play(move, next(rolls)) if pushes else state.play(move)
    return state


def scores(state):
    return tuple(position_with_notes(state.view(0)).notes[NOTES - 1 :: NOTES])


@settings(max_examples=15, deadline=None)
@given(st.sampled_from([ChampionAgent, RandomAgent]), st.integers(0, 10**6))
def test_trust_in_the_odds_agent_never_falls(rival, seed):
    states = play_game([rival(), OddsAgent()], seed=seed).states()
    levels = [plainness_of(1, state) for state in states if state.winner is None]
    assert levels == sorted(levels)


def test_a_game_convinces_it_of_the_odds_agent_and_seldom_of_the_champion():
    def convinced(kind):
        games = (play_game([ChampionAgent(), kind()], seed=seed) for seed in range(40))
        return sum(plainness_of(1, list(game.states())[-2]) == 1 for game in games)

    assert convinced(OddsAgent) >= 38
    # About one game in seven does, so this allows three standard deviations.
    assert convinced(ChampionAgent) <= 12


@pytest.mark.parametrize(
    ("answer", "score"),
    # Each chance is that of so many of the five unseen dice: one 87%, two 54%, four 5%.
    [
        (Bid(4, 4), 3),  # 87%, and the safest
        (Bid(4, 3), 1),  # 54%
        (Bid(4, 2), -8),  # 5%
        (Bid(5, 4), -16),  # 54%, and a jump
    ],
)
def test_a_raise_is_set_beside_the_safest_move(answer, score):
    assert scores(after_a_round(Bid(3, 6), answer, Challenge(1)))[1] == score


@pytest.mark.parametrize(
    ("opening", "score"),
    # One five needs one of five dice (87%), one 1 too (60%), and seven sixes need two (54%).
    [(Bid(1, 6), 3), (Bid(1, 5), 1), (Bid(1, 1), -16), (Bid(5, 6), -2), (Bid(7, 6), -16)],
)
def test_nothing_forces_a_risky_opening(opening, score):
    assert scores(after_a_round(opening, Exact()))[0] == score


@pytest.mark.parametrize(
    ("count", "score"),
    # To seat 1, two sixes are false 46% of the time and four 95%. Three fours are certain.
    [(2, -16), (4, 1)],
)
def test_a_challenge_on_a_hunch_is_not_plain(count, score):
    assert scores(after_a_round(Bid(count, 6), Challenge(0)))[1] == score


def test_only_a_false_pass_is_a_bluff():
    assert scores(after_a_round(Pass(), Pass(), Challenge(1))) == (1 + 1, -16)


def test_a_challenge_that_a_pass_has_barred_is_not_the_safest_move():
    # Five ones are almost surely false, but the bid is seat 1's own, and every raise is false.
    state = after_a_round(Bid(1, 6), Bid(5, 1), Pass(), Bid(6, 1), Challenge(1))
    assert scores(state)[1] == -16 + 3


@pytest.mark.parametrize(("answer", "score"), [(Bid(4, 2), 1), (Bid(5, 2), -2)])
def test_a_bid_from_a_cup_that_was_rolled_again_shows_only_whether_it_jumped(answer, score):
    moves = Bid(3, 6), answer, Bid(5, 6), Bid(6, 4, (4, 4, 4)), Challenge(1)
    assert scores(after_a_round(*moves, rolls=[(5, 5)]))[1] == score + 1


def test_two_pushes_by_one_seat_hide_what_was_on_show_for_both():
    moves = Bid(3, 6), Bid(4, 2), Bid(4, 6, (6,)), Bid(5, 4), Bid(5, 6, (6,)), Exact()
    state = after_a_round(*moves, rolls=[(6, 6, 6, 6), (2, 2, 2)])
    assert scores(state)[1] == 3 * 1


@pytest.mark.parametrize(
    ("wild", "safest", "level"),
    [
        (0, 0, 0),
        (0, 1, 0),
        (0, 2, 1 / 2),
        (0, 3, 1),
        (0, 9, 1),
        (1, 3, 0),
        (1, 5, 2 / 3),
        (1, 6, 1),
    ],
)
def test_rounds_add_up(wild, safest, level):
    def showdown(answer):
        return after_a_round(Bid(3, 6), answer, Challenge(1)).showdowns

    showdowns = wild * showdown(Bid(4, 2)) + safest * showdown(Bid(4, 4))
    assert plainness_of(1, replace(State.new(), showdowns=showdowns)) == pytest.approx(level)
