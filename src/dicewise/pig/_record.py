"""A game of Pig written down: every roll and every hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from dicewise._support.errors import InputError
from dicewise.pig._games import GAMES, load_rules
from dicewise.pig._rules import Outcome, Rules
from dicewise.pig._state import State

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Record:
    """One game, finished or not. A move is the outcome of a roll, or None for a hold."""

    rules: Rules
    players: tuple[str, ...]
    first: int = 0
    moves: tuple[Outcome | None, ...] = ()

    def then(self, move: Outcome | None) -> "Record":
        """The record with one more move."""
        return replace(self, moves=(*self.moves, move))

    def states(self) -> Iterator[State]:
        """The state before the first move, then that after each."""
        yield (state := State.new(self.rules, first=self.first))
        for number, move in enumerate(self.moves, 1):
            try:
                yield (state := state.hold() if move is None else state.roll(move))
            except InputError as error:
                raise type(error)(f"move {number}: {error}") from None

    def replay(self) -> State:
        """The state where the record stops."""
        *_, last = self.states()
        return last

    def to_json(self) -> dict[str, Any]:
        rules = self.rules
        head: dict[str, Any] = {"format": FORMAT, "game": rules.name, "goal": rules.goal}
        if rules.name not in GAMES or rules != load_rules(rules.name, rules.goal):
            # A record stands alone: it never sends its reader to a rules file.
            head["verb"] = rules.verb
            head["outcomes"] = [_roll(o) | {"weight": str(o.weight)} for o in rules.outcomes]
        return head | {
            "players": list(self.players),
            "first": self.first,
            "moves": [{"hold": True} if move is None else _roll(move) for move in self.moves],
            "winner": self.replay().winner,
        }


def _roll(outcome: Outcome) -> dict[str, Any]:
    return {"roll": outcome.points or outcome.effect, "label": outcome.label}
