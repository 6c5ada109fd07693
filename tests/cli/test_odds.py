import json
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, strategies as st

from dicewise.michigan import Bid, bid_odds

faces = st.integers(1, 6)


def brute_force(count, face, seen, unseen, wild=True):
    """The chances of true and of exact, from every roll of the unseen dice."""
    found = [
        sum(die == face or (wild and die == 1) for die in (*seen, *roll))
        for roll in product(range(1, 7), repeat=unseen)
    ]
    true = sum(number >= count for number in found)
    return Fraction(true, len(found)), Fraction(found.count(count), len(found))


@given(st.integers(1, 10), faces, st.lists(faces, max_size=8), st.integers(0, 4), st.booleans())
def test_the_odds_equal_a_count_of_every_roll(count, face, seen, unseen, wild):
    odds = bid_odds(Bid(count, face), seen, unseen, wild=wild)
    assert (odds.true, odds.exact) == brute_force(count, face, seen, unseen, wild)


@pytest.mark.parametrize(
    ("arguments", "question"),
    [
        ("5 4 --cup 44166 --unseen 5", (5, 4, (4, 4, 1, 6, 6), 5)),
        ("five fours --cup 4,4,1 --pushed [4,2] --unseen 3", (5, 4, (4, 4, 1, 4, 2), 3)),
        ("2x1 --cup 14 --unseen 4", (2, 1, (1, 4), 4)),
        ("2 4 --cup 14 --unseen 4 --special", (2, 4, (1, 4), 4, False)),
        ("4 4 push 4 1 --cup 1446 --pushed 4 --unseen 2", (4, 4, (4, 1, 4), 4)),
        ("9 4 --unseen 2", (9, 4, (), 2)),
    ],
)
def test_the_command_gives_the_exact_fractions(cli, arguments, question):
    answer = json.loads(cli("odds", *arguments.split(), "--json").stdout)
    true, exact = brute_force(*question)
    assert (Fraction(answer["true_fraction"]), Fraction(answer["exact_fraction"])) == (true, exact)
    assert (answer["true"], answer["exact"]) == (float(true), float(exact))


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ("1 4 --unseen 1", "True:   33.3% (1/3)"),
        ("1 4 --cup 4 --unseen 1", "True:   100% (certain)"),
        ("1 4 --unseen 30", "True:   over 99.9%"),
        ("5 1 --unseen 5", "True:   under 0.1% (1/7776)"),
    ],
)
def test_only_a_certainty_is_shown_as_one(cli, arguments, line):
    assert line in cli("odds", *arguments.split()).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("5 4 --cup 4 4 1 --unseen 5", "without spaces"),
        ("0 4 --unseen 5", "count runs from 1"),
        ("5 7 --unseen 5", "faces 1 to 6"),
        ("5 4 --cup 407 --unseen 5", "--cup takes faces"),
        ("5 4 --pushed x --unseen 5", "--pushed takes faces"),
        ("5 4 --cup 1234561 --unseen 5", "at most 6 dice"),
        ("5 4 --unseen -1", "cannot be -1"),
        ("5 4 --cup 44 --unseen 59", "at most 60 dice"),
        ("5 4 push 3 --cup 44 --unseen 5", "under your cup"),
        ("5 4", "--unseen"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(cli, arguments, cause):
    result = cli("odds", *arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
