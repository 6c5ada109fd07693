import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from dicewise import DicewiseError, IllegalMoveError, InputError
from dicewise.champion.network import position_with_notes
from dicewise.envs import MichiganEnv, MichiganVectorEnv
from dicewise.michigan import Bid, Challenge, State
from dicewise.michigan.batch import FIRST_BID

MY_DICE, WHOSE_TURN = 26, 9


def lowest(observations, masks):
    """Challenge whenever it can."""
    return masks.argmax(axis=1)


def run(envs, masks, steps):
    results = []
    for _ in range(steps):
        observations, rewards, ended, truncated, info = envs.step(lowest(None, masks))
        assert observations in envs.observation_space
        assert not truncated.any()
        assert not info["illegal"].any()
        masks = info["action_mask"]
        results.append((observations, rewards, ended))
    return [np.array(column) for column in zip(*results, strict=True)]


def started(games=8, **settings):
    envs = gymnasium.make_vec("dicewise/MichiganBatch-v1", games, **settings)
    return envs, envs.reset(seed=1)[1]["action_mask"]


def test_its_spaces_are_those_of_the_single_environment():
    envs, single = MichiganVectorEnv(3, players=4, dice=2), MichiganEnv(players=4, dice=2)
    assert envs.single_observation_space == single.observation_space
    assert envs.single_action_space == single.action_space


@pytest.mark.parametrize("opponent", [None, lowest])
@pytest.mark.parametrize("players", [2, 4])
def test_each_step_is_the_learners_and_a_game_that_ends_starts_afresh_on_the_next(
    players, opponent
):
    envs, masks = started(32, players=players, dice=2, opponent=opponent, rules="michigan-full")
    observations, rewards, ended = run(envs, masks, 60)
    assert not observations[..., WHOSE_TURN].any()
    assert not observations[ended].any()
    assert (observations[~ended][:, :6].sum(axis=1) > 0).all()
    assert (observations[1:][ended[:-1]][:, MY_DICE] == 2).all()
    assert not rewards[~ended].any()
    assert sorted(set(rewards[ended])) == pytest.approx([-1 / (players - 1), 1])


@pytest.mark.parametrize(("players", "rules"), [(2, "michigan"), (3, "perudo")])
def test_the_champion_takes_the_other_seats_and_a_seed_repeats_its_games(players, rules):
    def results():
        return run(*started(64, opponent="champion", players=players, dice=3, rules=rules), 25)

    _, rewards, ended = first = results()
    np.testing.assert_equal(results(), first)
    assert ended.sum() > 100
    assert np.mean(rewards[ended] == 1) < 0.5 / players


def test_the_champion_keeps_the_notes_that_it_would_keep_of_the_same_game():
    envs, masks = started(8, opponent="champion:daring=0")
    row = np.flatnonzero(masks[:, 0] == 0)[0]  # The learner opens, with nothing to challenge.
    start = State.new().deal(envs._batch.cups(row))
    envs.step(np.full(8, FIRST_BID + 6 * 9))  # Ten ones, which no bid beats.
    expected = position_with_notes(start.play(Bid(10, 1)).play(Challenge(0)).view(1)).notes
    assert envs._champion._notes[row, : len(expected)].tolist() == expected != [0] * len(expected)


def test_a_policy_against_itself_breaks_even():
    _, rewards, ended = run(*started(500, opponent=lowest, dice=2), 40)
    assert ended.sum() > 3000
    assert rewards[ended].mean() == pytest.approx(0, abs=0.06)


def test_a_seed_repeats_a_run_and_so_does_a_copy_made_in_mid_game():
    np.testing.assert_equal(run(*started(), 20), run(*started(), 20))
    envs, masks = started()
    masks = envs.step(lowest(None, masks))[4]["action_mask"]
    copies = copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))
    expected = run(envs, masks, 20)
    for twin in copies:
        np.testing.assert_equal(run(twin, masks, 20), expected)


def test_the_wrappers_of_gymnasium_work_on_it():
    envs = DictInfoToList(RecordEpisodeStatistics(MichiganVectorEnv(4, dice=1)))
    _, infos = envs.reset(seed=0)
    returns = set()
    for _ in range(20):
        *_, infos = envs.step(np.array([info["action_mask"].argmax() for info in infos]))
        returns |= {info["episode"]["r"] for info in infos if "episode" in info}
    assert returns == {1, -1}


def test_a_masked_action_forfeits_a_die_and_says_so():
    envs, masks = started(2)
    with pytest.warns(UserWarning, match="forfeits a die"):
        observations, *_, info = envs.step([masks[0].argmax(), masks.shape[1] - 1])
    assert info["illegal"].tolist() == [False, True]
    assert observations[1, MY_DICE] == 4


def test_a_refused_step_changes_no_game():
    envs, masks = started(2, on_illegal="raise")
    with pytest.raises(IllegalMoveError, match="game 1"):
        envs.step([masks[0].argmax(), masks.shape[1] - 1])
    for nonsense in ([4], [4, -1], [4, 10**6], [4.0, 4.0]):
        with pytest.raises(InputError, match="2 whole numbers"):
            envs.step(nonsense)
    np.testing.assert_equal(run(envs, masks, 5), run(*started(2), 5))


def test_an_opponent_that_breaks_the_rules_stops_the_run():
    envs = MichiganVectorEnv(50, opponent=lambda observations, masks: masks.argmin(axis=1))
    with pytest.raises(IllegalMoveError, match="opponent"):
        envs.reset(seed=0)
    with pytest.raises(DicewiseError, match="reset"):
        envs.step(np.zeros(50, int))
    with pytest.raises(InputError, match="Michigan-v1"):
        MichiganVectorEnv(2, opponent="odds")
