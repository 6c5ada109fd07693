"""How a table was set up, who sits at it, and the secrets that prove it."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from dicewise import games, michigan

HUMAN = "human"
TOKEN = r"[A-Za-z0-9_-]{32,128}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    game: str
    dice: int
    goal: int | None
    coach: bool
    pace: float
    rules: dict[str, bool | int | str] | None = None
    """Every option, under house rules."""
    start: list[int] | None = None
    """Each seat's dice, if that is uneven."""
    guided: bool = False
    """Whether the first moves and their dice follow the guide's script."""

    def starting_dice(self, seats: int) -> list[int]:
        """Each seat's, in liar's dice."""
        is_pig = not isinstance(self.load_rules(), michigan.Rules)
        return [] if is_pig else self.start or [self.dice] * seats

    def load_rules(self) -> games.Rules:
        if self.rules is None:
            return games.load_game(self.game, self.goal, files=False)
        return michigan.rules_from_json({"game": self.game, "rules": self.rules})


@dataclass(frozen=True, slots=True, kw_only=True)
class Seat:
    """A person's seat has a `holder` once it is taken, and an `agent` if one is standing in.

    `invitation` is a digest: no secret is kept on the server.
    """

    name: str
    person: bool
    agent: str | None = None
    holder: str | None = None
    invitation: str | None = None
    stood_in: str | None = None
    """The last agent to have made a move for this person."""
    deleted: bool = False
    """Whether its holder has taken the game out of their history."""

    @property
    def empty(self) -> bool:
        return self.agent is None and self.holder is None

    @property
    def unclaimed(self) -> bool:
        """Whether it is kept for a person who has yet to come."""
        return self.person and self.holder is None

    @property
    def invitation_id(self) -> str | None:
        """Enough for a page to notice that the link which it shows has been replaced."""
        return self.invitation[:8] if self.invitation and self.unclaimed else None

    def to_json(self) -> dict[str, Any]:
        shown = ("name", "person", "agent", "empty", "stood_in")
        return {field: getattr(self, field) for field in shown}


@dataclass(frozen=True, slots=True)
class Device:
    """A token, by its digest. The devices that are linked have one `holder`, who has the seats."""

    digest: str
    holder: str
    kind: Literal["own", "bot", "link"] = "own"
    """A "link" is a token that has been in a reusable link, so that anyone may have it."""
    name: str | None = None
    added: float = 0
    """When it was linked, or 0 if it never has been."""

    @property
    def id(self) -> str:
        return self.digest[:16]


def agent_title(agent: str) -> str:
    """An agent's name at the table: "Champion", "Hold at 20"."""
    return agent[0].upper() + agent[1:].replace("-", " ")


def unnamed(seat: int) -> str:
    return f"Player {seat + 1}"


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def distinct(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if need be, so that no two players at a table are called the same."""
    used = {other.casefold() for other in taken}
    choices = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(choice for choice in choices if choice.casefold() not in used)
