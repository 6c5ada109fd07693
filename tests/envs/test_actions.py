from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise import IllegalMoveError
from dicewise.agents import RandomAgent, play_game
from dicewise.envs import PolicyAgent
from dicewise.envs._actions import decode, encode
from dicewise.michigan import Bid, Forfeit, State

games = st.builds(
    lambda players, dice, rules, seed: play_game(
        [RandomAgent() for _ in range(players)], dice=dice, rules=rules, seed=seed
    ),
    st.integers(2, 3),
    st.integers(1, 3),
    st.sampled_from(["michigan", "michigan-full"]),
    st.integers(0, 10**6),
)


@settings(max_examples=12)
@given(games)
def test_the_mask_allows_each_legal_move_once_and_every_other_action_is_refused(record):
    for state in record.states():
        if state.turn is not None:
            view = state.view(state.turn)
            _, mask = encode(view)
            moves = [decode(view, action) for action in np.flatnonzero(mask)]
            assert sorted(moves, key=repr) == sorted(view.legal_moves(), key=repr)
            for action in np.flatnonzero(mask == 0):
                with pytest.raises(IllegalMoveError):
                    decode(view, action)


@settings(max_examples=20)
@given(games)
def test_no_observation_depends_on_another_cup(record):
    for state in record.states():
        others = tuple(tuple(sorted(die % 6 + 1 for die in cup)) for cup in state.cups[1:])
        changed = replace(state, cups=(state.cups[0], *others))
        np.testing.assert_equal(encode(changed.view(0)), encode(state.view(0)))


def test_an_action_is_the_push_times_the_number_of_moves_plus_the_move():
    view = State.new().deal([(1, 2, 4, 4, 6), (2, 2, 3, 3, 5)]).view(0)
    three_fours = 4 + 6 * 2 + 3
    assert decode(view, three_fours) == Bid(3, 4)
    assert decode(view, 0b01101 * 64 + three_fours) == Bid(3, 4, push=(1, 4, 4))


def test_a_policy_plays_as_an_agent():
    highest = PolicyAgent(lambda observation, mask: np.flatnonzero(mask)[-1])
    record = play_game([highest, RandomAgent()], seed=1)
    moves = [step.move for round in record.rounds for step in round.steps]
    assert not any(isinstance(move, Forfeit) for move in moves)
