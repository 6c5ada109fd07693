"""Soar rules send each command, on the real kernel."""

import pytest

from dicewise.agents import OddsAgent, play_game
from dicewise.michigan import Bid, Challenge, Exact, Forfeit, Pass, SeededDice

CUPS = [[1, 4, 4], [2, 3, 6]]
BID = "(<out> ^bid <b>) (<b> ^multiplier 2 ^face 4)"
PUSH = "(<out> ^push <p>) (<p> ^die.face 4 ^die.face 1)"
STATUS = """
sp {status (state <s> ^out.<name>.status <status>)
--> (write (crlf) |> | <name> | | <status> (crlf))}
"""


def on_turn(action):
    return f"sp {{move (state <s> ^turn <t> ^out <out>) --> {action}}}\n"


def after_bid(action):
    return f"""
        sp {{bid-made (state <s> ^in.affordances.action <a>) (<a> ^name push ^available true)
        --> (<s> ^may-push <t>)}}
        sp {{sleep (state <s> ^off <t> ^out <out> ^in.affordances.action <a>)
            (<a> ^name push ^available false) --> (<out> ^sleep <z>)}}
        sp {{push (state <s> ^may-push <t> ^out <out>) --> {action}}}"""


@pytest.fixture
def view(table):
    """Seat 0 holds 1 4 4, and faces a bid of one three."""
    return table(CUPS, Bid(1, 3), first=1).view(0)


@pytest.mark.parametrize(
    ("rules", "move"),
    [
        (on_turn(BID), Bid(2, 4)),
        (on_turn(BID) + after_bid(PUSH), Bid(2, 4, (1, 4))),
        (on_turn(BID + PUSH), Bid(2, 4, (1, 4))),
        (on_turn(BID + "(<out> ^sleep <z>)") + after_bid(PUSH), Bid(2, 4)),
        (on_turn("(<out> ^challenge.target 1)"), Challenge(1)),
        (on_turn("(<out> ^exact <e>)"), Exact()),
        (on_turn("(<out> ^pass <e>)"), Pass()),
    ],
    ids=["bid", "push", "both-at-once", "bid-and-sleep", "challenge", "exact", "pass"],
)
def test_each_command_makes_its_move(agent, view, rules, move):
    assert agent(rules).act(view) == move


def test_before_the_push_the_bid_is_in_history_and_the_turn_has_moved_on(agent, said, view):
    witness = """
        sp {witness (state <s> ^may-push ^in <in>)
           (<in> ^players.current.id <next> ^players.me <me> ^history <m> ^state.last-bid <m>)
           (<m> ^player <me> ^multiplier <n> ^face <f>)
        --> (write (crlf) |> | <next> | | <n> | | <f> (crlf))}"""
    assert said(agent(on_turn(BID) + after_bid(PUSH) + witness), view)[0] == ["1 2 4"]


def test_no_push_is_offered_with_one_hidden_die(agent, table):
    assert agent(on_turn(BID) + after_bid(PUSH)).act(table([[4], [2]]).view(0)) == Bid(2, 4)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (on_turn("(<out> ^bid <b>) (<b> ^multiplier 1 ^face 2)"), "After one three, bid at least"),
        (on_turn("(<out> ^bid <b>) (<b> ^multiplier 2.5 ^face 2)"), "^multiplier, which is an int"),
        (on_turn("(<out> ^bid.multiplier 2)"), "needs one ^face"),
        (on_turn("(<out> ^challenge.target 0)"), "Nobody challenges their own move"),
        (on_turn("(<out> ^accept <a>)"), "'accept' is not a command"),
        (on_turn("(<out> ^pass <a> ^exact <b>)"), "A turn has one move"),
        (on_turn(PUSH), "A push comes once, straight after"),
        (on_turn(BID) + after_bid("(<out> ^push.die.face 6)"), "only dice that are under your cup"),
        (on_turn(BID) + after_bid("(<out> ^push <p>)"), "one or more of ^die"),
        (on_turn("(<out> ^sleep <z>)"), "slept without moving"),
        (on_turn("(halt)"), "halted"),
        (on_turn("(interrupt)"), "interrupted"),
        ("", "proposed no operator"),
    ],
    ids=lambda value: "" if "-->" in value else value,
)
def test_a_fault_on_turn_is_a_forfeit_with_its_reason(agent, view, rules, reason):
    move = agent(rules).act(view)
    assert isinstance(move, Forfeit)
    assert reason in move.reason


@pytest.mark.parametrize(("target", "status"), [(1, "complete"), (0, "error")])
def test_a_command_is_marked(agent, said, table, view, target, status):
    rules = (
        f"sp {{move :o-support (state <s> ^turn ^out <o>) --> (<o> ^challenge.target {target})}}"
    )
    player = agent(rules + STATUS)
    player.act(view)
    assert f"challenge {status}" in said(player, table(CUPS, first=1).view(0))[0]


def test_a_command_off_turn_is_marked_and_costs_nothing(agent, said, table, view, caplog):
    hasty = """
        sp {sleep (state <s> ^off <t> ^out <out>) (<out> ^exact.status) --> (<out> ^sleep <z>)}
        sp {hasty :o-support (state <s> ^off ^out <out>) (<out> -^exact) --> (<out> ^exact <e>)}"""
    player = agent(on_turn("(<out> ^pass <p>)") + hasty + STATUS)
    assert "exact error" in said(player, table(CUPS, first=1).view(0))[0]
    assert player.act(view) == Pass()
    player.new_game(2)
    player.observe(table(CUPS, first=1).view(0))
    assert "sent 'exact' out of turn" in caplog.text


def test_a_sleep_that_ends_the_last_look_is_no_fault_on_the_next_turn(agent, table, view):
    # It sleeps after every challenge, even one that leaves it on turn.
    player = agent("""
        sp {challenge :o-support (state <s> ^turn ^out <out> ^in.history.player.id <id>)
        --> (<out> ^challenge.target <id>) (<s> ^tired true)}
        sp {rest :o-support (state <s> ^tired true ^in.history nil ^out <out>)
        --> (<out> ^sleep <z>)}
        sp {rested :o-support (state <s> ^tired true ^out.sleep.status) --> (<s> ^tired true -)}
        sp {open (state <s> ^turn <t> -^tired ^in.history nil ^out <out>) --> (<out> ^pass <p>)}""")
    assert player.act(view) == Challenge(1)
    state = table(CUPS, Bid(1, 3), Challenge(1), [[1, 4], CUPS[1]], first=1)
    assert state.turn == 0
    assert player.act(state.view(0)) == Pass()


def test_an_agent_looks_off_turn_and_once_the_game_is_over(agent):
    diarist = agent(
        on_turn("(<out> ^pass <p>)")  # With one die it may not, and so it loses.
        + """
        sp {note :o-support (state <s> ^off ^in.players.mystatus <status>) --> (<s> ^saw <status>)}
        sp {stop (state <s> ^saw lost) --> (halt)}"""
    )
    seed = next(seed for seed in range(100) if SeededDice(seed).first(2) == 1)
    record = play_game([diarist, OddsAgent()], dice=1, seed=seed)
    assert record.replay().winner == 1
    memory = diarist.command("print s1")
    assert "^saw play" in memory
    assert "^saw lost" in memory
