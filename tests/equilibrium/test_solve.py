import json
import zipfile

import numpy as np
import pytest

from dicewise import InputError
from dicewise._support.archive import read_archive, write_archive
from dicewise.equilibrium import (
    SHIPPED,
    Endgame,
    OpenSpielGame,
    _run,
    load_solution,
    openspiel_exploitability,
    openspiel_game,
    openspiel_policy,
    shipped_solution,
    solve,
)
from dicewise.michigan import Bid, Challenge


@pytest.fixture(scope="module")
def openspiel():
    return solve("openspiel", target=4e-4)


def test_openspiels_game_is_worth_minus_7_in_258(openspiel):
    assert openspiel.exploitability <= 4e-4
    assert 2 * openspiel.value - 1 == pytest.approx(-7 / 258, abs=4 * openspiel.exploitability)


@pytest.mark.parametrize("game", [OpenSpielGame(faces=4), OpenSpielGame((2, 2), 2)], ids=str)
def test_openspiel_finds_the_same_value_and_exploitability(game):
    pyspiel = pytest.importorskip("pyspiel")
    theirs = openspiel_game(game)
    for solution in solve(game, target=1e-3), solve(game, target=0.05):
        policy = openspiel_policy(solution)
        exact = pyspiel.exploitability(theirs, policy)
        value = pyspiel.expected_returns(theirs.new_initial_state(), policy, -1, True, 0.0)[0]
        assert 2 * solution.value - 1 == pytest.approx(value, abs=1e-5)
        assert exact - 1e-6 <= solution.to_json()["openspiel_exploitability"] <= 1.1 * exact
        assert openspiel_exploitability(policy, game) == pytest.approx((exact / 2, exact), abs=1e-6)


def test_a_policy_of_openspiels_own_is_measured_as_it_measures_it():
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python.policy import UniformRandomPolicy

    theirs = openspiel_game(game := OpenSpielGame(faces=4))
    exact = pyspiel.exploitability(theirs, pyspiel.UniformRandomPolicy(theirs))
    found = openspiel_exploitability(UniformRandomPolicy(theirs), game)
    assert found.openspiel_units == pytest.approx(exact, abs=1e-6)


