"""Every compiled kernel stays within its arrays under any rules, and its cache is never stale."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import example, given, settings, strategies as st

import dicewise
from dicewise import InputError, equilibrium, pig
from dicewise.agents import RandomAgent, play_game
from dicewise.champion import (
    ChampionAgent,
    ChampionSeats,
    Evaluation,
    exploiters_start,
    load_weights,
    opponents,
)
from dicewise.champion.network import noted_games, seat_features
from dicewise.champion.tabular import Exploiter, SelfPlay
from dicewise.michigan import PERUDO
from dicewise.michigan.batch import Batch
from dicewise.pig._compiled import solve_scores
from dicewise.pig._solver import Solver
from dicewise.pig.grading import grade
from dicewise.pig.learning import METHODS, learn
from dicewise.training import _ppo, _selfplay
from dicewise.training._exploit._opponents import Champion
from tests.mixtures import mixtures

PACKAGE = Path(dicewise.__file__).parent
SEEDS = st.integers(0, 2**32)
WEIGHTS = st.sampled_from([1, 1, 2, 5, 1000, 10**9])
SCORING = st.builds(pig.Outcome, WEIGHTS, st.just("points"), st.integers(1, 8) | st.just(1000))
FAILING = st.builds(pig.Outcome, WEIGHTS, st.sampled_from(["bust", "wipe"]))
OUTCOMES = st.builds(
    list.__add__, st.lists(SCORING, min_size=1, max_size=3), st.lists(FAILING, max_size=2)
)
COIN_THAT_WIPES = [pig.Outcome(1, "points", 1), pig.Outcome(1, "wipe")]


@settings(max_examples=150)
@example(48, COIN_THAT_WIPES, True)
@given(st.integers(1, 70), OUTCOMES, st.booleans())
def solve_pig(goal, outcomes, symmetric):
    with suppress(InputError):
        solver = Solver(pig.Rules("drawn", goal, outcomes), "compiled")
        for _ in range(3):
            solver.run(symmetric)
        assert (solver.cells().hold <= goal - np.arange(goal)[:, np.newaxis]).all()


@settings(max_examples=30)
@given(st.integers(1, 9), OUTCOMES, st.sampled_from(METHODS), SEEDS)
def learn_and_grade_pig(goal, outcomes, method, seed):
    with suppress(InputError):
        rules = pig.Rules("drawn", goal, outcomes)
        run = learn(rules, method=method, steps=9 if "iteration" in method else 3000, seed=seed)
        assert grade(rules, run.policy).to_json()["loss"] == run.loss


@settings(max_examples=20)
@given(st.integers(2, 10), st.integers(1, 6), mixtures(), SEEDS)
def play_batches(players, dice, rules, seed):
    batch = Batch(35, players=players, dice=dice, rules=rules, seed=seed)
    batch.play_randomly(300)
    seats, rows = ChampionSeats(ChampionAgent(), len(batch)), np.arange(len(batch))
    for turn in range(50):
        moves, pushes = batch.random_moves() if turn % 5 else seats.choose(batch, rows)
        seats.watch(batch, rows, moves)
        batch.step(moves, pushes)
        assert not batch.interrupters()[rows, batch.seats].any()
    assert batch.turns().move_mask.any(axis=1).all()


@settings(max_examples=20)
@given(st.integers(2, 10), st.integers(1, 6), mixtures(), SEEDS)
def train(players, dice, rules, seed):
    games = noted_games(8, players, dice, rules, seed)
    rng = np.random.default_rng(seed)
    seat_features(games)
    decisions = _selfplay.play_round(games.copy(), _selfplay.odds_policy, exploration=0.5, rng=rng)
    position, results = decisions.position, np.zeros((len(games), players), np.float32)
    _ppo._td_returns(decisions.game, position["turn"].copy(), decisions.value, results)
    _ppo._truths(position)
    assert _selfplay.play_out(games, _selfplay.champion_policy(load_weights())).max() < players


@settings(max_examples=4)
@given(mixtures(), SEEDS)
def train_a_table(rules, seed):
    (self_play := SelfPlay(rules, 100_000, seed)).advance()
    assert self_play.policy()


@settings(max_examples=4)
@given(st.integers(1, 6), mixtures(), SEEDS)
def train_an_exploiter(dice, rules, seed):
    games, start = noted_games(64, 2, dice, rules, seed), partial(exploiters_start, load_weights())
    exploiter, opponent = Exploiter(start, games), Champion(ChampionAgent(), rules)
    assert sum(exploiter.step(opponent, 0, 1000) for _ in range(100))


@settings(max_examples=8)
@example((6, 1), PERUDO, 0.3)
@given(st.sampled_from([(1, 1), (1, 2), (2, 1)]), mixtures(), st.sampled_from([0, 0.3]))
def solve_rounds(dice, rules, plain):
    game = equilibrium.Endgame(dice=dice, starting_dice=6, rules=rules)
    solved = equilibrium.solve(game, iterations=12, target=0.1, plain=plain, worth=lambda _: 0.4)
    assert 0 < solved.value < 1


@settings(max_examples=20)
@given(st.integers(2, 10), st.integers(1, 6), mixtures(), SEEDS)
def coach_a_turn(players, dice, rules, seed):
    record = play_game([RandomAgent() for _ in range(players)], dice=dice, rules=rules, seed=seed)
    turns = [state for state in record.states() if state.turn is not None]
    state = turns[seed % len(turns)]
    assert Evaluation(state.view(state.turn)).ranked
    games = noted_games(1, players, dice, rules, seed)
    opponents.inputs_of(games, *opponents.scratch())


def kernels():
    for path in PACKAGE.rglob("*.py"):
        if any(mark in path.read_text() for mark in ("@jit(", "kernel\ndef ")):
            module = import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
            for _, kernel in inspect.getmembers(module, numba.extending.is_jitted):
                if kernel.__module__ == module.__name__:
                    yield kernel
    yield solve_scores


def test_every_kernel_stays_in_bounds_under_drawn_rules():
    assert numba.config.BOUNDSCHECK
    training = train, train_a_table, train_an_exploiter
    for job in solve_pig, learn_and_grade_pig, play_batches, *training, solve_rounds, coach_a_turn:
        job()
    every = {kernel.__name__: kernel for kernel in kernels()}
    ran = [kernel for kernel in kernels() if kernel.signatures]
    # One that only other kernels call is inside their code, and has none of its own.
    for kernel in ran:
        ran += [every.pop(name) for name in kernel.py_func.__code__.co_names if name in every]
    assert len(ran) > 30
    assert [kernel for kernel in kernels() if kernel not in ran] == []


def test_the_solvers_kernel_does_check_its_indices():
    solver = Solver(pig.load_rules("pig", 5), "compiled")
    with pytest.raises(IndexError):
        solve_scores(solver._game, solver._rows, solver._cells, 50, 49, True)


@pytest.fixture
def run_a_kernel(tmp_path):
    """In an installed copy of the package: a kernel that uses a constant from another file."""
    (package := tmp_path / "dicewise").mkdir()
    shutil.copytree(
        PACKAGE / "_support", package / "_support", ignore=shutil.ignore_patterns("__py*")
    )
    (package / "__init__.py").touch()
    (die := package / "die").mkdir()
    (die / "__init__.py").write_text("from ._die import SIDES")
    (die / "__init__.pyi").write_text("from ._die import (\n    SIDES as SIDES,\n)")
    (die / "_die.py").write_text("from dicewise.sides import SIDES")
    (package / "sides.py").write_text("SIDES = 6")
    (package / "kernel.py").write_text(
        "from dicewise.die import SIDES\nfrom dicewise._support.jit import jit\n"
        "@jit()\ndef sides(): return SIDES\n"
    )

    def run(before=""):
        script = (
            f"{before}\nfrom dicewise.kernel import sides as k; print(k(), len(k.stats.cache_hits))"
        )
        environment = {name: v for name, v in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        command = [sys.executable, "-B", "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    return run


def test_a_kernel_compiles_afresh_only_when_a_file_that_it_imports_changes(run_a_kernel, tmp_path):
    assert (run_a_kernel(), run_a_kernel()) == (["6", "0"], ["6", "1"])
    for other in "other.py", "_support/other.py", "die/other.py":
        (tmp_path / "dicewise" / other).write_text("SIDES = 7")
    assert run_a_kernel() == ["6", "1"]
    (tmp_path / "dicewise" / "sides.py").write_text("SIDES = 8")
    assert run_a_kernel() == ["8", "0"]
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


def test_of_two_processes_that_want_a_kernel_at_once_only_one_compiles_it(run_a_kernel):
    # Whichever compiles does not finish until the other has looked in the cache, and found nothing.
    meet = """
