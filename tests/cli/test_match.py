import csv
import json
import tempfile

import pytest


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_match_prints_the_documented_json_in_the_order_given(cli, tmp_path):
    done = cli("match", "random", "odds", "random", "--games", 20, "--dice", 2, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, done.stderr, result["games"]) == (0, "", 20)
    assert [agent["name"] for agent in result["agents"]] == ["random", "odds", "random"]
    assert sum(agent["wins"] for agent in result["agents"]) == 20
    for agent in result["agents"]:
        assert (
            agent["interval"][0] <= agent["win_rate"] == agent["wins"] / 20 <= agent["interval"][1]
        )
        assert agent["forfeits"] == 0
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_the_seed_that_is_reported_repeats_the_output_exactly(cli, form):
    command = ["match", "random", "odds", "--games", 20, "--dice", 1, *form]
    first = cli(*command).stdout
    seed = json.loads(first)["seed"] if form else first.split("Seed ")[1].split(".")[0]
    assert cli(*command, "--seed", seed).stdout == first


@pytest.mark.parametrize(
    "game",
    [["odds", "random", "--rules=michigan-full"], ["hold-at-2", "hold-at-1", "--rules=piglet"]],
)
def test_replay_reads_the_record(cli, game):
    assert cli("match", *game, "--games", 5, "--record", "games.jsonl").returncode == 0
    games = json.loads(cli("replay", "games.jsonl", "--json").stdout)
    assert [game["winner"] is not None for game in games] == [True] * 5


@pytest.mark.parametrize(
    ("agents", "answer"),
    [(["odds", "random"], "odds is better"), (["random", "odds"], "random is not better")],
)
def test_the_sequential_test_answers_in_words(cli, agents, answer):
    assert answer in cli("match", *agents, "--sprt", "--margin=0.1", "--seed=1").stdout


def test_a_run_that_was_not_given_a_file_still_resumes(cli, tmp_path, monkeypatch):
    from dicewise._support.watched_files import Files

    command = ["match", "odds", "random", "--games=60", "--dice=1", "--seed=1"]
    blocks = iter([None])

    def interrupt_the_second_block(self):
        if next(blocks, "no more"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Files, "check_unchanged", interrupt_the_second_block)
        stopped = cli(*command)
    (saved,) = tmp_path.iterdir()
    assert (stopped.returncode, stopped.stdout) == (1, "")
    assert f"--resume {saved}" in stopped.stderr
    assert cli(*command[:-1], "--resume", saved).stdout == cli(*command).stdout


def test_a_tournament_comes_as_table_json_csv_and_chart(cli, tmp_path):
    name = "=$x_\x1b[2J.py:OddsAgent"
    (tmp_path / name.partition(":")[0]).write_text("from dicewise.agents import OddsAgent")
    command = ["tournament", "random", name, "expectation", "--games=10", "--dice=2", "--seed=1"]
    text = cli(*command, "--csv=out.csv", "--chart=out.svg").stdout
    result = json.loads(cli(*command, "--json").stdout)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert (result["games"], result["tables"]) == (30, 3)
    assert all(seconds > 0 for seconds in result["timing"]["seconds_a_move"])
    for row, agent, cross in zip(rows, result["agents"], result["cross_table"], strict=True):
        assert float(row["rating_low"]) == agent["rating_interval"][0] < agent["rating"]
        assert float(row["bluffs"]) == agent["style"]["bluffs"]
        assert row["against random"] == (str(cross[0]["win_rate"]) if cross[0] else "")
        assert f"{agent['style']['bluffs']:.1%}" in text
    assert text.index("expectation") < text.index("random")
    assert text.isascii()
    assert "\x1b" not in text
    assert rows[1]["agent"].startswith("'=")
    assert "3. random" in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("match odds", "2 to 100 agents"),
        ("match odds ods", "Did you mean 'odds'"),
        ("match odds missing.py:Agent", "no file missing.py"),
        ("match" + " odds" * 11, "2 to 10 players"),
        ("match odds odds --games 0", "number of games"),
        ("match odds odds --jobs 0", "number of jobs"),
        ("match odds odds --dice 7", "number of dice"),
        ("match odds odds --goal 7", "belongs to the Pig games"),
        ("match odds odds --rules michgan", "Did you mean 'michigan'"),
        ("match odds odds --margin 0.1", "Add --sprt"),
        ("match odds odds --sprt --margin 2", "0.02 is 2%"),
        ("match odds odds --record no/such", "no folder no"),
        ("match odds odds --save .", "is a folder"),
        ("match odds odds --save same --record ./same", "another use"),
        ("match odds odds --send missing", "no file or folder"),
        ("match optimal hold-at-20", "--rules pig"),
        ("match odds optimal --rules pig", "no policy or file called 'odds'"),
        ("match optimal optimal optimal --rules pig", "takes 2 players"),
        ("match optimal optimal --rules pig --dice 2", "belongs to liar's dice"),
        ("tournament odds random --seats 3", "number of seats"),
        ("tournament --seats 10" + " odds" * 20, "184,756 tables"),
        ("tournament odds random --chart out.bmp", "must end in"),
        ("tournament odds random --csv no/such", "no folder no"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing_behind(cli, tmp_path, command, cause):
    done = cli(*command.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert list(tmp_path.iterdir()) == []
