"""What a first agent is told when it goes wrong, and the prompt at which to mend it."""

import subprocess
import sys
from pathlib import Path

import pytest

from dicewise.arena import match
from dicewise.michigan import Bid
from dicewise.soar._stalls import folded

FIRST = Path(__file__).parents[2] / "examples" / "soar" / "first.soar"
BID = "sp {bid (state <s> ^turn ^out <out>) --> (<out> ^bid <b>) (<b> ^multiplier 1 ^face 6)}\n"
TIE = """sp {tie (state <s> ^turn) --> (<s> ^operator <a> + ^operator <b> +)
    (<a> ^name left) (<b> ^name right)}
"""
LOOP = """sp {go (state <s> ^turn -^on) --> (<s> ^operator <o> +) (<o> ^name set)}
sp {set (state <s> ^operator.name set) --> (<s> ^on true)}
sp {back (state <s> ^on true) --> (<s> ^operator <o> +) (<o> ^name clear)}
sp {clear (state <s> ^operator.name clear) --> (<s> ^on true -)}"""
NO_SLEEP = "sp {sleep (state <s> ^never) --> (halt)}"


@pytest.fixture
def opening(table):
    return table([[1, 2], [3, 4]]).view(0)


@pytest.mark.parametrize("then", [NO_SLEEP, "sp {sleep (state <s> ^off) --> (halt)}"])
def test_a_bid_stands_without_sleep_and_that_is_said_once(agent, opening, caplog, then):
    player = agent(BID + then)
    assert [player.act(opening), player.act(opening)] == [Bid(1, 6)] * 2
    assert ["The bid stands" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (TIE, "tied between operators (left and right)"),
        (LOOP, "looped for 500 decision cycles, selecting clear and set"),
        ("sp {p (state <s> ^turn) --> (<s> ^operator <o> +) (<o> ^name idle)}", "selected idle"),
        (BID.replace("^face 6", "^face 6 ^push.die.face 1"), "put ^push inside its bid"),
    ],
    ids=["tie", "loop", "unapplied", "push"],
)
def test_a_forfeit_says_what_the_agent_did(agent, opening, rules, reason):
    assert reason in agent(rules, cycles=500).act(opening).reason


def test_a_match_says_where_a_forfeit_came(kernel, soar_file):
    report = str(match([f"Tie={soar_file(TIE)}", "odds"], games=2, dice=1, seed=1))
    assert "Tie forfeited 2 moves" in report
    assert "first in game 1, round 1, move " in report


def test_an_attribute_that_the_link_lacks_is_named_with_the_nearest(agent, caplog):
    agent(
        "sp {typo (state <s> ^in.state.lastbid <b>) --> (<s> ^a 1)}\n"
        "sp {deep (state <s> ^in.history <m>) (<m> ^next.multipler 2) --> (<m> ^note 1)}\n"
        "sp {fine (state <s> ^in.history.note 1 ^in.players.me.cup.totals.|1| 2) --> (<s> ^a 2)}"
    )
    deep, typo = sorted(caplog.messages)
    assert all(words in deep for words in ("rule deep tests ^multipler", "is ^multiplier."))
    assert all(words in typo for words in ("rule typo tests ^lastbid", "is ^last-bid."))


def test_a_value_that_the_link_never_has_is_named_with_those_that_it_has(agent, caplog):
    agent(
        "sp {flag (state <s> ^in.affordances.action.available yes) --> (<s> ^available yes)}\n"
        "sp {list (state <s> ^in.players.mystatus {<m> << won over >>}) --> (<s> ^a 1)}\n"
        "sp {fine (state <s> ^available yes ^in.state.special <> true) --> (<s> ^a 2)}"
    )
    flag, listed = sorted(caplog.messages)
    assert all(words in flag for words in ("rule flag tests ^available yes", "true and false"))
    assert all(words in listed for words in ("^mystatus over", "play, won or lost"))


def test_the_shipped_agents_test_only_what_the_link_has(start, caplog):
    assert start()._call("misspelt") == start(FIRST)._call("misspelt") == []


def test_writes_are_shown_in_a_match_and_hidden_from_a_person(
    kernel, start, soar_file, opening, caplog
):
    file = soar_file(TIE + "sp {w (state <s> ^turn) --> (write (crlf) |I hold a one|)}")
    start(file).act(opening)
    assert not caplog.messages
    match([str(file), "odds"], games=2, dice=1, seed=1)
    assert {m.partition("writes: ")[2] for m in caplog.messages if "writes: " in m} == {
        "I hold a one"
    }


def test_a_trace_needs_no_record_folds_empty_states_and_shows_commands(kernel, cli, soar_file):
    text = cli("soar", "trace", soar_file(BID + NO_SLEEP), "--seed", 1).stdout
    assert "Sent ^bid (^face 6 ^multiplier 1): complete" in text
    assert text.count("state no-change") <= 2
    assert "more like it" in text
    assert "^history nil" in cli("soar", "link", "--rules", "perudo", "--players", 3).stdout


def test_two_empty_states_are_not_folded():
    trace = "1: ==>S: S2 (state no-change)\n2: ==>S: S3 (state no-change)"
    assert folded(trace) == trace


def test_a_trace_outlives_its_kernel(kernel, cli, soar_file):
    hog = soar_file(
        "sp {seed (state <s> ^turn) --> (<s> ^n x) (write |last words|)}\n"
        "sp {grow (state <s> ^n <n>) --> (<s> ^n (concat <n> <n>))}"
    )
    text = cli("soar", "trace", hog, "--memory-limit", 150, "--move-seconds", 60).stdout
    assert "last words" in text
    assert "Here Soar used more than 150 MB" in text


def debug(agent, *lines, seed=1):
    command = [sys.executable, "-m", "dicewise", "soar", "debug", str(agent), "--seed", str(seed)]
    typed = "".join(f"{line}\n" for line in lines)
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=120)


def test_the_prompt_steps_inspects_and_sources_again(kernel, soar_file):
    file = soar_file(TIE)
    mend = f'output command-to-file "{file}" echo source {FIRST}'
    typed = ["step", "preferences s1 operator", "matches tie", "prnt", "run", mend, "source"]
    done = debug(file, *typed, "run", "next", "quit")
    text = " ".join(done.stdout.split())
    expected = ["(operator tie)", "(left) +", "1 complete matches", "No such command: prnt"]
    expected += ["It tied between", "Sent ^bid", "Sent ^sleep", "You bid one two.", "You leave"]
    places = [text.index(words) for words in expected]
    assert (places, done.returncode) == (sorted(places), 0)


def test_the_prompt_follows_a_push_into_the_next_move(kernel, soar_file):
    pusher = soar_file(
        BID
        + """sp {sleep (state <s> ^off ^out <out>)
           -{(<s> ^in.affordances.action <a>) (<a> ^name push ^available true)}
        --> (<out> ^sleep <z>)}
        sp {push (state <s> ^out <out> ^in.affordances.action <a> ^in.players.me.cup.die.face 1)
           (<a> ^name push ^available true) --> (<out> ^push.die.face 1)}"""
    )
    text = debug(pusher, "run", "run", "run", "quit").stdout
    places = [text.index(f"Sent ^{name}") for name in ("bid", "push", "sleep")]
    assert places == sorted(places)
