"""What a guided game is made of."""

from dataclasses import dataclass, field
from typing import Any

from dicewise.web._store import Json


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    """It is taught at one `version` of the game. With a `move`, it ends when that is made."""

    version: int
    title: str
    text: str
    task: str | None = None
    move: dict[str, Any] | None = None
    bids: list[list[int]] = field(default_factory=list)
    """For an example: bids that may follow one another."""
    dice: list[int] = field(default_factory=list)
    """For an example."""
    at_showdown: bool = False


@dataclass(frozen=True, slots=True)
class Script:
    """The learner sits first, and then the `tutors`: agents that play on when the script ends.

    `log` has the opening and every move but the last, after which the dice are fair.
    """

    tutors: list[str]
    moves: list[Any]
    log: list[Json]
    lessons: list[Lesson]
