"""Each command, under the rule sets that are not Michigan's."""

import io
import json
from importlib.util import find_spec

import pytest

from dicewise.michigan import read_records

HOUSE = 'name = "Friday night"\nbase = "perudo"\npush = true\npenalty = "difference"\n'
GAMES = pytest.mark.parametrize("game", ["perudo", "liars-dice", "dudo", "friday.toml"])


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "friday.toml").write_text(HOUSE)


def answer(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@GAMES
def test_a_match_from_uneven_dice_replays_and_is_reviewed_without_the_file(cli, game, tmp_path):
    agents = ["reader", "champion", "soar" if find_spec("soar_sml") else "odds"]
    options = ["--dice", "4,2,3", "--games", 6, "--seed", 1, "--record", "g.jsonl", "--json"]
    result = answer(cli("match", *agents, "--rules", game, *options))
    assert [agent["forfeits"] for agent in result["agents"]] == [0, 0, 0]
    (tmp_path / "friday.toml").unlink()
    assert {record.start for record in read_records("g.jsonl")} == {(4, 2, 3)}
    assert None not in [game["winner"] for game in answer(cli("replay", "g.jsonl", "--json"))]
    assert answer(cli("review", "g.jsonl", "--json"))["end"] in (0, 1)
    assert "wins the game" in cli("replay", "g.jsonl").stdout


@pytest.mark.parametrize(
    ("game", "said", "unsaid"),
    [
        ("perudo", ["pacos", "dudo", "calza", "palifico"], ["push", "pass", "challenge"]),
        ("liars-dice", ["spot on", "nothing is wild"], ["push", "pass", "calza"]),
        ("dudo", ["dudo", "out by"], ["push", "pass", "call exact", "exact, e"]),
    ],
)
def test_the_terminal_speaks_the_games_words_and_offers_only_its_moves(
    cli, monkeypatch, game, said, unsaid
):
    monkeypatch.setattr("sys.stdin", io.StringIO("help\nrules\nhint\n" + "hint\nliar\n1 2\n" * 30))
    text = cli("play", game, "--against", "odds", "odds", "--seed", 2).stdout.lower()
    assert "the game." in text
    assert ([w for w in said if w not in text], [w for w in unsaid if w in text]) == ([], [])


def test_a_game_of_house_rules_resumes(cli, monkeypatch):
    for arguments in (
        ["friday.toml", "--dice", "2,1,3", "--record"],
        ["friday.toml", "--resume"],
        ["--resume"],
    ):
        monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
        assert "You play Friday night" in cli("play", *arguments, "g.jsonl", "--seed", 1).stdout
    assert "keeps its rules" in cli("play", "perudo", "--resume", "g.jsonl").stderr


def test_a_saved_run_notices_a_change_to_the_rules_file(cli, tmp_path):
    run = (
        "tournament",
        "odds",
        "random",
        "--rules",
        "friday.toml",
        "--games",
        4,
        "--save",
        "run.jsonl",
    )
    assert cli(*run).returncode == 0
    (tmp_path / "friday.toml").write_text(HOUSE + 'opener = "winner"')
    assert "Cannot resume" in cli(*run).stderr


def test_odds_count_ones_as_the_game_does(cli):
    ask = "odds", "2", "4", "--cup", "14", "--unseen", 2, "--json", "--rules"
    assert answer(cli(*ask, "liars-dice"))["true_fraction"] == "11/36"
    assert answer(cli(*ask, "perudo"))["true_fraction"] == "1"
    assert answer(cli(*ask, "perudo", "--palifico"))["true_fraction"] == "11/36"


def test_dudo_at_a_die_each_has_nellers_value(cli):
    solved = answer(cli("equilibrium", "dudo", "--dice", 1, 1, "--json"))
    assert 2 * solved["value"] - 1 == pytest.approx(-7 / 258, abs=2e-4)


def test_a_round_that_leads_to_others_is_solved_and_saved_with_its_house_rules(cli, tmp_path):
    (tmp_path / "pub.toml").write_text('base = "liars-dice"\npenalty = "difference"')
    solved = answer(cli("equilibrium", "pub.toml", "--dice", 1, 2, "--out", "s.npz", "--json"))
    assert 0 < solved["value"] < 0.4
    assert solved["exploitability"] <= 0.002
    (tmp_path / "pub.toml").unlink()
    assert answer(cli("equilibrium", "s.npz", "--json")) == solved


def test_each_family_refuses_the_others_file(cli):
    assert "house rules for liar's dice" in cli("solve", "friday.toml").stderr
    assert "has none" in cli("play", "friday.toml", "--goal", 5).stderr
