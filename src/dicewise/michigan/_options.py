"""The ways in which games of liar's dice differ, each with its choices in plain words."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted


@dataclass(frozen=True, slots=True)
class Option:
    """`name` is its name in a file or a record. The Michigan game's choice comes first."""

    name: str
    question: str
    choices: Mapping[bool, str] | Mapping[str, str]

    @property
    def field(self) -> str:
        """Its name in `Rules`."""
        return "passing" if self.name == "pass" else self.name

    def check(self, value: object) -> None:
        if not (type(value) in (bool, str) and value in self.choices):
            choices = listing(map(json.dumps, self.choices))
            given = json.dumps(value) if isinstance(value, bool) else quoted(value)
            raise InputError(f"`{self.name}` is {choices}, not {given}.")


OPTIONS = (
    Option("wild_ones", "Ones", {True: "Count as any face", False: "Count only as ones"}),
    Option(
        "ones_rank",
        "Two ones rank",
        {
            "after-double": "Just above four sixes",
            "before-double": "Just below four twos",
            "lowest": "Just below two twos",
        },
    ),
    Option("open_on_ones", "A round's first bid", {True: "May be on ones", False: "Not on ones"}),
    Option("push", "Show some dice, re-roll the rest", {True: "With any bid", False: "Never"}),
    Option(
        "pass",
        "Passing on dice all alike",
        {"once": "Once a round", "again": "Again after each push", "never": "Never"},
    ),
    Option(
        "exact",
        "Calling a bid exactly right",
        {
            "once": "Once each, to win a die",
            "calza": "Calza: often, to win a die",
            "spot-on": "Spot on: the others lose a die",
            "never": "Never",
        },
    ),
    Option(
        "last_die",
        "When someone is down to one die",
        {
            "plain": "Nothing changes",
            "special": "Special round: no wilds",
            "palifico": "Palifico: no wilds, one face",
        },
    ),
    Option(
        "penalty",
        "A lost challenge costs",
        {"one": "One die", "difference": "As many as the bid was out by"},
    ),
    Option(
        "opener",
        "After a challenge",
        {"loser": "The loser opens", "winner": "The winner opens"},
    ),
)
