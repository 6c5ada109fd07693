"""Reading a record of a Pig game from JSON data."""

import re
from fractions import Fraction
from typing import Any

from pydantic import StrictStr

from dicewise._common.json_lines import json_object
from dicewise._common.record_json import RecordShape, Shape, Whole
from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted
from dicewise.pig._games import GAMES, load_rules
from dicewise.pig._record import FORMAT, Record
from dicewise.pig._rules import Effect, Outcome, Rules


class _Record(RecordShape):
    game: StrictStr
    goal: Whole
    verb: object = None
    outcomes: tuple[object, ...] | None = None
    moves: tuple[object, ...]


class _Outcome(Shape):
    weight: object = None
    label: StrictStr = ""


class _Points(Shape):
    roll: Whole


def is_pig_record(data: object) -> bool:
    """Whether JSON data means to be a record of this family, rather than of the Michigan game."""
    game = json_object(data, "A record")
    return "rounds" not in game and ("goal" in game or str(game.get("game")).lower() in GAMES)


def record_from_json(data: object) -> Record:
    """A record, checked against the rules from its first move to its last."""
    game = _Record.read_format(data, FORMAT)
    rules = _rules(game)
    if len(game.players) != 2:
        raise InputError(f"The game takes 2 players, not {len(game.players)}.")
    moves = []
    for number, move in enumerate(game.moves, 1):
        try:
            moves.append(_move(json_object(move, "A move"), rules))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    record = Record(rules, game.players, game.first, tuple(moves))
    game.check_winner(record.replay().winner)
    return record


def _effect(fields: dict[str, Any]) -> tuple[Effect, int]:
    match str(fields.get("roll")).lower():
        case "bust":
            return "bust", 0
        case "wipe":
            return "wipe", 0
    return "points", _Points.read(fields, "A roll").roll


def _rules(game: _Record) -> Rules:
    if game.outcomes is not None:
        outcomes = tuple(map(_outcome, game.outcomes))
        return Rules(game.game, game.goal, outcomes, verb="flip" if game.verb == "flip" else "roll")
    if game.game.lower() not in GAMES:
        raise InputError(f'A game other than {listing(GAMES)} needs its "outcomes".')
    return load_rules(game.game.lower(), game.goal)


def _outcome(data: object) -> Outcome:
    fields = json_object(data, "An outcome")
    outcome = _Outcome.read(fields, "An outcome")
    weight = str(outcome.weight)
    if not re.fullmatch(r"[0-9]{1,400}(/[1-9][0-9]{0,400})?", weight):
        raise InputError(f'"weight" should be like "1" or "1/6", not {quoted(weight)}.')
    return Outcome(Fraction(weight), *_effect(fields), label=outcome.label)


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
