"""Any position, as a player tells it."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import InputError, coach
from dicewise.agents import OddsAgent, RandomAgent, play_game
from dicewise.michigan import Action, Bid, Pass
from tests.mixtures import mixtures, starts

POSITION = "--cup", 44166, "--dice", 5, 4, 3


@settings(max_examples=30)
@given(starts(5), mixtures(), st.integers(0, 10**6))
def test_every_turn_of_a_game_can_be_typed_back_in(start, rules, seed):
    agents = [RandomAgent() if seat % 2 else OddsAgent() for seat in range(len(start))]
    for state in play_game(agents, dice=start, rules=rules, seed=seed).states():
        for seat in () if state.turn is None else (state.turn, *state.interrupters[:1]):
            view = state.view(seat)
            typed = coach.as_typed(view)
            options = {name: typed[name] for name in typed.keys() - {"game", "rules", "words"}}
            read = coach.read_position(rules, **options).view
            assert read.remaining[:2] == (
                view.remaining[seat],
                view.remaining[view.seat_after(seat)],
            )
            assert read.may_interrupt == view.may_interrupt
            assert (read.cup, sorted(read.seen), read.wild) == (
                view.cup,
                sorted(view.seen),
                view.wild,
            )
            if view.legal:
                assert replace(read.legal, challenge=()) == replace(view.legal, challenge=())
            assert [a.move for a in read.challengeable] == [a.move for a in view.challengeable]


@pytest.mark.parametrize(
    "moves",
    [
        "2x3, 3x4 push 41, pass",
        "2X3 3×4 push 4 1 PASS",
        "two threes; three fours, push 4, 1 then pass,",
        "Ann: 2 3\nBo: bid three 4's pushing a four and a one\nCy: p",
        "２x３ → 3 x 4 p 1 4 → pass",
        [Bid(2, 3), "3 4 push 1 4", Pass()],
    ],
)
def test_moves_are_read_as_people_type_them(moves):
    view = coach.read_position(cup="4 4 1 6 6", dice=[5, 4, 3, 2], moves=moves).view
    assert view.history == (Action(1, Bid(2, 3)), Action(2, Bid(3, 4, (1, 4))), Action(3, Pass()))


@settings(max_examples=200)
@given(st.text("0123456789x ,;:pushac-", max_size=30))
def test_any_text_is_a_round_or_is_refused(moves):
    try:
        assert coach.read_position(cup="123", dice=[3, 3], moves=moves).view.turn == 0
    except InputError:
        return


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--moves", "3x4, 2x3"], "Move 2, '2x3' by Player 3: After three fours, bid at least"),
        (["--moves", "13x4"], "Move 1, '13x4' by Player 3: There are 12 dice in play"),
        (["--moves", "2x3, liar"], "Move 2, 'liar' by Player 3: It would end the round"),
        (["--moves", "2x3 push 333"], "keeps at least one die hidden"),
        (["--moves", "2x3 push 3333"], "That cup holds only 3 dice"),
        (["--moves", "2x3 push 9"], "faces 1 to 6"),
        (["--moves", "2x3 push 3, 2x4, 2x5"], "have pushed 1, so your cup holds 4, not 5"),
        (["--moves", "2x3, " * 501], "No round has more than 500 moves"),
        (["perudo", "--moves", "2x1"], "first bid may not be on pacos"),
        (["perudo", "--palifico"], "one with a last die"),
        (["dudo", "--exacts-spent", "2"], "Nobody has an exact to spend in Dudo"),
        (["--exacts-spent", "4"], "The players run from 1, which is you, to 3"),
        (["--lives", "3,2,1"], "michigan has no lives"),
        (["chui-niu", "--lives", "3,2"], "each of the 3 players, not of 2"),
        (["chui-niu", "--lives", "3,0,1"], "leave out the rest"),
        (["chui-niu", "--moves", "3x4"], "open with at least four fours"),
        (["perudo", "--turn", 4], "to 3: not 4"),
        (["perudo", "--turn", 2], "Off turn, you have nothing to decide"),
        (["--special"], "no special or palifico rounds"),
        (["--starting-dice", 4], "Nobody has more than 4 dice"),
        (["--cup", 4417], "faces from 1 to 6"),
        (["--dice", 0], "leave out the rest"),
        (["--move", "13 6"], "There are 12 dice in play"),
        (["--opponents", "liar"], "Choose unknown, honest, bluffer, champion or perfect"),
        (["pig"], "use dicewise advise"),
    ],
)
def test_an_impossible_position_is_refused_by_its_move_and_its_rule(cli, arguments, cause):
    refused = cli(
        "hint", *arguments[: len(arguments) % 2], *POSITION, *arguments[len(arguments) % 2 :]
    )
    assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr


def test_the_command_gives_the_librarys_hint_and_says_what_it_assumed(cli):
    asked = *POSITION, "--moves", "2x3, 5x4"
    position = coach.read_position(cup=(4, 4, 1, 6, 6), dice=(5, 4, 3), moves="2x3, 5x4")
    found = json.loads(cli("hint", *asked, "--json").stdout)
    assert found == json.loads(json.dumps(coach.hint(position).to_json()))
    assert "nobody has spent their exact" in found["assumed"]
    shown = [option["move"] for option in found["options"] + found["others"]]
    assert ({"challenge": 2} in shown, {"exact": True} in shown) == (True, True)
    assert any("bid" in move for move in shown)
    told = cli("hint", *asked, "--move", "liar", "--exacts-spent", "you").stdout
    two_of_seven = 1 - Fraction(2, 3) ** 7 - 7 * Fraction(1, 3) * Fraction(2, 3) ** 6
    assert f"needs 2 of the 7 dice that you cannot see: {float(two_of_seven):.1%} by the" in told
    assert ("lose a die  win the game" in told, "call exact" in told) == (True, False)
    for each in ["honest", "bluffer"], ["honest,bluffer"], ["honest", "--opponents", "bluffer"]:
        told = cli("hint", *asked, "--opponents", *each).stdout
        assert "Player 2 is honest; Player 3 is given to bluffing" in " ".join(told.split())
