import copy
import pickle
from itertools import product
from random import Random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.outcome_sampling_mccfr import OutcomeSamplingSolver

import dicewise.envs  # noqa: F401
from dicewise import IllegalMoveError


def load(**settings):
    return pyspiel.load_game("dicewise_michigan_v0", settings)


def after(game, *actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def finish(state, rng):
    while not state.is_terminal():
        if state.is_chance_node():
            chances = dict(state.chance_outcomes())
        else:
            chances = dict.fromkeys(state.legal_actions(), 1)
        state.apply_action(rng.choices(list(chances), list(chances.values()))[0])
    return state


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"dice": 1},
        {"players": 4, "dice": 2, "rules": "michigan-full"},
        {"players": 7, "dice": 1},
    ],
)
def test_it_passes_the_random_simulation_test_of_openspiel(settings):
    pyspiel.random_sim_test(load(**settings), num_sims=2, serialize=True, verbose=False)


def test_the_monte_carlo_cfr_of_openspiel_learns_to_shun_impossible_bids():
    np.random.seed(0)
    game = load(dice=1)
    solver = OutcomeSamplingSolver(game)
    for _ in range(1000):
        solver.iteration()
    # With one die each, and no wild one, two of a face that the opener lacks cannot be true.
    shares = []
    for opener, die in product((0, 1), range(2, 7)):
        chances = solver.average_policy().action_probabilities(
            after(game, opener, die - 1, die - 1)
        )
        shares.append(sum(chances[9 + face] for face in range(1, 7) if face != die))
    assert np.mean(shares) < 0.35  # Untrained, they are 5 openings of 12: 0.42.


def test_rolls_have_the_chances_of_fair_dice():
    chances = [chance for _, chance in after(load(dice=2), 0).chance_outcomes()]
    assert sorted(chances) == pytest.approx([1 / 36] * 6 + [2 / 36] * 15)


def test_a_player_learns_nothing_of_another_cup_until_it_is_shown():
    game, one_two, challenge = load(), 5, 0
    states = [after(game, 1, 17, cup, one_two) for cup in (3, 200)]
    for ask in ("information_state_string", "observation_string", "observation_tensor"):
        mine, theirs = ([getattr(state, ask)(seat) for state in states] for seat in (0, 1))
        assert mine[0] == mine[1]
        assert theirs[0] != theirs[1]
    assert len({state.child(challenge).information_state_string(0) for state in states}) == 2


def test_a_player_recalls_the_cup_that_it_pushed_from():
    push_a_one = 64 + 5
    states = [after(load(), 0, cup, 0, push_a_one, 9) for cup in (1, 2)]
    assert states[0].observation_tensor(0) == states[1].observation_tensor(0)
    assert states[0].information_state_string(0) != states[1].information_state_string(0)
    assert states[0].information_state_string(1) == states[1].information_state_string(1)


def test_an_illegal_action_raises_and_changes_nothing():
    state = after(load(), 0, 1, 2)
    before = str(state), state.history()
    with pytest.raises(IllegalMoveError):
        state.apply_action(0)
    assert (str(state), state.history()) == before


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_made_in_mid_game_plays_on_alike(clone):
    game = clone(load(players=3, rules="michigan-full"))
    state = after(game, 0, 1, 2, 3, 3 * 30 + 4 + 5)  # A push, which waits for its re-roll.
    twin = clone(state)
    assert twin.is_chance_node()
    assert str(finish(twin, Random(1))) == str(finish(state, Random(1)))


def bid(count, face):
    return 4 + 6 * (count - 1) + face - 1


def test_the_information_state_tensor_recalls_every_bid_of_the_round():
    game = load(rules="perudo")
    lines = [bid(1, 2), bid(1, 3)], [bid(1, 2), bid(1, 4)], [bid(2, 2), bid(2, 3)]
    later = bid(3, 2), bid(3, 3), bid(4, 2), bid(4, 3), bid(5, 2), bid(5, 3)
    states = [after(game, 0, 1, 2, *line, *later) for line in lines]
    assert states[0].observation_tensor(0) == states[2].observation_tensor(0)
    assert len({tuple(state.information_state_tensor(0)) for state in states}) == 3
    other_cup = after(game, 0, 1, 99, *lines[0], *later)
    assert other_cup.information_state_tensor(0) == states[0].information_state_tensor(0)


def test_only_the_pushers_tensor_has_the_cup_that_it_pushed_from():
    states = [after(load(), 0, cup, 0, 64 + 5, 9) for cup in (1, 2)]
    assert states[0].information_state_tensor(0) != states[1].information_state_tensor(0)
    assert states[0].information_state_tensor(1) == states[1].information_state_tensor(1)


def test_a_resampled_state_looks_the_same_to_the_player_and_has_other_cups():
    rng, game, changed = Random(1), load(players=3, dice=3, rules="michigan-full"), 0
    history = finish(game.new_initial_state(), rng).history()
    for length in range(len(history) + 1):
        state = after(game, *history[:length])
        twin = state.resample_from_infostate(1, rng.random)
        assert twin.information_state_string(1) == state.information_state_string(1)
        assert twin.information_state_tensor(1) == state.information_state_tensor(1)
        changed += twin.table.cups != state.table.cups
    assert changed > len(history) / 3


def test_resampled_cups_are_fair():
    state, rng = after(load(dice=2), 0, 3, 0), Random(1)
    cups = [state.resample_from_infostate(0, rng.random).table.cups[1] for _ in range(600)]
    assert np.mean([first == second for first, second in cups]) == pytest.approx(1 / 6, abs=0.05)
