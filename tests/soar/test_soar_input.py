"""Soar rules read each part of the input link, on the real kernel."""

import pytest

from dicewise.michigan import Bid, Challenge, Exact, Forfeit, Pass

CUPS = [[1, 4, 4], [2, 3, 6], [5, 5, 5]]

# For each fact: its conditions on the link <in>, and what to write.
FACTS = {
    "state": ("(<in> ^state <x>) (<x> ^special <a> ^inprogress <b>)", "<a> <b>"),
    "no-bid": ("(<in> ^state.last-bid nil)", ""),
    "status": ("(<in> ^players.mystatus <a>)", "<a>"),
    "player": (
        "(<in> ^players.player <p>) (<p> ^id {<a> >= 0} ^name <b> ^exists <c> "
        "^cup.count {<d> >= 0} ^pushed.count {<e> >= 0})",
        "<a> <b> <c> <d> <e>",
    ),
    "die": (
        "(<in> ^players.player <p>) (<p> ^id <a> ^{<b> << cup pushed >>}.die.face {<c> > 0})",
        "<a> <b> <c>",
    ),
    "totals": (
        "(<in> ^players.player <p>) (<p> ^id <a> ^{<b> << cup pushed >>}.totals <t>) "
        "(<t> ^|1| {<c> >= 0} ^|2| <d> ^|3| <e> ^|4| <f> ^|5| <g> ^|6| <h>)",
        "<a> <b> <c> <d> <e> <f> <g> <h>",
    ),
    "who": (
        "(<in> ^players <ps>) (<ps> ^{<a> << me current victor >>} <p> ^player <p>) (<p> ^id <b>)",
        "<a> <b>",
    ),
    "can": ("(<in> ^affordances.action <x>) (<x> ^name <a> ^available true)", "<a>"),
    "cannot": ("(<in> ^affordances.action <x>) (<x> ^name <a> ^available false)", "<a>"),
    "target": (
        "(<in> ^affordances.action <x> ^players.player <p>) (<x> ^name <a> ^target <p>) "
        "(<p> ^id <b>)",
        "<a> <b>",
    ),
    "move": (
        "(<s> ^history <h>) (<h> ^place <a> ^node <m>) (<m> ^action <b> ^player <p>) "
        "(<in> ^players.player <p>) (<p> ^id <c>)",
        "<a> <b> <c>",
    ),
    "bid": (
        "(<s> ^history <h>) (<h> ^place <a> ^node <m>) (<m> ^multiplier <b> ^face <c>)",
        "<a> <b> <c>",
    ),
    "last-bid": (
        "(<s> ^history <h>) (<h> ^place <a> ^node {<m> <> nil}) (<in> ^state.last-bid <m>)",
        "<a>",
    ),
    "end": ("(<s> ^{<a> << history rounds >>} <h>) (<h> ^place <b> ^node nil)", "<a> <b>"),
    "round": (
        "(<s> ^rounds <h>) (<h> ^place <a> ^node <r>) (<r> ^id <b> ^action <c> ^player <p>) "
        "(<in> ^players.player <p>) (<p> ^id <d>)",
        "<a> <b> <c> <d>",
    ),
    "result": ("(<s> ^rounds.node <r>) (<r> ^id <a> ^result <b>)", "<a> <b>"),
    "accused": (
        "(<s> ^rounds.node <r>) (<r> ^id <a> ^target <p>) (<in> ^players.player <p>) (<p> ^id <b>)",
        "<a> <b>",
    ),
}
REPORTER = """
sp {sleep (state <s> ^in.state <x> ^out <out>) --> (<out> ^sleep <z>)}
sp {head (state <s> ^in.{<list> << history rounds >>} <node>)
--> (<s> ^<list> <h>) (<h> ^place 0 ^node <node>)}
sp {walk (state <s> ^{<list> << history rounds >>} <h>) (<h> ^place <n> ^node.next <node>)
--> (<s> ^<list> <i>) (<i> ^place (+ <n> 1) ^node <node>)}
""" + "\n".join(
    f"sp {{fact*{name} (state <s> ^in <in>) {conditions} --> "
    f"(write (crlf) |> {name} | {' | | '.join(values.split())} (crlf))}}"
    for name, (conditions, values) in FACTS.items()
)


