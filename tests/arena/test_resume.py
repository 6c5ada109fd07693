import io
import json
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from dicewise import ChangedPlayerError, DicewiseError, InputError, __version__
from dicewise._support.usercode import code_files
from dicewise.agents import OddsAgent
from dicewise.arena import Sprt, _editions, match, tournament

# Once some results are saved, it waits until a file appears.
STALLER = """
import time
from pathlib import Path
from dicewise.agents import OddsAgent

class Agent(OddsAgent):
    def new_game(self, seed):
        super().new_game(seed)
        while not Path("go").exists() and Path("run").read_text().count("\\n") > 1:
            Path("stalled").touch()
            time.sleep(0.05)
"""


def interrupted(run, after, **options):
    def stop(done, total):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(progress=stop, **options)


@pytest.fixture
def run(write):
    return partial(match, ["odds", "random"], games=85, dice=1, seed=1)


@pytest.mark.parametrize("name", ["Hoarder", "Learner"])
def test_a_resumed_run_ends_on_the_same_result_and_record(hoarder, tmp_path, name):
    run = partial(tournament, ["odds", f"hoarder.py:{name}", "random"], games=45, dice=2)
    whole = run(seed=1, record="whole")
    interrupted(run, 20, seed=1, save="run", record="games")
    interrupted(run, 110, save="run", record="games")
    assert run(save="run", record="games") == whole
    assert (tmp_path / "games").read_bytes() == (tmp_path / "whole").read_bytes()


def test_saved_games_are_not_played_again(write):
    played = []

    class Counted(OddsAgent):
        def new_game(self, seed):
            played.append(seed)
            super().new_game(seed)

    run = partial(match, [Counted, "random"], games=85, dice=1, save="run")
    interrupted(run, 40)
    assert run() == run()
    assert len(played) == len(set(played)) == 85


def test_a_run_cut_at_any_byte_resumes(run, tmp_path):
    whole = run(save="run", record="games")
    saved, games = (tmp_path / "run").read_bytes(), (tmp_path / "games").read_bytes()
    ends = [place + 1 for place, byte in enumerate(saved) if byte == ord("\n")]
    for cut in [ends[0], ends[0] + 1, ends[2] - 1, ends[2], ends[2] + 50, ends[-1] - 1]:
        (tmp_path / "run").write_bytes(saved[:cut])
        (tmp_path / "games").write_bytes(games + b'{"format": 1, "ga')
        assert run(save="run", record="games") == whole
        assert (tmp_path / "games").read_bytes() == games
        assert run(save="run", record="games") == whole


def test_a_sequential_test_stops_at_the_same_game_however_it_is_run(write):
    run = partial(match, ["odds", "random"], dice=2, seed=1, sprt=Sprt())
    whole = run()
    assert (whole.sprt.answer, whole.games % 2) == ("better", 0)
    assert 40 < whole.games < 300
    interrupted(run, 1, save="run")
    assert run(save="run", jobs=2) == run(save="run") == whole
    assert run(games=whole.games - 2).sprt.answer == "undecided"


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 2},
        {"games": 86},
        {"dice": 2},
        {"rules": "michigan-full"},
        {"record": "games"},
        {"sprt": Sprt()},
    ],
)
def test_other_settings_are_refused_by_name_and_nothing_is_lost(run, tmp_path, change):
    interrupted(run, 20, save="run")
    before = (tmp_path / "run").read_bytes()
    with pytest.raises(InputError, match=f"Cannot resume run: it has {next(iter(change))} "):
        run(save="run", **change)
    assert (tmp_path / "run").read_bytes() == before


def test_a_run_of_format_1_goes_on_resetting_an_agent_that_does_not_say_whether_it_learns(write):
    class Counter(OddsAgent):
        games = 0

        def new_game(self, seed):
            self.games += 1

    run = partial(match, [Counter, "random"], games=45, dice=1, seed=1)
    interrupted(partial(run, save="run"), 20)
    Path("run").write_text(Path("run").read_text().replace('"format": 2', '"format": 1'))
    old, new = run(save="run"), run()
    assert (old.agents[0].learns, new.agents[0].learns) == (False, True)
    assert "reset Counter every few games" in old.notes[0]


def test_a_run_without_results_binds_nobody_to_its_settings(run):
    interrupted(run, 0, save="run")
    assert run(save="run", games=3).games == run(save="run", games=3).games == 3


@pytest.mark.parametrize("file", ["hoarder.py", "memory.py", "weights"])
def test_a_changed_file_is_refused(hoarder, write, tmp_path, file):
    write("weights", "1 2 3")
    run = partial(match, ["hoarder.py:Hoarder", "odds"], games=2, save="run", files=["weights"])
    run()
    write(file, (tmp_path / file).read_text() + "\nEDITED = True")
    with pytest.raises(InputError, match=f"{file} has changed"):
        run()