def test_a_stopped_run_resumes_and_ends_as_an_unbroken_one_does(tmp_path, monkeypatch):
    game, solved = Endgame(dice=(2, 2), rules="perudo"), []
    whole = solve(game, target=0.02, out=tmp_path / "whole.npz")
    solve_round = _run.Run._solve_round

    def solve_or_stop(run, own, done):
        if own == game and not solved:
            solved.append(None)
            raise KeyboardInterrupt
        solved.extend([own] * bool(solved))
        return solve_round(run, own, done)

    monkeypatch.setattr(_run.Run, "_solve_round", solve_or_stop)
    shipped_solution(Endgame()).save(path := tmp_path / "stopped.npz")
    with pytest.raises(KeyboardInterrupt):
        solve(game, target=0.02, out=path)
    assert load_solution(path).game == Endgame()
    with pytest.raises(InputError, match="not finished"):
        load_solution(tmp_path / "stopped-checkpoint.npz")
    solve(game, target=0.02, out=path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["stopped.npz", "whole.npz"]
    assert solved == [None, game]
    assert path.read_bytes() == (tmp_path / "whole.npz").read_bytes()
    assert load_solution(path).game_exploitability == whole.game_exploitability
    assert load_solution(path, (1, 2)).game == Endgame(dice=(1, 2), rules="perudo")
    solve(game, target=0.03, out=path)
    assert len(solved) == 2 + 3  # Other settings solve every round again.


def test_a_large_round_is_shown_with_its_cups_in_groups(cli):
    done = cli("equilibrium", "perudo", "--dice", 5, 5, "--shipped", "--after", "3 6, 7 4")
    assert max(map(len, done.stdout.splitlines())) <= 80
    # With at most one die that counts, seven fours cannot be true.
    _, row = (line.split() for line in done.stdout.splitlines() if line.startswith("dudo"))
    assert row[1:3] == ["100", "100"]
    assert float(row[6].replace(".", "0")) < 100


def test_its_recall_grows_until_two_dice_against_one_meets_its_target():
    # With the least recall, the exploitability stays above 0.03.
    game = Endgame(dice=(1, 2), exact=(False, False))
    solution, shipped = solve(game, target=0.01), shipped_solution(game)
    assert solution.exploitability <= 0.01
    assert solution.value == pytest.approx(shipped.value, abs=0.024)


def test_a_correct_exact_is_worth_what_the_caller_says():
    game = Endgame(exact=(False, True))
    useless, winning = (solve(game, target=1e-3, worth=lambda _, w=w: w) for w in (0.0, 1.0))
    plain = shipped_solution(Endgame(exact=(False, False)))
    assert useless.value == pytest.approx(plain.value, abs=0.0021)
    assert winning.value < plain.value - 0.01


@pytest.mark.parametrize("worth", [1.5, -0.1, float("nan")])
def test_a_worth_must_be_a_chance(worth):
    with pytest.raises(InputError, match="from 0 to 1"):
        solve(Endgame(), worth=lambda game: worth)


def test_running_out_of_iterations_is_not_silent(caplog):
    assert solve("openspiel", iterations=3).iterations == 3
    assert "iterations ran out" in caplog.text


def test_games_that_play_alike_are_equal():
    assert Endgame(starting_dice=2) == Endgame(starting_dice=6) != Endgame(starting_dice=1)
    assert Endgame(dice=(2, 1), starting_dice=2) != Endgame(dice=(2, 1), starting_dice=3)
    assert Endgame(rules="michigan-full") != Endgame()
    assert Endgame(rules="michigan-full", starting_dice=1) == Endgame(starting_dice=1)


def test_a_grid_names_seats_and_marks_pushes_that_a_cup_cannot_make():
    grid = shipped_solution(Endgame(dice=(1, 2))).grid("one four")
    assert (grid.seat, len(grid.cups)) == (1, 21)
    assert Challenge(0) in grid.moves
    row = grid.moves.index(Bid(2, 5, (5,)))
    assert np.isnan(grid.chances[row]).tolist() == [5 not in cup for cup in grid.cups]
    assert not grid.probabilities[np.isnan(grid.chances)].any()
    assert grid.probabilities.sum(axis=0) == pytest.approx(1)
    assert max(map(len, str(grid).splitlines())) <= 80


def test_the_grids_reach_every_line_that_is_played(openspiel):
    grids = list(openspiel.grids(least=1e-9))
    ended = sum(
        grid.reach * grid.probabilities[grid.moves.index(Challenge(1 - grid.seat))] @ grid.held
        for grid in grids[1:]
    )
    assert ended == pytest.approx(1, abs=1e-5)


def test_the_command_prints_a_grid(cli):
    done = cli("equilibrium", "--exact", "none", "--target", 0.001, "--after", "two twos")
    assert done.returncode == 0
    assert "no exacts left" in done.stdout
    # With a three, a four, a five or a six, two twos cannot be true.
    (row,) = (line.split() for line in done.stdout.splitlines() if line.startswith("challenge"))
    assert row[-4:] == ["100"] * 4


def test_a_saved_solution_reads_back_the_same(cli, tmp_path):
    path = tmp_path / "mine"
    solved = cli("equilibrium", "openspiel", "--target", 0.001, "--json", "--out", path)
    assert cli("equilibrium", path, "--json").stdout == solved.stdout
    document = json.loads(solved.stdout)
    assert document == load_solution(path).to_json()
    assert document["value"] == pytest.approx(251 / 516, abs=0.002)
    assert document["decisions"][0]["after"] == []


def test_the_command_shows_the_champions_own_solution(cli):
    done = cli("equilibrium", "michigan-full", "--dice", 2, 1, "--shipped", "--json",
               "--after", "pass, 1 2", "--after", "1 3 push 3; 1 4")  # fmt: skip
    decision = json.loads(done.stdout)["decisions"][0]
    assert {"pass": True} in decision["moves"]  # The push gave it back.
    assert len(decision["cups"]) == 6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["michigen"], "Did you mean 'michigan'"),
        (["--dice", 3, 2], "too large"),
        (["--dice", 3, 1, "--shipped"], "No solution is shipped"),
        (["perudo", "--dice", 6, 1, "--shipped"], "No solution is shipped"),
        (["perudo", "--dice", 7, 1], "1 to 6 dice"),
        (["perudo", "--faces", 4], "only for openspiel"),
        (["perudo", "--plain", 1], "below 1"),
        (["openspiel", "--faces", 7], "2 to 6 faces"),
        (["--dice", 0, 1], "cannot have 0"),
        (["--dice", 2, 1, "--starting-dice", 1], "cannot have 2"),
        (["--starting-dice", 0], "1 to 6 dice"),
        (["--target", 0], "target runs from"),
        (["--target", "nan"], "target runs from"),
        (["--iterations", 0], "iterations run from"),
        (["openspiel", "--shipped"], "--shipped is only for"),
        (["--shipped", "--target", 0.1], "no effect"),
        (["--out", "/no/such/folder/file"], "no folder"),
        (["--after", "liar"], "ends the round"),
        (["--after", "1 4, exact"], "ends the round"),
        (["--after", "banana"], "banana"),
        (["--shipped", "--after", "1 4, 1 3"], "from one five to two ones"),
        (["--shipped", "--after", "2 1, 2 1"], "no higher bid"),
        (["--shipped", "--after", "pass"], "a pass takes two dice"),
        (["--shipped", "--after", "1 4 push 4"], "a push shows"),
        ([SHIPPED / "michigan.npz", "--dice", 2, 1], "solved rounds of 2 against 1, not one"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, cause):
    done = cli("equilibrium", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_a_newer_or_damaged_file_is_refused(openspiel, tmp_path):
    path = tmp_path / "saved.npz"
    openspiel.save(path)
    whole, arrays = path.read_bytes(), dict(read_archive(path, 2, "a strategy"))
    write_archive(path, 3, arrays)
    with pytest.raises(InputError, match="newer dicewise"):
        load_solution(path)
    for name, array in arrays.items():
        for damaged in array[:-1], np.full_like(array, 250):
            # Other weights, or the same moves considered, make a whole strategy.
            is_whole = (
                name.endswith(("levels", "weights", "considered")) and damaged.size == array.size
            )
            if damaged.size and not is_whole:
                write_archive(path, 2, arrays | {name: damaged})
                with pytest.raises(InputError, match="damaged"):
                    load_solution(path)
    for content in (whole[: len(whole) // 2], b"", b"some text"):
        path.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            load_solution(path)
    zipfile.ZipFile(path, "w").close()
    with pytest.raises(InputError, match="does not hold a strategy"):
        load_solution(path)
