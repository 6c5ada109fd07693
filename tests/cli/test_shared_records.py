"""Commands add to a record, one at a time or several at once, and lose nothing that it holds."""

import io
import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

import pytest
from hypothesis import given, strategies as st

from dicewise import michigan
from dicewise._common.record_file import RecordFile
from dicewise.agents import OddsAgent, play_game
from dicewise.michigan import read_records

WHOLE_GAME = "c\nc pass\n1 2\n" * 80
GAME = play_game([OddsAgent(), OddsAgent()], dice=2, seed=1)
LINE = json.dumps(GAME.to_json())
DICEWISE = [sys.executable, "-m", "dicewise"]
FILES = {
    "comments": f"Zoë's games\n# Friday\n{LINE}\n\n// the end",
    "no last line end": LINE,
    "a list": json.dumps([GAME.to_json()], indent=1),
    "Windows": f"Zoë's games\r\n{LINE}\r\n",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.jsonl"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("form", FILES)
def test_a_record_is_only_added_to_however_it_was_saved(cli, monkeypatch, path, form, encoding):
    path.write_bytes(before := FILES[form].encode(encoding))
    monkeypatch.setattr("sys.stdin", io.StringIO(WHOLE_GAME))
    assert cli("play", "--against=odds", "--dice=1", "--record", path).returncode == 0
    assert cli("match", "odds", "random", "--games=2", "--dice=1", "--record", path).returncode == 0
    assert path.read_bytes().startswith(before)
    assert [game.replay().winner is not None for game in read_records(path)] == [True] * 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_resuming_changes_only_that_game(cli, monkeypatch, path, encoding):
    begun = GAME.until(1, 1).to_json() | {"place": "Zoë's"}
    head, tail = f"Title\r\n[{LINE},\r\n", "]\r\n# more to come\r\n"
    path.write_bytes(
        (head + json.dumps(begun, indent=1, ensure_ascii=False) + tail).encode(encoding)
    )
    monkeypatch.setattr("sys.stdin", io.StringIO(WHOLE_GAME))
    assert cli("play", "--resume", path, "--against=odds").returncode == 0
    text = path.read_bytes().decode(encoding)
    finished = json.loads(text.removeprefix(head).removesuffix(tail))
    assert (finished["place"], finished["winner"] is not None) == ("Zoë's", True)


def test_a_record_that_ends_in_half_a_game_is_left_alone(cli, path):
    path.write_text(f"{LINE}\n{LINE[:50]}")
    done = cli("match", "odds", "odds", "--record", path)
    assert (done.returncode, "line 2" in done.stderr) == (2, True)
    assert path.read_text() == f"{LINE}\n{LINE[:50]}"


def test_two_people_and_two_matches_can_share_a_record_at_once(path):
    with ExitStack() as stack:

        def start(*arguments):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            command = [*DICEWISE, *arguments, "--record", path]
            return stack.enter_context(subprocess.Popen(command, **pipes))

        people = [start("play", "--against", rival) for rival in ("odds", "random")]
        for person in people:
            next(line for line in person.stdout if line.startswith("You may"))
        matches = [start("match", name, name, "--games=100") for name in ("odds", "random")]
        for person in people:
            person.stdin.write(WHOLE_GAME)
            person.stdin.flush()
        assert [p.communicate() and p.returncode for p in (*people, *matches)] == [0] * 4
    games = list(map(json.loads, path.read_text().splitlines()))
    assert all(game["winner"] is not None for game in games)
    assert sorted(Counter(frozenset(game["players"]) for game in games).values()) == [
        1,
        1,
        100,
        100,
    ]


@given(st.lists(st.integers(0, 3), max_size=25))
def test_any_order_of_moves_at_several_tables_keeps_each_game_once(tmp_path_factory, tables):
    file, games = RecordFile(tmp_path_factory.mktemp("shared") / "games"), {}
    for table in tables:
        old = games.get(table)
        games[table] = json.dumps({"table": table, "moves": (old or "").count("x") * "x" + "x"})
        file.update(old, games[table]) if old else file.add(games[table] + "\n")
    assert [line.rstrip() for line in file.lines_from(0)] == list(games.values())


def test_only_the_game_that_is_wanted_is_replayed(cli, monkeypatch, path):
    path.write_text(f"{LINE}\n" * 50)
    read, parse = [], michigan.record_from_json
    monkeypatch.setattr(michigan, "record_from_json", lambda g: read.append(g) or parse(g))
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert "Game 50" in cli("review", path).stdout
    assert cli("play", "--against=odds", "--record", path).returncode == 0
    assert len(read) == 1
