"""Each rule by name, on dice chosen by hand."""

import dataclasses
from itertools import combinations_with_replacement, pairwise

import pytest

from dicewise import IllegalMoveError, InputError
from dicewise.michigan import Bid, Challenge, Exact, Forfeit, Pass, State

A, B, C = [4, 4, 1, 6, 6], [4, 1, 2, 3, 5], [2, 2, 2, 2, 2]


def dealt(*cups, rules="michigan", first=0, dice=5):
    """A round in which each seat has as many dice as its cup."""
    state = State.new(len(cups), dice=dice, rules=rules, first=first)
    return dataclasses.replace(state, dice=tuple(map(len, cups))).deal(cups)


def after(state, *moves):
    for move in moves:
        state = state.play(*move) if isinstance(move, tuple) else state.play(move)
    return state


def refusal(state, *move):
    with pytest.raises(IllegalMoveError) as caught:
        state.play(*move)
    return str(caught.value)


def test_the_worked_example():
    state = after(dealt(A, B), Bid(3, 6), Bid(4, 4), Bid(5, 4), Challenge(0))
    assert (state.dice, state.opener, state.showdowns[0].count(4)) == ((5, 4), 1, 5)
    state = state.deal([[2, 3, 3, 5, 6], [2, 1, 4, 6]])
    state = after(state, Bid(3, 2), Bid(3, 3), (Bid(4, 2, (2, 1)), [1, 5]), Challenge(1))
    assert (state.dice, state.opener, state.showdowns[1].count(2)) == ((4, 4), 0, 4)


@pytest.mark.parametrize(
    "sequence",
    [[(1, 4), (1, 5), (1, 6), (2, 2), (2, 3)], [(1, 2), (2, 3), (1, 1), (2, 1), (5, 2)]],
)
def test_the_bid_sequences_go_up_and_never_down(sequence):
    bids = [Bid(*bid) for bid in sequence]
    assert after(dealt(A, B), *bids).bid == bids[-1]
    for lower, higher in pairwise(bids):
        assert "bid at least" in refusal(after(dealt(A, B), higher), lower)


def test_the_order_of_bids_follows_the_table_of_raises():
    def raises(count, face, new_count, new_face):
        if face != 1 and new_face != 1:
            return new_count > count or (new_count == count and new_face > face)
        if face != 1:
            return new_count >= (count + 1) // 2
        return new_count > count if new_face == 1 else new_count >= 2 * count + 1

    every = [(count, face) for count in range(1, 16) for face in range(1, 7)]
    for standing in every:
        legal = after(dealt(A, B, C), Bid(*standing)).legal.bids
        assert {(b.count, b.face) for b in legal} == {n for n in every if raises(*standing, *n)}


@pytest.mark.parametrize(
    ("standing", "message"),
    [
        (Bid(2, 1), "After two ones, bid at least five of another face, or three ones."),
        (Bid(3, 6), "After three sixes, bid at least four of any face, or two ones."),
        (Bid(3, 5), "After three fives, bid at least three sixes, four of any face, or two ones."),
        (Bid(6, 1), "After six ones, bid at least seven ones."),
        (
            Bid(10, 1),
            "No higher bid is left after ten ones. You may challenge, pass or call exact.",
        ),
    ],
)
def test_a_low_bid_is_told_what_would_do(standing, message):
    assert refusal(after(dealt(A, B), standing), Bid(1, 2)) == message


def test_any_bid_may_open_ones_included():
    assert len(dealt(A, B).legal.bids) == 60
    assert after(dealt(A, B), Bid(1, 1)).bid == Bid(1, 1)


@pytest.mark.parametrize(
    ("bid", "rule"),
    [(Bid(0, 2), "1 to 10"), (Bid(11, 2), "1 to 10"), (Bid(2, 7), "1 to 6"), (Bid(2, 0), "1 to 6")],
)
def test_a_bid_stays_within_the_dice_in_play(bid, rule):
    assert rule in refusal(dealt(A, B), bid)


def test_ones_are_wild_but_a_bid_on_ones_counts_ones_only():
    assert after(dealt(A, B), Bid(4, 6), Challenge(0)).dice == (5, 4)
    assert after(dealt(A, B), Bid(5, 6), Challenge(0)).dice == (4, 5)
    assert after(dealt(A, B), Bid(2, 1), Challenge(0)).dice == (5, 4)
    assert after(dealt(A, B), Bid(3, 1), Challenge(0)).dice == (4, 5)


