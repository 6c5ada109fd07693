"""An agent that learns is kept from game to game, whether or not it says so."""

import threading
from functools import partial

import numpy as np
import pytest

from dicewise import agents
from dicewise.arena import match, tournament
from dicewise.champion._weights import SHIPPED

# It plays at random until it has seen 15 games, which is more than one batch holds.
LATE = """
import numpy as np
from dicewise.agents import OddsAgent, RandomAgent

GAMES = []

def counter(seen=[]):
    seen.append(1)
    return len(seen)

class Late(OddsAgent):
    total = 0

    def __init__(self):
        super().__init__()
        self.weights = np.zeros(3)

    def new_game(self, seed):
        super().new_game(seed)
        self.novice = RandomAgent(seed)
        {count}

    def act(self, view):
        seen = max(self.weights[0], len(GAMES), Late.total, len(counter.__defaults__[0]))
        return super().act(view) if seen > 15 else self.novice.act(view)

class Said(Late):
    learns = True

class Denied(Late):
    learns = False
"""


def wins(result):
    return [agent.wins for agent in result.agents]


@pytest.mark.parametrize(
    "count", ["self.weights += 1", "GAMES.append(1)", "Late.total += 1", "counter()"]
)
def test_a_learner_that_does_not_say_so_plays_as_one_that_does(write, count):
    write("late.py", LATE.format(count=count))
    silent, said = (
        match([f"late.py:{n}", "odds"], games=80, dice=2, seed=1) for n in ("Late", "Said")
    )
    assert (silent.agents[0].counts, wins(silent)) == (said.agents[0].counts, wins(said))
    assert silent.agents[0].learns
    assert "late.py:Late changes from game to game" in silent.notes[0]


def test_an_agent_that_says_it_does_not_learn_is_believed(write):
    write("late.py", LATE.format(count="self.weights += 1"))
    denied, said = (match([f"late.py:{n}", "odds"], games=80, seed=1) for n in ("Denied", "Said"))
    assert (denied.agents[0].learns, denied.notes) == (False, ())
    assert wins(denied)[0] < wins(said)[0] - 10


def test_one_that_starts_to_learn_late_plays_the_same_games_with_any_jobs():
    class Rare(agents.OddsAgent):
        def __init__(self):
            super().__init__()
            self.lock, self.shocks = threading.Lock(), 0

        def act(self, view):
            self.shocks += view.cup == (6, 6)
            return view.legal_moves()[0] if self.shocks % 2 else super().act(view)

    run = partial(tournament, [Rare, "odds", "random"], games=200, dice=2, seed=5)
    alone = run()
    assert alone.agents[0].learns
    assert run(jobs=3) == alone


@pytest.mark.parametrize(
    "base", ["RandomAgent", "ExpectationAgent", "ReaderAgent", "ChampionAgent"]
)
def test_what_is_set_afresh_for_each_game_is_no_learning(base):
    class Tidy(getattr(agents, base)):
        def new_game(self, seed):
            super().new_game(seed)
            self.seed, self.views, self.dice = seed, [], np.random.default_rng(seed)

        def act(self, view):
            self.views.append((view, self.dice.random()))
            return super().act(view)

    assert not match([Tidy, "odds"], games=20, dice=2, seed=1).agents[0].learns


def test_playing_leaves_the_champions_weights_as_they_were_loaded():
    fresh = partial(agents.ChampionAgent, weights=SHIPPED)
    assert not match([fresh, "odds"], games=4, seed=1).agents[0].learns
