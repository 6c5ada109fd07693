"""Reading moves and records from JSON data, trusting nothing about it."""

from typing import Any, TypeVar

from dicewise._errors import InputError, UnreadableMoveError
from dicewise._text import listing, quoted
from dicewise.michigan._moves import Bid, Challenge, Exact, Forfeit, Move, Pass
from dicewise.michigan._record import FORMAT, Record, Round, Step
from dicewise.michigan._rules import Dice, rule_set

_T = TypeVar("_T")

_KINDS = ("bid", "pass", "challenge", "exact", "forfeit")
_TYPE_NAMES = {int: "a whole number", str: "text", list: "a list", dict: "a JSON object"}


def move_from_json(data: object) -> Move:
    """A move as in a record. Unknown fields, and `reroll`, are ignored."""
    try:
        return _move(_object(data, "A move"))
    except InputError as error:
        raise UnreadableMoveError(str(error)) from None


def record_from_json(data: object) -> Record:
    """A record, checked against the rules from its first move to its last."""
    game = _object(data, "A record")
    if (version := _field(game, "format", int)) != FORMAT:
        raise InputError(
            f"The record is in format {version}, and this dicewise reads format {FORMAT}."
            + (" Upgrade dicewise to open it." if version > FORMAT else "")
        )
    record = Record(
        rules=rule_set(_field(game, "game", str)),
        dice=_field(game, "dice", int),
        players=tuple(_typed(name, str, "A player") for name in _field(game, "players", list)),
        first=_field(game, "first", int),
        rounds=tuple(_round(n, r) for n, r in enumerate(_field(game, "rounds", list), 1)),
    )
    winner = record.replay().winner
    if game.get("winner") is not None and _field(game, "winner", int) != winner:
        outcome = "the game is not over" if winner is None else f"seat {winner} wins"
        raise InputError(f'"winner" is {game["winner"]}, but by the moves {outcome}.')
    return record


def _round(number: int, data: object) -> Round:
    place = f"round {number}"
    try:
        round = _object(data, "A round")
        cups = tuple(_numbers(cup, "A cup") for cup in _field(round, "cups", list))
        steps = []
        for count, move in enumerate(_typed(round.get("moves", []), list, '"moves"'), 1):
            place = f"round {number}, move {count}"
            fields = _object(move, "A move")
            steps.append(Step(_move(fields), _numbers(fields.get("reroll", []), '"reroll"')))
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
        bid = _numbers(fields["bid"], '"bid"')
        if len(bid) != 2:
            raise InputError(f'"bid" is [count, face], not {quoted(fields["bid"])}.')
        if fields.get("push") == []:
            raise InputError('A push shows at least one die. Leave "push" out of a plain bid.')
        return Bid(bid[0], bid[1], _numbers(fields.get("push", []), '"push"'))
    if "push" in fields:
        raise InputError("Dice are pushed only with a bid.")
    if kind == "challenge":
        return Challenge(_field(fields, kind, int))
    if kind == "forfeit":
        return Forfeit(_field(fields, kind, str))
    if fields[kind] is not True:
        raise InputError(f'"{kind}" should be true, not {quoted(fields[kind])}.')
    return Pass() if kind == "pass" else Exact()


def _object(data: object, what: str) -> dict[str, Any]:
    """Fields by lower-case name. A null is the same as no field."""
    fields = _typed(data, dict, what)
    named = {str(key).strip().lower(): value for key, value in fields.items()} | fields
    return {key: value for key, value in named.items() if value is not None}


def _field(fields: dict[str, Any], name: str, kind: type[_T]) -> _T:
    if name not in fields:
        raise InputError(f'"{name}" is missing.')
    return _typed(fields[name], kind, f'"{name}"')


def _numbers(data: object, what: str) -> Dice:
    return tuple(_typed(n, int, f"Each number in {what.lower()}") for n in _typed(data, list, what))


def _typed(value: object, kind: type[_T], what: str) -> _T:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, kind):
        raise InputError(f"{what} should be {_TYPE_NAMES[kind]}, not {quoted(value)}.")
    return value
