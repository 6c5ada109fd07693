"""The compiled engine, held to the readable one."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise import IllegalMoveError
from dicewise.michigan import Bid, Exact, Forfeit, State
from dicewise.michigan.batch import EXACT, FIRST_BID, Batch
from tests.mixtures import mixtures, starts


def dealt(batch, turns):
    """A readable game with the dice and the opener of the batch's first."""
    encoding = batch.encoding
    state = State.new(
        encoding.players, dice=batch.start, rules=batch.rules, first=int(turns.seat[0])
    )
    return state.deal(batch.cups(0))


def observation_of(view):
    """The layout that the docs give, built from the readable view alone."""

    def by_face(dice):
        return [dice.count(face) for face in range(1, 7)]

    def place(seat):
        return (seat - view.seat) % view.players

    bid = view.bid or Bid(0, 0)
    numbers = [*by_face(view.cup), bid.count, bid.face, view.special, place(view.turn)]
    recent = view.history[::-1][:4]
    for action in recent:
        move = action.move if isinstance(action.move, Bid) else Bid(0, 0)
        numbers += [1 + place(action.seat), move.count, move.face, len(move.push)]
    numbers += [0] * 4 * (4 - len(recent))
    for seat in sorted(range(view.players), key=place):
        bids = [a.move for a in view.history if a.seat == seat and isinstance(a.move, Bid)]
        numbers += [view.dice[seat], view.bidder == seat, seat in view.passed]
        numbers += [seat in view.exact_used, seat in view.had_one_die, *by_face(view.pushed[seat])]
        numbers += [max((b.count for b in bids if b.face == f), default=0) for f in range(1, 7)]
    return numbers + [view.lives[s] for s in sorted(range(len(view.lives)), key=place)]


def check_turn(batch, turns, state):
    encoding, view = batch.encoding, state.view(state.turn)
    assert (turns.seat[0], batch.cups(0)) == (state.turn, state.cups)
    assert turns.observation[0].tolist() == observation_of(view)
    assert 0 <= turns.observation.min() <= turns.observation.max() <= encoding.observation_high
    legal = view.legal
    moves = [encoding.decode(view, move) for move in np.flatnonzero(turns.move_mask[0])]
    assert len(set(moves)) == len(moves)
    assert len(moves) == len(legal.bids) + len(legal.challenge) + legal.can_pass + legal.can_exact
    if legal.bids:
        bid, _ = encoding.number(view, legal.bids[0])
        pushes = [encoding.decode(view, bid, p).push for p in np.flatnonzero(turns.push_mask[0])]
        assert sorted(pushes) == sorted([(), *view.legal_pushes()])
    arrays = turns.observation[0], turns.move_mask[0], turns.push_mask[0]
    assert all(map(np.array_equal, encoding.encode(view), arrays))
    assert np.flatnonzero(batch.interrupters()[0]).tolist() == sorted(state.interrupters)
    for seat in state.interrupters[:1]:
        assert batch.observe(seat)[0].tolist() == observation_of(state.view(seat))
    return moves


@settings(max_examples=80)
@given(
    dice=starts(),
    rules=mixtures(),
    seed=st.integers(0, 2**32),
    calling=st.sampled_from([0.02, 0.3, 0.7]),
)
def test_the_engines_agree_move_for_move(dice, rules, seed, calling):
    rng = np.random.default_rng(seed)
    batch = Batch(1, players=len(dice), dice=dice, rules=rules, seed=seed)
    turns = batch.turns()
    state = dealt(batch, turns)
    for _ in range(80):
        seat, view = state.turn, state.view(state.turn)
        moves = check_turn(batch, turns, state)
        calls = [move for move in moves if not isinstance(move, Bid)]
        if rng.random() < 0.02:
            move = Forfeit("test")
        elif state.interrupters and rng.random() < 0.15:
            seat = int(rng.choice(state.interrupters))
            move, view = Exact(seat), state.view(seat)
        elif calls and (rng.random() < calling or not view.legal.bids):
            move = calls[rng.integers(len(calls))]
        else:
            bid = view.legal.bids[min(rng.geometric(0.4), len(view.legal.bids)) - 1]
            pushes = [(), *view.legal_pushes()] if rng.random() < 0.4 else [()]
            move = Bid(bid.count, bid.face, pushes[rng.integers(len(pushes))])
        number, push = batch.encoding.number(view, move)
        turns = batch.step([number], [push], seats=[seat])
        state = state.play(move, batch.cups(0)[seat] if number >= FIRST_BID and push else ())
        if state.winner is None:
            assert not turns.done[0]
            assert not turns.reward.any()
            state = state if state.turn is not None else state.deal(batch.cups(0))
        else:
            assert turns.winner[0] == turns.reward[0].argmax() == state.winner
            assert turns.reward.max() == 1
            assert abs(turns.reward.sum()) < 1e-6
            state = dealt(batch, turns)


@settings(max_examples=25)
@given(starts(), mixtures(), st.integers(0, 2**32))
def test_compiled_random_play_is_the_same_as_stepping(dice, rules, seed):
    stepped, played = (
        Batch(40, players=len(dice), dice=dice, rules=rules, seed=seed) for _ in "ab"
    )
    winners = [stepped.step(*stepped.random_moves()).winner for _ in range(60)]
    assert played.play_randomly(60).tolist() == [
        np.sum(np.equal(winners, s)) for s in range(len(dice))
    ]
    assert np.array_equal(played.turns().observation, stepped.turns().observation)


@settings(max_examples=25)
@given(starts(4), mixtures(), st.integers(0, 2**32), st.integers(0, 12))
def test_random_moves_are_the_legal_ones_evenly_and_no_other_is_taken(dice, rules, seed, steps):
    batch = Batch(1, players=len(dice), dice=dice, rules=rules, seed=seed)
    batch.play_randomly(steps)
    turns, row = batch.turns(), np.zeros(1, int)
    moves, pushes = map(np.flatnonzero, (turns.move_mask[0], turns.push_mask[0]))
    drawn = [
        tuple(np.ravel(batch.random_moves())) for _ in range(60 * max(len(moves), len(pushes)))
    ]
    counts = Counter(move for move, _ in drawn)
    assert sorted(counts) == moves.tolist()
    assert max(counts.values()) < 4 * min(counts.values())
    assert {push for _, push in drawn} == (set(pushes) if moves[-1] >= FIRST_BID else {0})
    for move in set(range(batch.encoding.moves)) - set(moves):
        with pytest.raises(IllegalMoveError):
            batch[row].step([move])
    for seat in set(range(-1, 12)) - {turns.seat[0]}:
        may = 0 <= seat < len(dice) and batch.interrupters()[0, seat]
        for move in {moves[-1], EXACT} - ({EXACT} if may else set()):
            with pytest.raises(IllegalMoveError):
                batch[row].step([move], seats=[seat])
    for push in set(range(batch.encoding.pushes)) - set(pushes) if moves[-1] >= FIRST_BID else ():
        with pytest.raises(IllegalMoveError):
            batch[row].step([moves[-1]], [push])
