"""A game written down: every die and every move, so that it replays without a generator."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.text import plural
from dicewise.michigan._faces import Dice
from dicewise.michigan._house_rules import rules_to_json
from dicewise.michigan._moves import Bid, Challenge, Exact, Forfeit, Move, Pass
from dicewise.michigan._rules import Rules
from dicewise.michigan._state import State

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Step:
    """A move and, after a push, the faces then under the cup."""

    move: Move
    reroll: Dice = ()


@dataclass(frozen=True, slots=True)
class Round:
    """The cups as dealt, and the moves that followed."""

    cups: tuple[Dice, ...]
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    """One game, finished or not. Each seat starts with `dice`, unless `start` is uneven."""

    rules: Rules
    dice: int
    players: tuple[str, ...]
    first: int
    rounds: tuple[Round, ...] = ()
    start: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if self.start == (self.dice,) * len(self.players):
            object.__setattr__(self, "start", None)

    def states(self) -> Iterator[State]:
        """The state before the first deal, then that after each deal and each move."""
        start = self.dice if self.start is None else self.start
        state = State.new(
            len(self.players), dice=start, rules=self.rules, first=self.first, most=self.dice
        )
        yield state
        for number, round in enumerate(self.rounds, 1):
            place = f"round {number}"
            try:
                yield (state := state.deal(round.cups))
                for count, step in enumerate(round.steps, 1):
                    place = f"round {number}, move {count}"
                    if state.turn is None and state.winner is None:
                        raise InputError("The round has ended, so no move follows in it.")
                    yield (state := state.play(step.move, step.reroll))
            except InputError as error:
                raise type(error)(f"{place}: {error}") from None

    def replay(self) -> State:
        """The state where the record stops."""
        *_, last = self.states()
        return last

    def until(self, round: int, move: int) -> "Record":
        """The record just before a move. Rounds, and the moves of each, count from 1."""
        if not 1 <= round <= len(self.rounds):
            raise InputError(
                f"The game has {plural(len(self.rounds), 'round')}, so no round {round}."
            )
        last = self.rounds[round - 1]
        if not 1 <= move <= len(last.steps) + 1:
            raise InputError(
                f"Round {round} has {plural(len(last.steps), 'move')}, so no move {move}."
            )
        cut = Round(last.cups, last.steps[: move - 1])
        return replace(self, rounds=(*self.rounds[: round - 1], cut))

    def to_json(self) -> dict[str, Any]:
        return record_to_json(self, self.replay().winner)


def record_to_json(record: Record, winner: int | None) -> dict[str, Any]:
    """`Record.to_json` without the replay, for a caller that knows the winner."""
    return {
        "format": FORMAT,
        **rules_to_json(record.rules),
        "dice": record.dice,
        **({"start": list(record.start)} if record.start else {}),
        "players": list(record.players),
        "first": record.first,
        "rounds": [
            {
                "cups": [list(cup) for cup in round.cups],
                "moves": [_step_to_json(step) for step in round.steps],
            }
            for round in record.rounds
        ],
        "winner": winner,
    }


def _step_to_json(step: Step) -> dict[str, Any]:
    return move_to_json(step.move) | ({"reroll": list(step.reroll)} if step.reroll else {})


def move_to_json(move: Move) -> dict[str, Any]:
    """A move as in a record, without the re-roll, which is hidden."""
    match move:
        case Bid(count, face, push):
            return {"bid": [count, face]} | ({"push": list(push)} if push else {})
        case Pass():
            return {"pass": True}
        case Challenge(seat):
            return {"challenge": seat}
        case Exact(caller):
            return {"exact": True} | ({} if caller is None else {"seat": caller})
        case Forfeit(reason):
            return {"forfeit": reason}
