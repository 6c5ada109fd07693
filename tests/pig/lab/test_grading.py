"""Figures for Pig to 100 are from Neller and Presser's analyses of the game."""

import csv
import io
import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.pig_precision import Reference
from dicewise import InputError
from dicewise.pig import load_rules
from dicewise.pig.grading import best_response, grade, grade_folder, win_chances
from dicewise.pig.policies import load_policy

GOAL_3 = "1 3 3\n2 2 2\n1 1 1\n"
SMALL_GAMES = st.sampled_from([("piglet", 5), ("pig", 8), ("two-dice-pig", 8), ("big-pig", 8)])


def arbitrary(rules, seed):
    """A policy that may hold, and then roll again at a higher turn total."""
    rolls = np.random.default_rng(seed).random((rules.goal,) * 3) < 0.6
    return load_policy(lambda i, j, k: rolls[i, j, k], rules)


def test_hold_at_20_against_itself_and_its_best_response(cli):
    result = json.loads(cli("grade", "pig", "hold-at-20", "--against=hold-at-20", "--json").stdout)
    assert (result["first"], result["second"]) == pytest.approx((0.5347, 0.4653), abs=5e-5)
    assert result["best_response"] == pytest.approx(
        {"first": 0.587368, "second": 0.522382}, abs=5e-7
    )


def test_optimal_play_against_hold_at_20():
    result = grade("pig", "optimal", against="hold-at-20")
    assert (result.first, result.second) == pytest.approx((0.571498, 0.508342), abs=5e-7)
    assert (result.loss, result.wrong_cells, result.mistakes()) == (0, 0, [])


@pytest.mark.parametrize(
    ("policy", "points"), [("keep-pace", 0.92), ("hold-at-25", 4.21), ("hold-at-20", 7.98)]
)
def test_the_lead_of_optimal_play_over_rules_of_thumb(policy, points):
    assert 200 * grade("pig", policy).loss == pytest.approx(points, abs=0.005)


@settings(max_examples=12)
@given(SMALL_GAMES, st.integers(0, 1000))
def test_any_two_policies_agree_with_the_whole_markov_chain(chain, game, seed):
    rules = load_rules(*game)
    a, b = arbitrary(rules, seed), arbitrary(rules, seed + 1)
    assert win_chances(a, b) == pytest.approx(chain(rules, a.rolls, b.rolls), abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_response_is_the_best_of_every_policy(chain, seed):
    rules = load_rules("piglet", 3)
    rival = arbitrary(rules, seed)
    choices = [(i, j, k) for i in range(3) for j in range(3) for k in range(1, 3 - i)]
    found = []
    for rolls in itertools.product((False, True), repeat=len(choices)):
        table = dict(zip(choices, rolls, strict=True))
        found.append(chain(rules, lambda *state, table=table: table[state], rival.rolls))
    assert win_chances(best_response(rival), rival) == pytest.approx(np.max(found, axis=0))


@settings(max_examples=12)
@given(SMALL_GAMES, st.integers(0, 1000))
def test_the_costs_of_the_mistakes_add_up_to_the_loss(game, seed):
    rules = load_rules(*game)
    result = grade(rules, arbitrary(rules, seed))
    costs = [mistake.cost for mistake in result.mistakes(None)]
    assert costs == sorted(costs, reverse=True)
    assert sum(costs) == pytest.approx(result.loss, abs=1e-9)


def test_the_true_table_of_a_big_piglet_has_no_wrong_cell():
    table = Reference(load_rules("piglet", 90), bits=400)
    result = grade("piglet", [[table.hold(i, j) for j in range(90)] for i in range(90)])
    assert (result.wrong_cells, result.loss, result.mistakes()) == (0, 0, [])


def test_a_mistake_is_told_in_words():
    # At 0-0 with 1 in hand, flipping wins 5/7 and holding 3/5.
    (mistake,) = grade("piglet", [[1, 2], [1, 1]]).mistakes()
    assert mistake.gain == pytest.approx(5 / 7 - 3 / 5)
    assert str(mistake) == "at 0–0 with 1 in hand you hold; flipping wins 11.4 points more"


def test_the_goal_comes_from_the_table_unless_it_is_given(cli, tmp_path):
    (table := tmp_path / "table.txt").write_text(GOAL_3)
    result = json.loads(cli("grade", "piglet", table, "--json").stdout)
    assert (result["goal"], result["first"]) == (3, pytest.approx(6 / 11))
    refused = cli("grade", "piglet", table, "--goal", 4)
    assert refused.returncode == 2
    assert "has 3 rows and columns" in refused.stderr


def test_one_bad_submission_does_not_stop_a_folder(cli, tmp_path):
    head = "def policy(score, opponent, turn_total):\n"
    work = {
        "=cmd.txt": GOAL_3,
        "broken.py": "def policy(:",
        "endless.py": head + "    while True: pass",
        "exits.py": head + "    __import__('os')._exit(3)",
        "noisy.py": head + "    print('hello')\n    return turn_total < 2",
        "ragged.csv": "1,3,3\n2,2\n1,1,1",
    }
    for name, text in work.items():
        (tmp_path / name).write_text(text)
    result = cli("grade", "piglet", tmp_path, "--goal", 3, "--time-limit", 2)
    rows = {row["file"]: row for row in csv.DictReader(io.StringIO(result.stdout))}
    assert list(rows) == ["'=cmd.txt", *list(work)[1:]]
    assert float(rows["'=cmd.txt"]["first"]) == pytest.approx(6 / 11)
    assert (rows["noisy.py"]["wrong_cells"], rows["noisy.py"]["error"]) == ("3", "")
    for name, cause in {
        "broken.py": "SyntaxError",
        "endless.py": "took more than 2 s",
        "exits.py": "exit code 3",
        "ragged.csv": "row 2",
    }.items():
        assert cause in rows[name]["error"]


def test_a_gradebook_saved_in_its_folder_is_not_graded_next_time(cli, tmp_path):
    (tmp_path / "ann.txt").write_text(GOAL_3)
    for _ in range(2):
        result = cli("grade", "piglet", tmp_path, "--out", tmp_path / "grades.csv")
    assert "Graded 1 of 1 student" in result.stderr


def test_a_fault_of_the_teachers_is_not_laid_on_the_students(tmp_path):
    (tmp_path / "ann.txt").write_text(GOAL_3)
    with pytest.raises(InputError, match="keep-pace is a rule for pig"):
        grade_folder("piglet", tmp_path, against="keep-pace")
