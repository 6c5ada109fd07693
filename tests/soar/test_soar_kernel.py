"""Loading an agent, and what happens when its kernel misbehaves."""

import copy
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from dicewise import InputError, MissingExtraError, load_agent
from dicewise.agents import OddsAgent, parse_agent, play_game
from dicewise.michigan import Bid, Challenge, Forfeit, Pass

FIRST = Path(__file__).parents[2] / "examples" / "soar" / "first.soar"
CUPS = [[1, 4, 4], [2, 3, 6]]

# It passes to open a round, and thinks for ever about any bid.
PONDERER = """
soar wait-snc on
sp {open (state <s> ^turn <t> ^in.history nil ^out <out>) --> (<out> ^pass <p>)}
"""


@pytest.fixture
def opening(table):
    return table(CUPS).view(0)


@pytest.fixture
def facing_a_bid(table):
    return table(CUPS, Bid(1, 3), first=1).view(0)


def test_a_loop_forfeits_at_the_cycle_limit_and_play_goes_on(agent, opening, facing_a_bid):
    player = agent(PONDERER, cycles=1500)
    assert player.act(facing_a_bid) == Forfeit("proposed no operator in 1,500 decision cycles")
    assert player.act(opening) == Pass()


def test_a_loop_forfeits_at_the_time_limit_and_play_goes_on(agent, opening, facing_a_bid):
    player = agent(PONDERER, cycles=10**9, move_seconds=0.3)
    assert player.act(facing_a_bid) == Forfeit("took more than 0.3 s")
    player._seconds = 120
    assert player.act(opening) == Pass()


def test_a_kernel_killed_on_turn_forfeits_once_and_is_restarted(agent, opening, facing_a_bid):
    player = agent(PONDERER, cycles=10**9)
    supervisor = psutil.Process(player._child.pid)
    (child,) = supervisor.children() or [supervisor]
    idle = child.cpu_times().user

    def kill_while_it_thinks():
        while child.cpu_times().user < idle + 0.2:
            time.sleep(0.01)
        child.kill()

    threading.Thread(target=kill_while_it_thinks, daemon=True).start()
    move = player.act(facing_a_bid)
    assert isinstance(move, Forfeit)
    assert move.reason.startswith(("crashed", "ended its process"))
    assert player.act(opening) == Pass()


def test_a_kernel_killed_off_turn_costs_nothing(agent, opening):
    player = agent(PONDERER)
    psutil.Process(player._child.pid).kill()
    while player._child.alive:
        time.sleep(0.01)
    assert player.act(opening) == Pass()


@pytest.mark.parametrize("fault", ["(halt)", "(interrupt)", "(<s> ^idle true)"])
def test_a_stop_off_turn_costs_nothing(agent, table, opening, fault, caplog):
    player = agent(PONDERER + f"sp {{sleep (state <s> ^off <t>) --> {fault}}}", cycles=200)
    player.observe(table(CUPS, first=1).view(0))
    assert "off turn" in caplog.text
    assert player.act(opening) == Pass()


def test_one_child_serves_every_game_and_opens_no_port(start):
    player = start(FIRST)
    child = psutil.Process(player._child.pid)
    for seed in range(3):
        play_game([player, OddsAgent()], dice=2, seed=seed)
    assert player._child.pid == child.pid
    assert child.net_connections("all") == []
    player.close()
    assert not child.is_running()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a busy orphan ends at its limit")
