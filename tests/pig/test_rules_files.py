import json
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from dicewise import InputError, pig

EXAMPLE = Path(__file__).parents[2] / "examples" / "greedy-pig.toml"
BUST = "[[outcomes]]\nbust = true\n"
COIN = f"goal = 3\n{BUST}[[outcomes]]\npoints = 1\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "mine.toml"

    def read(text, goal=None, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return pig.load_rules(path, goal)

    return read


def test_the_example_says_what_its_comments_say():
    rules = pig.load_rules(str(EXAMPLE))
    assert (str(rules), rules.wipe * 12, rules.bust * 12) == ("greedy-pig to 50", 1, 2)
    assert [(points, chance * 12) for points, chance in rules.gains] == [(4, 5), (8, 3), (20, 1)]


def test_piglet_from_a_file_has_the_known_value(load):
    solution = pig.solve(load(COIN), exact=True)
    assert (solution.rules.name, solution.first_player_wins_exact) == ("mine", Fraction(6, 11))


def test_a_given_goal_replaces_or_stands_in_for_the_file_s(load):
    assert load(COIN, 7).goal == load(COIN.removeprefix("goal = 3"), 7).goal == 7


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(load, encoding, newline):
    text = f'name = "dé"\n{COIN}'
    assert load(text.replace("\n", newline), encoding=encoding) == load(text)


@pytest.mark.parametrize("weight", ["0.1", "1e-1", '"0.1"', '"1/10"', '" 2 / 20 "'])
def test_weights_are_exact(load, weight):
    assert load(f"{COIN}weight = {weight}").bust == Fraction(10, 11)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"\[\[outcomes\]\]"),
        (f"goal = 3\n{BUST}", "never end"),
        (COIN.removeprefix("goal = 3"), "no goal"),
        (f"{COIN}goal = 5", "Outcome 2: `goal` belongs at the top"),
        (f"format = 2\nnew = 1\n{COIN}", "reads format 1, not 2"),
        (f"{COIN}wieght = 2", "Outcome 2: .* Did you mean 'weight'"),
        (f"{COIN}bust = true", "exactly one of"),
        (f'{COIN}wipe = "no"', "true or false"),
        (f"{COIN}weight = 1/6", 'line 6.*"1/6"'),
        (f"{COIN}weight = 0,5", "decimal point"),
        (f"{COIN}wipe = True\n", "small letters"),
        (f"{COIN}weight = 0", "more than 0"),
        (f'{COIN}weight = "1/0"', "A weight is a number"),
        (f"{COIN}weight = nan", "A weight is a number"),
        (f"{COIN}weight = true", "A weight is a number"),
        (f"{COIN}weight = 1e999999999", "A weight is a number"),
        (f"{COIN}weight = 1e-20", "chance of at least"),
        (COIN.replace("points = 1", "points = 0"), "at least 1 point"),
        (COIN.replace("points = 1", "points = 1.5"), "whole number, not 1.5"),
        (COIN.replace("points = 1", "points = 0x" + "f" * 9000), "at most"),
        (COIN.replace("3", "9" * 5000), "too large"),
        ("goal = 3\noutcomes = [1, 2]", "Outcome 1: An outcome is a table"),
        (COIN + BUST * 1000, "at most 1,000 outcomes"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "full stops"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_faulty_file_is_refused_with_the_cause(load, text, message):
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        load(text)


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"Cannot read nowhere\.toml"):
        pig.load_rules("nowhere.toml")


def test_names_and_labels_cannot_drive_a_terminal(load):
    rules = load(f'name = "a\\u001b[2J"\n{COIN}label = "b\\u0007"')
    assert (rules.name + str(rules.outcomes[1])).isprintable()


VALUES = st.recursive(st.booleans() | st.integers() | st.floats() | st.text(max_size=5), st.lists)


@given(
    st.dictionaries(st.sampled_from(["format", "name", "goal", "verb"]), VALUES, max_size=1),
    st.dictionaries(st.sampled_from(["weight", "points", "bust", "wipe", "label"]), VALUES),
)
def test_any_values_give_rules_or_a_plain_refusal(load, top, outcome):
    def lines(table):
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())

    with suppress(InputError):
        text = f"{lines(top)}[[outcomes]]\npoints = 1\n[[outcomes]]\n{lines(outcome)}"
        assert sum(load(text, 5).chances) == 1
