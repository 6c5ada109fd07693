"""Which of the champion's networks plays, and when."""

from dataclasses import replace

import numpy as np
import pytest

from dicewise.agents import ChampionAgent, OddsAgent, play_game
from dicewise.agents._neural._habits import position_with_notes
from dicewise.agents._neural._weights import load_weights
from dicewise.coach import hint
from dicewise.michigan import MICHIGAN, State
from dicewise.michigan.batch._compiled import new_games
from dicewise.training._champion import hunts

GUARD = ChampionAgent(hunts=False)


def openings(opponent, seat, games=16):
    """The seat's first turn in each round that is too large to be solved."""
    for seed in range(games):
        agents = [opponent, opponent]
        agents[seat] = ChampionAgent(hunts=False)
        states = play_game(agents, seed=seed).states()
        views = [state.view(seat) for state in states if state.turn == seat]
        yield from (view for view in views if len(view.history) < 2 and view.dice_in_play > 3)


def hunting(view):
    return ChampionAgent().assess(view) != GUARD.assess(view)


@pytest.fixture(scope="module")
def against_odds():
    return [*openings(OddsAgent(), 0, 6), *openings(OddsAgent(), 1, 6)]


def test_it_starts_on_guard_and_soon_hunts_one_who_goes_by_the_odds(against_odds):
    assert not any(hunting(view) for view in against_odds if not view.showdowns)
    assert np.mean([hunting(view) for view in against_odds if len(view.showdowns) > 1]) > 0.7


def test_it_seldom_hunts_an_equal():
    views = openings(ChampionAgent(hunts=False), 0)
    assert np.mean([hunting(view) for view in views if view.showdowns]) < 0.5


def test_in_training_it_hunts_when_the_agent_would(against_odds):
    games = new_games(len(against_odds), 2, 5, MICHIGAN, seed=1)
    for notes, view in zip(games["notes"], against_odds, strict=True):
        own = position_with_notes(view).notes
        notes[: len(own)] = own
    seats = np.array([view.seat for view in against_odds])
    assert hunts(load_weights(), games, seats).tolist() == [*map(hunting, against_odds)]


def test_the_coach_never_hunts(against_odds):
    view = next(filter(hunting, against_odds))
    assert hint(view).win == GUARD.assess(view).win


def test_weights_with_no_guard_play_heads_up_as_at_any_table(tmp_path):
    replace(load_weights(), guard={}, hunter={}, scout={}).save(tmp_path / "plain.npz")
    plain = ChampionAgent(weights=tmp_path / "plain.npz")
    three = State.new(3).deal([(1, 2, 4, 4, 6)] * 3).view(0)
    two = State.new().deal([(1, 2, 4, 4, 6)] * 2).view(0)
    assert plain.assess(three) == GUARD.assess(three)
    assert plain.assess(two) != GUARD.assess(two)
    assert plain.act(two) in two.legal_moves()