def test_a_busy_child_dies_with_its_killed_parent(kernel, soar_file):
    script = (
        "import sys; from dicewise.soar import SoarAgent; from dicewise.michigan import Game\n"
        "a = SoarAgent(sys.argv[1], cycles=10**9, move_seconds=999)\n"
        "print(a._child.pid, flush=True); a.act(Game(first=0).view(0))"
    )
    command = [sys.executable, "-c", script, soar_file("soar wait-snc on")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        os.kill(parent.pid, signal.SIGKILL)
    try:
        while child.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
    except psutil.NoSuchProcess:
        pass


def test_a_game_depends_only_on_its_seed(start):
    def play(player, seed):
        return play_game([player, OddsAgent()], dice=3, seed=seed)

    # With every part off it picks at random, so any trace of an earlier game would show.
    veteran = start(off=["heuristics", "probabilities", "model"])
    games = [play(veteran, seed) for seed in range(6)]
    assert len(set(games)) == 6
    with copy.deepcopy(veteran) as novice:
        assert [play(novice, seed) for seed in reversed(range(6))] == games[::-1]


def test_editing_a_file_does_not_change_the_agent_in_play(start, soar_file, opening):
    path = soar_file(PONDERER)
    player = start(path)
    assert player.act(opening) == Pass()
    path.write_text("half-typed")
    os.utime(path, (0, 0))
    player.new_game(2)
    assert player.act(opening) == Pass()


def test_relative_sources_and_awkward_paths_load(start, tmp_path, monkeypatch, facing_a_bid):
    home = tmp_path / "my agents {é}" / "v 1"
    (home / "parts").mkdir(parents=True)
    (home.parent / "the rules.soar").write_text(FIRST.read_text())
    (home / "parts" / "all.soar").write_text('source "../../the rules.soar"')
    (home / "a, $b [c].soar").write_text("pushd parts\nsource all.soar\npopd")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "settings.soar").write_text("sp {stray (state <s> ^io) --> (halt)}")
    spec = "soar:my agents {é}/v 1/a, $b [c].soar"
    assert start(parse_agent(spec).file).act(facing_a_bid) == Challenge(1)
    assert [path.name for path in parse_agent(spec).files()] == [
        "a, $b [c].soar",
        "all.soar",
        "the rules.soar",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_loads(start, tmp_path, facing_a_bid, encoding):
    (tmp_path / "rules.soar").write_text(FIRST.read_text(), newline="\r\n")
    (tmp_path / "top.soar").write_text("# café\nsource rules.soar\n", encoding, newline="\r\n")
    assert start(tmp_path / "top.soar").act(facing_a_bid) == Challenge(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sp {ok (state <s> ^io) --> (halt)}\nsp {bad (state <s> ^a) --> (<s> b)}", r"Expected \^"),
        ("sp {open (state <s> ^io) --> (halt)", "unmatched opening brace"),
        ("source missing.soar", "missing.soar"),
        ("source broken.soar", "recursive source"),
        ("# Only a comment.", "no Soar rules"),
        ("# Learned Soar rules, dicewise format 3.", "Upgrade"),
    ],
)
def test_a_file_that_does_not_load_is_refused_by_name(start, tmp_path, text, message):
    (tmp_path / "broken.soar").write_text(text)
    with pytest.raises(InputError, match=message) as refusal:
        start(tmp_path / "broken.soar")
    assert "broken.soar" in str(refusal.value)


def test_commands_run_after_loading_and_a_bad_one_is_refused(start):
    learner = start(commands=["rl --set learning on", "rl --set learning-rate 0.125"])
    assert learner.learns
    assert float(learner.command("rl --get learning-rate")) == 0.125
    assert not start().learns
    with pytest.raises(InputError, match="'fly away' failed"):
        start(commands="fly away")


@pytest.mark.parametrize(
    ("text", "file", "options"),
    [
        ("soar", None, ()),
        (r"SOAR:C:\my agents\a,b.soar", r"C:\my agents\a,b.soar", ()),
        ("soar:off=model, OFF=Heuristics", None, (("off", "model"), ("off", "Heuristics"))),
        (
            "soar:off=model+heuristics,cycles=9",
            None,
            (("off", "model+heuristics"), ("cycles", "9")),
        ),
        ("soar:a.soar,do=x, y,do=z", "a.soar", (("do", "x, y"), ("do", "z"))),
    ],
)
def test_a_spec_names_a_file_and_options(text, file, options):
    assert (parse_agent(text).file, parse_agent(text).options) == (file, options)


def test_a_relocated_spec_keeps_its_options(tmp_path):
    spec = parse_agent("soar:a.soar,load=b.soar,cycles=9")
    moved = spec.relocated(lambda path: tmp_path / path.name)
    assert moved == f"soar:{tmp_path / 'a.soar'},load={tmp_path / 'b.soar'},cycles=9"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("soar:", "soar:FILE.soar"),
        ("soar:nowhere.soar", "Cannot read nowhere.soar"),
        ("soar:of=model", "Did you mean 'off'"),
        ("soar:off=modle", "Did you mean 'model'"),
        ("soar:cycles=many", "whole number"),
        ("soar:cycles=0", "from 1 to"),
        ("soar:do=", "needs a value"),
    ],
)
def test_a_bad_spec_is_refused(kernel, spec, message):
    with pytest.raises(InputError, match=message):
        load_agent(spec)


def test_without_the_kernel_the_install_command_is_given(monkeypatch):
    monkeypatch.setattr("dicewise._support.extras.find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r'pip install ".\[soar\]"'):
        load_agent("soar")
