from collections import Counter
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.ladder_beliefs import scores
from dicewise import InputError, load_agent
from dicewise.agents import Belief, RandomAgent, play_game
from dicewise.michigan import Bid, Challenge, Forfeit, Pass, State

MINE = (2, 3, 4, 5, 6)


def after(*moves, cup=(2, 3, 4, 5, 6)):
    """What seat 1 believes after these moves, which seat 0 begins."""
    state = State.new().deal([cup, MINE])
    for move in moves:
        state = state.play(move)
    return Belief(state.view(1))


def with_a_past(cup):
    """Seat 0 has twice bid on sixes holding `cup`, and now does so again."""
    state = State.new(dice=6)
    for _ in range(2):
        state = state.deal([cup[: state.dice[0]], (2, 2, 3, 3, 4, 4)])
        state = state.play(Bid(2, 6)).play(Bid(3, 2)).play(Bid(4, 6)).play(Bid(5, 2))
        state = state.play(Bid(9, 6)).play(Challenge(0))
    return Belief(state.deal([cup[:4], (2, 2, 3, 3, 4, 4)]).play(Bid(3, 6)).view(1))


def test_before_anyone_moves_the_belief_is_the_exact_odds():
    view = State.new(3, dice=2).deal([(1, 4), (2, 2), (5, 6)]).view(0)
    belief = Belief(view)
    rolls = Counter(tuple(sorted(roll)) for roll in product(range(1, 7), repeat=2))
    assert belief.cups(1) == pytest.approx({cup: ways / 36 for cup, ways in rolls.items()})
    for bid in view.legal_moves():
        if isinstance(bid, Bid):
            assert belief.chance(bid) == pytest.approx(float(view.odds(bid).true))
            assert belief.chance_exact(bid) == pytest.approx(float(view.odds(bid).exact))


def test_before_the_deal_ones_own_dice_are_unseen_too():
    assert Belief(State.new(dice=1).view(0)).chance(Bid(2, 6)) == pytest.approx(1 / 9)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from(["michigan", "michigan-full"]))
def test_each_figure_is_a_sum_over_the_cups(seed, rules):
    record = play_game([RandomAgent() for _ in range(3)], dice=2, rules=rules, seed=seed)
    for state in record.states():
        if not state.history:
            continue
        view = state.view(state.turn)
        belief = Belief(view)
        assert belief.cups(view.seat)[view.cup] == pytest.approx(1)
        worlds = [
            ([cup for cup, _ in world], prod(chance for _, chance in world))
            for world in product(*([c for c in belief.cups(s).items() if c[1]] for s in range(3)))
        ]
        assert sum(chance for _, chance in worlds) == pytest.approx(1)
        claim = view.history[-1]
        true = 0
        for cups, chance in worlds:
            hands = [cup + pushed for cup, pushed in zip(cups, view.pushed, strict=True)]
            if isinstance(claim.move, Pass):
                true += chance * (len(set(hands[claim.seat])) == 1)
            else:
                matching = {claim.move.face} if view.special else {claim.move.face, 1}
                true += chance * (sum(d in matching for d in sum(hands, ())) >= claim.move.count)
        assert belief.chance(claim) == pytest.approx(true)
        threes = sum(chance * cups[claim.seat].count(3) for cups, chance in worlds)
        assert belief.expected(claim.seat)[3] == pytest.approx(threes)


def test_a_bid_suggests_its_face_and_a_second_bid_suggests_it_more():
    once = after(Bid(2, 4)).expected(0)
    twice = after(Bid(2, 4), Bid(2, 5), Bid(3, 4)).expected(0)
    assert once[2] < 5 / 6 < once[4] < twice[4]


def test_a_pass_suggests_dice_all_alike_but_may_be_a_bluff():
    state = State.new(dice=3).deal([(2, 3, 4), (2, 3, 4)]).play(Pass())
    assert 1 / 36 < Belief(state.view(1)).chance(state.history[0]) < 1


def test_a_push_leaves_a_cup_about_which_nothing_is_known():
    state = State.new().deal([(4, 4, 4, 2, 3), MINE]).play(Bid(2, 4)).play(Bid(2, 5))
    state = state.play(Bid(4, 4, push=(4, 4, 4)), reroll=(6, 6))
    assert list(Belief(state.view(1)).expected(0).values()) == pytest.approx([2 / 6] * 6)


def test_a_player_shown_to_bluff_is_believed_less():
    honest, bluffer = with_a_past((6, 6, 6, 1, 2, 3)), with_a_past((2, 3, 4, 5, 5, 2))
    assert honest.bluff_rate(0) < after().bluff_rate(0) < bluffer.bluff_rate(0)
    assert honest.expected(0)[6] > bluffer.expected(0)[6] + 0.3


def test_a_forfeit_lifts_no_cup_and_so_teaches_nothing():
    belief = after(Bid(5, 6), Forfeit("timed out"))
    assert belief.bluff_rate(0) == pytest.approx(after().bluff_rate(0))


@pytest.mark.parametrize("name", ["expectation", "odds", "reader"])
def test_beliefs_score_better_than_the_uninformed_odds(name):
    agents = [load_agent("reader"), load_agent(name)]
    turns = [turn for seed in range(6) for turn in scores(play_game(agents, seed=seed))]
    bits, brier_of_odds, brier_of_belief = map(sum, zip(*turns, strict=True))
    assert bits > 0
    assert brier_of_belief < brier_of_odds


def test_it_prints_a_row_for_each_opponent():
    header, row = str(after()).splitlines()
    assert header.split()[:3] == ["seat", "ones", "twos"]
    assert row.split()[:7] == ["0", *["0.83"] * 6]


@pytest.mark.parametrize("seat", [-1, 2])
def test_a_seat_that_is_not_at_the_table_is_refused(seat):
    for question in (after().cups, after().expected, after().bluff_rate):
        with pytest.raises(InputError, match="seats run from 0 to 1"):
            question(seat)
