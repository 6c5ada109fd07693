"""The shapes of a record's JSON data, which Pydantic checks, and its complaints as sentences.

Only the code that reads a record imports this, since an agent's process has no use for Pydantic.
"""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, StrictInt, StrictStr, ValidationError

from dicewise._common.json_lines import json_object, without_point
from dicewise._support.errors import InputError
from dicewise._support.text import quoted

_EXPECTED = {"int_type": "a whole number", "string_type": "text", "tuple_type": "a list"}


Whole = Annotated[StrictInt, BeforeValidator(without_point)]
Wholes = Annotated[tuple[Whole, ...], Field(fail_fast=True)]


class Shape(BaseModel):
    """A JSON object. Fields that it does not name are ignored."""

    @classmethod
    def read(cls, data: object, what: str) -> Self:
        try:
            return cls.model_validate(json_object(data, what))
        except ValidationError as error:
            fault = error.errors()[0]
        name, *within = fault["loc"]
        if fault["type"] == "missing":
            raise InputError(f'"{name}" is missing.')
        subject = f'An entry in "{name}"' if within else f'"{name}"'
        expected = _EXPECTED.get(fault["type"], "another kind of value")
        raise InputError(f"{subject} should be {expected}, not {quoted(fault['input'])}.")


class _Versioned(Shape):
    format: Whole


class RecordShape(Shape):
    """What the records of both families have."""

    players: Annotated[tuple[StrictStr, ...], Field(fail_fast=True)]
    first: Whole
    winner: Whole | None = None

    @classmethod
    def read_format(cls, data: object, known: int) -> Self:
        """A later format may have any shape, so its number is looked at first."""
        if (version := _Versioned.read(data, "A record").format) != known:
            raise InputError(
                f"The record is in format {version}, and this dicewise reads format {known}."
                + (" Upgrade dicewise to open it." if version > known else "")
            )
        return cls.read(data, "A record")

    def check_winner(self, winner: int | None) -> None:
        """A record need not say who won, but what it says must be so."""
        if self.winner not in (None, winner):
            outcome = "the game is not over" if winner is None else f"seat {winner} wins"
            raise InputError(f'"winner" is {self.winner}, but by the moves {outcome}.')
