import json
from collections import Counter
from functools import partial

import pytest

from dicewise import InputError
from dicewise.arena import match, tournament
from dicewise.pig import load_rules, record_from_json
from dicewise.pig.policies import load_policy


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_first_player_wins_piglet_to_2_as_often_as_the_published_value(tmp_path):
    # Rolling on for two heads is best play, and it wins 4/7 from the first seat.
    match(["hold-at-2"] * 2, rules="piglet", goal=2, games=6000, seed=1, record=tmp_path / "games")
    games = read(tmp_path / "games")
    firsts = sum(game["winner"] == game["first"] for game in games) / len(games)
    assert firsts == pytest.approx(4 / 7, abs=0.027)  # Three standard errors of 3,000 deals.


def test_the_same_policy_twice_splits_every_deal():
    result = match(["hold-at-20", "hold-at-20"], rules="pig", games=60, seed=2)
    assert [agent.wins for agent in result.agents] == [30, 30]


def test_one_players_choices_do_not_shift_anyones_dice(tmp_path):
    match(["hold-at-8", "hold-at-30"], rules="pig", games=10, seed=3, record=tmp_path / "games")
    turns = []
    for game in read(tmp_path / "games"):
        rolls = "".join(str(move.get("roll", "|")) for move in game["moves"])
        turns.append(rolls.replace("bust", "1|").split("|"))
    for one, other in zip(turns[::2], turns[1::2], strict=True):
        assert one != other
        assert all(a.startswith(b) or b.startswith(a) for a, b in zip(one, other, strict=False))


def test_records_replay_to_the_wins_and_styles_reported(tmp_path):
    policies = ["hold-at-1", "hold-at-3", lambda score, opponent, total: opponent > score]
    result = tournament(policies, rules="piglet", games=21, seed=4, record=tmp_path / "games")
    records = [record_from_json(game) for game in read(tmp_path / "games")]
    wins = Counter(record.players[record.replay().winner] for record in records)
    assert {agent.label: agent.wins for agent in result.agents} == wins
    timid = result.agents[0].style
    assert (timid["rolls_a_turn"], timid["points_a_hold"]) == (1, 1)
    assert timid["busts"] == pytest.approx(0.5, abs=0.1)


def test_a_policy_that_keeps_state_plays_alike_with_any_jobs(write):
    write(
        "moody.py",
        "import random\nn = []\ndef f(*_): n.append(1); return len(n) % 3 > random.random()",
    )
    run = partial(match, ["moody.py:f", "hold-at-2"], rules="piglet", games=25, seed=5)
    assert run(jobs=2) == run()


@pytest.mark.parametrize(
    ("does", "reason"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("'maybe'", "returned 'maybe'"),
        ("os._exit(5)", "exit code 5"),
    ],
)
def test_a_policy_that_fails_to_choose_forfeits_the_game(write, tmp_path, does, reason):
    write("bad.py", f"import os\ndef f(score, opponent, total): return {does}")
    result = match(["bad.py:f", "hold-at-20"], rules="pig", games=2, seed=6, record="games")
    assert (result.agents[0].forfeits, result.agents[1].wins) == (2, 2)
    assert reason in str(result)
    for game in read(tmp_path / "games"):
        assert record_from_json(game).replay().turn == game["forfeit"]["seat"]


def test_a_hold_table_brings_its_own_goal(write):
    table = write("table.txt", "1 3 3\n2 2 2\n1 1 1\n")
    assert match([table, "hold-at-1"], rules="piglet", games=2).to_json()["goal"] == 3


def test_a_game_that_cannot_end_is_refused(monkeypatch):
    monkeypatch.setattr("dicewise.arena._pig.MAX_MOVES", 1000)
    with pytest.raises(InputError, match="has not ended"):
        match(["hold-at-99", "hold-at-99"], rules="piglet", goal=99, games=2)


def test_a_plain_function_keeps_no_process_and_plays_as_its_twin(write, family):
    write("plain.py", "def f(score, opponent, total): return total < 2")
    before, processes = set(family()), []
    run = partial(match, rules="piglet", games=60, seed=7)
    result = run(
        ["plain.py:f", "optimal"], progress=lambda *_: processes.append(set(family()) - before)
    )
    assert (bool(processes[0]), bool(processes[-1])) == (True, False)
    assert result.agents[0].counts == run(["hold-at-2", "optimal"]).agents[0].counts


def test_a_function_that_is_seldom_random_is_still_asked_each_time(write):
    write("rare.py", "import random\ndef f(i, j, k): return k < 2 or random.random() < 1e-9")
    policy = load_policy("rare.py:f", load_rules("piglet", 5))
    policy.rolls(0, 0, 1)
    policy.forget()
    assert policy._answers is None
