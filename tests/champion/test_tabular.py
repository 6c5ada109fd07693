from dataclasses import replace

import numba
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise._support import lanes as _lanes
from dicewise.agents import ChampionAgent, RandomAgent, play_game
from dicewise.champion import load_weights, menu_chances
from dicewise.champion.network import features_of, move_of_choice, position_with_notes
from dicewise.champion.tabular import SelfPlay, TabularPolicy, _policy
from dicewise.champion.tabular._hashing import SLOTS, look_up, slots_for
from dicewise.champion.tabular._keys import find_keys
from dicewise.champion.tabular._learning import blank_trajectory, weigh
from dicewise.champion.tabular._learning_table import blank_table
from dicewise.equilibrium import Endgame, shipped_solution
from dicewise.michigan import DUDO, MICHIGAN
from dicewise.michigan.batch.position import take, tally_of
from dicewise.training._selfplay import champion_policy, win_rate
from tests.mixtures import mixtures

tables = {
    "seats": st.integers(2, 4),
    "dice": st.integers(1, 6),
    "rules": mixtures(),
    "seed": st.integers(0, 10**6),
}


def turns(seats, dice, rules, seed):
    """Each turn of a game: the mover's view, and the batch engine's row, with every cup in it."""
    agents = [ChampionAgent(), RandomAgent(), RandomAgent(), ChampionAgent()][:seats]
    for state in play_game(agents, dice=dice, rules=rules, seed=seed).states():
        if state.turn is not None:
            view = state.view(state.turn)
            game = position_with_notes(view)
            game.cups = [tally_of(state.view(seat).cup) for seat in range(seats)]
            yield view, game.as_batch()


@settings(max_examples=10, deadline=None)
@given(**tables)
def test_a_compiled_batch_holds_every_cup_and_still_plays_as_the_agent(**table):
    agent = ChampionAgent(endgames=False)
    for view, games in turns(**table):
        games, game = take(games, np.zeros(2, np.intp)), position_with_notes(view)
        chances = menu_chances(agent.weights, None, features_of(games), games)[1]
        found = {move_of_choice(view, game, int(c)): chances[c] for c in np.flatnonzero(chances)}
        expected = agent.policy(view)
        assert expected.keys() <= set(view.legal_moves())
        for move in found.keys() | expected.keys():
            assert found.get(move, 0) == pytest.approx(expected.get(move, 0), abs=0.011)


@given(
    st.sets(st.tuples(st.integers(0, 4095), st.integers(-6, 6)), min_size=1, max_size=70), st.data()
)
@settings(max_examples=20, deadline=None)
def test_keys_that_crowd_round_the_end_of_the_slots_find_their_own_rows(parts, data):
    keys = np.array([high * SLOTS + low % SLOTS for high, low in parts])
    stored = keys[: data.draw(st.integers(1, len(keys)))]
    wanted, rows = np.resize(keys, (7, 10)), np.empty((7, 10), np.int64)
    look_up(slots_for(stored), wanted, rows)
    expected = {key: row for row, key in enumerate(stored, 1)}
    assert rows.ravel().tolist() == [expected.get(key, 0) for key in wanted.ravel()]


@numba.njit
def _weigh_first(games, table, trajectory):
    find_keys(games[0], trajectory.keys)
    weigh(games[0], table, trajectory, 0, False, np.zeros((7, 16), np.float32))


@pytest.fixture(scope="module")
def blank():
    return blank_table()


@settings(max_examples=25, deadline=None)
@given(**tables | {"seats": st.just(2)})
def test_blank_tables_give_each_legal_choice_of_the_menu_an_even_chance(blank, **table):
    trajectory = blank_trajectory()
    for _, games in turns(**table):
        _weigh_first(games, blank, trajectory)
        calls, *bids = trajectory.chances[0]
        legal = features_of(games).legal[0]
        found = np.concatenate([calls[:4], *(face[:15] for face in bids)])
        assert found == pytest.approx(legal / legal.sum())


def trained(self_play, steps):
    while self_play.steps < steps:
        self_play.advance()
    return self_play._runs


def test_a_few_seconds_teach_a_table_to_play_and_to_value_the_last_round():
    solved = shipped_solution(Endgame(dice=(1, 1), exact=(False, False)))
    for run in trained(SelfPlay(MICHIGAN, 3_000_000, 1), 3_000_000):
        policy = run.table.finished(run.average)
        after, before = (
            champion_policy(replace(load_weights(), heads_up={"michigan": own}), daring=0)
            for own in (policy, replace(policy, rows=0 * policy.rows))
        )
        assert win_rate(after, before, 400, seed=1) > 0.9
        assert run.win_rates[5, 1, 1, 1, 1, 0] == pytest.approx(solved.value, abs=0.08)


def test_self_play_at_dudo_finds_nellers_value_for_the_last_round():
    self_play = SelfPlay(DUDO, 4_000_000, 1)
    for run in self_play._runs:
        run.win_rates[5, 1, 1, 0, 0, 0] = 0.7  # The usual first guess, a half, is nearly right.
    found = np.mean([run.win_rates[5, 1, 1, 0, 0, 0] for run in trained(self_play, 4_000_000)])
    assert found == pytest.approx((1 - 7 / 258) / 2, abs=0.03)


@pytest.mark.parametrize(("room", "kept"), [(9, {1: 5, 2: -1, 3: 3, 4: -20}), (3, {1: 5, 4: -20})])
def test_the_mean_of_tables_keeps_the_strongest_rows_that_fit(monkeypatch, room, kept):
    def tables_with(rows):
        logits = np.repeat(list(rows.values()), 15).reshape(-1, 15)
        return TabularPolicy(np.array(list(rows), np.uint32), logits.astype(np.int8))

    monkeypatch.setattr(_policy, "MOST_ROWS", room)
    mean = TabularPolicy.mean([tables_with({1: 10, 2: 100, 3: 6}), tables_with({2: -102, 4: -40})])
    np.testing.assert_equal(mean.to_arrays(), tables_with(kept).to_arrays())


@numba.njit
def _work_lanes(given, out):
    lanes = _lanes.load(given, 1)
    _lanes.store(out, 0, _lanes.exp(lanes))
    _lanes.store(out, 1, _lanes.over_root(1 + lanes * lanes))
    _lanes.store(out, 2, lanes - _lanes.most(lanes))
    return _lanes.total(lanes)


@given(st.lists(st.floats(-20, 20, width=32), min_size=16, max_size=16))
@settings(deadline=None)
def test_lanes_agree_with_numpy(numbers):
    lanes, out = np.array(numbers, np.float32), np.zeros((3, 16), np.float32)
    assert _work_lanes(np.stack([0 * lanes, lanes]), out) == pytest.approx(lanes.sum(), abs=1e-3)
    assert out[0] == pytest.approx(np.exp(lanes), rel=2e-4)
    assert out[1] == pytest.approx((1 + lanes**2) ** -0.5, rel=0.04)
    assert (out[2] == lanes - lanes.max()).all()
