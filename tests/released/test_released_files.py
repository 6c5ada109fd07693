"""What users stored with a release opens whole.

Each folder holds a small file of every format as that release wrote it. Its `answers.json` is what
the same release made of them. Never edit or remake these files.
"""

import json
import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from dicewise import ChangedPlayerError, InputError
from dicewise.agents import ChampionAgent
from dicewise.arena import Sprt, _editions, match, tournament
from dicewise.champion import load_weights
from dicewise.michigan import Bid, State, read_records
from dicewise.training import Plan, exploit, train
from dicewise.training._checkpoint import read_checkpoint, restore
from dicewise.training._ppo import PPO

HERE = Path(__file__).parent
RELEASES = {
    file.parent.name: json.loads(file.read_text()) for file in sorted(HERE.glob("*/answers.json"))
}
WEIGHTS = {"0.1.0": ("weights-1.npz", 0.6), "0.2.0": ("weights-3.npz", 0.1)}
"""What each release's checkpoint led to, and the share of the way there that may be left.

Another processor rounds otherwise, and 0.1.0 learned from other lessons.
"""

each_release = pytest.mark.parametrize("release", RELEASES)
since_0_2 = pytest.mark.parametrize("release", [*RELEASES][1:])


def each_answer(is_wanted):
    return [(name, key) for name, answers in RELEASES.items() for key in answers if is_wanted(key)]


@pytest.fixture(autouse=True)
def answers(release, tmp_path, monkeypatch):
    """The test runs in a copy of the release's folder."""
    monkeypatch.chdir(shutil.copytree(HERE / release, tmp_path / "release"))
    return RELEASES[release]


def assert_holds(found, expected):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(found[name], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("release", "command"), each_answer(lambda key: " " in key))
def test_records_rules_policies_and_solved_rounds_give_the_same_answers(cli, answers, command):
    assert_holds(json.loads(cli(*command.split(), "--json").stdout), answers[command])


@each_release
def test_a_match_carries_on_with_its_own_deals_and_record(answers):
    begun = Path("match-games.jsonl").read_bytes()
    result = match(
        ["odds", "random"], games=25, dice=1, save="match-run.jsonl", record="match-games.jsonl"
    )
    assert [agent.wins for agent in result.agents] == answers["wins"]["match"]
    assert Path("match-games.jsonl").read_bytes().startswith(begun)
    assert len(list(read_records("match-games.jsonl"))) == 25


@each_release
def test_a_tournament_carries_on_with_its_own_deals(answers):
    policies = ["hold-at-1", "hold-at-2", "hold-at-3"]
    for _ in range(2):
        result = tournament(policies, rules="piglet", goal=4, games=25, save="tournament-run.jsonl")
        assert [agent.wins for agent in result.agents] == answers["wins"]["tournament"]


@each_release
def test_a_sequential_test_keeps_its_games_and_plays_on_until_it_is_sure(release, answers):
    test = Sprt(margin=0.1) if release == "0.1.0" else Sprt()
    saved = Path("sprt-run.jsonl").read_bytes()
    result = match(["odds", "random"], dice=2, sprt=test, save="sprt-run.jsonl")
    assert Path("sprt-run.jsonl").read_bytes().startswith(saved)
    assert all(a.wins >= n for a, n in zip(result.agents, answers["wins"]["sprt"], strict=True))
    assert result.sprt.answer == "better"


@since_0_2
def test_the_simple_players_play_on_as_they_did(answers):
    """If this fails because one now plays otherwise, raise its number in `REVISIONS`."""
    agents = ["reader", "odds", "expectation", "random"]
    result = match(agents, games=60, rules="house.toml", dice=2, save="simple-run.jsonl")
    assert [agent.wins for agent in result.agents] == answers["wins"]["simple"]


