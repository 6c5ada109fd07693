import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import IllegalMoveError, coach, load_agent, pig
from dicewise.agents import play_game
from dicewise.michigan import Bid, Challenge, Game, Pass, Round, State, Step, write_records
from tests.mixtures import mixtures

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


@settings(max_examples=6)
@given(st.integers(2, 3), mixtures(), st.integers(0, 10**6))
def test_a_listed_move_is_never_marked_down_and_one_that_beats_it_is_explained(seats, rules, seed):
    agents = [load_agent(name) for name in ("odds", "reader", "random")[:seats]]
    record = play_game(agents, dice=2, rules=rules, seed=seed)
    for view in (state.view(state.turn) for state in record.states() if state.turn is not None):
        hint = coach.hint(view)
        grades = [coach.judge(view, option.move).grade for option in hint.options]
        assert grades[0] in ("best", "forced")
        assert set(grades[1:]) <= {"best", "good"}
        for played in (coach.judge(view, move).played for move in view.legal_moves()[:8]):
            assert (played.win > hint.win) == ("count as equal" in played.reason)


@pytest.mark.parametrize(
    "dice", [(1, 5, 5, 5, 5, 5), (5,) * 10, (1, 5), (5, 1)], ids=lambda d: "".join(map(str, d))
)
def test_a_thrown_die_is_a_blunder_however_little_is_left_to_win(dice):
    position = coach.read_position(cup="23456"[: dice[0]], dice=dice)
    assert coach.judge(position, Bid(sum(dice), 6)).grade == "blunder"


def test_the_reason_and_the_worth_of_a_challenge_come_from_one_belief():
    state = State.new().deal(CUPS).play(Bid(3, 3)).play(Bid(3, 5)).play(Bid(4, 4))
    hint, judged = coach.hint(state.view(1)), coach.judge(state.view(1), Challenge(0))
    lost, won = (
        coach.hint(replace(state, cups=((face,) * 5, CUPS[1])).play(Challenge(0)).view(1)).win
        for face in (4, 2)
    )
    assert judged.played.win == pytest.approx(hint.bid.read * lost + (1 - hint.bid.read) * won)
    assert f"needs 3 of the 5 dice that you cannot see: {51 / 243:.1%} by" in judged.played.reason
    assert f"the call wins ~{1 - hint.bid.read:.0%}" in judged.played.reason


def test_a_review_shows_everyones_bluffs_and_whether_they_worked():
    moves = Bid(2, 4), Pass(), Bid(5, 3), Bid(5, 6), Challenge(1)
    found = [(b.move, b.seat, b.result) for b in coach.review(one_round(*moves), 0).bluffs]
    assert found == [(2, 1, "passed"), (3, 0, "passed"), (4, 1, "caught")]
    (lucky,) = coach.review(one_round(Bid(4, 4), Challenge(0), cups=CUPS[::-1]), 0).bluffs
    assert (lucky.result, lucky.worked) == ("came true", True)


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
    assert review.moves[1].situation == "Score 0 to 0, turn total 1."
    assert review.headline == "In 1 choice you made 1 blunder, and gave up 11.4 points."
    assert "your errors -11.4" in review.summary
    assert [option.move for option in coach.hint(review.moves[1].position).options] == [True]


def test_a_move_of_the_other_game_is_refused():
    with pytest.raises(IllegalMoveError):
        coach.judge(State.new().deal(CUPS).view(0), True)


def test_the_command_gives_the_librarys_review_of_any_seat(cli, tmp_path):
    record = one_round(Bid(2, 5), Challenge(0))
    write_records(path := tmp_path / "game.jsonl", [record])
    told = cli("review", path, "--seat", "bo").stdout
    for words in "blunder", "better:", "~ marks an estimate", "luck", "Cup 3 3 4 5 5":
        assert words in told
    found = json.loads(cli("review", path, "--seat", 1, "--json").stdout)
    assert found["error"] == coach.review(record, 1).error
    again = json.loads(cli("review", path, "--at", "1.2", "--move", "liar", "--json").stdout)
    assert again["judged"]["played"] == found["moves"][0]["played"]
    refusals = ("--seat=Cy", "Ann or Bo"), ("--game=2", "holds 1 game"), ("--at=1.3", "ended")
    for option, cause in refusals:
        refused = cli("review", path, option)
        assert refused.returncode == 2
        assert cause in refused.stderr