import os, pathlib, time
from numba.core.caching import FunctionCache as Cache
load, save = Cache.load_overload, Cache.save_overload
def look(*arguments):
    found = load(*arguments)
    pathlib.Path(f"looked-{os.getpid()}").touch()
    return found
def finish(*arguments):
    while len(list(pathlib.Path().glob("looked-*"))) < 2:
        time.sleep(0.01)
    save(*arguments)
Cache.load_overload, Cache.save_overload = look, finish
"""
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(run_a_kernel, [meet, meet])) == [["6", "0"], ["6", "1"]]


def test_a_kernel_runs_where_no_cache_can_be_written(run_a_kernel, tmp_path):
    refuse = (
        "import tempfile\ndef refuse(**_): raise PermissionError\ntempfile.TemporaryFile = refuse"
    )
    assert run_a_kernel(refuse) == ["6", "0"]
    assert not list(tmp_path.rglob("*.nbc"))


def test_no_kernel_bypasses_the_shared_cache():
    assert [path.name for path in PACKAGE.rglob("*.py") if "njit" in path.read_text()] == ["jit.py"]


def test_no_module_is_imported_in_a_way_that_the_cache_does_not_follow():
    unseen = re.compile(r"^(import dicewise|from \.)", re.MULTILINE)
    assert [path.name for path in PACKAGE.rglob("*.py") if unseen.search(path.read_text())] == []
