import pytest
from hypothesis import given, strategies as st

from dicewise import IllegalMoveError, InputError, UnreadableMoveError
from dicewise.michigan import Bid, Challenge, Exact, Pass, State, parse_move

NAMES = ["Ann", "odds 1", "odds 2", "You"]
OPEN = State.new(4, dice=2).deal([[1, 2]] * 4)
BID = OPEN.play(Bid(1, 2))
BID_THEN_PASS = BID.play(Pass())
TWO_PASSES = BID_THEN_PASS.play(Pass())


@pytest.mark.parametrize(
    "text",
    [
        *("3 6", "3x6", "3 X 6", "3×6", "3*6", "3,6", "3-6", " 3\t6 ", "3 6s", "3 6's", "３ ６"),
        *("three sixes", "Three Sixes!", "THREE 6", "3 sixes", "bid 3 6", "I bid three sixes."),
    ],
)
def test_a_bid_as_people_type_it(text):
    assert parse_move(text, BID) == Bid(3, 6)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("four twos push 2 1", Bid(4, 2, (1, 2))),
        ("4x2, push 2,1", Bid(4, 2, (1, 2))),
        ("4 2 p 221", Bid(4, 2, (1, 2, 2))),
        ("4 2 and push two twos and a one", Bid(4, 2, (1, 2, 2))),
        ("4 2 push two one", Bid(4, 2, (1, 2))),
        ("a six", Bid(1, 6)),
        ("two aces", Bid(2, 1)),
        ("twenty-one fives", Bid(21, 5)),
        ("twenty one", Bid(20, 1)),
        *((text, Challenge(0)) for text in ("challenge", "LIAR!", "c", "call", "challenge ann")),
        *((text, Pass()) for text in ("pass", "Pass", "p", "I pass")),
        *((text, Exact()) for text in ("exact", "EXACT", "e", "call exact", "spot on")),
    ],
)
def test_every_kind_of_move(text, move):
    assert parse_move(text, BID, NAMES) == move


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("chalenge", "Did you mean 'challenge'"),
        ("three sixxes", "Did you mean 'sixes'"),
        ("36", "a count, then a face"),
        ("3 6 2", "a count, then a face"),
        ("", "a count, then a face"),
        ("push 2 1", "a count, then a face"),
        ("4 2 push", "which dice"),
        ("4 2 push twos", "how many"),
        ("-3 6", "negative"),
        ("9" * 5000, "at most 200"),
    ],
)
def test_a_slip_is_explained(text, hint):
    with pytest.raises(UnreadableMoveError, match=hint):
        parse_move(text, BID)


def test_two_moves_in_reach_need_a_choice():
    with pytest.raises(UnreadableMoveError, match="'challenge pass' for odds 1's pass or"):
        parse_move("c", BID_THEN_PASS, NAMES)
    assert parse_move("c bid", BID_THEN_PASS, NAMES) == Challenge(0)
    assert parse_move("challenge the pass", BID_THEN_PASS, NAMES) == Challenge(1)
    with pytest.raises(UnreadableMoveError, match="'challenge odds 2' or 'challenge odds 1'"):
        parse_move("challenge pass", TWO_PASSES, NAMES)
    assert parse_move("challenge Odds 1", TWO_PASSES, NAMES) == Challenge(1)
    assert parse_move("challenge seat 2", TWO_PASSES, NAMES) == Challenge(2)


def test_a_challenge_out_of_reach_is_illegal_not_unreadable():
    with pytest.raises(IllegalMoveError, match="nothing to challenge"):
        parse_move("liar", OPEN)
    with pytest.raises(IllegalMoveError, match="reaches the last move"):
        parse_move("challenge bid", TWO_PASSES)


WORDS = ["3", "0", "0s", "77", "six", "twos", "a", "push", "c", "twenty", "x", "²", "٣", "call"]


@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_is_a_move_or_a_printable_message(text):
    try:
        outcome = str(parse_move(text, BID_THEN_PASS, NAMES))
    except InputError as error:
        outcome = str(error)
    assert outcome
    assert outcome.isprintable()
