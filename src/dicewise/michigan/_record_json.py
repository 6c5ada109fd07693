"""Reading moves, rules and records from JSON data."""

from typing import Annotated

from pydantic import Field, StrictStr

from dicewise._common.json_lines import json_object
from dicewise._common.record_json import RecordShape, Shape, Whole, Wholes
from dicewise._support.errors import InputError, UnreadableMoveError
from dicewise._support.text import listing, quoted
from dicewise.michigan._house_rules import recorded_rules
from dicewise.michigan._moves import Bid, Challenge, Exact, Forfeit, Move, Pass
from dicewise.michigan._record import FORMAT, Record, Round, Step
from dicewise.michigan._rules import Rules

_KINDS = ("bid", "pass", "challenge", "exact", "forfeit")


class _Rules(Shape):
    game: StrictStr
    rules: object = None
    words: object = None


class _Record(RecordShape):
    dice: Whole
    start: Wholes | None = None
    rounds: tuple[object, ...]


class _Round(Shape):
    cups: Annotated[tuple[Wholes, ...], Field(fail_fast=True)]
    moves: tuple[object, ...] = ()


class _Bid(Shape):
    bid: Wholes
    push: Wholes | None = None


class _Challenge(Shape):
    challenge: Whole


class _Exact(Shape):
    seat: Whole | None = None


class _Forfeit(Shape):
    forfeit: StrictStr


class _Reroll(Shape):
    reroll: Wholes = ()


def move_from_json(data: object) -> Move:
    """A move as in a record. Unknown fields, and `reroll`, are ignored."""
    try:
        return _move(data)
    except InputError as error:
        raise UnreadableMoveError(str(error)) from None


def rules_from_json(data: object) -> Rules:
    """What `rules_to_json` wrote. It never opens a file."""
    named = _Rules.read(data, "A record")
    options = None if named.rules is None else json_object(named.rules, '"rules"')
    return recorded_rules(named.game, options, named.words)


def record_from_json(data: object) -> Record:
    """A record, checked against the rules from its first move to its last."""
    game = _Record.read_format(data, FORMAT)
    record = Record(
        rules=rules_from_json(data),
        dice=game.dice,
        players=game.players,
        first=game.first,
        rounds=tuple(_round(number, round) for number, round in enumerate(game.rounds, 1)),
        start=game.start,
    )
    game.check_winner(record.replay().winner)
    return record


def _round(number: int, data: object) -> Round:
    place, steps = f"round {number}", []
    try:
        round = _Round.read(data, "A round")
        for count, move in enumerate(round.moves, 1):
            place = f"round {number}, move {count}"
            steps.append(Step(_move(move), _Reroll.read(move, "A move").reroll))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return Round(round.cups, tuple(steps))


def _move(data: object) -> Move:
    fields = json_object(data, "A move")
    kinds = [kind for kind in _KINDS if fields.get(kind, False) is not False]
    if len(kinds) != 1:
        found = f"this has {listing(kinds, 'and')}" if kinds else "this has none"
        raise InputError(f"A move has exactly one of {listing(_KINDS)}; {found}.")
    kind = kinds[0]
    if kind == "bid":
        move = _Bid.read(data, "A move")
        if len(move.bid) != 2:
            raise InputError(f'"bid" is [count, face], not {quoted(fields["bid"])}.')
        if move.push == ():
            raise InputError('A push shows at least one die. Leave "push" out of a plain bid.')
        return Bid(move.bid[0], move.bid[1], move.push or ())
    if "push" in fields:
        raise InputError("Dice are pushed only with a bid.")
    if kind == "challenge":
        return Challenge(_Challenge.read(data, "A move").challenge)
    if kind == "forfeit":
        return Forfeit(_Forfeit.read(data, "A move").forfeit)
    if fields[kind] is not True:
        raise InputError(f'"{kind}" should be true, not {quoted(fields[kind])}.')
    return Pass() if kind == "pass" else Exact(_Exact.read(data, "A move").seat)
