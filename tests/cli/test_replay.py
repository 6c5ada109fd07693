import json
from fractions import Fraction

import pytest

from dicewise import pig
from dicewise.pig import Record, record_from_json

HEAD = {"format": 1, "game": "michigan", "dice": 2, "players": ["Ann", "Bo"], "first": 0}
CUPS = [[4, 1], [4, 6]]


@pytest.fixture
def replay(cli, tmp_path):
    def run(games, *arguments):
        (tmp_path / "games").write_text("\n".join(map(json.dumps, games)))
        return cli("replay", tmp_path / "games", *arguments)

    return run


def game(*moves, **fields):
    return HEAD | {"rounds": [{"cups": CUPS, "moves": list(moves)}]} | fields


def test_json_gives_where_each_game_stops(replay):
    result = replay([game({"bid": [3, 1]}), game({"bid": [3, 4]}, {"challenge": 0})], "--json")
    legal = {"bids": [[4, 1]], "push": True, "pass": True, "exact": True, "challenge": [0]}
    assert json.loads(result.stdout) == [
        {"dice": [2, 2], "turn": 1, "winner": None, "legal": legal},
        {"dice": [2, 1], "turn": None, "winner": None, "legal": None},
    ]


def test_the_story_marks_the_dice_that_count_and_says_who_lost_and_why(replay):
    story = replay([game({"bid": [3, 4]}, {"challenge": 0})]).stdout
    assert "Bo challenges Ann's three fours." in story
    assert story.count("[4]*") == 2
    assert "[1]*" in story
    assert "[6]*" not in story
    assert "three fours, counting one wild one: the bid of three fours was true." in story
    assert "Bo loses a die, leaving 1." in story


def test_a_broken_rule_is_refused_with_line_round_and_move(replay):
    result = replay([game(), game({"bid": [2, 1]}, {"bid": [4, 6]})], "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert "line 2, round 1, move 2: After two ones, bid at least three ones." in result.stderr


def test_names_and_reasons_stay_text(replay):
    story = replay([game({"forfeit": "\x1b[2J"}, players=["[red]:dog:", "\x1b]0;x\a"])]).stdout
    assert "[red]:dog: forfeits" in story
    assert "\x1b" not in story


def test_a_pig_record_is_checked_too(replay):
    head = {"format": 1, "game": "pig", "goal": 10, "players": ["Ann", "Bo"], "first": 1}
    moves = [{"roll": 6}, {"hold": True}, {"roll": "bust"}, {"roll": 4}, {"hold": True}]
    assert "Bo wins" in replay([head | {"moves": moves}]).stdout
    assert "line 1, move 1: A turn starts" in replay([head | {"moves": moves[1:]}]).stderr
    assert "No roll of pig gives 7" in replay([head | {"moves": [{"roll": 7}]}]).stderr


def test_a_record_of_a_custom_game_carries_its_rules():
    outcomes = pig.Outcome(Fraction(2, 3), "points", 3), pig.Outcome(1, "wipe", label="skull")
    record = Record(pig.Rules("pig", 9, outcomes), ("A", "B"), moves=(*outcomes, outcomes[0], None))
    assert record_from_json(json.loads(json.dumps(record.to_json()))) == record
