"""A class's agents, entered from the download of a course's system."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from dicewise import InputError
from dicewise.agents import parse_agent
from dicewise.arena import match, tournament
from dicewise.classroom import class_entries

FIRST = Path(__file__).parents[2] / "examples" / "soar" / "first.soar"
TIMID = """
class Timid:
    def act(self, view):
        from dicewise.michigan import Challenge
        return Challenge(view.legal.challenge[0]) if view.legal.challenge else view.legal.bids[0]
"""


@pytest.fixture
def canvas(tmp_path):
    (folder := tmp_path / "submissions").mkdir()
    (folder / "adamsann_123_456_bot.py").write_text(TIMID)
    (folder / "brownbob_LATE_124_457_bot-1.py").write_text(TIMID + "\nNOTE = 1\n")
    (folder / "chencara_125_458_bot.py").write_text("import no_such_module\n" + TIMID)
    (folder / "diazdan_126_459_essay.txt").write_text("I ran out of time.")
    return folder


def test_each_student_enters_under_their_name_and_a_broken_entry_is_set_aside(canvas):
    result = tournament([canvas, "Yardstick=odds"], games=2, dice=2, seed=1)
    assert {agent.name for agent in result.agents} == {"adamsann", "brownbob", "Yardstick"}
    assert not any(agent.forfeits for agent in result.agents)
    errors = dict(result.set_aside)
    assert errors.keys() == {"chencara", "diazdan"}
    assert "no_such_module" in errors["chencara"]
    assert "no .soar file" in errors["diazdan"]


@pytest.mark.skipif(not find_spec("soar_sml"), reason="the Soar kernel has no build here")
def test_a_zip_of_soar_and_python_agents_repeats_from_its_seed(canvas, cli, tmp_path):
    (student := tmp_path / "moodle" / "Eva Evans_77_assignsubmission_file_").mkdir(parents=True)
    (student / "mine.soar").write_text("source parts.soar")
    shutil.copy(FIRST, student / "parts.soar")
    (student := tmp_path / "moodle" / "Fay Fox_78_assignsubmission_file_").mkdir()
    (student / "bot.py").write_text(TIMID)
    download = shutil.make_archive(tmp_path / "class", "zip", tmp_path / "moodle")

    def wins():
        done = cli("tournament", download, FIRST, "--games", 4, "--seed", 1, "--json")
        return {a["name"]: (a["wins"], a["forfeits"]) for a in json.loads(done.stdout)["agents"]}

    assert (first := wins()) == wins()
    assert first.keys() == {"Eva Evans", "Fay Fox", str(FIRST)}
    assert not any(forfeits for _, forfeits in first.values())


def test_a_class_resumes_from_new_copies_of_its_work(canvas, tmp_path):
    def stop(done, total):
        if done >= 4:
            raise KeyboardInterrupt

    options = {"games": 4, "dice": 2, "seed": 1}
    with pytest.raises(KeyboardInterrupt):
        tournament([canvas, "odds"], save=tmp_path / "run.jsonl", progress=stop, **options)
    resumed = tournament([canvas, "odds"], save=tmp_path / "run.jsonl", **options)
    whole = tournament([canvas, "odds"], **options)
    assert [(a.name, a.wins) for a in resumed.agents] == [(a.name, a.wins) for a in whole.agents]


def test_a_class_in_which_too_few_load_is_refused_with_their_errors(canvas):
    (canvas / "adamsann_123_456_bot.py").unlink()
    with pytest.raises(InputError, match=r"Fewer than two agents load\. chencara: "):
        tournament([canvas], games=2)


def test_any_entrant_can_be_named():
    result = match(["Ann Lee=odds", "random"], games=2, seed=1)
    assert [agent.name for agent in result.agents] == ["Ann Lee", "random"]


def test_two_students_of_one_name_keep_their_ids_and_the_latest_agent_plays(canvas, cli):
    (canvas / "adamsann_127_460_bot.py").write_text("import gone\n" + TIMID)
    (canvas / "adamsann_127_461_bot-1.py").write_text(TIMID)
    (canvas / "stray.txt").touch()
    done = cli("tournament", canvas, "--layout=canvas", "--games=2", "--dice=1", "--json")
    names = {agent["name"] for agent in json.loads(done.stdout)["agents"]}
    assert names == {"adamsann (123)", "adamsann (127)", "brownbob"}
    assert "Layout: canvas" in done.stderr


def test_learned_rules_are_loaded_after_their_agent(tmp_path):
    learned = "# Learned Soar rules, dicewise format 1. Load them after the agent's own.\n"
    files = {
        "ann_1_1_agent.soar": "# old",
        "ann_1_2_agent-1.soar": "# new",
        "ann_1_3_learned.soar": learned,
        "bo_2_4_learner.soar": "# bo's",
        "bo_2_5_run3.soar": learned,
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    with class_entries(tmp_path, try_out=str) as entries:
        loaded = [[path.read_text() for path in parse_agent(e.spec).files()] for e in entries]
    assert loaded == [["# new", learned], ["# bo's", learned]]
