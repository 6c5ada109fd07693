"""A game of Pig written down: every roll and every hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.json_fields import (
    check_record_format,
    check_record_winner,
    json_field,
    json_object,
    json_value,
)
from dicewise._support.text import listing, quoted
from dicewise.pig._games import GAMES, load_rules
from dicewise.pig._rules import Effect, Outcome, Rules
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


def is_pig_record(data: object) -> bool:
    """Whether JSON data means to be a record of this family, rather than of the Michigan game."""
    game = json_object(data, "A record")
    return "rounds" not in game and ("goal" in game or str(game.get("game")).lower() in GAMES)


def record_from_json(data: object) -> Record:
    """A record, checked against the rules from its first move to its last."""
    game = json_object(data, "A record")
    check_record_format(game, FORMAT)
    rules = _rules(game)
    players = tuple(json_value(name, str, "A player") for name in json_field(game, "players", list))
    if len(players) != 2:
        raise InputError(f"The game takes 2 players, not {len(players)}.")
    moves = []
    for number, move in enumerate(json_field(game, "moves", list), 1):
        try:
            moves.append(_move(json_object(move, "A move"), rules))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    record = Record(rules, players, json_field(game, "first", int), tuple(moves))
    check_record_winner(game, record.replay().winner)
    return record


def _roll(outcome: Outcome) -> dict[str, Any]:
    return {"roll": outcome.points or outcome.effect, "label": outcome.label}


def _effect(fields: dict[str, Any]) -> tuple[Effect, int]:
    match str(fields.get("roll")).lower():
        case "bust":
            return "bust", 0
        case "wipe":
            return "wipe", 0
    return "points", json_field(fields, "roll", int)


def _rules(game: dict[str, Any]) -> Rules:
    name, goal = json_field(game, "game", str), json_field(game, "goal", int)
    if "outcomes" in game:
        outcomes = tuple(map(_outcome, json_field(game, "outcomes", list)))
        return Rules(name, goal, outcomes, verb="flip" if game.get("verb") == "flip" else "roll")
    if name.lower() not in GAMES:
        raise InputError(f'A game other than {listing(GAMES)} needs its "outcomes".')
    return load_rules(name.lower(), goal)


def _outcome(data: object) -> Outcome:
    fields = json_object(data, "An outcome")
    weight = str(fields.get("weight"))
    if not re.fullmatch(r"[0-9]{1,400}(/[1-9][0-9]{0,400})?", weight):
        raise InputError(f'"weight" should be like "1" or "1/6", not {quoted(weight)}.')
    label = json_value(fields.get("label", ""), str, '"label"')
    return Outcome(Fraction(weight), *_effect(fields), label=label)


def _move(fields: dict[str, Any], rules: Rules) -> Outcome | None:
    holds = fields.get("hold") is True
    if holds == ("roll" in fields):
        raise InputError('A move is either {"hold": true} or a "roll".')
    if holds:
        return None
    effect = _effect(fields)
    alike = [outcome for outcome in rules.outcomes if (outcome.effect, outcome.points) == effect]
    if not alike:
        raise InputError(f"No roll of {rules.name} gives {quoted(fields['roll'])}.")
    return next((outcome for outcome in alike if outcome.label == fields.get("label")), alike[0])
