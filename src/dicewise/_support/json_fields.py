"""Taking typed fields from JSON data, trusting nothing about it."""

from typing import Any, TypeVar

from dicewise._support.errors import InputError
from dicewise._support.text import quoted

_T = TypeVar("_T")

_TYPE_NAMES = {int: "a whole number", str: "text", list: "a list", dict: "a JSON object"}


def json_object(data: object, what: str) -> dict[str, Any]:
    """Fields by lower-case name. A null is the same as no field."""
    fields = json_value(data, dict, what)
    named = {str(key).strip().lower(): value for key, value in fields.items()} | fields
    return {key: value for key, value in named.items() if value is not None}


def json_field(fields: dict[str, Any], name: str, kind: type[_T]) -> _T:
    if name not in fields:
        raise InputError(f'"{name}" is missing.')
    return json_value(fields[name], kind, f'"{name}"')


def json_numbers(data: object, what: str) -> tuple[int, ...]:
    return tuple(
        json_value(n, int, f"Each number in {what.lower()}") for n in json_value(data, list, what)
    )


def json_value(value: object, kind: type[_T], what: str) -> _T:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, kind):
        raise InputError(f"{what} should be {_TYPE_NAMES[kind]}, not {quoted(value)}.")
    return value


def check_record_format(game: dict[str, Any], known: int) -> None:
    if (version := json_field(game, "format", int)) != known:
        raise InputError(
            f"The record is in format {version}, and this dicewise reads format {known}."
            + (" Upgrade dicewise to open it." if version > known else "")
        )


def check_record_winner(game: dict[str, Any], winner: int | None) -> None:
    """A record need not say who won, but what it says must be so."""
    if "winner" in game and json_field(game, "winner", int) != winner:
        outcome = "the game is not over" if winner is None else f"seat {winner} wins"
        raise InputError(f'"winner" is {game["winner"]}, but by the moves {outcome}.')
