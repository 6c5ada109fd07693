import json
from dataclasses import replace
from fractions import Fraction

import pytest

from dicewise import IllegalMoveError, coach, load_agent, pig
from dicewise.agents import play_game
from dicewise.michigan import Bid, Challenge, Game, Round, State, Step, write_records

CUPS = (1, 2, 4, 4, 6), (3, 3, 4, 5, 5)


def one_round(*moves, cups=CUPS):
    start = Game(["Ann", "Bo"], first=0).record
    return replace(start, rounds=(Round(cups, tuple(map(Step, moves))),))


def test_a_hint_ranks_legal_moves_and_gives_the_exact_odds():
    view = State.new().deal(CUPS).play(Bid(4, 5)).view(1)
    hint = coach.hint(view, ["Ann", "Bo"])
    assert hint.bid.true == pytest.approx(Fraction(131, 243))  # Two or more of five dice.
    assert [option.win for option in hint.options] == sorted(o.win for o in hint.options)[::-1]
    assert {option.move for option in hint.options} <= set(view.legal_moves())
    assert (hint.options[0].loss, hint.options[0].exact) == (0, False)
    assert "Ann's moves suggest fives" in str(hint)


def test_the_hinted_move_is_graded_best():
    record = play_game([load_agent("odds"), load_agent("reader")], dice=3, seed=1)
    for view in (state.view(state.turn) for state in record.states() if state.turn is not None):
        assert coach.judge(view, coach.hint(view).options[0].move).grade in ("best", "forced")


def test_challenging_what_ones_own_dice_prove_is_a_blunder():
    (graded,) = coach.review(one_round(Bid(2, 5), Challenge(0)), 1).moves
    assert graded.judgement.grade == "blunder"


def test_a_move_is_graded_on_what_the_player_knew_and_the_rest_is_luck():
    moves = Bid(4, 5), Challenge(0)
    lucky = coach.review(one_round(*moves), 1)
    unlucky = coach.review(one_round(*moves, cups=((1, 5, 5, 5, 6), CUPS[1])), 1)
    assert lucky.moves == unlucky.moves
    assert lucky.luck - unlucky.luck == pytest.approx(lucky.end - unlucky.end)
    assert lucky.end > 0.5 > unlucky.end


@pytest.mark.parametrize("seat", range(3))
def test_a_review_grades_each_of_the_seats_moves_and_ends_on_the_result(seat):
    agents = [load_agent(name) for name in ("random", "odds", "champion")]
    record = play_game(agents, dice=2, rules="michigan-full", seed=3)
    review = coach.review(record, seat)
    assert len(review.moves) == sum(state.turn == seat for state in record.states())
    assert review.end == (record.replay().winner == seat)


def test_a_pig_review_is_exact():
    # Piglet to 2. After heads, flipping on wins 5/7, and holding 3/5.
    rules = pig.load_rules("piglet", 2)
    heads = next(outcome for outcome in rules.outcomes if outcome.points)
    review = coach.review(pig.Record(rules, ("Ann", "Bo")).then(heads).then(None), 0)
    assert [point.win for point in review.curve] == pytest.approx([4 / 7, 5 / 7, 3 / 5])
    assert (review.luck, review.error) == pytest.approx((1 / 7, 5 / 7 - 3 / 5))
    assert review.others == pytest.approx(0)
    assert [move.judgement.grade for move in review.moves] == ["forced", "blunder"]


def test_a_move_of_the_other_game_is_refused():
    with pytest.raises(IllegalMoveError):
        coach.judge(State.new().deal(CUPS).view(0), True)


def test_the_command_gives_the_librarys_review_of_any_seat(cli, tmp_path):
    record = one_round(Bid(2, 5), Challenge(0))
    write_records(path := tmp_path / "game.jsonl", [record])
    told = cli("review", path, "--seat", "bo").stdout
    for words in "blunder", "better:", "~ marks an estimate", "luck":
        assert words in told
    found = json.loads(cli("review", path, "--seat", 1, "--json").stdout)
    assert found["error"] == coach.review(record, 1).error
    for option, cause in ("--seat=Cy", "0 (Ann) or 1 (Bo)"), ("--game=2", "holds 1 game"):
        refused = cli("review", path, option)
        assert refused.returncode == 2
        assert cause in refused.stderr