@each_release
def test_a_run_is_finished_by_its_own_champion_or_by_none(release, answers):
    rules = "michigan" if release == "0.1.0" else "perudo"
    run = partial(match, ["champion", "odds"], rules=rules, dice=2)
    if _editions.RELEASED[release].get("champion") == _editions.edition("champion"):
        result = run(games=30, save="champion-run.jsonl")
        assert [agent.wins for agent in result.agents] == answers["wins"]["champion"]
        return
    with pytest.raises(ChangedPlayerError, match="champion has changed") as refusal:
        run(games=30, save="champion-run.jsonl")
    assert refusal.value.result.games == 20


@since_0_2
def test_a_finished_run_reports_its_games_whoever_the_champion_now_is(answers):
    agents = ["champion", "odds"]
    result = match(agents, games=10, rules="perudo", dice=2, save="finished-run.jsonl")
    assert [agent.wins for agent in result.agents] == answers["wins"]["finished"]


@pytest.mark.parametrize(("release", "weights"), each_answer(lambda key: key.startswith("weights")))
def test_weights_make_the_same_moves(answers, weights):
    view = State.new().deal([(4, 4, 1, 6, 6), (1, 2, 3, 4, 5)]).play(Bid(3, 4)).view(1)
    agent = ChampionAgent(weights=weights)
    for seed, move in enumerate(answers[weights]):
        agent.new_game(seed)
        assert str(agent.act(view)) == move


@each_release
def test_a_checkpoint_trains_on_to_its_releases_weights(release, answers):
    plan = Plan(steps=600, critic_steps=200, width=4, blocks=1, tables=64)
    begun, arrays = read_checkpoint(checkpoint := Path("checkpoint.npz"), asdict(plan), None)
    restore(checkpoint, arrays, stopped := PPO(plan, begun.seed, None))
    run = train(".", plan)
    assert run.curves[0].steps == answers["curves"][0]
    file, share = WEIGHTS[release]

    def distance(weights):
        expected = load_weights(file).player
        return sum(np.abs(weights.player[name] - expected[name]).sum() for name in expected)

    assert distance(load_weights(run.weights)) < share * distance(stopped.weights())


@each_release
def test_a_run_against_a_fixed_player_is_not_resumed_as_self_play():
    with np.load("checkpoint.npz") as archive:
        arrays = dict(archive)
    arrays["notes"] = str(arrays["notes"]).replace('"against": null', '"against": "odds"')
    np.savez("checkpoint.npz", **arrays)
    with pytest.raises(InputError, match="`dicewise exploit` has replaced"):
        train(".", Plan(steps=600, critic_steps=200, width=4, blocks=1, tables=64))


@since_0_2
def test_an_exploiter_trains_on_from_its_checkpoint_unless_its_agent_has_changed():
    run = partial(exploit, "first.py:First", steps=40, games=2, dice=1, out="exploiter.npz")
    code = Path("first.py").read_bytes()
    Path("first.py").write_bytes(code + b"# Edited.")
    with pytest.raises(InputError, match=r"first\.py has changed"):
        run()
    Path("first.py").write_bytes(code)
    reports = []
    found = run(progress=lambda done, total: reports.append(done / total))
    assert (found.seed, found.steps, reports[0] >= 1 / 3) == (1, 40, True)


@since_0_2
def test_a_soar_agents_memories_load():
    pytest.importorskip("soar_sml")
    from dicewise.soar import SoarAgent

    with SoarAgent("remembers.soar", load="memories.soar") as agent:
        assert "^count 4" in agent.command("print @1")


@each_release
def test_learned_soar_rules_load_with_their_values():
    pytest.importorskip("soar_sml")
    from dicewise.soar import SoarAgent

    learner = HERE.parents[1] / "examples" / "soar" / "learner.soar"
    with SoarAgent(learner, load="learned.soar") as agent:
        loaded = agent.learned_rules()
    assert sorted(loaded.splitlines()) == sorted(Path("learned.soar").read_text().splitlines())
