"""What every built-in agent that plays any table promises."""

import copy
import pickle
from itertools import islice

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import load_agent
from dicewise.agents import RandomAgent, play_game
from dicewise.agents._registry import BUILT_IN
from dicewise.agents._seating import start_game
from dicewise.games import referee
from dicewise.michigan import Bid, Forfeit, Game, Pass, SeededDice, State
from tests.mixtures import mixtures, starts

HEADS_UP_ONLY = "equilibrium", "cheat-sheet"

pytestmark = pytest.mark.parametrize(
    "name", [n for n, kind in BUILT_IN.items() if not kind.kernel and n not in HEADS_UP_ONLY]
)
both_rule_sets = pytest.mark.parametrize("rules", ["michigan", "michigan-full"])


@pytest.fixture(autouse=True, scope="module")
def _a_hasty_coach():
    """None of these promises depends on how many deals it plays out."""
    with pytest.MonkeyPatch.context() as patch:
        for name in "_FIRST_DEALS", "_SCREENING_DEALS", "_BATCHES", "MOST_DEALS":
            patch.setattr(f"dicewise.champion._evaluation.{name}", 1)
        yield


def play_on(agents, game, moves=10_000):
    list(islice(referee(game, agents), moves))
    return game.record


@both_rule_sets
@pytest.mark.parametrize(
    ("seats", "dice"),
    [(2, 6), (2, 1), (3, 5), (4, 3), (5, 2), (6, 1), (7, 2), (8, 1), (9, 1), (10, 2)],
)
def test_it_plays_any_table_to_the_end_without_a_forfeit(name, rules, seats, dice):
    agents = [load_agent(name) for _ in range(seats)]
    record = play_game(agents, dice=dice, rules=rules, seed=seats)
    moves = [step.move for round in record.rounds for step in round.steps]
    assert [move for move in moves if isinstance(move, Forfeit)] == []
    assert record.replay().winner is not None


@both_rule_sets
@pytest.mark.parametrize(("seats", "dice", "games"), [(2, 5, 4), (4, 2, 4), (10, 6, 1)])
def test_it_has_a_legal_move_wherever_wild_play_leads(name, rules, seats, dice, games):
    agent = load_agent(name)
    for seed in range(games):
        wild = [RandomAgent() for _ in range(seats)]
        agent.new_game(seed)
        for state in play_game(wild, dice=dice, rules=rules, seed=seed).states():
            if state.turn is not None:
                view = state.view(state.turn)
                view.check(agent.act(view))


def test_it_moves_when_no_bid_is_left_and_the_bid_is_out_of_reach(name):
    state = State.new(4, dice=2).deal([(1, 2), (3, 4), (5, 6), (2, 3)])
    view = state.play(Bid(8, 1)).play(Pass()).play(Pass()).view(3)
    view.check(load_agent(name).act(view))


def test_it_plays_on_after_a_forfeit(name):
    game = Game(dice=3, source=SeededDice(1), first=0)
    game.play(Bid(1, 2))
    game.play(Forfeit("timed out"))
    assert play_on([load_agent(name), load_agent(name)], game).replay().winner is not None


def test_a_seed_repeats_a_game_whatever_was_played_before(name):
    agents = [load_agent(name), load_agent(name)]
    first = play_game(agents, dice=3, seed=1)
    assert play_game(agents, dice=3, seed=2) != first
    assert play_game(agents, dice=3, seed=1) == first


@pytest.mark.parametrize(
    "clone",
    [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))],
    ids=["copy", "pickle"],
)
def test_a_copy_made_in_mid_game_plays_on_as_the_original_does(name, clone):
    agents = [load_agent(name) for _ in range(3)]
    game = Game("ABC", dice=3, rules="michigan-full", source=SeededDice(5))
    start_game(agents, 5)
    play_on(agents, game, moves=7)
    assert game.winner is None
    copies, copied_game = clone((agents, game))
    assert play_on(copies, copied_game) == play_on(agents, game)


@settings(max_examples=40)
@given(starts(4), mixtures(), st.integers(0, 2**32))
def test_it_plays_any_mixture_of_rules_without_a_forfeit(name, dice, rules, seed):
    agents = [load_agent(name), *(load_agent(other) for other in ["random", name, "odds"])]
    record = play_game(agents[: len(dice)], dice=dice, rules=rules, seed=seed)
    assert not [
        s.move for round in record.rounds for s in round.steps if isinstance(s.move, Forfeit)
    ]
