"""Seeing why: the link, the decisions and the debugger, at any move of a recorded game."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from dicewise._support.errors import ChildError, DicewiseError, InputError
from dicewise._support.text import plural, printable
from dicewise.agents import OddsAgent
from dicewise.games import referee
from dicewise.michigan import AnyRules, Bid, Game, Move, Record, SeededDice, Start, State, View
from dicewise.soar._agent import SoarAgent
from dicewise.soar._link import build_link, round_ends
from dicewise.soar._link_text import InputLink
from dicewise.soar._setup import Address
from dicewise.soar._stalls import folded

_POLL_SECONDS = 0.005
_MOST_TRACE = 20_000_000


@dataclass(frozen=True, slots=True)
class RecordedTurn:
    """One seat's views of a game, up to and including that before a chosen move."""

    views: tuple[View, ...]
    played: Move | None
    """The move that came next in the record, whoever made it."""

    @classmethod
    def of(cls, record: Record, round: int, move: int, seat: int | None) -> "RecordedTurn":
        """Rounds and moves count from 1. One past a record's last move is where it stops."""
        if not 1 <= round <= len(record.rounds):
            had = plural(len(record.rounds), "round")
            raise InputError(f"The game has {had}, so there is no round {round}.")
        *earlier, last = list(record.states())[1:]
        states = [state for state in earlier if state.turn is not None] + [last]
        steps = record.rounds[round - 1].steps
        has_end = round == len(record.rounds) and (last.turn, last.winner) != (None, None)
        if not 1 <= move <= len(steps) + has_end:
            had = plural(len(steps), "move")
            raise InputError(f"Round {round} has {had}, so there is no move {move}.")
        states = states[: sum(len(r.steps) for r in record.rounds[: round - 1]) + move]
        seat = _current(states[-1]) if seat is None else seat
        played = steps[move - 1].move if move <= len(steps) else None
        return cls(tuple(state.view(seat) for state in states), played)

    def lead_up(self, agent: SoarAgent, seed: int) -> View:
        """Take the agent through the earlier views, whatever it would have played itself."""
        *earlier, view = self.views
        agent.check_rules(view.rules)
        agent.new_game(seed)
        for past in earlier:
            if past.turn == past.seat:
                agent.act(past)
            else:
                agent.observe(past)
        return view


def _current(state: State) -> int:
    return state.opener if state.turn is None else state.turn


def input_link(
    record: Record, *, round: int, move: int, seat: int | None = None, after_bid: bool = False
) -> InputLink:
    """The link that a seat was shown before a move. By default, the seat is the one on turn.

    With `after_bid`, it is the link that the bidder was shown between that bid and its push.
    """
    moment = RecordedTurn.of(record, round, move, seat)
    view, held = moment.views[-1], None
    if after_bid:
        if not isinstance(moment.played, Bid) or view.turn != view.seat:
            raise InputError(f"Move {move} of round {round} is not a bid by seat {view.seat}.")
        held = moment.played
    return InputLink(build_link(view, round_ends(view), held))


@dataclass(frozen=True, slots=True, repr=False)
class Trace:
    """What Soar printed during a run, the `move` that it chose, and the one that was `played`."""

    text: str
    move: Move | None
    played: Move | None

    def __repr__(self) -> str:
        choice = "It is not the agent's turn." if self.move is None else f"Chosen: {self.move}"
        lines = [self.text.strip("\n"), "", choice]
        lines += [] if self.played is None else [f"In the record: {self.played}"]
        return printable("\n".join(lines), keep="\n\t")


def trace(
    agent: SoarAgent,
    record: Record,
    *,
    round: int,
    move: int,
    seat: int | None = None,
    level: int = 1,
    seed: int = 0,
) -> Trace:
    """Have a copy of the agent decide at a move of a record, under Soar's `trace LEVEL`."""
    moment = RecordedTurn.of(record, round, move, seat)
    with agent._variant() as copy:
        view = moment.lead_up(copy, seed)
        text, chosen = traced(copy, view, level)
    return Trace(text, chosen, moment.played)


def traced(agent: SoarAgent, view: View, level: int) -> tuple[str, Move | None]:
    """What Soar prints during one step, with each command that is sent, and any move."""
    path, move = agent._folder / "trace.txt", None
    path.write_text("")
    agent._write = 0
    agent._join_game()
    agent._call("trace_to", path, level)
    agent._is_heard, agent._chunks, agent.crash = False, False, None  # No second try.
    if view.turn == view.seat:
        move = agent.act(view)
    else:
        agent.observe(view)
    with path.open(encoding="utf-8", errors="replace") as file:
        text = file.read(_MOST_TRACE)
    text += "\n(The trace is cut off here.)" * (len(text) == _MOST_TRACE)
    return folded(text) + (f"\nHere Soar {agent.crash}." if agent.crash else ""), move


def sample_game(*, players: int, dice: Start, rules: AnyRules, seed: int) -> Record:
    """A game to look into when there is no record: a fresh deal, played out by `odds`."""
    game = Game(
        [f"seat-{n}" for n in range(players)],
        dice=dice,
        rules=rules,
        first=0,
        source=SeededDice(seed),
    )
    deque(referee(game, [OddsAgent(seed) for _ in range(players)]), maxlen=0)
    return game.record


def serve_debugger(
    agent: SoarAgent, moment: RecordedTurn, address: Address, seed: int, ready: Callable[[], object]
) -> None:
    """Stop a copy of the agent at a moment, and answer Soar's debugger until interrupted."""
    with agent._variant(address=address) as copy:
        try:
            view = moment.lead_up(copy, seed)
            copy._join_game()
            copy._call("begin", view, round_ends(view))
            copy._call("read_input")
            copy.command("trace 1")
            ready()
            while True:
                copy._call("serve_debugger")
                time.sleep(_POLL_SECONDS)
        except ChildError as error:
            raise DicewiseError(f"{agent.name} {error}.") from None
