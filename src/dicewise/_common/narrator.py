"""Sentences about the players of any game."""

from collections.abc import Sequence
from dataclasses import dataclass

YOU = "You"


@dataclass(frozen=True)
class Narrator:
    """Tells a game with these names. The player in seat `you`, or called "You", is spoken to.

    The sentences are plain text with the names as given: escape them where they are shown.
    """

    names: Sequence[str]
    you: int | None = None

    def __post_init__(self) -> None:
        if self.you is None and YOU in self.names:
            object.__setattr__(self, "you", self.names.index(YOU))

    def name(self, seat: int) -> str:
        return YOU if seat == self.you else self.names[seat]

    def whose(self, seat: int) -> str:
        return "your" if seat == self.you else f"{self.names[seat]}'s"

    def does(self, seat: int, phrase: str) -> str:
        """A subject, and a phrase that starts with its verb: "You pass", "Ann calls dudo"."""
        verb, space, rest = phrase.partition(" ")
        return f"{self.name(seat)} {self.verb(seat, verb)}{space}{rest}"

    def verb(self, seat: int, verb: str) -> str:
        return verb if seat == self.you else verb + ("es" if verb.endswith(("s", "sh")) else "s")

    def victory(self, winner: int) -> str:
        return f"{self.does(winner, 'win')} the game."
