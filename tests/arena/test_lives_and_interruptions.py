"""Lives, and calls out of turn."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pytest

from dicewise import InputError
from dicewise.arena import match, tournament
from dicewise.michigan import PERUDO, Exact, read_records

OUT_OF_TURN = replace(PERUDO, name="shouted", out_of_turn=True)
CALLERS = """
import os
from dicewise.agents import OddsAgent

class Eager(OddsAgent):
    def interrupt(self, view):
        return view.bid.count == 2

class Raises(OddsAgent):
    def interrupt(self, view):
        return 1 / 0

class Dies(OddsAgent):
    def interrupt(self, view):
        os._exit(3)
"""


@pytest.fixture
def run(write):
    write("callers.py", CALLERS)
    return partial(match, rules=OUT_OF_TURN, dice=2, seed=1)


def calls_in(path):
    """Each exact call: who made it, whether out of turn, and whether it was right."""
    return Counter(
        (record.players[end.call.seat], end.call.move != Exact(), end.caller_was_right)
        for record in read_records(path)
        for end in record.replay().showdowns
        if isinstance(end.call.move, Exact)
    )


def test_a_call_out_of_turn_is_recorded_and_counted_for_its_caller_wherever_it_plays(run):
    exec(CALLERS, scope := {})
    lineups = (
        {"eager": eager, "first": "expectation", "second": "expectation"}
        for eager in ("callers.py:Eager", scope["Eager"])
    )
    result = run(next(lineups), games=24, record="games", jobs=2)
    calls, (eager, *others) = calls_in("games"), result.agents
    assert min(calls["eager", True, right] for right in (True, False)) > 0
    assert eager.counts["exacts"] == calls.total()
    assert eager.counts["exacts_won"] == calls["eager", True, True] + calls["eager", False, True]
    assert [agent.counts["exacts"] for agent in others] == [0, 0]
    assert run(next(lineups), games=24) == result


@pytest.mark.parametrize("name", ["Raises", "Dies"])
def test_an_agent_that_fails_when_asked_has_said_no(run, name):
    table = {"first": "expectation", "second": "expectation"}
    failing = run({"mine": f"callers.py:{name}"} | table, games=1, record="games")
    assert not any(out_of_turn for _, out_of_turn, _ in calls_in("games"))
    assert failing.agents[0].forfeits == 0


def test_a_tournament_with_lives_is_saved_and_recorded(write):
    run = partial(tournament, ["odds", "random", "expectation"], games=4, seed=1, save="run")
    result = run(rules="chui-niu", record="games")
    assert "chui-niu, 5 dice and 3 lives each" in str(result)
    ends = [record.replay() for record in read_records("games")]
    assert [sorted(end.dice) for end in ends] == [[0, 5]] * 12
    assert run(rules="chui-niu", record="games") == result
    one_life = write("chui-niu.toml", 'base = "chui-niu"\nlives = 1')
    with pytest.raises(InputError, match="Cannot resume run"):
        run(rules=one_life, record="games")
