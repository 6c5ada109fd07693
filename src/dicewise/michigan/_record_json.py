"""Reading moves and records from JSON data."""

from typing import Any

from dicewise._support.errors import InputError, UnreadableMoveError
from dicewise._support.json_fields import (
    check_record_format,
    check_record_winner,
    json_field,
    json_numbers,
    json_object,
    json_value,
)
from dicewise._support.text import listing, quoted
from dicewise.michigan._house_rules import rules_from_json
from dicewise.michigan._moves import Bid, Challenge, Exact, Forfeit, Move, Pass
from dicewise.michigan._record import FORMAT, Record, Round, Step

_KINDS = ("bid", "pass", "challenge", "exact", "forfeit")


def move_from_json(data: object) -> Move:
    """A move as in a record. Unknown fields, and `reroll`, are ignored."""
    try:
        return _move(json_object(data, "A move"))
    except InputError as error:
        raise UnreadableMoveError(str(error)) from None


def record_from_json(data: object) -> Record:
    """A record, checked against the rules from its first move to its last."""
    game = json_object(data, "A record")
    check_record_format(game, FORMAT)
    record = Record(
        rules=rules_from_json(game),
        dice=json_field(game, "dice", int),
        players=tuple(
            json_value(name, str, "A player") for name in json_field(game, "players", list)
        ),
        first=json_field(game, "first", int),
        rounds=tuple(_round(n, r) for n, r in enumerate(json_field(game, "rounds", list), 1)),
        start=json_numbers(game["start"], '"start"') if "start" in game else None,
    )
    check_record_winner(game, record.replay().winner)
    return record


def _round(number: int, data: object) -> Round:
    place = f"round {number}"
    try:
        round = json_object(data, "A round")
        cups = tuple(json_numbers(cup, "A cup") for cup in json_field(round, "cups", list))
        steps = []
        for count, move in enumerate(json_value(round.get("moves", []), list, '"moves"'), 1):
            place = f"round {number}, move {count}"
            fields = json_object(move, "A move")
            steps.append(Step(_move(fields), json_numbers(fields.get("reroll", []), '"reroll"')))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return Round(cups, tuple(steps))


def _move(fields: dict[str, Any]) -> Move:
    kinds = [kind for kind in _KINDS if fields.get(kind, False) is not False]
    if len(kinds) != 1:
        found = f"this has {listing(kinds, 'and')}" if kinds else "this has none"
        raise InputError(f"A move has exactly one of {listing(_KINDS)}; {found}.")
    kind = kinds[0]
    if kind == "bid":
        bid = json_numbers(fields["bid"], '"bid"')
        if len(bid) != 2:
            raise InputError(f'"bid" is [count, face], not {quoted(fields["bid"])}.')
        if fields.get("push") == []:
            raise InputError('A push shows at least one die. Leave "push" out of a plain bid.')
        return Bid(bid[0], bid[1], json_numbers(fields.get("push", []), '"push"'))
    if "push" in fields:
        raise InputError("Dice are pushed only with a bid.")
    if kind == "challenge":
        return Challenge(json_field(fields, kind, int))
    if kind == "forfeit":
        return Forfeit(json_field(fields, kind, str))
    if fields[kind] is not True:
        raise InputError(f'"{kind}" should be true, not {quoted(fields[kind])}.')
    if kind == "pass":
        return Pass()
    return Exact(None if fields.get("seat") is None else json_field(fields, "seat", int))
