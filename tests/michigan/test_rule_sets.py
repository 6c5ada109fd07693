"""Each option of the rules, on dice chosen by hand, and house rules in files and records."""

import json
import re

import pytest
from hypothesis import given, strategies as st

from dicewise import InputError
from dicewise.michigan import (
    RULE_SETS,
    Bid,
    Challenge,
    Commentary,
    Exact,
    Forfeit,
    Game,
    Pass,
    Rules,
    explain,
    load_rules,
    parse_move,
    record_from_json,
)
from tests.michigan.positions import dealt, refusal
from tests.mixtures import CHOICES, mixtures

FRIDAY = (
    'format = 1\nname = "Friday night"\nbase = "perudo"\nopen_on_ones = true\nexact = "never"\n'
)


def one_die_round(rules):
    """Seat 1 has just gone down to one die, and opens."""
    state = dealt(rules, [2, 3], [4, 5], [6, 6], moves=[Bid(1, 2), Challenge(0)])
    return state.deal([[1, 3], [1], [3, 6]])


@pytest.mark.parametrize(
    ("name", "options"),
    {
        "michigan": "true after-double true true once once plain one loser any 0 false",
        "michigan-full": "true after-double true true again once special one loser any 0 false",
        "perudo": "true after-double false false never calza palifico one loser any 0 false",
        "liars-dice": "false lowest true false never spot-on plain one loser any 0 false",
        "dudo": "true before-double true false never never plain difference winner any 0 false",
        "chui-niu": "until-bid highest true false never never plain one loser players 3 false",
    }.items(),
)
def test_the_named_sets_have_their_options(name, options):
    own = RULE_SETS[name].options
    assert (list(own), " ".join(map(str, own.values())).lower()) == (list(CHOICES), options)


@pytest.mark.parametrize(
    ("rules", "order"),
    [
        ("michigan", "12 13 14 15 16 22 23 24 25 26 11 21"),
        ("dudo", "12 13 14 15 16 11 22 23 24 25 26 21"),
        ("liars-dice", "11 12 13 14 15 16 21 22 23 24 25 26"),
        ("perudo", "12 13 14 15 16 22 23 24 25 26"),
    ],
)
def test_the_opening_bids_in_order(rules, order):
    assert " ".join(f"{b.count}{b.face}" for b in dealt(rules, [1], [2]).legal.bids) == order


def test_pacos_may_follow_the_first_bid_and_a_pass_is_no_first_bid():
    assert "may not be on pacos" in refusal(dealt("perudo", [1], [2]), Bid(1, 1))
    assert Bid(1, 1) in dealt("perudo", [1], [2], moves=[Bid(1, 2)]).legal.bids
    assert Bid(1, 1) not in dealt({"open_on_ones": False}, [1, 1], [2], moves=[Pass()]).legal.bids


def test_moves_that_a_game_lacks_are_refused_and_never_listed():
    state = dealt("dudo", [1, 1], [2, 2], moves=[Bid(1, 2)])
    assert "no pushing" in refusal(state, Bid(2, 2, (2,)), [3])
    assert "no passing" in refusal(state, Pass())
    assert "no call" in refusal(state, Exact())
    assert set(state.view(1).legal_moves()) == {*state.legal.bids, Challenge(0)}
    with pytest.raises(InputError, match=r"Try '3 6', 'three sixes' or 'dudo'\.$"):
        parse_move("zzz", state)


def test_without_wild_ones_a_one_is_only_a_one():
    state = dealt("liars-dice", [1, 4], [1, 1], moves=[Bid(2, 4)])
    assert (state.view(1).odds(Bid(1, 4)).true * 36, state.play(Challenge(0)).dice) == (11, (1, 2))


def test_calza_is_never_spent_and_takes_three_players():
    state = dealt("perudo", [2, 3], [4, 5], [6, 6], moves=[Bid(2, 6), Exact()])
    assert (state.dice, state.opener) == ((2, 3, 2), 1)
    state = state.deal([[2, 3], [4, 5, 5], [6, 6]]).play(Bid(1, 2)).play(Bid(1, 3)).play(Bid(1, 4))
    assert state.legal.can_exact
    assert "two players left" in refusal(dealt("perudo", [2], [3], moves=[Bid(1, 2)]), Exact())


