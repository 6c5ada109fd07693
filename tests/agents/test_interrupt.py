"""Calls out of turn, as the referee offers them."""

import json
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import load_agent
from dicewise.agents import OddsAgent, RandomAgent, ReaderAgent, forfeiting, play_game
from dicewise.games import referee
from dicewise.michigan import (
    PERUDO,
    Bid,
    Exact,
    Forfeit,
    Game,
    Pass,
    SeededDice,
    State,
    record_from_json,
)
from tests.mixtures import mixtures, starts

SHOUTED = replace(PERUDO, name="shouted", out_of_turn=True)


class Shouter(RandomAgent):
    def __init__(self, seed, asked):
        super().__init__(seed)
        self.asked, self.nerve = asked, Random(seed)

    def interrupt(self, view):
        self.asked.append((view, self.nerve.random() < 0.15))
        return self.asked[-1][1]


@settings(max_examples=60)
@given(starts(5), mixtures(), st.integers(0, 2**32))
def test_the_referee_asks_in_order_and_its_record_replays(start, rules, seed):
    rules, asked = replace(rules, name="drawn", out_of_turn=True), []
    agents = [Shouter(seed + seat, asked) for seat in range(len(start))]
    game = Game("ABCDE"[: len(start)], dice=start, rules=rules, source=SeededDice(seed))
    before, states = game.state, []
    for turn in referee(game, forfeiting(agents)):
        seats = [(before.turn + n) % len(start) for n in range(1, len(start))]
        due = [s for s in seats if before.dice[s] and replace(before, turn=s).legal.can_exact]
        if turn.seat != before.turn:
            due = due[: due.index(turn.seat) + 1]
            assert turn.move == Exact(turn.seat)
        assert asked == [(before.view(seat), seat == turn.seat) for seat in due]
        assert turn.view == before.view(turn.seat)
        states.append(before)
        before = game.state
        asked.clear()
    record = record_from_json(json.loads(json.dumps(game.record.to_json())))
    assert [state for state in record.states() if state.turn is not None] == states
    assert record.replay() == game.state


def moves_of(record):
    return [step.move for round in record.rounds for step in round.steps]


def test_an_agent_that_fails_when_asked_has_said_no():
    class Failing(OddsAgent):
        def interrupt(self, view):
            raise SystemExit

    failing, silent = (
        play_game([kind() for _ in "abc"], rules=SHOUTED, seed=1) for kind in (Failing, OddsAgent)
    )
    assert failing.rounds == silent.rounds


def test_an_agent_that_calls_for_another_forfeits():
    class Ventriloquist:
        def act(self, view):
            return Exact(view.interrupters[0]) if view.interrupters else view.legal_moves()[0]

    moves = moves_of(play_game([Ventriloquist() for _ in "abc"], rules=SHOUTED, dice=2, seed=1))
    assert "for another player" in moves[1].reason
    assert not any(isinstance(move, Exact) for move in moves)


@pytest.mark.parametrize(
    ("body", "calls"), [("return True", True), ("1 / 0", False), ("os._exit(1)", False)]
)
def test_a_users_file_is_asked_and_its_failure_costs_nothing(tmp_path, body, calls):
    (tmp_path / "mine.py").write_text(
        "import os\n"
        "class A:\n"
        "    def act(self, view): return view.legal_moves()[-1]\n"
        f"    def interrupt(self, view): {body}\n"
    )
    game, agent = (
        Game("ABC", rules=SHOUTED, first=0),
        load_agent(f"{tmp_path}/mine.py:A", move_seconds=60),
    )
    try:
        game.play(Bid(1, 2))
        assert agent.interrupt(game.view(2)) == calls
        game.play(Bid(1, 3))
        assert not isinstance(agent.act(game.view(2)), Forfeit | Pass)
    finally:
        agent.close()


@pytest.mark.parametrize(("most", "bid", "calls"), [(5, 3, True), (3, 3, False), (5, 5, False)])
def test_the_reader_calls_when_it_is_likely_to_win_a_die_back(most, bid, calls):
    # It holds three pacos, and the two other dice add none 25 times in 36.
    state = State.new(3, dice=(1, 1, 3), most=most, rules=replace(SHOUTED, open_on_ones=True))
    state = state.deal([[2], [3], [1, 1, 1]]).play(Bid(bid, 1))
    assert ReaderAgent().interrupt(state.view(2)) == calls
