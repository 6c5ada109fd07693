"""Chui niu, lives and calls out of turn, on dice chosen by hand."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from dicewise import IllegalMoveError, InputError
from dicewise.michigan import (
    CHUI_NIU,
    DUDO,
    LIARS_DICE,
    MICHIGAN,
    PERUDO,
    Bid,
    Challenge,
    Commentary,
    Exact,
    Forfeit,
    Game,
    Pass,
    SeededDice,
    State,
    load_rules,
    parse_move,
    record_from_json,
)
from tests.michigan.positions import dealt, refusal

SHOUTED = replace(PERUDO, name="shouted", out_of_turn=True)
EXAMPLES = Path(__file__).parents[2] / "examples"


def listed(state):
    return " ".join(f"{bid.count}{bid.face}" for bid in state.legal.bids)


def test_chui_niu_opens_above_the_number_of_players_and_ones_rank_highest():
    state = dealt(CHUI_NIU, [1, 2], [3, 4])
    assert listed(state) == "21 32 33 34 35 36 31 42 43 44 45 46 41"
    assert refusal(state, Bid(2, 6)) == "With two players in, open with at least three sixes."
    assert refusal(state, Bid(1, 1)) == "With two players in, open with at least two ones."
    assert "three ones, or four of any face" in refusal(state.play(Bid(3, 6)), Bid(3, 5))


def test_the_least_opening_is_capped_at_the_dice_in_play_and_counts_only_those_still_in():
    assert listed(dealt(CHUI_NIU, [1], [2], [3])) == "32 33 34 35 36 31"
    state = dealt(CHUI_NIU, [2, 2], [3, 3], [4, 4], lives=[1, 1, 1], moves=[Bid(4, 6)])
    assert listed(state.play(Challenge(0)).deal([[], [3, 3], [4, 4]])).startswith("21 32 ")


def test_the_least_opening_still_holds_after_a_pass():
    rules = replace(MICHIGAN, least_opening="players")
    assert listed(dealt(rules, [1, 1], [2, 2], moves=[Pass()])).startswith("32 ")


def test_ones_are_wild_until_they_are_bid_and_again_in_the_next_round():
    cups = [1, 1, 4], [4, 2, 2]
    assert dealt(CHUI_NIU, *cups, moves=[Bid(4, 4), Challenge(0)]).lives == (3, 2)
    state = dealt(CHUI_NIU, *cups, moves=[Bid(2, 1), Bid(3, 4)])
    assert state.view(0).odds(Bid(3, 4)).true * 216 == 16  # Two or three fours among three dice.
    after = state.play(Challenge(1))
    assert (after.lives, after.showdowns[0].count(4), after.deal(cups).wild) == ((3, 2), 2, True)
    told = Commentary("AB", rules=CHUI_NIU)
    assert told.move(state.history[0], ()) == "A bids two ones. Ones are not wild now."
    assert "(ones are not wild once they are bid)" in told.finding(after.showdowns[0])
    assert told.outcome(after.showdowns[0]) == "B loses a life, leaving 2."


@pytest.mark.parametrize(
    ("base", "moves", "lives", "dice"),
    [
        (MICHIGAN, [Bid(2, 5), Challenge(0)], (3, 1, 1), (2, 2, 2)),
        (MICHIGAN, [Forfeit("slow")], (2, 2, 1), (2, 2, 2)),
        (MICHIGAN, [Bid(2, 5), Exact()], (3, 3, 1), (2, 2, 2)),
        (MICHIGAN, [Bid(1, 2), Bid(1, 3), Bid(2, 5), Exact()], (3, 2, 1), (2, 2, 2)),
        (LIARS_DICE, [Bid(2, 5), Exact()], (2, 2, 0), (2, 2, 0)),
        (DUDO, [Bid(4, 5), Challenge(0)], (1, 2, 1), (2, 2, 2)),
        (DUDO, [Bid(6, 5), Challenge(0)], (0, 2, 1), (0, 2, 2)),
        (DUDO, [Bid(2, 5), Challenge(0)], (3, 1, 0), (2, 2, 0)),
    ],
)
def test_lives_are_lost_and_won_back_as_dice_would_be(base, moves, lives, dice):
    state = dealt(replace(base, lives=3), [5, 2], [5, 3], [6, 6], lives=[3, 2, 1], moves=moves)
    assert (state.lives, state.dice) == (lives, dice)


def test_with_lives_a_last_die_brings_no_special_round():
    assert not dealt(replace(MICHIGAN, last_die="special", lives=2), [1], [2], [3]).special


def test_with_one_life_and_two_players_a_game_is_one_round():
    game = Game(rules=replace(LIARS_DICE, lives=1), first=0)
    game.play(Bid(10, 6))
    game.play(Challenge(0))
    assert (len(game.record.rounds), game.turn) == (1, None)


@pytest.mark.parametrize(
    ("rules", "lives", "message"),
    [(PERUDO, [1, 1], "has no lives"), (CHUI_NIU, [4, 1], "have 4"), (CHUI_NIU, [1], "each of")],
)
def test_lives_that_the_rules_do_not_allow_are_refused(rules, lives, message):
    with pytest.raises(InputError, match=message):
        State.new(2, rules=rules, lives=lives)


def test_anyone_but_the_bidder_may_call_out_of_turn_and_then_opens():
    state = dealt(SHOUTED, [5, 2], [5, 3], [6, 6], [4, 4], moves=[Bid(1, 2), Bid(2, 5)])
    assert state.interrupters == (3, 0)
    assert "your own bid" in refusal(state, Exact(1))
    assert "not in the game" in refusal(state, Exact(4))
    after = state.play(Exact(0))
    assert (after.dice, after.opener) == ((3, 2, 2, 2), 0)
    told = Commentary("ABCD", rules=SHOUTED).move(after.showdowns[0].call, state.history)
    assert told == "A calls calza on B's two fives, out of turn."
    assert "only on your own turn" in refusal(replace(state, rules=PERUDO), Exact(0))


def test_a_player_calls_for_nobody_else():
    state = dealt(SHOUTED, [5, 2], [5, 3], [6, 6], [4, 4], moves=[Bid(1, 2)])
    state.view(2).check(Exact(2))
    for seat, move in (1, Exact(2)), (3, Exact(2)), (2, Exact(1)), (2, Exact()), (2, Bid(2, 2)):
        with pytest.raises(IllegalMoveError):
            state.view(seat).check(move)


def test_a_record_names_the_seat_that_called_out_of_turn():
    game = Game("ABC", rules=SHOUTED, first=0, source=SeededDice(1))
    game.play(Bid(1, 2))
    game.play(Exact(2))
    data = json.loads(json.dumps(game.record.to_json()))
    assert (data["format"], data["rounds"][0]["moves"][1]) == (1, {"exact": True, "seat": 2})
    data["rules"]["out_of_turn"] = False
    with pytest.raises(InputError, match=r"round 1, move 2: .*only on your own turn"):
        record_from_json(data)


def test_rules_that_leave_out_the_optional_options_stand_alone_whatever_their_name():
    nine = dict(list(DUDO.options.items())[:9])
    data = Game(rules=DUDO).record.to_json() | {"game": "chui-niu", "rules": nine | {"note": ""}}
    assert record_from_json(data).rules.options == DUDO.options


def test_a_whole_number_of_lives_may_be_written_with_a_point():
    data = Game(rules=replace(DUDO, name="ours", lives=2)).record.to_json()
    data["rules"]["lives"] = 2.0
    assert record_from_json(data).replay().lives == (2, 2)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        *((word, Challenge(0)) for word in ("开", "開！", "kai", "Kāi", "开你")),
        ("三个六", Bid(3, 6)),
        ("4個5", Bid(4, 5)),
        ("两个幺", Bid(2, 1)),
        ("十个二", Bid(10, 2)),
        ("十二个四点", Bid(12, 4)),
        ("二十一个三", Bid(21, 3)),
        ("五六", Bid(5, 6)),
    ],
)
def test_chui_niu_reads_its_own_words(typed, move):
    assert parse_move(typed, dealt(load_rules("吹牛"), [1, 2], [3, 4], moves=[Bid(2, 1)])) == move


@given(st.integers(1, 60), st.integers(1, 6))
def test_any_bid_is_read_in_chinese_numerals(count, face):
    digits, (tens, units) = ["", *"一二三四五六七八九"], divmod(count, 10)
    said = f"{digits[tens] * (tens > 1)}{'十' * (tens > 0)}{digits[units]}个{digits[face]}"
    assert parse_move(said, State.new()) == Bid(count, face)


@pytest.mark.parametrize(
    ("name", "base", "changes"),
    [
        ("two-lives", LIARS_DICE, {"lives": 2}),
        ("jokers", LIARS_DICE, {"wild_ones": True, "exact": "never"}),
        ("dudo-with-pushes", DUDO, {"push": True}),
        ("calza-out-of-turn", PERUDO, {"out_of_turn": True}),
    ],
)
def test_the_example_tables_have_the_rules_that_they_say(name, base, changes):
    assert load_rules(EXAMPLES / f"{name}.toml").options == base.options | changes