def test_a_right_spot_on_costs_everyone_else_a_die_and_a_wrong_one_the_caller():
    right = dealt("liars-dice", [2], [4, 5], [6, 6], moves=[Bid(2, 6), Exact()])
    assert (right.dice, right.opener, right.exact_used) == ((0, 2, 1), 1, frozenset())
    assert dealt("liars-dice", [2], [4, 5], [6, 6], moves=[Bid(1, 6), Exact()]).dice == (1, 1, 2)


def test_palifico_has_one_face_no_wilds_and_no_calza():
    state = one_die_round("perudo")
    assert (state.special, state.wild, state.legal.bids[0]) == (True, False, Bid(1, 1))
    state = state.play(Bid(1, 3))
    assert "palifico" in refusal(state, Exact())
    state = state.play(Bid(2, 3)).play(Bid(3, 3))
    assert state.legal.bids == (Bid(4, 3), Bid(5, 3))  # Even for the player with one die.
    assert state.play(Challenge(0)).dice == (1, 1, 2)


def test_a_special_round_keeps_calza_and_lets_ones_open():
    state = one_die_round({"last_die": "special", "exact": "calza", "open_on_ones": False})
    assert state.play(Bid(1, 1)).legal.can_exact


def test_starting_on_one_die_uses_up_a_palifico_but_brings_on_a_special_round():
    state = dealt("perudo", [2], [4, 5, 5], [6, 6, 6])
    assert not state.special
    assert not state.play(Bid(1, 2)).play(Challenge(0)).deal([[2], [3, 3], [4, 4, 4]]).special
    assert dealt("michigan-full", [2], [4, 5, 5], [6, 6, 6]).special


@pytest.mark.parametrize(
    ("bid", "dice", "opener"),
    [
        (Bid(1, 5), (3, 1, 1), 0),
        (Bid(3, 5), (3, 2, 0), 0),
        (Bid(5, 5), (1, 3, 1), 1),
        (Bid(7, 5), (0, 3, 1), 1),
    ],
)
def test_dudo_costs_the_difference_and_the_winner_opens(bid, dice, opener):
    state = dealt("dudo", [5, 1, 2], [5, 3, 3], [6], moves=[bid, Challenge(0)])
    assert (state.dice, state.opener) == (dice, opener)


def test_when_an_exactly_right_bid_puts_several_out_the_next_who_is_in_opens():
    state = dealt(
        {"penalty": "difference"}, [5, 5], [2], [3], [4, 4], moves=[Bid(2, 5), Challenge(0)]
    )
    assert (state.dice, state.opener, state.showdowns[0].loser) == ((2, 0, 0, 1), 3, 1)


@pytest.mark.parametrize(
    ("moves", "dice", "opener"),
    [
        ([Pass(), Challenge(0)], (2, 3), 1),
        ([Bid(6, 2), Exact()], (3, 2), 1),
        ([Forfeit("slow")], (2, 3), 0),
    ],
)
def test_a_pass_an_exact_and_a_forfeit_cost_one_die_whatever_the_penalty(moves, dice, opener):
    state = dealt({"penalty": "difference", "opener": "winner"}, [3, 4, 5], [3, 4, 5], moves=moves)
    assert (state.dice, state.opener) == (dice, opener)


def test_after_an_uneven_start_everyone_may_win_back_to_the_same_number():
    game = Game("AB", dice=(1, 3), first=1)
    assert (game.record.to_json()["start"], game.record.to_json()["dice"]) == ([1, 3], 3)
    assert dealt("michigan", [2, 3, 4], [5], moves=[Bid(1, 5), Exact()], most=None).dice == (3, 2)
    with pytest.raises(InputError, match="each of the 2 players"):
        Game("AB", dice=(4, 3, 5))


def test_each_game_speaks_its_own_words():
    state = dealt("perudo", [1, 3], [1, 5], [2, 2], moves=[Bid(1, 2)])
    state = state.play(parse_move("3 pacos", state))
    told, shown = (
        Commentary("ABC", rules=state.rules),
        state.play(parse_move("Dudo!", state)).showdowns[0],
    )
    assert told.move(shown.call, state.history) == "C calls dudo on B's three pacos."
    assert told.finding(shown) == "There are two pacos: the bid of three pacos was false."
    assert {parse_move(word, state) for word in ("calza", "spot on", "call spot-on")} == {Exact()}


