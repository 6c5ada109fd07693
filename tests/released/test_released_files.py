"""What users stored with a release opens whole.

Each folder holds a small file of every format as that release wrote it. Its `answers.json` is what
the same release made of them. Never edit or remake these files.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from dicewise.agents import ChampionAgent
from dicewise.arena import Sprt, match, tournament
from dicewise.champion import load_weights
from dicewise.michigan import Bid, State, read_records
from dicewise.training import Plan, train

RELEASE = Path(__file__).with_name("0.1.0")
ANSWERS = json.loads((RELEASE / "answers.json").read_text())


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "release"))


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


@pytest.mark.parametrize("command", [key for key in ANSWERS if " " in key])
def test_records_rules_policies_and_solved_rounds_give_the_same_answers(cli, command):
    assert_holds(json.loads(cli(*command.split(), "--json").stdout), ANSWERS[command])


def test_a_match_carries_on_with_its_own_deals_and_record():
    begun = Path("match-games.jsonl").read_bytes()
    result = match(
        ["odds", "random"], games=25, dice=1, save="match-run.jsonl", record="match-games.jsonl"
    )
    assert [agent.wins for agent in result.agents] == ANSWERS["wins"]["match"]
    assert Path("match-games.jsonl").read_bytes().startswith(begun)
    assert len(list(read_records("match-games.jsonl"))) == 25


def test_a_tournament_carries_on_with_its_own_deals():
    policies = ["hold-at-1", "hold-at-2", "hold-at-3"]
    for _ in range(2):
        result = tournament(policies, rules="piglet", goal=4, games=25, save="tournament-run.jsonl")
        assert [agent.wins for agent in result.agents] == ANSWERS["wins"]["tournament"]


def test_a_sequential_test_keeps_its_games_and_plays_on_until_it_is_sure():
    saved = Path("sprt-run.jsonl").read_bytes()
    result = match(["odds", "random"], dice=2, sprt=Sprt(margin=0.1), save="sprt-run.jsonl")
    assert Path("sprt-run.jsonl").read_bytes().startswith(saved)
    assert all(a.wins >= n for a, n in zip(result.agents, ANSWERS["wins"]["sprt"], strict=True))
    assert result.sprt.answer == "better"


@pytest.mark.parametrize("weights", ["weights-1.npz", "weights-2.npz"])
def test_weights_make_the_same_moves(weights):
    view = State.new().deal([(4, 4, 1, 6, 6), (1, 2, 3, 4, 5)]).play(Bid(3, 4)).view(1)
    agent = ChampionAgent(weights=weights)
    for seed, move in enumerate(ANSWERS[weights]):
        agent.new_game(seed)
        assert str(agent.act(view)) == move


def test_a_checkpoint_trains_on_to_the_same_weights():
    run = train(".", Plan(steps=600, critic_steps=200, width=4, blocks=1, tables=64))
    assert run.curves[0].steps == ANSWERS["curves"][0]
    found, expected = (load_weights(file) for file in (run.weights, "weights-1.npz"))
    # Another processor rounds otherwise, and a few steps cannot take that far.
    for old, new in (expected.player, found.player), (expected.critic, found.critic):
        assert max(np.abs(new[name] - old[name]).max() for name in old) < 0.05


def test_learned_soar_rules_load_with_their_values():
    pytest.importorskip("soar_sml")
    from dicewise.soar import SoarAgent

    learner = RELEASE.parents[2] / "examples" / "soar" / "learner.soar"
    with SoarAgent(learner, load="learned.soar") as agent:
        loaded = agent.learned_rules()
    assert sorted(loaded.splitlines()) == sorted(Path("learned.soar").read_text().splitlines())
