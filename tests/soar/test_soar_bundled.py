"""The bundled agent. benchmarks/soar_strength.py measures how well it plays."""

import re
from fractions import Fraction

import pytest

from dicewise.agents import RandomAgent, play_game
from dicewise.michigan import Bid, Challenge, Exact, Forfeit, Pass

# Writes each bid and call that the agent weighs, and its chance.
SPY = """sp {spy (state <s> ^operator <o> +) (<o> ^name <name> ^kind <kind> ^chance <p>)
    -{(<o> ^count)} --> (write (crlf) |> | <name> | | <kind> | | <p> (crlf))}
sp {spy*bid (state <s> ^operator <o> +) (<o> ^kind plain ^count <n> ^value <v> ^chance <p>)
    --> (write (crlf) |> | <n> | | <v> | | <p> (crlf))}"""
PARTS = ["heuristics", "probabilities", "model"]


@pytest.fixture
def chances(start, said):
    def weigh(view, off=()):
        lines, _ = said(start(off=off, commands=[SPY]), view)
        return {line.rpartition(" ")[0]: float(line.split()[-1]) for line in lines}

    return weigh


@pytest.mark.parametrize("off", [[], *([part] for part in PARTS), PARTS], ids=str)
def test_it_never_forfeits_whatever_is_switched_off(start, off, caplog):
    player = start(off=off)
    tables = [(2, 6, "michigan"), (4, 2, "michigan-full"), (3, 3, "michigan-full")]
    for seed, (seats, dice, rules) in enumerate([*tables, (10, 1, "michigan-full")]):
        others = [RandomAgent() for _ in range(seats - 1)]
        record = play_game([player, *others], dice=dice, rules=rules, seed=seed)
        assert not any(isinstance(s.call.move, Forfeit) for s in record.replay().showdowns)
    assert not caplog.records


@pytest.mark.parametrize("standing", [Bid(2, 4), Bid(3, 6), Bid(2, 1), Bid(9, 2)], ids=str)
def test_without_the_model_its_chances_are_the_exact_odds(chances, table, standing):
    cups = [[1, 2, 4], [3, 3, 6], [1, 5, 5]]
    view = table(cups, (Bid(1, 3, (3,)), [2, 2]), standing, first=1).view(0)
    expected = {"challenge bid": 1 - view.odds(standing).true, "pass bluff": Fraction(0)}
    expected["exact bid"] = view.odds(standing).exact
    for face in range(1, 7):
        for bid in [bid for bid in view.legal.bids if bid.face == face][:2]:
            expected[f"{bid.count} {face}"] = view.odds(bid).true
    assert chances(view, off="model") == pytest.approx(expected, abs=1e-4)


def test_the_model_believes_a_bidder_until_they_roll_again(chances, table):
    cups = [[2, 2, 3, 4, 6], [1, 2, 5, 5, 5]]
    bid = table(cups, Bid(3, 5), first=1).view(0)
    rolled = table(cups, Bid(2, 5), Bid(2, 6), (Bid(3, 5, (2,)), [3] * 4), first=1).view(0)
    assert chances(bid)["challenge bid"] < 1 - bid.odds(Bid(3, 5)).true - 0.1
    fair = 1 - rolled.odds(Bid(3, 5)).true
    assert chances(rolled)["challenge bid"] == pytest.approx(fair, abs=1e-4)


@pytest.mark.parametrize(
    ("cups", "moves", "best"),
    [
        ([[2, 3, 4], [5, 5, 5]], [Bid(4, 6)], Challenge(1)),
        ([[3, 3, 3], [1, 1, 1]], [Bid(5, 3)], Pass()),
        ([[2, 3, 4], [2, 3, 5]], [(Bid(1, 2, (2, 3)), [5]), Bid(1, 4), Pass()], Challenge(1)),
        ([[2, 3, 4, 6, 6, 6], [6] * 6], [(Bid(8, 6, (6,) * 5), [2])], Bid(9, 6, (6, 6, 6))),
    ],
    ids=["challenge", "pass", "challenge-a-pass", "push"],
)
def test_it_finds_the_plain_best_move(start, table, cups, moves, best):
    assert start().act(table(cups, *moves, first=1).view(0)) == best


def test_it_calls_exact_when_that_is_likeliest(start, table):
    # It holds two ones, and the other player's single die is a one only one time in six.
    state = table([[2, 2, 2], [3, 3, 3]], *[Forfeit(""), [[2, 2], [3] * 3], Bid(1, 2)])
    state = state.play(Forfeit("")).deal([[2, 2], [3, 3]]).play(Forfeit("")).deal([[1, 1], [3]])
    state = state.play(Bid(1, 6)).play(Pass()).play(Bid(2, 1))
    assert start(off="model").act(state.view(0)) == Exact()


def test_only_the_rules_meant_for_it_are_open_to_learning(start):
    names = re.findall(r"^sp \{(\S+)", start().learned_rules(), re.MULTILINE)
    assert names
    assert all(name.startswith(("learning*value*", "reasons*")) for name in names)
