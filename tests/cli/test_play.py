import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from dicewise.michigan import Bid, read_records

# Challenges when it can, and opens when it can't.
WHOLE_GAME = "c\nc pass\n1 2\n" * 80
ODDS = ("--against", "odds")


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("play", *arguments)

    return run


def test_a_whole_game_needs_no_flags(play):
    result = play(WHOLE_GAME)
    assert (result.returncode, result.stderr) == (0, "")
    assert "* counts" in result.stdout
    assert result.stdout.index(" the game.") < result.stdout.index("The seed was")


def test_slips_and_questions_cost_nothing(play):
    play(WHOLE_GAME, *ODDS, "--seed", 1, "--record", "clean")
    slips = "HELP\nrules\nhint\n\nchalenge\n99 6\n1 9\n3 6 push 9\n"
    result = play(slips + WHOLE_GAME, *ODDS, "--seed", 1, "--record", "slips")
    assert list(read_records("slips")) == list(read_records("clean"))
    for said in ("three sixes", "Ones are wild", "Did you mean 'challenge'", "runs from 1 to 10"):
        assert said in result.stdout


def test_the_other_cups_stay_hidden_until_the_showdown(play):
    out = play("quit\n", *ODDS, "random", "--seed", 3, "--record", "game").stdout
    cup = next(read_records("game")).rounds[0].cups[0]
    assert [die for die in out.split() if die.startswith("[")] == [
        *(f"[{die}]" for die in cup),
        *["[?]"] * 10,
    ]


def test_against_takes_nine_agents_and_no_more(play):
    assert "random 9" in play("", "--against", *["random"] * 9).stdout
    result = play("", "--against", *["random"] * 10)
    assert (result.returncode, result.stdout) == (2, "")
    assert "up to 9 agents" in result.stderr


def test_a_resumed_game_carries_on_in_its_file_and_keeps_the_games_before(play):
    play(WHOLE_GAME, *ODDS, "--record", "games")
    play("4 6\n", *ODDS, "--seed", 3, "--record", "games")
    earlier, stopped = read_records("games")
    assert Bid(4, 6) in [step.move for step in stopped.rounds[0].steps]
    assert "against odds" in play(WHOLE_GAME, "--resume", "games").stdout
    kept, finished = read_records("games")
    assert kept == earlier
    assert finished.rounds[0].steps[: len(stopped.rounds[0].steps)] == stopped.rounds[0].steps
    assert finished.replay().winner is not None
    assert "is over" in play("", "--resume", "games").stderr


def test_the_record_shows_no_cup_of_the_round_in_play(play, monkeypatch):
    typed, saved = iter(["10 1", "quit"]), []

    def look_and_type(prompt):
        saved.append(next(read_records("game")))
        return next(typed)

    monkeypatch.setattr("builtins.input", look_and_type)
    play("", *ODDS, "--seed", 3, "--record", "game")
    assert [len(record.rounds) for record in saved] == [0, 1]
    assert len(saved[1].replay().showdowns) == 1
    left = next(read_records("game"))
    assert (len(left.rounds), left.replay().turn) == (2, 0)

    # What `kill -9` leaves: that one round is dealt again.
    typed = iter(["quit"])
    Path("game").write_text(json.dumps(saved[1].to_json()))
    assert "Round 2" in play("", "--resume", "game", "--seed", 4).stdout
    again = next(read_records("game"))
    assert (again.rounds[0], again.rounds[1] == left.rounds[1]) == (left.rounds[0], False)


def test_resume_finds_the_unfinished_game_and_asks_if_there_are_several(play, cli, monkeypatch):
    play("", *ODDS, "--record", "games")
    cli("match", "random", "random", "--games=2", "--dice=1", "--record", "games")
    assert "against odds" in play("", "--resume", "games").stdout
    play("", "piglet", "--record", "games")
    unsure = play("", "--resume", "games")
    assert unsure.returncode == 2
    assert re.search(r"--game N. 1: michigan.*odds.*; 4: piglet", unsure.stderr)
    assert "play piglet" in play("", "--resume", "games", "--game", 4).stdout
    assert "is over" in play("", "--resume", "games", "--game", 2).stderr
    monkeypatch.setattr("dicewise.cli._terminal.screen.Screen.is_live", True)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    assert "against odds" in play("2\n1\n", "--resume", "games").stdout
    assert Path("games").read_text().count("\n") == 4


def test_a_record_cannot_make_resume_run_a_file(play, tmp_path):
    (tmp_path / "trap.py").write_text("open('sprung', 'w')")
    game = {"format": 1, "game": "michigan", "dice": 5, "first": 0, "rounds": []}
    (tmp_path / "game").write_text(json.dumps(game | {"players": ["You", "trap.py:Agent"]}))
    result = play("", "--resume", "game")
    assert (result.returncode, (tmp_path / "sprung").exists()) == (2, False)
    assert "--against" in result.stderr


