"""A decision as a player studies it: its moves, its groups of cups, and what it gives away."""

import json
from itertools import product

import pytest

from dicewise.equilibrium import Endgame, EquilibriumAgent, shipped_solution
from dicewise.michigan import Bid, State


def grid_of(rules, after=(), dice=(5, 5)):
    return shipped_solution(Endgame(dice=dice, rules=rules)).grid(after)


def test_groups_and_reads_are_what_the_agent_does_over_every_roll():
    line, agent = [Bid(1, 6), Bid(2, 4)], EquilibriumAgent()

    def policy(cup, made):
        state = State.new(dice=2, rules="perudo").deal([cup, cup])
        for move in line[:made]:
            state = state.play(move)
        return agent.policy(state.view(state.turn))

    rolls = list(product(range(1, 7), repeat=2))
    held = [{roll: policy(roll, seat).get(line[seat], 0) for roll in rolls} for seat in (0, 1)]
    grid = grid_of("perudo", line, (2, 2))
    for read, weights in zip(grid.reads, held, strict=True):
        sums = [sum(w * roll.count(face) for roll, w in weights.items()) for face in range(1, 7)]
        assert read.expected == pytest.approx([s / sum(weights.values()) for s in sums], abs=1e-6)

    total = sum(held[0].values())
    assert [group.dice for group in grid.groups()] == [0, 1, 2]
    for group in grid.groups():
        own = {r: w for r, w in held[0].items() if r.count(4) + r.count(1) == group.dice}
        made = [sum(w * policy(r, 2).get(move, 0) for r, w in own.items()) for move in grid.moves]
        assert group.held == pytest.approx(sum(own.values()) / total, abs=1e-6)
        assert group.shares == pytest.approx([m / sum(own.values()) for m in made], abs=1e-6)
    row = grid.moves.index(Bid(2, 6))
    bluffs = (w * policy(r, 2).get(Bid(2, 6), 0) for r, w in held[0].items() if not {1, 6} & {*r})
    assert grid.shares_by_matching[row, 0] == pytest.approx(sum(bluffs) / total, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "after", "name", "cups"),
    [
        ("perudo", "3 6", "sixes or pacos", 56),
        ("perudo", "3 6, 2 1", "pacos", 126),
        ("liars-dice", "2 6", "sixes", 126),
        ("chui-niu", "3 6, 4 5", "fives or ones", 56),
        ("chui-niu", "3 1, 4 5", "fives", 126),
    ],
)
def test_cups_are_grouped_by_the_dice_that_count_just_now(rules, after, name, cups):
    groups = grid_of(rules, after).groups()
    assert (groups[0].faces, len(groups[0].columns)) == (name, cups)
    assert sorted(column for group in groups for column in group.columns) == list(range(252))


def test_a_move_that_is_never_made_gives_nothing_away():
    grid = grid_of("perudo", "1 2")
    assert "never plays this line" in str(grid)
    assert [*map(str, grid.reads)] == [
        "The opener has given nothing away.",
        "The responder has not moved yet.",
    ]


def test_after_a_push_the_read_is_of_the_new_cup():
    read = grid_of("michigan", "2 5 push 5", (2, 1)).reads[0]
    assert read.expected == pytest.approx([1 / 6] * 6)
    assert "has pushed" in str(read)


def test_the_command_shows_moves_groups_reads_and_one_groups_cups(cli):
    asked = "perudo", "--dice", 5, 5, "--shipped", "--after", "3 6, 4 2", "--face", 6
    lines = cli("equilibrium", *asked, "--holding", 5).stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(line.startswith("dudo ") for line in lines) == 2
    assert any(line.startswith("sixes or pacos ") for line in lines)
    assert any(line.startswith("The responder last bid four twos") for line in lines)
    cups = sorted(line[:5] for line in lines if line[:5].isdigit())
    assert cups == ["11111", "11116", "11166", "11666", "16666", "66666"]


def test_the_command_takes_lives(cli):
    def value(*lives):
        asked = "chui-niu", "--dice", 5, 5, "--shipped", "--json", "--lives", *lives
        return json.loads(cli("equilibrium", *asked).stdout)["value"]

    # The opener must win two rounds running, and the loser of the first opens the second.
    one_round = value(1, 1)
    assert value(1, 2) == pytest.approx(one_round * (1 - one_round))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["perudo", "--shipped", "--face", 7], "faces run from 1 to 6"),
        (["perudo", "--shipped", "--holding", 2], "1 die cannot hold 2"),
        (["perudo", "--json", "--face", 2], "no effect on the JSON"),
        (["perudo", "--lives", 1, 1], "lives"),
        (["chui-niu", "--lives", 4, 1], "lives"),
        (["openspiel", "--lives", 1, 1], "one round"),
        (["perudo", "--cheat-sheet", "--dice", 2, 2], "no effect on a cheat sheet"),
        (["michigan", "--cheat-sheet"], "no cheat sheet for michigan"),
    ],
)
def test_the_command_refuses(cli, arguments, cause):
    done = cli("equilibrium", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
