"""The adapters against their own libraries' contracts, and under every rule set."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise import InputError
from dicewise.agents import RandomAgent
from dicewise.envs import MichiganAEC, MichiganEnv, PolicyAgent
from dicewise.michigan import RULE_SETS
from tests.mixtures import mixtures, starts

pyspiel = pytest.importorskip("pyspiel")
pettingzoo = pytest.importorskip("pettingzoo")
EXAMPLES = Path(__file__).parents[2] / "examples"


def vector(**options):
    return gymnasium.make_vec("dicewise/MichiganBatch-v1", num_envs=4, render_mode=None, **options)


def test_a_reset_mask_leaves_the_other_games_alone():
    envs = vector()
    _, info = envs.reset(seed=1)
    before, *_ = envs.step(info["action_mask"].argmax(axis=1))
    after, _ = envs.reset(options={"reset_mask": np.array([False, True, False, False])})
    assert (before == after).all(axis=1).tolist() == [True, False, True, True]


def test_each_game_follows_its_own_seed_in_a_list():
    first, second = (vector().reset(seed=seeds)[0] for seeds in ([1, 2, 3, 4], [4, 2, None, 1]))
    assert np.array_equal(first[[3, 1, 0]], second[[0, 1, 3]])
    assert not np.array_equal(first[0], first[1])


@settings(max_examples=15)
@given(starts(4), mixtures(), st.integers(0, 2**32))
def test_any_rules_are_played_to_the_end_on_the_learners_turns(dice, rules, seed):
    table = {"players": len(dice), "dice": dice, "rules": replace(rules, out_of_turn=False)}
    envs, ended = vector(**table, on_illegal="raise"), np.zeros(4, bool)
    _, info = envs.reset(seed=seed)
    for _ in range(40):
        assert (envs.unwrapped._batch.seats[~ended] == 0).all()
        _, rewards, now, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert not rewards[ended].any()
        ended = now
    aec = MichiganAEC(**table)
    aec.reset(seed=seed)
    for _ in aec.agent_iter():
        seen, _, over, *_ = aec.last()
        aec.step(None if over else seen["action_mask"].argmax())
    env, over = MichiganEnv(**table, on_illegal="raise"), False
    _, info = env.reset(seed=seed)
    while not over:
        _, reward, over, _, info = env.step(info["action_mask"].argmax())
    assert (reward == 1) == (env.record.replay().winner == 0)


def observation_size(library, version, rules):
    name = f"dicewise/Michigan-v{version}"
    if library == "openspiel":
        game = pyspiel.load_game(f"dicewise_michigan_v{version}", {"rules": rules})
        return game.observation_tensor_size()
    if library == "pettingzoo":
        env = pettingzoo.make("aec", name, rules=rules)
        return env.observation_space("player_0")["observation"].shape[0]
    if library == "vector":
        envs = gymnasium.make_vec(f"dicewise/MichiganBatch-v{version}", rules=rules)
        return envs.single_observation_space.shape[0]
    return gymnasium.make(name, rules=rules).observation_space.shape[0]


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize("library", ["gymnasium", "vector", "pettingzoo", "openspiel"])
def test_version_0_keeps_its_spaces_and_only_version_1_has_lives(library):
    size = partial(observation_size, library)
    assert [size(0, "perudo"), size(1, "perudo"), size(1, "chui-niu")] == [60, 60, 62]
    with pytest.raises(InputError, match="v1 in place of v0"):
        size(0, "chui-niu")
    with pytest.raises(InputError, match="only on a player's own turn"):
        size(1, str(EXAMPLES / "calza-out-of-turn.toml"))


def test_an_observation_ends_with_lives_from_the_viewers_seat_on():
    env = MichiganAEC(players=3, rules="chui-niu", render_mode="ansi")
    env.reset(seed=1)
    seat = env.possible_agents.index(env.agent_selection)
    env.step(4 + 6 * 14)  # Fifteen ones,
    env.step(0)  # which the next player challenges.
    seen = [env.observe(f"player_{(seat + n) % 3}")["observation"][-3:].tolist() for n in (0, 1)]
    assert seen == [[2, 3, 3], [3, 3, 2]]
    assert f"player_{seat}: 5 dice, 2 lives" in env.render()


def test_an_opponent_object_is_not_shared_among_games_but_a_policy_is():
    agent, policy = RandomAgent(), PolicyAgent(lambda observation, mask: mask.argmax())
    envs = gymnasium.make_vec("dicewise/Michigan-v1", num_envs=3, opponent=[agent, policy])
    seated = [env.unwrapped._seating for env in envs.envs]
    assert len({id(one) for seats in seated for one in seats[1:]}) == 6
    assert all(seats[2].choose is policy.choose for seats in seated)
    envs.close()
    assert MichiganEnv(opponent=agent)._seating[1] is agent


@pytest.mark.parametrize("rules", RULE_SETS)
def test_openspiel_can_write_a_playthrough_and_simulate(rules):
    from open_spiel.python.algorithms import generate_playthrough

    name = f"dicewise_michigan_v1(dice=2,players=3,rules={rules})"
    assert "IsTerminal() = True" in generate_playthrough.playthrough(name, None, seed=1)
    pyspiel.random_sim_test(pyspiel.load_game(name), 3, serialize=False, verbose=False)


def test_one_observation_string_has_one_set_of_legal_actions():
    game = pyspiel.load_game("dicewise_michigan_v0", {"dice": 1})
    rng, legal = np.random.default_rng(0), {}
    for _ in range(1500):
        state = game.new_initial_state()
        while not state.is_terminal():
            actions = state.legal_actions()
            if not state.is_chance_node():
                assert legal.setdefault(state.observation_string(), actions) == actions
            state.apply_action(rng.choice(actions[:4]))
    assert any("exact spent" in seen for seen in legal)


def test_the_public_observation_holds_no_cup():
    from open_spiel.python.observation import make_observation

    game, seen = pyspiel.load_game("dicewise_michigan_v0"), set()
    for recall in False, True:
        kind = pyspiel.IIGObservationType(
            perfect_recall=recall, private_info=pyspiel.PrivateInfoType.NONE
        )
        for cup in range(3):
            state, public = game.new_initial_state(), make_observation(game, kind)
            for outcome in 0, cup, 9 * cup:
                state.apply_action(outcome)
            public.set_from(state, 0)
            seen.add((public.string_from(state, 0), public.tensor.tobytes()))
    assert len(seen) == 2


def test_openspiel_calls_endless_calza_a_draw():
    state = pyspiel.load_game(
        "dicewise_michigan_v0(dice=1,players=3,rules=perudo)"
    ).new_initial_state()
    while not state.is_terminal():  # Every die is a one: three twos, and calza.
        state.apply_action(0 if state.is_chance_node() else 3 if 3 in state.legal_actions() else 17)
    assert (len(state.table.showdowns), state.returns()) == (30, [0, 0, 0])
