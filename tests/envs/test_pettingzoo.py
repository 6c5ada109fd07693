import copy
import pickle

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, seed_test

from dicewise import DicewiseError, IllegalMoveError, InputError
from dicewise.envs import MichiganAEC, PigAEC

TABLES = [
    ("dicewise/Michigan-v0", {}),
    ("dicewise/Michigan-v1", {"rules": "chui-niu", "players": 3}),
    ("dicewise/Michigan-v1", {"players": 4, "dice": 2, "rules": "michigan-full"}),
    ("dicewise/Michigan-v1", {"players": 10, "dice": 6}),
    ("dicewise/Pig-v0", {"game": "piglet"}),
    ("dicewise/Pig-v0", {"game": "pig"}),
    ("dicewise/Pig-v0", {"game": "two-dice-pig", "goal": 30}),
    ("dicewise/Pig-v0", {"game": "big-pig", "goal": 20}),
]
every_table = pytest.mark.parametrize(("name", "settings"), TABLES)


def play(env, seed, steps=10**6):
    """Random legal play. Returns all that the agents were shown."""
    rng, shown = np.random.default_rng(seed), []
    for agent in env.agent_iter(steps):
        seen, reward, ended, _, _ = env.last()
        shown.append((agent, seen["observation"].tolist(), reward, ended))
        env.step(None if ended else rng.choice(np.flatnonzero(seen["action_mask"])))
    return shown


@every_table
@pytest.mark.filterwarnings("ignore:.*all zeros")  # Pig's first state, and masks at the end.
def test_it_passes_the_api_and_seed_tests_of_pettingzoo(name, settings):
    api_test(pettingzoo.make("aec", name, **settings), num_cycles=300)
    seed_test(lambda: pettingzoo.make("aec", name, **settings))


@every_table
def test_the_winner_gets_one_and_the_others_share_the_loss(name, settings):
    env = pettingzoo.make("aec", name, **settings)
    env.reset(seed=1)
    rewards = sorted(reward for *_, reward, ended in play(env, 1) if ended)
    losers = env.max_num_agents - 1
    assert rewards == [-1 / losers] * losers + [1]
    with pytest.raises(DicewiseError, match="reset"):
        env.step(0)


@every_table
def test_a_copy_made_in_mid_game_plays_on_alike(name, settings):
    env = pettingzoo.make("aec", name, **settings)
    env.reset(seed=2)
    play(env, 2, steps=3)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert play(copies[0], 3) == play(copies[1], 3) == play(env, 3)


@pytest.mark.parametrize("make", [MichiganAEC, PigAEC])
def test_a_masked_action_raises_and_changes_nothing(make):
    env, twin = make(), make()
    env.reset(seed=4)
    twin.reset(seed=4)
    with pytest.raises(IllegalMoveError):
        env.step(0)  # Nothing to challenge yet, and nothing to hold.
    for nonsense in (-1, 10**6, 1.0, "roll", None):
        with pytest.raises(InputError, match="whole number"):
            env.step(nonsense)
    assert play(env, 4) == play(twin, 4)


def test_only_the_player_on_turn_has_legal_actions():
    env = MichiganAEC(players=3)
    env.reset(seed=5)
    assert [a for a in env.agents if env.observe(a)["action_mask"].any()] == [env.agent_selection]


def test_it_renders_as_text(capsys):
    env = PigAEC(game="piglet", render_mode="human")
    env.reset(seed=0)
    assert "player_0 has 0, player_1 has 0, of 10." in capsys.readouterr().out
    env = MichiganAEC(render_mode="ansi")
    env.reset(seed=0)
    env.step(4 + 6 * 2 + 5)
    assert "bids three sixes." in env.render()
    assert env.render().count("cup") == 1
