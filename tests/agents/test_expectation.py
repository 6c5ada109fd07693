import pytest

from dicewise.agents import ExpectationAgent
from dicewise.michigan import Bid, Challenge, Pass, State


def reply(cup, move):
    state = State.new(2, dice=6).deal([(2, 2, 3, 4, 5, 6), cup]).play(move)
    return ExpectationAgent(seed=0).act(state.view(1))


@pytest.mark.parametrize(
    ("bid", "challenged"),
    # It holds two fours and a one, and six dice are unseen: it expects five fours, and two ones.
    [(Bid(5, 4), False), (Bid(6, 4), True), (Bid(2, 1), False), (Bid(3, 1), True)],
)
def test_a_third_of_the_unseen_dice_match_and_a_sixth_are_ones(bid, challenged):
    assert (reply((4, 4, 1, 2, 3, 6), bid) == Challenge(0)) is challenged


def test_it_raises_to_the_face_with_the_most_to_spare():
    assert reply((4, 4, 4, 2, 3, 6), Bid(2, 6)) == Bid(3, 4)


def test_it_pushes_its_matches_when_a_plain_raise_falls_short():
    assert reply((6, 6, 1, 2, 3, 4), Bid(5, 6)) == Bid(6, 6, push=(1, 6, 6))


def test_it_passes_with_dice_all_alike_and_believes_no_other_pass():
    assert reply((3,) * 6, Bid(1, 2)) == Pass()
    assert reply((4, 4, 1, 2, 3, 6), Pass()) == Challenge(0)
