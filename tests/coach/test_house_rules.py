"""The coach where lives are lost, where a bid ends the wild ones, and off turn."""

import io
import json
from dataclasses import replace
from math import comb

import pytest

from dicewise import IllegalMoveError, coach, load_agent
from dicewise.agents import play_game
from dicewise.michigan import PERUDO, Bid, Exact, Record, Round, Step, write_records

CALZA = replace(PERUDO, name="calza", out_of_turn=True)


def test_a_round_of_chui_niu_is_played_for_a_life(cli):
    asked = ["hint", "chui-niu", "--cup", "44166", "--dice", "5", "5", "5", "--moves", "4x4"]
    behind, ahead = (
        json.loads(cli(*asked, "--json", "--lives", *lives).stdout) for lives in ("133", "311")
    )
    assert behind["win"] < 1 / 4 < 1 / 2 < ahead["win"]
    told = cli(*asked, "--move", "开").stdout
    assert ("lose a life" in told, "everyone has all 3 lives" in told) == (True, True)
    assert "a die" not in told


def test_ones_count_towards_a_bid_only_until_they_are_bid():
    wild, plain = (
        coach.read_position("chui-niu", cup="11146", dice=[5, 5], moves=moves)
        for moves in ("3x6, 4x4", "3x1, 4x4")
    )
    three_or_more = sum(comb(5, k) * 5 ** (5 - k) for k in (3, 4, 5)) / 6**5
    assert coach.hint(wild).bid.true == 1
    assert coach.hint(plain).bid.true == pytest.approx(three_or_more)
    assert "After it, ones are not wild." in coach.judge(wild, "4x1").played.reason
    assert "After it" not in coach.judge(plain, "4x1").played.reason


@pytest.mark.parametrize(("cup", "best"), [("2", Exact(0)), ("4", None)])
def test_off_turn_the_coach_says_whether_to_call(cup, best):
    # The bidder most likely holds a four. So one four is spot on, unless there is another.
    position = coach.read_position("liars-dice", cup=cup, dice=[1, 1, 1], moves="1x4", turn=3)
    hint = coach.hint(position)
    assert ([option.move for option in hint.options], len(hint.others)) == ([best], 1)
    assert "spot on may be called out of turn" in hint.assumed
    call, wait = (coach.judge(position, move).played for move in ("spot on", "wait"))
    assert (call.is_marked_down, wait.is_marked_down) == (best is None, best is not None)
    assert load_agent("coach").interrupt(position.view) == (best is not None)
    with pytest.raises(IllegalMoveError, match="not your turn"):
        coach.judge(position, "3x4")


def test_a_call_out_of_turn_is_reviewed_as_its_callers(cli, tmp_path, monkeypatch):
    steps = Step(Bid(1, 4)), Step(Exact(2))
    record = Record(CALZA, 2, ("Ann", "Bo", "Cy"), 0, (Round(((2, 3), (5, 6), (4, 4)), steps),))
    (call,) = coach.review(record, 2).moves
    assert (call.place, call.judgement.grade, call.judgement.best.move) == ("1.2", "blunder", None)
    assert (coach.review(record, 1).moves, coach.graded_moves(record, 2)) == ((), (call,))
    assert coach.turn_at(record, 1, 2) == call.position
    write_records(path := tmp_path / "game.jsonl", [record])
    assert "better: make no call" in cli("review", path, "--seat", "Cy").stdout
    monkeypatch.setattr("sys.stdin", io.StringIO("wait\n"))
    assert "a good move in 1 of 1" in cli("practice", path, "--seat", "Cy").stdout


def test_a_game_for_lives_is_reviewed_to_its_result_and_drilled():
    agents = [load_agent(name) for name in ("random", "odds", "reader")]
    record = play_game(agents, rules="chui-niu", dice=2, seed=1)
    review = coach.review(record, 0)
    assert (review.ending, review.end) == ("end", record.replay().winner == 0)
    assert "3 lives left" in review.moves[0].situation
    view = next(coach.practice("chui-niu", only="last-die", seed=1)).view
    assert (view.lives[0], view.dice) == (1, (5, 5))
