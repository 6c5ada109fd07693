from collections import Counter

from dicewise.agents import OddsAgent, ReaderAgent, play_game
from dicewise.michigan import Bid, Challenge, State


def choices(view):
    return Counter(ReaderAgent(seed).act(view) for seed in range(60))


def test_it_beats_the_odds_in_seven_games_of_ten():
    agents = [ReaderAgent(), OddsAgent()]
    assert sum(play_game(agents, seed=seed).replay().winner == 0 for seed in range(30)) >= 21


def test_it_sometimes_opens_on_a_face_that_it_does_not_hold():
    view = State.new().deal([(4, 4, 2, 2, 3), (1, 2, 3, 5, 6)]).view(0)
    faces = Counter(bid.face for bid in choices(view).elements())
    assert faces.most_common(1)[0][0] in (2, 4)
    assert faces[5] + faces[6] > 0


def test_it_challenges_a_bid_that_cannot_be_true():
    view = State.new(dice=2).deal([(6, 6), (2, 3)]).play(Bid(3, 6)).view(1)
    assert set(choices(view)) == {Challenge(0)}


def test_it_never_challenges_a_bid_that_its_own_dice_make_true():
    view = State.new(dice=3).deal([(2, 3, 4), (6, 6, 1)]).play(Bid(3, 6)).view(1)
    assert Challenge(0) not in choices(view)