@given(mixtures())
def test_the_rules_page_tells_of_no_move_that_the_game_lacks(rules):
    page = " ".join(f"{section.title} {section.text}" for section in explain(rules)).lower()
    has = {"push": rules.push, "pass": rules.passing != "never", "calza": rules.exact == "calza"}
    has |= {"spot on": rules.exact == "spot-on", "lives": rules.lives > 0}
    has |= {"palifico": rules.last_die == "palifico" and not rules.lives}
    has |= {"even out of turn": rules.out_of_turn and rules.exact != "never"}
    assert {word: word in page for word in has} == has
    for section in explain(rules):
        assert dealt(rules, [2] * 5, [3] * 5, moves=section.bids).turn is not None


@pytest.mark.parametrize(
    "text", [FRIDAY, FRIDAY.replace("open_on_ones", "Open-On-Ones").replace('"never"', '"Never"')]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_changes_its_base(tmp_path, text, encoding):
    (tmp_path / "f.toml").write_text(text, encoding, newline="\r\n")
    rules = load_rules(tmp_path / "f.toml")
    assert (rules.name, rules.words.ones) == ("Friday night", "pacos")
    assert rules.options == RULE_SETS["perudo"].options | {"open_on_ones": True, "exact": "never"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'base = "perudo"\nexact = "twice"',
            '`exact` is "once", "calza", "spot-on" or "never", not',
        ),
        ('base = "perudo"\npass = false', '`pass` is "once", "again" or "never", not false'),
        ('base = "perudo"\npush = 1', "`push` is true or false"),
        ('base = "perudo"\nwild_one = false', "Did you mean 'wild_ones'"),
        ('base = "perudo"\nexact = never', "Put words in quotes"),
        ('base = "perudo"\npush = true\nPush = false', "set twice"),
        ('base = "perudo"\nlives = 10', "`lives` is 0, 1, 2, 3, 4, 5, 6, 7, 8 or 9, not 10"),
        ('base = "perudo"\nlives = true', "8 or 9, not true"),
        ('base = "perudo"\nwild_ones = 1', '`wild_ones` is true, false or "until-bid", not 1'),
        ('base = "pig"', "`base` is michigan, michigan-full, perudo, liars-dice, dudo or chui-niu"),
        ("push = false", "Name a `base`"),
        ('format = 2\nbase = "dudo"', "reads format 1"),
        ("goal = 5\n[[outcomes]]\npoints = 1", "a Pig game"),
    ],
)
def test_a_bad_file_gets_one_message_that_names_the_cause(tmp_path, text, message):
    (tmp_path / "f.toml").write_text(text)
    with pytest.raises(InputError, match=f"f.toml: .*{re.escape(message)}"):
        load_rules(tmp_path / "f.toml")


VALUES = st.sampled_from(
    ["true", '"never"', '"dudo"', "1", "[1]", "{a=1}", "1979-05-27", '""', "1e999"]
)


@given(st.dictionaries(st.sampled_from([*CHOICES, "base", "name", "format"]), VALUES))
def test_any_file_is_read_or_refused_plainly(tmp_path_factory, settings):
    path = tmp_path_factory.getbasetemp() / "drawn.toml"
    path.write_text("\n".join(f"{k} = {v}" for k, v in ({"base": '"dudo"'} | settings).items()))
    try:
        rules = load_rules(path)
    except InputError:
        return
    assert all(rules.options[k] == json.loads(v) for k, v in settings.items() if k in CHOICES)


def test_changed_rules_under_an_old_name_read_back_as_they_were():
    data = Game(rules=Rules("michigan", passing="again", last_die="special")).record.to_json()
    assert data["rules"] == RULE_SETS["michigan-full"].options
    assert record_from_json(data).rules.last_die == "special"
    assert "rules" not in Game(rules="perudo").record.to_json()


def test_a_record_never_sends_its_reader_to_a_file(tmp_path):
    (tmp_path / "f.toml").write_text(FRIDAY)
    with pytest.raises(InputError, match="no rule set"):
        record_from_json(Game().record.to_json() | {"game": str(tmp_path / "f.toml")})
