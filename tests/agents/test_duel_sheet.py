from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dicewise.agents import RandomAgent, play_game
from dicewise.agents._duel._features import blank_scene, set_scene
from dicewise.agents._duel._network import entries_by_move
from dicewise.agents._duel._sheet import ENTRIES
from dicewise.michigan import Bid, Exact, State
from dicewise.michigan.batch._position import position_of, tally_of


@st.composite
def duels(draw):
    """A turn with two players left, perhaps of more."""
    agents = [RandomAgent() for _ in range(draw(st.integers(2, 3)))]
    rules, dice = draw(st.sampled_from(["michigan", "michigan-full"])), draw(st.integers(1, 6))
    states = play_game(agents, rules=rules, dice=dice, seed=draw(st.integers(0, 999))).states()
    views = [state.view(state.turn) for state in states if state.turn is not None]
    return draw(st.sampled_from([view for view in views if len(view.seats_in) == 2]))


@given(duels())
def test_a_sheet_offers_only_legal_moves_and_tells_them_apart(view):
    entries = entries_by_move(position_of(view))
    assert set(entries) <= set(view.legal_moves())
    assert len({terms[0] for terms in entries.values()}) == len(entries) > 0
    assert all(0 <= entry < ENTRIES for terms in entries.values() for entry in terms)


@given(duels())
def test_a_sheet_has_every_call_that_could_be_right(view):
    calls = {move for move in view.legal_moves() if not isinstance(move, Bid)}
    left_out = calls - set(entries_by_move(position_of(view)))
    assert not left_out or (left_out == {Exact()} and view.odds(view.bid).exact == 0)


def test_the_network_is_shown_no_cup():
    game = position_of(State.new().deal([(1, 2, 4, 4, 6), (3, 3, 4, 5, 5)]).play(Bid(3, 4)).view(1))
    scene = blank_scene(2)
    set_scene(game, scene, 0)
    set_scene(replace(game, cups=[tally_of([4] * 5), tally_of([1] * 5)]), scene, 1)
    for features in scene:
        assert features[0].any()
        np.testing.assert_array_equal(*features)
