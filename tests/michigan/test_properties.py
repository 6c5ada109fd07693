"""What holds in every game, checked over random ones."""

import dataclasses
import json
import pickle
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import IllegalMoveError
from dicewise.agents import RandomAgent
from dicewise.michigan import (
    Bid,
    Challenge,
    Commentary,
    Exact,
    Game,
    Pass,
    SeededDice,
    parse_move,
    record_from_json,
)
from tests.mixtures import mixtures, starts


@st.composite
def games(draw, most_moves=60):
    """A game stopped after some random moves. Low bids are favoured, to make rounds long."""
    seed = draw(st.integers(0, 2**32))
    start = draw(starts())
    game = Game(
        "ABCDEFGHIJ"[: len(start)],
        dice=start,
        rules=draw(mixtures()),
        source=SeededDice(seed),
    )
    agent = RandomAgent(seed)
    for _ in range(draw(st.integers(0, most_moves))):
        if game.turn is None:
            break
        view = game.view(game.turn)
        move = agent.act(view)
        if game.interruptions and agent.rng.random() < 0.15:
            move = agent.rng.choice(list(game.interruptions.values()))
        if isinstance(move, Bid):
            low = agent.rng.choice(view.legal.bids[:4])
            move = Bid(low.count, low.face, move.push)
        game.play(move)
    return game


@settings(max_examples=40)
@given(games())
def test_there_is_always_a_legal_move_and_the_game_ends(game):
    state = game.state
    # Each round costs a die or a life, or spends an exact, which wins back one at most.
    most_rounds = state.players * ((state.rules.lives or state.starting_dice) + 2)
    agent = RandomAgent(0)
    while game.turn is not None:
        assert game.view(game.turn).legal.bids or game.view(game.turn).legal.challenge
        game.play(agent.act(game.view(game.turn)))
        assert len(game.state.showdowns) < most_rounds or state.rules.exact == "calza"
    assert game.state.seats_in == (game.winner,)


@settings(max_examples=60)
@given(games())
def test_the_legal_moves_are_exactly_those_accepted(game):
    state = game.state
    seat = state.turn or 0
    cup = state.cups[seat]
    listed = state.view(seat).legal_moves()
    assert len(set(listed)) == len(listed)
    bids = [Bid(count, face) for count in range(state.dice_in_play + 2) for face in range(8)]
    pushes = {push for n in range(len(cup) + 1) for push in combinations((*cup, 3), n + 1)}
    pushing = {*Random(0).sample(bids, 3), *listed[:1]} & set(bids)
    tried = [*bids, Pass(), Exact(), *map(Challenge, range(-1, 11))]
    tried += [Bid(bid.count, bid.face, push) for bid in pushing for push in pushes]

    def accepted(move):
        push = getattr(move, "push", ())
        try:
            state.play(move, [1] * (len(cup) - len(push)) if push else ())
        except IllegalMoveError:
            return False
        return True

    assert set(filter(accepted, tried)) == set(listed) & set(tried)
    assert all(map(accepted, listed[:: 1 + len(listed) // 50]))


@settings(max_examples=60)
@given(games())
def test_a_call_out_of_turn_is_open_to_just_those_who_could_make_it_on_turn(game):
    state = game.state
    for seat in set(range(state.players)) - {state.turn} if state.turn is not None else ():
        on_turn = dataclasses.replace(state, turn=seat)
        if state.rules.out_of_turn and state.dice[seat] and on_turn.legal.can_exact:
            assert state.view(seat).may_interrupt
            after, usual = state.play(Exact(seat)), on_turn.play(Exact())
            assert dataclasses.replace(after, showdowns=usual.showdowns) == usual
        else:
            assert not state.view(seat).may_interrupt
            with pytest.raises(IllegalMoveError):
                state.play(Exact(seat))


@given(games())
def test_a_record_replays_to_the_same_state(game):
    record = record_from_json(json.loads(json.dumps(game.record.to_json())))
    assert record == game.record
    assert record.replay() == game.state
    assert record.rules.words == game.state.rules.words


@given(games(), st.randoms(use_true_random=False))
def test_a_view_is_the_same_whatever_the_other_cups_hold(game, random):
    state = game.state
    seat = random.randrange(state.players)
    cups = [tuple(random.randint(1, 6) for _ in cup) for cup in state.cups]
    cups[seat] = state.cups[seat]
    other = dataclasses.replace(state, cups=tuple(cups))
    assert pickle.dumps(other.view(seat)) == pickle.dumps(state.view(seat))


@given(games())
def test_an_opponents_reroll_is_not_in_the_view(game):
    state = game.state
    moves = state.view(state.turn or 0).legal_moves()
    for push in [move for move in moves if getattr(move, "push", ())][:1]:
        kept = state.hidden(state.turn) - len(push.push)
        ones, sixes = state.play(push, [1] * kept), state.play(push, [6] * kept)
        assert ones.view(ones.turn) == sixes.view(ones.turn)


@settings(max_examples=100)
@given(games())
def test_a_printed_move_reads_back_as_itself(game):
    view = game.view(game.turn or 0)
    moves = view.legal_moves()
    for move in {*moves[:: 1 + len(moves) // 60], *(m for m in moves if not isinstance(m, Bid))}:
        assert parse_move(str(move), view) == move
        names = ["reader", "reader 2", "O'Neil", "Ann Lee", "3", "on", "é", "x", "pass", "J"]
        offered = Commentary(names, view.seat, view.rules).choice(move, view.history)
        assert parse_move(offered, view, names) == move


def test_one_players_choices_shift_nobody_elses_dice():
    plain, pushy = (Game("ABC", first=0, source=SeededDice(5)) for _ in range(2))
    plain.play(Bid(15, 1))
    pushy.play(Bid(15, 1, pushy.view(0).cup[:1]))
    plain.play(Challenge(0))
    pushy.play(Challenge(0))
    assert plain.state.cups == pushy.state.cups


def test_seeded_dice_are_fair():
    rolls = [die for deal in range(6000) for die in SeededDice(1, deal).roll(6, 0, 0, 0)]
    chi_squared = sum((rolls.count(face) - 6000) ** 2 / 6000 for face in range(1, 7))
    assert chi_squared < 20.5  # The 99.9th percentile, with five degrees of freedom.
