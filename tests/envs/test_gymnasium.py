import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from dicewise import DicewiseError, IllegalMoveError, InputError
from dicewise.agents import OddsAgent
from dicewise.envs import MichiganEnv, PigEnv

TABLES = [
    ("dicewise/Michigan-v1", {}),
    ("dicewise/Michigan-v1", {"opponent": "reader", "players": 3, "rules": "michigan-full"}),
    ("dicewise/Michigan-v1", {"opponent": ["random", "expectation"], "dice": 3}),
    ("dicewise/Michigan-v1", {"rules": "chui-niu", "players": 3}),
    ("dicewise/Pig-v0", {"game": "piglet"}),
    ("dicewise/Pig-v0", {"game": "big-pig", "opponent": "hold-at-20"}),
]
every_table = pytest.mark.parametrize(("name", "settings"), TABLES)


def finish(env, seed=0):
    """Random legal play to the end. Returns each observation and reward."""
    rng, shown, ended = np.random.default_rng(seed), [], False
    while not ended:
        action = rng.choice(np.flatnonzero(env.unwrapped.action_masks()))
        observation, reward, ended, _, info = env.step(action)
        assert observation in env.observation_space
        assert "illegal" not in info
        shown.append((observation.tolist(), reward))
    return shown


@every_table
@pytest.mark.filterwarnings("error", "ignore:An action that")  # The checker ignores masks.
def test_it_passes_the_checker_of_gymnasium(name, settings):
    check_env(gymnasium.make(name, **settings).unwrapped)


@every_table
def test_a_copy_made_in_mid_game_plays_on_alike(name, settings):
    env = gymnasium.make(name, **settings)
    _, info = env.reset(seed=1)
    env.step(info["action_mask"].argmax())
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert finish(copies[0]) == finish(copies[1]) == finish(env)


def test_the_last_reward_says_who_won():
    env, rewards = MichiganEnv(opponent="random", players=3, dice=1), set()
    for seed in range(40):
        env.reset(seed=seed)
        *before, last = [reward for _, reward in finish(env, seed)]
        assert not any(before)
        assert last == (1 if env.record.replay().winner == 0 else -0.5)
        rewards.add(last)
    assert rewards == {1, -0.5}
    with pytest.raises(DicewiseError, match="reset"):
        env.step(0)


def test_piglet_to_one_is_won_half_the_time_though_it_may_end_before_a_move():
    env, rewards, over_at_once = PigEnv(game="piglet", goal=1), [], 0
    for seed in range(1000):
        observation, _ = env.reset(seed=seed)
        over_at_once += observation[1] == 1
        rewards.append(finish(env)[-1][1])
    assert over_at_once / 1000 == pytest.approx(1 / 4, abs=0.05)
    assert np.mean(rewards) == pytest.approx(0, abs=0.1)


def test_a_masked_action_forfeits_a_die_and_says_so():
    env = MichiganEnv()
    env.reset(seed=1)
    with pytest.warns(UserWarning, match="forfeits a die"):
        *_, ended, _, info = env.step(env.action_space.n - 1)
    assert "keeps at least one die hidden" in info["illegal"]
    assert (env.record.replay().dice, ended) == ((4, 5), False)


def test_holding_on_nothing_rolls_and_says_so():
    env, twin = PigEnv(game="piglet"), PigEnv(game="piglet")
    env.reset(seed=1)
    twin.reset(seed=1)
    with pytest.warns(UserWarning, match="only legal one"):
        observation, *_, info = env.step(0)
    assert "turn total of 0" in info["illegal"]
    assert observation.tolist() == twin.step(1)[0].tolist()


def test_a_masked_action_can_be_made_an_error():
    env = MichiganEnv(on_illegal="raise")
    env.reset(seed=1)
    before = env.record
    with pytest.raises(IllegalMoveError):
        env.step(env.action_space.n - 1)
    assert env.record == before


def test_self_play_follows_the_learner_as_it_changes():
    class Learner:
        hold_at = 1

        def rolls(self, score, opponent, turn_total):
            return turn_total < self.hold_at

    def opponent_scores():
        env.reset(seed=3)
        return {observation[1] for observation, _ in finish(env)}

    learner = Learner()
    env = gymnasium.make("dicewise/Pig-v0", game="piglet", goal=12, opponent=learner.rolls)
    assert {1, 2} <= opponent_scores()
    learner.hold_at = 3
    assert {0} < opponent_scores() <= {0, 3, 6, 9, 12}


def test_an_agent_file_plays_and_its_faults_are_not_silent(tmp_path):
    (tmp_path / "mine.py").write_text("class Broken:\n    def act(self, view): return 1 / 0\n")
    env = MichiganEnv(opponent=f"{tmp_path / 'mine.py'}:Broken", dice=2)
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        assert (env.reset(seed=1), finish(env))[1][-1][1] == 1
    env.close()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"opponent": "ods"}, "Did you mean 'odds'"),
        ({"opponent": OddsAgent(), "players": 3}, "2 opponents"),
        ({"opponent": [OddsAgent()] * 2}, "two cups"),
        ({"opponent": OddsAgent}, "not an agent"),
        ({"opponent": len}, "PolicyAgent"),
        ({"players": 11}, "2 to 10 players"),
        ({"on_illegal": "ignore"}, "on_illegal"),
        ({"render_mode": "rgb_array"}, "render mode"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, cause):
    with pytest.raises(InputError, match=cause):
        MichiganEnv(**settings)
