"""The belief about each cup, and the chances of winning that are averaged over it."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from threadpoolctl import ThreadpoolController

from dicewise.agents import ChampionAgent, OddsAgent, RandomAgent, play_game
from dicewise.champion import Evaluation, _belief, _evaluation, load_weights
from dicewise.champion._notes import position_with_notes
from dicewise.champion._policy import move_chances
from dicewise.champion.network import reveal
from dicewise.champion.network._features import sight_from, sight_with_each
from dicewise.equilibrium import endgame_advice
from dicewise.michigan import Bid, Pass, State, all_cups
from dicewise.michigan.batch.position import row_of, tally_of
from tests.mixtures import mixtures

tables = st.integers(2, 4), st.integers(1, 3), mixtures(), st.integers(0, 10**6)


def turns(seats, dice, rules, seed):
    agents = [ChampionAgent(), RandomAgent(), OddsAgent(), ChampionAgent()][:seats]
    states = play_game(agents, dice=dice, rules=rules, seed=seed).states()
    return [state for state in states if state.turn is not None]


@pytest.fixture
def no_allowance(monkeypatch):
    monkeypatch.setattr(_belief, "_PLAIN_SHARE", 1e-9)
    _belief._likelihood.cache_clear()
    yield
    _belief._likelihood.cache_clear()


@settings(max_examples=8)
@given(*tables)
def test_the_sight_of_every_cup_at_once_is_that_of_each_in_turn(seats, dice, rules, seed):
    for state in turns(seats, dice, rules, seed)[:12]:
        view = state.view(state.turn)
        cups = all_cups(len(view.cup))
        found = sight_with_each(position_with_notes(view), cups)
        for row, cup in enumerate(cups.dice):
            own = sight_from(position_with_notes(replace(view, cup=cup)), view.seat)
            np.testing.assert_equal([part[row] for part in found], [part[0] for part in own])


@pytest.mark.parametrize("dice", [(3, 2), (2, 3, 2), (1, 1)], ids=["guard", "network", "solved"])
def test_the_belief_is_bayes_rule_under_the_champions_own_policy(no_allowance, dice):
    state = State.new(len(dice), dice=dice, rules="dudo").deal([[4] * n for n in dice])
    mixes = {
        cup: move_chances(replace(state.view(0), cup=cup), load_weights(), True, 0)
        for cup in all_cups(dice[0]).dice
    }
    bid = max(mixes[state.cups[0]], key=mixes[state.cups[0]].get)
    expected = Counter()
    for roll in product(range(1, 7), repeat=dice[0]):
        expected[tuple(sorted(roll))] += mixes[tuple(sorted(roll))].get(bid, 0)
    found = Evaluation(state.play(bid).view(1)).belief.cups(0)
    assert found == pytest.approx({c: n / expected.total() for c, n in expected.items()}, abs=1e-4)


def test_a_move_that_the_champion_never_makes_still_speaks_and_a_push_wipes_it_out():
    state = State.new().deal([(1, 5, 5, 5, 6), (2, 2, 3, 4, 4)]).play(Bid(7, 5))
    belief = Evaluation(state.view(1)).belief
    assert min(belief.cups(0).values()) > 0
    assert belief.expected(0)[5] > 1.5
    trusting = Evaluation(state.view(1), trusting=True).belief
    assert trusting.chance(Bid(3, 5)) > belief.chance(Bid(3, 5))
    pushed = state.play(Bid(7, 6)).play(Bid(8, 5, (5, 5)), (2, 3, 3))
    fresh = Evaluation(pushed.view(1)).belief.expected(0)
    assert fresh == pytest.approx(dict.fromkeys(range(1, 7), 0.5))


@settings(max_examples=15)
@given(st.integers(2, 3), st.integers(1, 2), mixtures(), st.integers(0, 10**6))
def test_a_call_is_worth_the_mean_of_what_the_engine_makes_of_each_deal(seats, dice, rules, seed):
    def chance(state, seat):
        return Evaluation(state.view(seat), endgames=False).waiting()

    for state in [state for state in turns(seats, dice, rules, seed) if state.history][:2]:
        seat, evaluation = state.turn, Evaluation(state.view(state.turn), endgames=False)
        beliefs = [evaluation.belief.cups(other).items() for other in range(seats)]
        for call in set(state.legal.calls) - {Pass()}:
            ends = Counter()
            for deal in product(*([each for each in cups if each[1]] for cups in beliefs)):
                after = replace(state, cups=tuple(cup for cup, _ in deal)).play(call)
                ends[replace(after, showdowns=())] += np.prod([share for _, share in deal])
            expected = sum(share * chance(end, seat) for end, share in ends.items())
            assert evaluation.win_after(call) == pytest.approx(expected, abs=1e-5)


def test_with_no_allowance_a_solved_round_gives_the_solutions_own_chances(no_allowance):
    state = State.new(dice=(2, 1), most=5).deal([[3, 5], [4]])
    for _ in range(2):
        view = state.view(state.turn)
        advice, evaluation = endgame_advice(view), Evaluation(view)
        found = {move: evaluation.win_after(move) for move in view.legal_moves()}
        assert found == pytest.approx(advice.chances, abs=1e-5)
        plain = [move for move in found if isinstance(move, Bid) and not move.push]
        state = state.play(max(plain, key=advice.probabilities.get))


def test_a_sample_of_deals_comes_near_the_mean_over_all(monkeypatch):
    state = State.new(3, dice=3).deal([[2, 5, 5], [1, 3, 6], [4, 4, 6]]).play(Bid(2, 5))
    view, moves = state.view(1), [Bid(3, 5), Bid(2, 6), Bid(3, 6, (1, 6)), Pass()]
    sampled = [Evaluation(view).win_after(move) for move in moves]
    monkeypatch.setattr(_evaluation, "_DEALS", 8000)
    orders = [np.random.default_rng(seat).permutation(8000) for seat in range(2)]
    monkeypatch.setattr(_evaluation, "_SPREAD", orders)
    assert sampled == pytest.approx([Evaluation(view).win_after(m) for m in moves], abs=0.005)


@settings(max_examples=10)
@given(*tables)
def test_the_critic_is_shown_whether_the_bid_is_true_and_exact(seats, dice, rules, seed):
    for state in turns(seats, dice, rules, seed):
        if state.bid:
            game = position_with_notes(state.view(0))
            game.cups = [tally_of(cup) for cup in state.cups]
            dice = sum(state.cups + state.pushed, ())
            found = sum(die == state.bid.face or (die == 1 and state.wild) for die in dice)
            true, exact, *_ = reveal(row_of(game)).table[0]
            assert (true, exact) == (found >= state.bid.count, found == state.bid.count)


@pytest.mark.parametrize("step", ["champions_belief", "round_value"])
def test_the_networks_run_on_one_thread_and_then_the_callers_number_returns(monkeypatch, step):
    def threads():
        return [pool["num_threads"] for pool in blas.info()]

    def watched(*arguments):
        seen.append(min(threads()))
        return work(*arguments)

    blas, seen = ThreadpoolController().select(user_api="blas"), []
    work = getattr(_evaluation, step)
    monkeypatch.setattr(_evaluation, step, watched)
    with blas.limit(limits=2):
        before = threads()
        Evaluation(State.new().deal([[2] * 5] * 2).view(0)).win_after(Bid(2, 2))
        assert (seen, threads()) == ([1], before)
