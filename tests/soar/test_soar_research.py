"""Training, and the commands that show why an agent played as it did."""

import csv
import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import psutil
import pytest

from dicewise.agents import OddsAgent, play_game
from dicewise.soar import train

EXAMPLES = Path(__file__).parents[2] / "examples" / "soar"
LEARNER = EXAMPLES / "learner.soar"
GAME = {
    "format": 1,
    "game": "michigan",
    "dice": 2,
    "players": ["A", "B"],
    "first": 0,
    "rounds": [
        {
            "cups": [[1, 5], [3, 5]],
            "moves": [
                {"bid": [2, 5]},
                {"bid": [3, 5], "push": [5], "reroll": [2]},
                {"challenge": 1},
            ],
        },
        {"cups": [[4], [2, 6]], "moves": [{"bid": [3, 4]}, {"challenge": 0}]},
    ],
}


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_text(json.dumps(GAME))
    return path


def values(text):
    return dict(re.findall(r"sp \{(\S+).*?= (-?[\d.]+)\)", text, re.DOTALL))


def test_training_teaches_and_a_seed_repeats_it(start):
    def run():
        return train(start(LEARNER), games=60, every=60, test_games=60, dice=1, seed=3)

    training = run()
    before, after = training.curve
    assert (before.trained, after.trained) == (0, 60)
    assert after.wins > before.wins
    assert after.forfeits == after.training_forfeits == 0
    assert run() == training


def test_the_bundled_agent_learns_that_challenging_the_impossible_pays(start):
    training = train(start(), "random", games=10, every=10, test_games=1, dice=2, seed=1)
    sure_challenge = re.search(
        r"\^level 5 \^kind bid \^name challenge\).*?= (\S+)\)", training.learned_rules, re.DOTALL
    )
    assert float(sure_challenge[1]) > 0


def test_trained_rules_stay_until_their_successors_are_finished(kernel, cli, tmp_path, monkeypatch):
    def stop_in_the_second_stretch(done, total):
        if done == 6:
            raise KeyboardInterrupt

    out = tmp_path / "learned.soar"
    command = ["soar", "train", LEARNER, "--games=4", "--every=2", "--test-games=1", "--out", out]
    out.write_text(before := "# Learned Soar rules, dicewise format 1.\n# A week's work\n")
    with monkeypatch.context() as patch:
        patch.setattr(
            "dicewise.cli._commands.soar.progress",
            lambda _: nullcontext(stop_in_the_second_stretch),
        )
        stopped = cli(*command)
    draft = tmp_path / "learned-unfinished-1.soar"
    assert (stopped.returncode, out.read_text(), f"saved in {draft}" in stopped.stderr) == (
        1,
        before,
        True,
    )
    assert cli(*command).returncode == 0
    assert values(out.read_text())
    assert set(tmp_path.iterdir()) == {out, draft}


def test_a_kernel_that_eats_memory_forfeits_a_move(agent, table, monkeypatch):
    monkeypatch.setenv("DICEWISE_MEMORY_LIMIT", "150")
    hog = agent(
        "sp {seed (state <s> ^turn <t>) --> (<s> ^n x)}\n"
        "sp {grow (state <s> ^n <n>) --> (<s> ^n (concat <n> <n>))}"
    )
    assert "more than 150 MB of memory" in hog.act(table([(1, 2), (3, 4)]).view(0)).reason


def test_learned_rules_are_saved_loaded_and_frozen(cli, start, tmp_path):
    out, curve, chart = tmp_path / "learned.soar", tmp_path / "curve.csv", tmp_path / "curve.svg"
    result = cli(
        *("soar", "train", f"soar:{LEARNER}", "--games", 7, "--every", 4, "--test-games", 3),
        *("--dice", 1, "--seed", 1, "--out", out, "--csv", curve, "--chart", chart, "--json"),
        *("--move-seconds", 120),
    )
    points = json.loads(result.stdout)["curve"]
    rows = list(csv.DictReader(curve.read_text().splitlines()))
    assert [(int(row["trained"]), int(row["wins"])) for row in rows] == [
        (trained, point["wins"]) for trained, point in zip((0, 4, 7), points, strict=True)
    ]
    assert chart.stat().st_size
    saved = values(out.read_text())
    assert len(saved) == 10
    assert any(map(float, saved.values()))
    loaded = start(LEARNER, load=out)
    play_game([loaded, OddsAgent()], seed=1)
    assert not loaded.learns
    assert values(loaded.learned_rules()) == saved


