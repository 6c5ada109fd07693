import pickle
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, strategies as st

from dicewise import IllegalMoveError, InputError, pig
from dicewise.pig import Outcome, Rules, State


def two_dice_pig(a, b):
    return {0: a + b, 1: "bust", 2: "wipe"}[(a, b).count(1)]


def big_pig(a, b):
    if a == b:
        return 25 if a == 1 else 4 * a
    return "bust" if 1 in (a, b) else a + b


def shown(game, label):
    return next(outcome for outcome in pig.GAMES[game].outcomes if str(outcome) == label)


@pytest.mark.parametrize(("game", "result"), [("two-dice-pig", two_dice_pig), ("big-pig", big_pig)])
def test_two_dice_have_the_odds_of_their_36_throws(game, result):
    rules = pig.load_rules(game)
    counts = Counter(result(a, b) for a, b in product(range(1, 7), repeat=2))
    assert (rules.bust * 36, rules.wipe * 36) == (counts.pop("bust"), counts.pop("wipe", 0))
    assert {points: chance * 36 for points, chance in rules.gains} == counts
    assert all((o.points or o.effect) == result(*o.dice) for o in rules.outcomes)


def test_a_bust_loses_the_turn_total_and_the_turn():
    state = State(pig.GAMES["pig"], (10, 20), 0, 7).roll(shown("pig", "1"))
    assert (state.scores, state.turn, state.turn_total) == ((10, 20), 1, 0)


def test_a_wipe_loses_the_score_too():
    state = State(pig.GAMES["two-dice-pig"], (10, 20), 1, 7).roll(shown("two-dice-pig", "1 and 1"))
    assert (state.scores, state.turn, state.turn_total) == ((10, 0), 0, 0)


def test_holding_banks_the_turn_total():
    state = State.new("pig", first=1).roll(shown("pig", "4")).roll(shown("pig", "6")).hold()
    assert (state.scores, state.turn, state.position) == ((0, 10), 0, (0, 10, 0))


def test_a_turn_starts_with_a_roll():
    with pytest.raises(IllegalMoveError, match="starts with a flip"):
        State.new("piglet").hold()


def test_a_player_must_hold_once_that_wins():
    heads = shown("piglet", "heads")
    state = State.new("piglet", 1).roll(heads)
    with pytest.raises(IllegalMoveError, match="must hold"):
        state.roll(heads)
    assert state.winner is None
    assert state.hold().winner == 0
    with pytest.raises(IllegalMoveError, match="over"):
        state.hold().roll(heads)


def test_a_roll_from_another_game_is_refused():
    with pytest.raises(InputError, match="not an outcome of piglet"):
        State.new("piglet").roll(shown("pig", "6"))


@given(st.sampled_from(sorted(pig.GAMES)), st.integers(1, 30), st.integers(0, 2**32))
def test_every_game_ends_and_always_offers_a_move(game, goal, seed):
    generator, state = random.Random(seed), State.new(game, goal)
    while state.winner is None:
        if state.can_hold and (not state.can_roll or generator.random() < 0.5):
            state = state.hold()
        else:
            state = state.roll(state.rules.draw(generator))
    assert state.scores[state.winner] >= goal > state.scores[1 - state.winner]
    assert not state.can_roll
    assert not state.can_hold


def test_draws_follow_the_weights():
    class Evenly:
        random = iter([(n + 0.5) / 36 for n in range(36)]).__next__

    rules = pig.GAMES["big-pig"]
    assert Counter(rules.draw(Evenly) for _ in range(36)) == {o: o.weight for o in rules.outcomes}


def test_rules_and_states_hash_and_pickle():
    state = State.new("two-dice-pig", 30)
    assert {pickle.loads(pickle.dumps(state))} == {State.new(" Two-Dice-Pig", 30)}


@pytest.mark.parametrize("goal", [0, -1, 3001, 10**5000, 2.5, "10", True], ids=range(7))
def test_a_goal_is_a_whole_number_within_the_limit(goal):
    with pytest.raises(InputError, match="The goal"):
        pig.load_rules("pig", goal)


def test_rules_under_which_a_game_cannot_end_are_refused():
    with pytest.raises(InputError, match="never end"):
        Rules("stuck", 5, (Outcome(1, "bust"), Outcome(1, "wipe")))


def test_a_float_weight_means_the_decimal_that_was_typed():
    rules = Rules("coin", 5, (Outcome(0.1, "bust"), Outcome(0.9, "points", 1)))
    assert rules.bust == Fraction(1, 10)


@pytest.mark.parametrize("weight", [0, -1, float("nan"), float("inf"), None, "heavy"])
def test_a_weight_is_a_positive_number(weight):
    with pytest.raises(InputError, match="A weight"):
        Outcome(weight, "bust")


def test_an_unknown_game_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'piglet'"):
        pig.load_rules("piglett")


def test_playing_needs_no_numpy_and_small_games_need_no_numba():
    script = """
import sys
from dicewise import pig
pig.State.new("pig")
assert "numpy" not in sys.modules
pig.solve("pig").advise(41, 49, 27)
pig.solve("piglet", exact=True)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
