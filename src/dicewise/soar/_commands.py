"""The output link: what an agent's commands mean."""

from dataclasses import dataclass
from typing import Any

from dicewise._support.errors import UnreadableMoveError
from dicewise._support.text import quoted
from dicewise.michigan import Bid, Challenge, Dice, Exact, Move, Pass

Identifier = Any
"""An SML identifier. soar-sml has no type hints."""


@dataclass(frozen=True, slots=True)
class Push:
    faces: Dice


def read_command(name: str, command: Identifier) -> Move | Push:
    """What a command other than `sleep` asks for, legal or not."""
    match name:
        case "bid":
            if _values(command, "push") or _values(command, "die"):
                raise UnreadableMoveError(
                    "It put ^push inside its bid. Send the bid alone, and then ^push as a command."
                )
            return Bid(_integer(command, name, "multiplier"), _integer(command, name, "face"))
        case "challenge":
            return Challenge(_integer(command, name, "target"))
        case "exact":
            return Exact()
        case "pass":
            return Pass()
        case "push":
            dice = [die.ConvertToIdentifier() for die in _values(command, "die")]
            if not dice or None in dice:
                raise UnreadableMoveError("^push needs one or more of ^die, each with a ^face.")
            return Push(tuple(_integer(die, "push.die", "face") for die in dice))
    raise UnreadableMoveError(
        f"{quoted(name)} is not a command. Send bid, push, challenge, exact, pass or sleep."
    )


def describe(element: Any, depth: int = 3) -> str:
    """A command as the agent built it: `^bid (^multiplier 2 ^face 4)`."""
    name, identifier = element.GetAttribute(), element.ConvertToIdentifier()
    if identifier is None:
        return f"^{name} {element.GetValueAsString()}"
    children = map(identifier.GetChild, range(identifier.GetNumberChildren() if depth else 0))
    inside = " ".join(describe(child, depth - 1) for child in children)
    return f"^{name} ({inside})" if inside else f"^{name}"


def _values(parent: Identifier, attribute: str) -> list[Any]:
    values: list[Any] = []
    while (value := parent.FindByAttribute(attribute, len(values))) is not None:
        values.append(value)
    return values


def _integer(parent: Identifier, path: str, attribute: str) -> int:
    values = _values(parent, attribute)
    if len(values) == 1:
        try:
            return int(values[0].GetValueAsString())
        except ValueError:
            pass
    raise UnreadableMoveError(f"^{path} needs one ^{attribute}, which is an integer.")