@pytest.fixture
def facts(agent, said):
    """What the reporter finds on the link: for each kind of fact, the values in order."""
    reporter = agent(REPORTER)

    def read(view):
        reporter.new_game(1)
        found = {name: [] for name in FACTS}
        for line in sorted(said(reporter, view)[0]):
            name, _, values = line.partition(" ")
            found[name].append(values.strip())
        return found

    return read


def test_a_new_game_has_empty_lists_and_only_the_own_cup(facts, table):
    found = facts(table(CUPS).view(0))
    assert {name: values for name, values in found.items() if values} == {
        "state": ["false true"],
        "no-bid": [""],
        "status": ["play"],
        "player": ["0 seat-0 true 3 0", "1 seat-1 true 3 0", "2 seat-2 true 3 0"],
        "die": ["0 cup 1", "0 cup 4", "0 cup 4"],
        "totals": ["0 cup 1 0 0 2 0 0", *(f"{seat} pushed 0 0 0 0 0 0" for seat in range(3))],
        "who": ["current 0", "me 0"],
        "can": ["bid", "pass"],
        "cannot": ["accept", "challenge", "exact", "push"],
        "end": ["history 0", "rounds 0"],
    }


def test_history_is_newest_first_with_a_push_of_its_own(facts, table):
    found = facts(table(CUPS, Bid(1, 4), (Bid(2, 6, (6,)), [1, 1]), Pass()).view(0))
    assert found["move"] == ["0 pass 2", "1 push 1", "2 bid 1", "3 bid 0"]
    assert found["bid"] == ["2 2 6", "3 1 4"]
    assert (found["last-bid"], found["end"]) == (["2"], ["history 4", "rounds 0"])
    assert found["can"] == ["bid", "challenge", "exact", "pass"]
    assert found["target"] == ["challenge 1", "challenge 2"]
    assert "1 seat-1 true 2 1" in found["player"]
    assert found["die"] == ["0 cup 1", "0 cup 4", "0 cup 4", "1 pushed 6"]
    assert "1 pushed 0 0 0 0 0 1" in found["totals"]


def test_nothing_is_available_off_turn(facts, table):
    found = facts(table(CUPS, Bid(1, 4)).view(0))
    assert (found["can"], found["target"], found["who"]) == ([], [], ["current 1", "me 0"])


def test_bid_is_unavailable_when_no_legal_bid_is_left(facts, table):
    assert facts(table(CUPS, Bid(9, 1)).view(1))["can"] == ["challenge", "exact", "pass"]


def test_rounds_tell_each_kind_of_ending(facts, table):
    short = [[1, 4], [2, 3, 6], [5, 5, 5]]
    state = table(
        CUPS,
        *(Bid(3, 4), Exact(), CUPS),  # Three fours: right.
        *(Pass(), Pass(), Challenge(2), short),  # Seat 2 has three fives: wrong.
        *(Forfeit("crashed"), [[1], *short[1:]]),
        *(Bid(7, 2), Challenge(0), [[], *short[1:]]),
    )
    found = facts(state.view(0))
    assert found["round"] == ["0 3 challenge 1", "1 2 illegal 0", "2 1 challenge 0", "3 0 exact 1"]
    assert found["result"] == ["0 success", "1 failure", "3 success"]
    assert found["accused"] == ["1 2", "3 0"]
    assert (found["status"], found["state"]) == (["lost"], ["false true"])
    assert found["player"][0] == "0 seat-0 false 0 0"


def test_the_last_look_names_the_victor(facts, table):
    state = table([[2], [3]], Bid(2, 6), Challenge(0))
    winner, loser = facts(state.view(1)), facts(state.view(0))
    assert (winner["status"], loser["status"]) == (["won"], ["lost"])
    assert winner["who"] == ["current 1", "me 1", "victor 1"]
    assert (winner["state"], winner["can"]) == (["false false"], [])


def test_a_special_round_is_flagged(facts, table):
    assert facts(table([[2], [3], [4]], rules="michigan-full").view(1))["state"] == ["true true"]


def test_each_link_is_new_so_a_note_on_the_last_is_gone(agent, said, table):
    scribbler = agent("""
        sp {note :o-support (state <s> ^in.state <x>) (<x> -^noted)
        --> (<x> ^noted true) (write (crlf) |> fresh| (crlf))}""")
    view = table(CUPS).view(1)
    assert [said(scribbler, view)[0] for _ in range(3)] == [["fresh"]] * 3
