import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from dicewise import InputError
from dicewise.agents import ChampionAgent, OddsAgent, play_game
from dicewise.arena import match
from dicewise.champion._weights import SHIPPED, load_weights
from dicewise.champion.network import features_of, move_of_choice, position_with_notes
from dicewise.michigan import MICHIGAN, RULE_SETS
from dicewise.michigan.batch.position import options_of
from dicewise.training import Plan, _run, train
from dicewise.training._mixtures import TRAINED_SETS, house_mixtures, is_held_out, mixed_tables
from dicewise.training._selfplay import champion_policy, odds_policy, win_rate

# One size of network and of lesson, so that JAX compiles each step once.
SMALL = Plan(steps=6000, critic_steps=3000, width=16, blocks=1, tables=512)


class StopError(Exception):
    pass


def arrays(run):
    with np.load(run.weights) as archive:
        return dict(archive)


def test_a_few_seconds_of_self_play_beat_the_untrained_network(tmp_path):
    untrained = train(tmp_path / "none", replace(SMALL, steps=0, critic_steps=0), seed=1)
    trained = train(tmp_path / "some", replace(SMALL, steps=100_000), seed=1)
    before, after = (champion_policy(load_weights(r.weights)) for r in (untrained, trained))
    assert win_rate(after, before, 500, seed=2) > 0.8
    assert win_rate(after, odds_policy, 500, seed=2) > win_rate(before, odds_policy, 500, seed=2)

    with (tmp_path / "some" / "curves.csv").open() as file:
        steps = [int(row["steps"]) for row in csv.DictReader(file)]
    assert steps == [mark.steps for mark in trained.curves]
    assert steps[-1] >= 100_000
    assert (tmp_path / "some" / "curves.png").read_bytes().startswith(b"\x89PNG")
    result = match([f"champion:{trained.weights}", "random"], games=20, seed=1)
    assert (result.agents[0].forfeits, result.agents[0].win_rate > 0.5) == (0, True)


@pytest.mark.parametrize("stop_at", [2000, 7000], ids=["the player", "the critic"])
def test_a_stopped_run_resumes_and_ends_on_the_same_weights(tmp_path, monkeypatch, stop_at):
    def stop(done, total):
        if done >= stop_at:
            raise StopError

    whole = train(tmp_path / "whole", SMALL, seed=3)
    monkeypatch.setattr(_run, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(StopError):
        train(tmp_path / "broken", SMALL, seed=3, progress=stop)
    reports = []
    resumed = train(tmp_path / "broken", SMALL, progress=lambda done, _: reports.append(done))
    assert reports[0] > stop_at
    assert (resumed.seed, resumed.curves) == (3, whole.curves)
    np.testing.assert_equal(arrays(resumed), arrays(whole))
    untrained = train(tmp_path / "none", replace(SMALL, steps=0, critic_steps=0), seed=3)
    assert np.abs(arrays(resumed)["player/face0"] - arrays(untrained)["player/face0"]).max() > 1e-3


def test_a_run_stopped_in_the_heads_up_policys_training_resumes_too(tmp_path, monkeypatch):
    def stop(done, total):
        raise StopError

    plan = replace(SMALL, steps=0, guard_steps=20_000)
    whole = train(tmp_path / "whole", plan, seed=3)
    with monkeypatch.context() as patch, pytest.raises(StopError):  # noqa: PT012
        patch.setattr(_run, "_CHECKPOINT_SECONDS", 0)
        train(tmp_path / "broken", plan, seed=3, progress=stop)
    assert arrays(whole)["guard/rows"].any()
    np.testing.assert_equal(arrays(train(tmp_path / "broken", plan)), arrays(whole))


@pytest.mark.parametrize("rules", ["dudo", "chui-niu"])
def test_a_heads_up_policy_for_other_rules_changes_nothing_else(tmp_path, rules):
    plan = Plan(steps=0, critic_steps=0, guard_steps=20_000, guard_rules=rules, start="champion")
    new = arrays(train(tmp_path, replace(plan, tables=64), seed=1))
    assert "guard/rows" in new
    with np.load(SHIPPED) as old:
        changed = {name for name in new if not np.array_equal(old.get(name), new[name])}
    assert changed == {f"guard-{rules}/{name}" for name in ("gaps", "rows", "daring")}


def test_training_draws_its_named_sets_and_no_house_rules_that_are_held_out():
    games = mixed_tables(4096, seed=1)
    drawn = set(games[list(options_of(MICHIGAN))].tolist())
    named = {tuple(options_of(rules).values()) for rules in map(RULE_SETS.get, TRAINED_SETS)}
    held_out = {tuple(options_of(r).values()) for r in house_mixtures() if is_held_out(r)} - named
    assert (named <= drawn, len(drawn) > 400, len(held_out) > 1700) == (True, True, True)
    assert not drawn & held_out


def test_a_folder_keeps_to_its_own_settings(tmp_path):
    plan = replace(SMALL, steps=0, critic_steps=0)
    train(tmp_path, plan, seed=1)
    with pytest.raises(InputError, match="holds a run with seed 1, not 2"):
        train(tmp_path, plan, seed=2)
    with pytest.raises(InputError, match="holds a run with width 16, not 20"):
        train(tmp_path, replace(plan, width=20))
    (tmp_path / "checkpoint.npz").unlink()
    with pytest.raises(InputError, match="already holds weights"):
        train(tmp_path, plan)


def test_the_command_trains_the_critic_alone(cli, tmp_path):
    options = "--steps=0", "--critic-steps=1000", "--start=champion", "--tables=512", "--json"
    new, old = (
        load_weights(json.loads(cli("train", tmp_path, *options).stdout)["weights"]),
        load_weights(),
    )
    np.testing.assert_equal(new.player, old.player)
    assert 0 < np.abs(new.critic["last"] - old.critic["last"]).max() < 0.01


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--steps", -1], "cannot be negative"),
        (["--guard-steps", -1], "guard steps cannot be negative"),
        (["--entropy", 0, 0.1], "The entropy is two numbers above 0"),
        (["--sparring", "nan"], "sparring tables is 0 to 1"),
        (["--guard-rules", "chess"], "A heads-up policy learns michigan"),
        (["--width", 9999], "The width must be 4 to 512"),
        (["--start", "nobody"], "nobody"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(cli, tmp_path, options, cause):
    done = cli("train", tmp_path / "run", *options)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert not (tmp_path / "run").exists()


def test_the_trainers_odds_player_makes_the_moves_of_the_odds_agent():
    agents, agreed, turns = [ChampionAgent(), OddsAgent(), OddsAgent()], 0, 0
    for seed in range(5):
        for state in play_game(agents, seed=seed).states():
            if state.turn is not None:
                game = position_with_notes(view := state.view(state.turn))
                choices = np.flatnonzero(odds_policy(features_of(game.as_batch()), [game])[0][0])
                agreed += agents[1].act(view) in [
                    move_of_choice(view, game, int(c)) for c in choices
                ]
                turns += 1
    assert agreed == turns
