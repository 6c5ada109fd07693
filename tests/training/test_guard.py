from dataclasses import replace

import numba
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise._support import lanes as _lanes
from dicewise.agents import ChampionAgent, RandomAgent, play_game
from dicewise.champion._notes import position_with_notes
from dicewise.champion._policy import move_for
from dicewise.champion._weights import load_weights
from dicewise.champion.batch import sight_of
from dicewise.champion.guard import _tables, find_keys
from dicewise.champion.network._notes import NOTED
from dicewise.equilibrium import shipped_solution
from dicewise.equilibrium._start import Endgame
from dicewise.michigan import DUDO, MICHIGAN
from dicewise.michigan.batch.position import row_of, tally_of
from dicewise.training._guard._book import blank_book
from dicewise.training._guard._course import guard_of, new_courses, steps_done, study
from dicewise.training._guard._turns import blank_trail, weigh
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
            yield view, row_of(game, NOTED)


@settings(max_examples=10, deadline=None)
@given(**tables)
def test_the_batch_policy_holds_every_cup_and_still_plays_as_the_agent(**table):
    agent, policy = ChampionAgent(endgames=False), champion_policy(load_weights())
    for view, games in turns(**table):
        chances, game = (
            policy(sight_of(games, games["turn"]), games)[0][0],
            position_with_notes(view),
        )
        found = {move_for(view, game, int(c)): chances[c] for c in np.flatnonzero(chances)}
        expected = agent.policy(view)
        for move in found.keys() | expected.keys():
            assert found.get(move, 0) == pytest.approx(expected.get(move, 0), abs=0.011)


@numba.njit
def _weigh_first(games, book, trail):
    find_keys(games[0], trail.keys)
    weigh(games[0], book, trail, 0, False, np.zeros((7, 16), np.float32))


@pytest.fixture(scope="module")
def blank():
    return blank_book()


@settings(max_examples=25, deadline=None)
@given(**tables | {"seats": st.just(2)})
def test_blank_tables_give_each_legal_choice_of_the_menu_an_even_chance(blank, **table):
    trail = blank_trail()
    for _, games in turns(**table):
        _weigh_first(games, blank, trail)
        calls, *bids = trail.chances[0]
        legal = sight_of(games, games["turn"]).legal[0]
        found = np.concatenate([calls[:4], *(face[:15] for face in bids)])
        assert found == pytest.approx(legal / legal.sum())


def test_a_few_seconds_teach_the_guard_to_play_and_to_value_the_last_round():
    courses, steps = new_courses(MICHIGAN, 1), 3_000_000
    while steps_done(courses) < steps:
        courses = study(courses, steps)
    solved = shipped_solution(Endgame(dice=(1, 1), exact=(False, False)))
    for course in courses:
        guard, weights = replace(guard_of([course]), daring=(0, 0)), load_weights()
        trained, untrained = (
            champion_policy(replace(weights, guards={"michigan": tables}))
            for tables in (guard, replace(guard, rows=0 * guard.rows))
        )
        assert win_rate(trained, untrained, 400, seed=1) > 0.9
        assert course.standings[5, 1, 1, 1, 1, 0] == pytest.approx(solved.value, abs=0.08)


def test_a_guard_of_dudo_finds_nellers_value_for_the_last_round():
    courses, steps = new_courses(DUDO, 1), 4_000_000
    for course in courses:
        course.standings[5, 1, 1, 0, 0, 0] = 0.7  # The usual first guess, a half, is nearly right.
    while steps_done(courses) < steps:
        courses = study(courses, steps)
    found = np.mean([course.standings[5, 1, 1, 0, 0, 0] for course in courses])
    assert found == pytest.approx((1 - 7 / 258) / 2, abs=0.03)


@pytest.mark.parametrize(("room", "kept"), [(9, {1: 5, 2: -1, 3: 3, 4: -20}), (3, {1: 5, 4: -20})])
def test_the_mean_of_tables_keeps_the_strongest_rows_that_fit(monkeypatch, room, kept):
    def tables_with(rows):
        logits = np.repeat(list(rows.values()), 15).reshape(-1, 15)
        return _tables.Tables(np.array(list(rows), np.uint32), logits.astype(np.int8))

    monkeypatch.setattr(_tables, "MOST_ROWS", room)
    mean = _tables.Tables.mean([tables_with({1: 10, 2: 100, 3: 6}), tables_with({2: -102, 4: -40})])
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