def test_a_restarted_learner_has_what_was_last_saved(start):
    learner = start(LEARNER, commands="rl --set learning on")
    play_game([learner, OddsAgent()], seed=1)
    saved = values(learner.learned_rules())
    assert any(map(float, saved.values()))
    psutil.Process(learner._child.pid).kill()
    while learner._child.alive:
        pass
    assert values(learner.learned_rules()) == saved


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([f"soar:{EXAMPLES / 'first.soar'}"], "nothing to learn with"),
        (["odds"], "Name a Soar agent"),
        (["soar", "--games", 0], "training games must be"),
        (["soar", "--out", "mine.soar"], "Will not write over"),
        (["soar", "--csv", "no/such.csv"], "there is no folder"),
    ],
)
def test_training_refuses_before_it_starts(kernel, cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("mine.soar").write_text("sp {precious}")
    result = cli("soar", "train", *arguments)
    assert result.returncode == 2
    assert message in result.stderr


def test_the_link_is_printed_as_the_seat_saw_it(cli, record):
    link = json.loads(cli("soar", "link", record, "--move", 3, "--json").stdout)
    me, other = link["players"]["player"]
    assert (link["players"]["me"], me["cup"]["die"]) == (0, [{"face": 1}, {"face": 5}])
    assert (other["cup"], other["pushed"]["die"]) == ({"count": 1}, [{"face": 5}])
    assert [move["action"] for move in link["history"]] == ["push", "bid", "bid"]
    text = cli("soar", "link", record, "--move", 2, "--after-bid").stdout
    assert "^action ^name push ^available true" in text
    assert "^last-bid <bid 3 x 5>" in text
    assert "^current <seat-0>" in text


def test_one_past_the_last_move_is_the_last_look(cli, record):
    text = cli("soar", "link", record, "--round", 2, "--move", 3, "--seat", 0).stdout
    assert "^mystatus lost" in text
    assert "^victor <seat-1>" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--game", 2], "no game 2"),
        (["--round", 3], "no round 3"),
        (["--move", 4], "no move 4"),
        (["--move", 0], "no move 0"),
        (["--seat", 2], "seats run from 0 to 1"),
        (["--move", 3, "--after-bid"], "not a bid"),
    ],
)
def test_a_place_outside_the_record_is_refused(cli, record, arguments, message):
    result = cli("soar", "link", record, *arguments)
    assert result.returncode == 2
    assert message in result.stderr


def test_a_trace_shows_decisions_and_at_level_3_rules(kernel, cli, record):
    place = (record, "--round", 2, "--move", 2, "--move-seconds", 120)
    seen = json.loads(cli("soar", "trace", "soar", *place, "--json").stdout)
    assert re.findall(r"O: O\d+ \((\S+)\)", seen["trace"])[-2:] == ["weigh", "challenge"]
    assert seen["move"] == seen["played"] == {"challenge": 0}
    assert "Firing output*challenge" in cli("soar", "trace", "soar", *place, "--level", 3).stdout


def test_the_copied_rules_play(cli, start, table, tmp_path):
    assert cli("soar", "copy", tmp_path / "mine").returncode == 0
    assert cli("soar", "copy", tmp_path / "mine").returncode == 2
    view = table([[1, 5], [3, 5]]).view(0)
    assert start(tmp_path / "mine" / "agent.soar").act(view) == start().act(view)


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_the_debugger_finds_the_agent_at_the_move(kernel, cli, record, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "Cannot listen" in cli("soar", "debug", "soar", record, "--port", port).stderr
    debugger = (
        "import soar_sml, sys\n"
        f"kernel = soar_sml.Kernel.CreateRemoteConnection(True, '127.0.0.1', {port})\n"
        "run = kernel.GetAgentByIndex(0).ExecuteCommandLine\n"
        "print(run('print --depth 3 i2'))\n"
        "run('run --output 1'); print(run('print --depth 2 i3'))\n"
        "kernel.Shutdown()"
    )
    command = [sys.executable, "-m", "dicewise", "soar", "debug", "soar", record]
    command += ["--round", "2", "--move", "2", "--port", str(port)]
    home = {**os.environ, "HOME": str(tmp_path)}  # Soar also makes a socket file there.
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=home) as server:
        try:
            assert f"listening on port {port}" in server.stderr.readline()
            sockets = [
                s
                for p in psutil.Process(server.pid).children(True)
                for s in p.net_connections("tcp")
            ]
            assert [tuple(s.laddr) for s in sockets] == [("127.0.0.1", port)]
            shown = subprocess.check_output([sys.executable, "-c", debugger], text=True, env=home)
        finally:
            server.send_signal(signal.SIGINT)
        assert "The port is closed." in server.stderr.read()
    assert "^multiplier 3" in shown
    assert "^challenge" in shown
