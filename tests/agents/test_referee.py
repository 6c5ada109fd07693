import pytest

from dicewise import InputError, load_agent
from dicewise.agents import BaseAgent, OddsAgent, RandomAgent, play_game
from dicewise.michigan import Bid, Challenge, Exact, Forfeit, Pass, State


class Faulty:
    def __init__(self, act):
        self.act = act


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (lambda view: 1 / 0, "raised ZeroDivisionError"),
        (lambda view: "3 6", "'3 6' is not a move"),
        (lambda view: Bid(99, 2), "dice in play"),
        (lambda view: Bid(1.5, 2), "raised TypeError"),
    ],
)
def test_a_fault_is_a_forfeit_with_its_reason(act, reason):
    record = play_game([Faulty(act), OddsAgent()], dice=2, seed=1)
    last = record.rounds[-1].steps[-1].move
    assert record.replay().winner == 1
    assert isinstance(last, Forfeit)
    assert reason in last.reason


def test_a_seed_repeats_a_game():
    first, again, other = (play_game([RandomAgent(), OddsAgent()], seed=s) for s in (1, 1, 2))
    assert first == again != other


def test_one_agent_cannot_take_two_seats():
    with pytest.raises(InputError, match="two cups"):
        play_game([OddsAgent()] * 2)


def test_an_agent_sees_every_step_from_its_own_seat_and_the_end():
    class Watcher(OddsAgent):
        views = ()

        def observe(self, view):
            self.views += (view,)

        def act(self, view):
            self.observe(view)
            return super().act(view)

    watcher = Watcher()
    record = play_game([OddsAgent(), watcher, OddsAgent()], seed=4)
    steps = [state for state in record.states() if state.turn is not None]
    assert watcher.views == tuple(state.view(1) for state in [*steps, record.replay()])


def test_an_unknown_agent_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'odds'"):
        load_agent("odd")
    assert isinstance(load_agent("Odds"), BaseAgent)


def facing(cup, *moves):
    """The view of the second player, holding `cup`, after these moves."""
    state = State.new(2, dice=len(cup), first=len(moves) % 2 ^ 1).deal([[2] * len(cup), cup])
    for move in moves:
        state = state.play(move)
    return state.view(1)


def test_random_picks_the_kind_of_move_first():
    agent, view = RandomAgent(0), facing([1, 2, 3, 4, 5], Bid(1, 2))
    challenges = sum(agent.act(view) == Challenge(0) for _ in range(1000))
    assert 150 < challenges < 250  # One kind in five: 200, with a standard deviation of 13.


def test_odds_challenges_the_unlikely():
    assert OddsAgent().act(facing([2, 3, 4, 4, 5], Bid(5, 6))) == Challenge(0)
    assert OddsAgent().act(facing([2, 3, 4, 4, 5], Bid(3, 6), Bid(4, 4), Pass())) == Challenge(0)


def test_odds_passes_with_dice_alike_when_no_bid_is_safe():
    assert OddsAgent().act(facing([2, 2, 2], Bid(3, 3))) == Pass()


def test_odds_pushes_the_dice_that_count_when_it_needs_a_new_roll():
    assert OddsAgent().act(facing([6, 6, 6, 2, 3], Bid(4, 6))) == Bid(5, 6, (6, 6, 6))


def test_odds_calls_exact_when_that_is_likeliest():
    # One one is in hand. The other die is another with chance 1/6, so exact is right 5 times in 6.
    assert OddsAgent().act(facing([1], Bid(1, 1))) == Exact()