READER = """
from pathlib import Path
from dicewise.agents import OddsAgent

def read():
    return [path.read_text() for path in Path().glob("weights*")]

class Early(OddsAgent):
    weights = read()

class Late(OddsAgent):
    def act(self, view):
        read()
        with open("log", "a") as log:
            log.write(str(len(Path("log").read_text())))
        return super().act(view)
"""


@pytest.mark.parametrize(("name", "jobs"), [("Early", 1), ("Late", 1), ("Late", 2), ("object", 1)])
def test_a_changed_file_that_an_agent_opens_is_refused(write, name, jobs):
    write(
        "reader.py",
        READER.replace("weights = read()", "weights = read()" * (name == "Early") or "pass"),
    )
    write("weights", "1")
    exec(READER, scope := {})
    agent = scope["Late"] if name == "object" else f"reader.py:{name}"
    run = partial(match, [agent, "odds"], games=45, dice=1, seed=1, jobs=jobs)
    interrupted(run, 20, save="run")
    write("weights", "2")
    with pytest.raises(InputError, match="weights has changed since"):
        run(save="run")
    write("weights", "1")
    assert run(save="run") == run()
    with pytest.raises(DicewiseError, match="weights changed during the run"):
        run(progress=lambda done, total: done and write("weights", "3"))


def test_a_new_file_that_an_agent_finds_is_refused(write):
    write("reader.py", READER)
    run = partial(match, ["reader.py:Early", "odds"], games=2, save="run")
    run()
    write("weights-2", "2")
    with pytest.raises(InputError, match=r"now reads \S+weights-2"):
        run()


@pytest.fixture
def new_odds(monkeypatch):
    """Make `odds` another player, as a release might."""

    def change():
        monkeypatch.setitem(_editions.REVISIONS, "odds", 2)
        _editions.edition.cache_clear()

    yield change
    _editions.edition.cache_clear()


def test_a_run_plays_on_under_another_version_if_its_players_are_the_same(run, tmp_path):
    interrupted(run, 20, save="run")
    saved = tmp_path / "run"
    saved.write_text(saved.read_text().replace(f'"{__version__}"', '"9.9"'))
    assert run(save="run") == run()


@pytest.mark.parametrize("odds", ["odds", "mine.py:Mine", OddsAgent, lambda: OddsAgent()])
def test_a_run_whose_player_has_changed_names_it_and_reports_its_games(write, new_odds, odds):
    write("mine.py", "from dicewise.agents import OddsAgent as Mine")
    run = partial(tournament, ["random", "expectation", odds, "reader"], games=45, dice=1, seed=1)
    interrupted(run, 65, save="run")
    before = Path("run").read_bytes()
    new_odds()
    with pytest.raises(ChangedPlayerError, match="the built-in odds has changed") as refusal:
        run(save="run")
    held = refusal.value.result
    assert [agent.games for agent in held.agents] == [65, 45, 20, 0]
    assert "65 games" in str(held)
    assert json.dumps(held.to_json(), allow_nan=False)
    assert Path("run").read_bytes() == before


def test_a_finished_run_is_reported_whatever_has_become_of_a_built_in_player(run, new_odds):
    whole = run(save="run")
    new_odds()
    again = run(save="run")
    assert (again.agents, "odds has changed" in again.notes[0]) == (whole.agents, True)


def test_the_command_reports_such_a_run_and_offers_to_start_again(run, new_odds, cli, monkeypatch):
    interrupted(run, 20, save="run")
    before = Path("run").read_bytes()
    new_odds()
    command = "match", "odds", "random", "--games=85", "--dice=1", "--save=run"
    done = cli(*command)
    assert (done.returncode, done.stdout[:8], "start again" in done.stderr) == (2, "20 games", True)
    monkeypatch.setattr("dicewise.cli._terminal.screen.Screen.is_live", True)
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\n"))
    assert "85 games" in cli(*command).stdout
    assert Path("run-earlier-1").read_bytes() == before


@pytest.mark.parametrize("file", ["champion/champion.npz", "equilibrium/any new round.npz"])
def test_the_champion_changes_with_its_weights_and_with_any_solved_round(
    tmp_path, monkeypatch, file
):
    monkeypatch.setattr(_editions, "PACKAGE", tmp_path)
    (tmp_path / file).parent.mkdir()
    seen = set()
    for weight in 1, 1, 2:
        np.savez(tmp_path / file, weight=weight)
        seen.add(_editions.edition.__wrapped__("champion"))
    assert len(seen) == 2


def test_a_finished_run_says_that_it_played_nothing(run, caplog):
    run(save="run")
    assert not caplog.text
    run(save="run")
    assert "run holds this run, finished" in caplog.text