def test_a_push_shows_any_dice_and_rerolls_the_rest():
    state = after(dealt(A, B), (Bid(1, 2, (6, 4)), [3, 3, 5]))
    assert (state.pushed[0], state.cups[0], state.dice) == ((4, 6), (3, 3, 5), (5, 5))
    assert state.view(1).pushed[0] == (4, 6)
    assert state.bid == Bid(1, 2)


def test_a_player_may_push_again_and_pushed_dice_stay_until_the_round_ends():
    state = after(dealt(A, B), (Bid(1, 2, (6,)), [3, 3, 5, 5]), Bid(1, 3))
    state = after(state, (Bid(2, 3, (3, 3)), [1, 2]))
    assert state.pushed[0] == (3, 3, 6)
    assert after(state, Challenge(0)).pushed == ((), ())


def test_a_push_keeps_one_die_hidden():
    assert "at most 4 dice" in refusal(dealt(A, B), Bid(1, 2, tuple(A)))
    assert "only one" in refusal(dealt([3], B), Bid(1, 2, (3,)))


def test_only_dice_under_the_cup_can_be_pushed():
    assert "under your cup" in refusal(dealt(A, B), Bid(1, 2, (4, 4, 4)), [1, 1])


def test_a_pass_leaves_the_standing_bid_and_may_open_a_round():
    assert after(dealt(A, B), Bid(2, 2), Pass()).bid == Bid(2, 2)
    assert after(dealt(A, B), Pass()).turn == 1


def test_a_pass_is_once_a_round():
    state = after(dealt(A, B), Pass(), Bid(1, 2))
    assert "once a round" in refusal(state, Pass())
    assert after(state, Challenge(1)).deal([A[:4], B]).legal.can_pass


def test_a_pass_needs_two_dice_pushed_ones_included():
    assert "two or more dice" in refusal(dealt([3], B), Pass())
    assert after(dealt([3, 4], B), (Bid(1, 3, (3,)), [3]), Bid(2, 3)).legal.can_pass


@pytest.mark.parametrize(
    ("cup", "dice"), [(C, (5, 4)), ([1] * 5, (5, 4)), ([2, 2, 2, 2, 1], (4, 5))]
)
def test_ones_are_not_wild_for_a_pass(cup, dice):
    assert after(dealt(cup, B), Pass(), Challenge(0)).dice == dice


def test_a_pass_speaks_for_pushed_dice_too():
    state = after(dealt(A, B), (Bid(1, 2, (6,)), [3, 3, 3, 3]), Bid(1, 3), Pass(), Challenge(0))
    assert state.dice == (4, 5)


def test_only_the_last_bid_can_be_challenged():
    state = after(dealt(A, B, C), Bid(1, 2), Bid(1, 3))
    assert "You may challenge seat 1" in refusal(state, Challenge(0))
    assert "nothing to challenge" in refusal(dealt(A, B), Challenge(1))


def test_a_pass_leaves_the_move_before_it_in_reach():
    state = after(dealt(A, B, C), Bid(15, 2), Pass())
    assert after(state, Challenge(0)).dice == (4, 5, 5)
    assert after(state, Challenge(1)).dice == (5, 4, 5)


def test_two_passes_put_the_bid_out_of_reach():
    state = after(dealt(A, B, C, C), Bid(2, 2), Pass(), Pass())
    assert state.legal.challenge == (2, 1)
    assert "seat 2 or seat 1" in refusal(state, Challenge(0))


def test_nobody_challenges_their_own_move():
    assert "own move" in refusal(after(dealt(A, B), Bid(2, 2), Pass()), Challenge(0))


def test_a_right_exact_gains_a_die_up_to_the_starting_number():
    assert after(dealt(A, B[:4]), Bid(5, 4), Exact()).dice == (5, 5)
    assert after(dealt(A, B), Bid(5, 4), Exact()).dice == (5, 5)


@pytest.mark.parametrize("count", [4, 6])
def test_a_wrong_exact_loses_a_die(count):
    assert after(dealt(A, B), Bid(count, 4), Exact()).dice == (5, 4)


@pytest.mark.parametrize("count", [4, 5])
def test_exact_is_spent_either_way_and_the_caller_opens(count):
    state = after(dealt(A, B), Bid(count, 4), Exact())
    state = state.deal([A, B[: state.dice[1]]])
    assert state.turn == 1
    assert "once a game" in refusal(after(state, Bid(1, 2), Bid(1, 3)), Exact())


def test_exact_reaches_the_bid_behind_any_number_of_passes():
    state = after(dealt(A, B, C, [3]), Bid(5, 4), Pass(), Pass(), Exact())
    assert state.dice == (5, 5, 5, 2)