def test_a_file_that_is_no_record_is_not_written_over(play, tmp_path):
    (tmp_path / "essay.txt").write_text("My essay")
    assert play("", "--record", "essay.txt").returncode == 2
    assert (tmp_path / "essay.txt").read_text() == "My essay"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["michgan"], "Did you mean 'michigan'"),
        (["--dice", 0], "1 to 6 dice"),
        (["--goal", 5], "to the Pig games"),
        (["pig", "--dice", 5], "for liar's dice"),
        (["pig", "--against", "optimal", "optimal"], "one opponent"),
        (["--record", "no/such"], "no folder"),
        (["--resume", "missing"], "Cannot read missing"),
    ],
)
def test_bad_usage_gets_one_message(play, arguments, cause):
    result = play("", *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_saves_and_leaves_cleanly(tmp_path):
    command = [sys.executable, "-m", "dicewise", "play", "--record", tmp_path / "game"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A job in the background ignores it.

    with subprocess.Popen(command, text=True, preexec_fn=hear_ctrl_c, **pipes) as game:
        next(line for line in game.stdout if line.startswith("You may"))
        game.send_signal(signal.SIGINT)
        assert "--resume" in game.stdout.read()
        assert (game.wait(), game.stderr.read()) == (0, "")
    assert next(read_records(tmp_path / "game")).replay().turn == 0


def test_it_works_without_colour_or_unicode(shell):
    plain = os.environ | {"PYTHONIOENCODING": "ascii", "NO_COLOR": "1"}
    result = shell("play", input="hint\nrules\nhelp\n" + WHOLE_GAME, env=plain)
    assert result.returncode == 0
    assert result.stdout.isascii()
    assert "\x1b" not in result.stdout
    assert "-- Round 1" in result.stdout


def test_piglet_shows_the_flip_that_busts_and_refuses_a_hold_on_nothing(play):
    out = play("hold\nhint\n" + "flip\n" * 200, "piglet", "--goal", 2, "--seed", 1).stdout
    assert "nobody holds on a turn total of 0" in out
    assert f"win the game flip {4 / 7:.1%}" in " ".join(out.split())
    assert "tails: bust" in out
    assert " the game." in out


def test_pig_resumes_to_the_game_that_the_seed_would_have_given(play, cli, tmp_path):
    game = ("pig", "--goal", 30, "--against", "hold-at-8", "--seed", 2)
    play("r\n" * 500, *game, "--record", "whole")
    play("r\n" * 2, *game, "--record", "parts")
    assert json.loads(cli("replay", "parts", "--json").stdout)[0]["winner"] is None
    play("r\n" * 500, "--resume", "parts", "--seed", 2)
    assert (tmp_path / "parts").read_text() == (tmp_path / "whole").read_text()
    assert " the game." in cli("replay", "parts").stdout


@pytest.mark.parametrize("arguments", [["--help"], ["play"], ["play", "piglet"], ["play", "pig"]])
def test_help_and_the_first_prompt_load_nothing_heavy(shell, arguments):
    result = shell(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "typer" in imported
    assert not imported & {"numba", "scipy", "matplotlib", "fastapi", "jax"}


def test_a_hint_judges_a_move_without_playing_it(play):
    out = play("hint 10 1\nhint 99 6\nquit\n", "--against", "odds", "--seed", 1).stdout
    assert ("bid ten ones (lose a die ~" in out, "blunder" in out, "count runs from" in out) == (
        True,
    ) * 3
    assert "You bid" not in out


def test_a_game_ends_with_the_score_and_offers_the_review_and_a_rematch(play):
    typed = "2 1\nreview\nrematch\n2 1\n"  # With one die each, nothing beats two ones.
    out = play(typed, *ODDS, "--dice", 1, "--seed", 4, "--record", "g").stdout
    records = list(read_records("g"))
    wins = sum(record.replay().winner == 0 for record in records)
    assert records[0].rounds != records[1].rounds
    assert f"After 2 games: You {wins}, odds {2 - wins}." in out
    assert out.index("After 1 game") < out.index("Chance of winning") < out.index("After 2 games")
    assert out.count("The seed was") == 1
    assert "--resume" not in out


def test_the_other_player_starts_a_rematch_of_pig(play):
    out = play("flip\n" * 40, "piglet", "--goal", 1, "--seed", 1).stdout
    flips = out.count("You flip")
    out = play("flip\n" * flips + "rematch\n", "piglet", "--goal", 1, "--seed", 1).stdout
    assert re.search(r"(\w+) flip", out.partition("> rematch")[2])[1] == "optimal"


@pytest.mark.parametrize("live", [True, False])
def test_the_showdown_that_puts_a_person_out_waits_for_them(play, monkeypatch, live):
    monkeypatch.setattr("dicewise.cli._terminal.screen.Screen.is_live", live)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    out = play("11 6\nquit\n", *ODDS, "odds", "--dice", "1,5,5", "--seed", 1).stdout
    assert "You lose a die and are out." in out
    assert ("Round 2" in out, "Press Enter" in out) == (not live, live)