def test_a_run_resumes_among_the_games_of_others(run, tmp_path):
    run(record="games")
    interrupted(run, 20, save="run", record="games")
    run(seed=2, games=3, record="games")
    run(save="run", record="games")
    games = (tmp_path / "games").read_text().splitlines()
    assert (len(games), games[85:105] + games[108:]) == (173, games[:85])


def test_every_module_that_an_agent_imports_from_its_folder_is_watched(write, tmp_path):
    needed = {
        "agent.py": "import os, plain\ndef late():\n    from loose.tools import helper",
        "plain.py": "from package import part",
        "loose/tools.py": "",
        "package/__init__.py": "",
        "package/part.py": "from . import other\nimport plain",
        "package/other.py": "does not parse",
    }
    for name, text in (needed | {"unused.py": "", "package/unused.py": ""}).items():
        write(name, text)
    assert set(code_files("agent.py:Agent")) == {tmp_path.resolve() / name for name in needed}


def test_a_notebook_agent_with_other_parameters_is_refused(write):
    class Tuned(OddsAgent):
        def __init__(self, boldness):
            super().__init__()
            self.boldness = boldness

    match([Tuned(0.1), "odds"], games=2, save="run")
    match([Tuned(0.1), "odds"], games=2, save="run")
    with pytest.raises(InputError, match="Tuned has changed"):
        match([Tuned(0.2), "odds"], games=2, save="run")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: [b"my notes\n"], "not a run"),
        (lambda lines: [lines[0].replace(b'"format": 2', b'"format": 3'), *lines[1:]], "Upgrade"),
        (lambda lines: [*lines[:2], *lines[1:]], "line 3 is damaged"),
        (lambda lines: [lines[0], *lines[2:]], "line 2 is damaged"),
        (lambda lines: [lines[0], lines[1].replace(b"[0, 0]", b"[1, 1]")], "line 2 is damaged"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_left_alone(run, tmp_path, damage, message):
    run(save="run")
    text = b"".join(damage((tmp_path / "run").read_bytes().splitlines(keepends=True)))
    (tmp_path / "run").write_bytes(text)
    with pytest.raises(InputError, match=message):
        run(save="run")
    assert (tmp_path / "run").read_bytes() == text


def test_resuming_into_another_record_is_refused(run, write):
    interrupted(run, 20, save="run", record="games")
    other = write("other", "something else")
    with pytest.raises(InputError, match="does not hold the games"):
        run(save="run", record=other)
    assert other.read_text() == "something else"


def test_two_runs_cannot_share_a_file(run):
    with pytest.raises(InputError, match="Another run is using"):
        run(save="run", progress=lambda *_: run(save="run"))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_command_leaves_no_process_and_resumes(
    write, tmp_path, cli, launch, wait_until, family, how
):
    write("agent.py", STALLER)
    command = ["match", "agent.py:Agent", "odds", "--games=400", "--dice=1", "--seed=1", "--json"]
    command += ["--move-seconds=600"]
    # A test runner in the background may have Ctrl-C switched off, which children inherit.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = launch("dicewise", *command, "--save=run", "--jobs=2", preexec_fn=hear)
    wait_until((tmp_path / "stalled").exists)
    helpers = family(process.pid)
    process.send_signal(how)
    output, messages = process.communicate()
    assert len(helpers) == 8  # Two workers, the agent of each, and their supervisors.
    wait_until(lambda: not family.living(helpers))
    assert output == ""
    assert how == signal.SIGKILL or (process.returncode, "Interrupted" in messages) == (1, True)
    write("go", "")
    assert json.loads(cli(*command, "--save=run").stdout) == json.loads(cli(*command).stdout)


def test_a_killed_worker_loses_no_game_and_no_learning(hoarder, family):
    run = partial(match, ["hoarder.py:Learner", "odds"], games=400, dice=1, seed=1)
    before, killed = family(), []

    def kill_a_worker(done, total):
        if done and not killed:
            killed.append(next(p for p in family() if p not in before and p.children()))
            killed[0].kill()

    assert run(jobs=2, progress=kill_a_worker) == run()
    assert set(family()) <= set(before)


def test_a_worker_that_always_dies_ends_the_run_with_the_cause():
    class Fatal:
        def act(self, view):
            __import__("os")._exit(9)

    with pytest.raises(DicewiseError, match="exit code 9"):
        match([Fatal, "odds"], games=2, jobs=2)


def test_a_script_needs_no_main_guard(write):
    script = write(
        "script.py",
        """
        from dicewise.agents import OddsAgent
        from dicewise.arena import match

        class Mine(OddsAgent):
            pass

        print(match([Mine, "random"], games=4, jobs=2).games)
        """,
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "4\n"
