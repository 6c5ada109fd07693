import json

import numpy as np
import pytest
from scipy.stats import chisquare

from dicewise import InputError
from dicewise.pig import load_rules
from dicewise.pig.learning import METHODS, learn, read_curve, run_experiment
from dicewise.pig.learning._loop import BUST, WIPE
from dicewise.pig.learning._thrower import Thrower

# Published with Todd Neller's Piglet assignment.
GOAL_3 = [[1, 3, 3], [2, 2, 2], [1, 1, 1]]
GOAL_6 = [
    [2, 2, 2, 2, 2, 6],
    [1, 2, 2, 2, 2, 5],
    [1, 1, 2, 2, 2, 4],
    [1, 1, 1, 1, 3, 3],
    [1, 1, 1, 2, 2, 2],
    [1, 1, 1, 1, 1, 1],
]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_published_table_for_goal_3(cli, method):
    result = cli("learn", "piglet", "--goal", 3, "--method", method, "--seed", 1, "--json")
    found = json.loads(result.stdout)
    assert (found["hold"], found["wrong_cells"], found["loss"]) == (GOAL_3, 0, 0)


@pytest.mark.parametrize("method", ["q-learning", "value-iteration", "policy-iteration"])
def test_the_default_budget_finds_the_published_table_for_goal_6(method):
    assert learn("piglet", 6, method=method, seed=1).hold.tolist() == GOAL_6


def test_q_learning_finds_the_known_values_of_goal_2():
    hold, roll = learn("piglet", 2, seed=1).q.transpose(3, 0, 1, 2)
    found = roll[0, 0, 0], roll[0, 0, 1], hold[0, 0, 1], roll[1, 0, 0], roll[1, 1, 0]
    assert found == pytest.approx((4 / 7, 5 / 7, 3 / 5, 4 / 5, 2 / 3), abs=0.002)


@pytest.mark.parametrize("game", ["pig", "two-dice-pig", "big-pig"])
def test_every_game_of_the_family_is_learned(game):
    run = learn(game, 20, steps=2e7, seed=1)
    assert run.loss < min(0.002, run.curve[0].loss / 10)
    assert learn(game, 20, method="policy-iteration").loss < 1e-9


def test_the_loss_and_the_wrong_cells_are_those_of_the_learned_policy(chain):
    run = learn("piglet", 6, steps=3000, seed=1)
    seats = chain(run.policy.rules, run.policy.rolls, lambda i, j, k: k < GOAL_6[i][j])
    assert run.loss == pytest.approx(0.5 - sum(seats) / 2)
    assert run.wrong_cells == np.sum(run.hold != GOAL_6) == str(run).count("*") > 0
    assert run.wrong_cells < learn("piglet", 6, steps=1, seed=1).wrong_cells


def test_a_seed_repeats_a_run():
    first, again, other = (learn("piglet", 4, steps=1e4, seed=seed).q for seed in (1, 1, 2))
    assert np.array_equal(first, again, equal_nan=True)
    assert not np.array_equal(first, other, equal_nan=True)


def test_the_learner_is_thrown_fair_dice():
    thrown = Thrower(load_rules("two-dice-pig"), seed=1).throw(3_600_000)
    ways = {WIPE: 1, BUST: 10} | {total: 5 - abs(total - 8) for total in range(4, 13)}
    seen = [np.sum(thrown == result) for result in ways]
    assert chisquare(seen, [100_000 * n for n in ways.values()]).pvalue > 0.001


def test_what_it_saves_can_be_graded_played_and_drawn(cli, shell, tmp_path):
    policy, curve = tmp_path / "policy.json", tmp_path / "curve.csv"
    options = "--steps=2e3", "--seed=1", f"--out={policy}", f"--curve={curve}", "--json"
    run = json.loads(cli("learn", "pig", "--goal=15", *options).stdout)
    assert json.loads(cli("grade", "pig", policy, "--json").stdout)["loss"] == run["loss"] > 0
    assert run["loss"] < learn("pig", 15, steps=1, seed=1).loss
    assert [point.loss for point in read_curve(curve)] == [point["loss"] for point in run["curve"]]
    played = shell("play", "pig", "--goal=15", "--against", policy, input="r\nh\n" * 200)
    assert (played.returncode, played.stderr) == (0, "")
    assert " the game." in played.stdout


@pytest.mark.parametrize(
    "text", ["My run\n\nSteps;Loss\n10;0,25\n\n100;0\n", "\ufeffloss\tsteps\r\n0\t100\r\n0.25\t10"]
)
def test_a_curve_is_read_as_a_spreadsheet_saves_it(tmp_path, text):
    (tmp_path / "curve.csv").write_text(text, encoding="utf-8")
    assert [point[:2] for point in read_curve(tmp_path / "curve.csv")] == [(10, 0.25), (100, 0)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "qlearning"}, "Did you mean 'q-learning'"),
        ({"steps": 0}, "whole number from 1"),
        ({"exploration": float("nan")}, "from 0 to 1"),
        ({"step_size": 0}, "nothing would be learned"),
        ({"method": "value-iteration", "decay": 0.5}, "has no decay"),
        ({"goal": 201}, "up to 200"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        learn("piglet", **options)


def test_the_experiment_shows_self_play_succeeding_and_failing():
    experiment = run_experiment(goal=3, seeds=3, steps=2e6, seed=1)
    rows = {trial.name: trial.summary() for trial in experiment.trials}
    assert rows["Q-learning"]["optimal_tables"] == 3
    for name in "no exploration", "constant step size":
        assert rows[name]["worst_loss"] > 0
    assert rows["no exploring starts"]["median_unvisited"] > 0
    assert rows["exploring starts"]["median_unvisited"] == 0
    pig = experiment.exploits[-1]
    assert pig.optimal == pytest.approx((0.571498 + 0.508342) / 2, abs=1e-6)
    assert pig.best_response == pytest.approx((0.587368 + 0.522382) / 2, abs=1e-6)


def test_the_experiment_is_the_same_with_any_number_of_jobs(cli):
    options = "--goal=2", "--seeds=2", "--steps=1e4", "--seed=1", "--json"
    one, two = (cli("experiment", *options, "--jobs", jobs).stdout for jobs in (1, 2))
    trials = json.loads(one)["trials"]
    assert len(trials) == 8
    assert trials[0]["median_unvisited"] == 0
    assert one == two
