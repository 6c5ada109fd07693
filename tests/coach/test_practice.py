"""Drills: fresh positions of one kind, and one's own mistakes."""

import io
from itertools import islice

import pytest

from dicewise import coach, pig
from dicewise.michigan import Bid, Challenge, Exact, Game, SeededDice, write_records


def first(count, rules=None, **options):
    return [*islice(coach.practice(rules, seed=1, **options), count)]


def good_moves(position):
    """Among the calls, and the lowest bid on each face."""
    legal = position.view.legal
    lowest = {bid.face: bid for bid in reversed(legal.bids)}.values()
    judged = (coach.judge(position, move).played for move in [*legal.calls, *lowest])
    return {choice.move for choice in judged if not choice.is_marked_down}


def test_in_a_fresh_position_one_move_is_clearly_best_and_a_seed_repeats_it():
    (position,) = first(1, "perudo", players=3)
    (best,) = coach.hint(position).options
    assert (good_moves(position) <= {best.move}, position.view.players) == (True, 3)
    assert [position] == first(1, "perudo", players=3)


@pytest.mark.parametrize(
    ("options", "fits"),
    [
        ({"only": "openings"}, lambda view: not view.history),
        ({"only": "Palifico"}, lambda view: view.special and view.rules.name == "perudo"),
        (
            {"only": "palifico", "dice": [2, 1, 1]},
            lambda view: view.dice == (2, 1, 1) and view.special,
        ),
        ({"only": "last die", "rules": "dudo"}, lambda view: len(view.cup) == 1),
        ({"dice": [2, 1, 3], "rules": "michigan-full"}, lambda view: view.dice == (2, 1, 3)),
    ],
)
def test_practice_is_narrowed_to_one_kind_of_turn(options, fits):
    views = [position.view for position in first(3, **options)]
    assert all(view.legal and fits(view) for view in views)
    assert len(set(views)) > 1


@pytest.mark.parametrize(
    ("only", "call"), [("challenge-or-raise", Challenge), ("wasting-the-exact", Exact)]
)
def test_a_drill_has_turns_where_the_call_is_right_and_turns_where_it_is_wrong(only, call):
    answers = set()
    for position in first(6, "perudo", only=only, players=3):
        is_right = isinstance(coach.hint(position).options[0].move, call)
        assert any(isinstance(move, call) for move in position.view.legal.calls)
        assert {isinstance(move, call) for move in good_moves(position)} <= {is_right}
        answers.add(is_right)
    assert answers == {True, False}


def test_a_pig_habit_is_drilled_where_the_solution_has_a_clear_choice():
    solution, states = pig.solve("piglet"), first(12, "piglet", only="holding-too-soon")
    advice = [solution.advise(*state.position) for state in states]
    assert all(abs(each.roll - each.hold) > 0.001 for each in advice)
    assert {each.action for each in advice} == {"roll", "hold"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--only opening", "Did you mean 'openings'"),
        ("--only palifico --rules dudo", "Dudo has no palifico rounds. Try that drill in perudo"),
        ("--only palifico --players 2", "only with three players or more"),
        ("--only palifico --dice 2 2 2", "one of the players has one die"),
        ("--only missing-exact-calls --rules perudo --dice 1 1", "only with three players"),
        ("--only last-die --dice 3 1", "on your last die, 1 and not 3"),
        ("--only holding-too-late --rules perudo", "Perudo has no holds"),
        ("--only openings --rules pig", "has no bids"),
        ("--rules pig --dice 1 1", "no dice of their own"),
        ("--dice 1 2 --players 3", "each of the 3 players, not of 2"),
        ("--dice 7 1", "dice"),
        ("--dice 3", "players"),
        ("--dice a,b", "a number for each player"),
    ],
)
def test_a_drill_that_cannot_be_set_gets_its_reason(cli, arguments, cause):
    refused = cli("practice", *arguments.split())
    assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr


def test_the_command_scores_a_good_move_but_not_one_found_with_a_hint(cli, monkeypatch):
    positions = first(2, "dudo", only="openings", dice=[1, 2])
    one, two = (coach.hint(position).options[0].move for position in positions)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{one}\nhint\n{two}\nquit\n"))
    told = cli(
        *["practice", "--rules", "dudo", "--only", "openings", "--dice", "1", "2", "--seed", "1"]
    ).stdout
    assert (told.count(": best."), "a good move in 1 of 2" in told) == (2, True), told


def test_ones_own_mistakes_are_narrowed_too(cli, tmp_path):
    game = Game(["Ann", "Bo"], rules="dudo", first=0, source=SeededDice(1))
    game.play(Bid(10, 6))
    write_records(path := tmp_path / "game.jsonl", [game.record])
    assert "Game 1, move 1.1" in cli("practice", path, "--only", "openings").stdout
    assert "No move of that kind" in cli("practice", path, "--only", "last-die").stdout