def test_exact_needs_a_bid_of_someone_else():
    assert "own bid" in refusal(after(dealt(A, B), Bid(2, 2), Pass()), Exact())
    assert "nobody has bid" in refusal(after(dealt(A, B), Pass()), Exact())


def test_the_challenger_opens_when_the_loser_is_out():
    state = after(dealt([2], B, C), Bid(9, 6), Pass(), Challenge(0))
    assert (state.dice, state.opener) == ((0, 5, 5), 2)


@pytest.mark.parametrize("call", [Challenge(0), Exact(), Forfeit("crashed")])
def test_the_next_seat_opens_when_the_caller_is_out(call):
    state = after(dealt(A, [2], [], C), Bid(1, 2), call)
    assert (state.dice, state.opener) == ((5, 0, 0, 5), 3)


def test_play_wraps_round_and_skips_players_who_are_out():
    assert after(dealt([], A, B, [], first=2), Bid(1, 2)).turn == 1


def test_a_forfeit_costs_a_die_and_lifts_no_cup():
    state = after(dealt(A, B), Forfeit("crashed"))
    assert (state.dice, state.opener, state.showdowns[0].cups) == ((4, 5), 0, ((), ()))


def test_the_last_player_with_dice_wins():
    state = after(dealt([2], [3]), Bid(2, 6), Challenge(0))
    assert (state.winner, state.turn, state.legal) == (1, None, None)
    assert refusal(state, Bid(1, 2)) == "The game is over."


@pytest.mark.parametrize(("rules", "again"), [("michigan", False), ("michigan-full", True)])
def test_a_push_gives_the_pass_back_only_in_the_full_rules(rules, again):
    state = after(dealt(A, B, rules=rules), Pass(), Bid(1, 2), (Bid(1, 3, (4,)), A[:4]), Bid(1, 4))
    assert state.legal.can_pass is again


def test_ones_are_not_wild_in_a_special_round():
    cups = [4], A, B
    assert after(dealt(*cups, rules="michigan-full"), Bid(5, 4), Challenge(0)).dice == (0, 5, 5)
    assert after(dealt(*cups), Bid(5, 4), Challenge(0)).dice == (1, 4, 5)


def test_only_a_player_with_one_die_changes_the_face_in_a_special_round():
    state = after(dealt([4], A, B, rules="michigan-full", first=1), Bid(1, 3))
    assert "keeps to the standing face, threes" in refusal(state, Bid(2, 4))
    assert after(state, Bid(2, 3), Bid(1, 1)).legal.bids[0] == Bid(2, 1)


def test_each_player_makes_one_special_round_at_most():
    state = dealt([4], [2, 2], B, rules="michigan-full", first=2)
    state = after(state, Bid(8, 6), Challenge(2)).deal([[4], [2, 2], B[:4]])
    assert not state.special
    state = after(state, Bid(1, 2), Bid(2, 2), Challenge(0)).deal([[4], [2], B[:4]])
    assert state.special


def test_two_players_have_no_special_round_yet_use_up_their_first_time():
    state = dealt([4], A, [], rules="michigan-full")
    assert (state.special, state.had_one_die) == (False, {0})


@pytest.mark.parametrize(("players", "dice"), [(1, 5), (11, 5), (2, 0), (2, 7)])
def test_a_table_has_two_to_ten_players_and_one_to_six_dice(players, dice):
    with pytest.raises(InputError, match=r"2 to 10|1 to 6"):
        State.new(players, dice=dice)


def test_a_state_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        dealt(A, B).turn = 1


def test_one_die_each_has_a_move_tree_of_known_size():
    # The bids are any rising run of the 12. A challenge or an exact ends each run but the empty.
    def endings(state):
        if state.turn is None:
            return 1
        return sum(endings(state.play(move)) for move in state.view(state.turn).legal_moves())

    assert endings(dealt([2], [5])) == 2 * (2**12 - 1)


def test_cups_share_their_legal_bids_so_that_a_long_run_keeps_few_objects():
    cups = list(combinations_with_replacement(range(1, 7), 3))
    views = [State.new(dice=3).deal([cup, (1, 2, 3)]).view(0) for cup in cups]
    bids = [move for view in views for move in view.legal_moves() if isinstance(move, Bid)]
    # 36 bids, each with no push, 6 pushes of one die and 21 of two.
    assert len({id(bid) for bid in bids}) == 36 * (1 + 6 + 21)
