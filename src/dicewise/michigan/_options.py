"""The ways in which games of liar's dice differ, each with its choices in plain words."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted

MAX_LIVES = 9


@dataclass(frozen=True, slots=True)
class Option:
    """`name` is its name in a file or a record. The Michigan game's choice comes first."""

    name: str
    question: str
    choices: Mapping[Any, str]
    required: bool = True
    """Whether rules with no base must give it. If they need not, they get the first choice."""

    @property
    def field(self) -> str:
        """Its name in `Rules`."""
        return "passing" if self.name == "pass" else self.name

    def check(self, value: object) -> None:
        if not any(type(value) is type(choice) and value == choice for choice in self.choices):
            choices = listing(map(json.dumps, self.choices))
            given = json.dumps(value) if isinstance(value, bool) else quoted(value)
            raise InputError(f"`{self.name}` is {choices}, not {given}.")


OPTIONS = (
    Option(
        "wild_ones",
        "Ones",
        {
            True: "Count as any face",
            False: "Count only as ones",
            "until-bid": "Wild until they are bid",
        },
    ),
    Option(
        "ones_rank",
        "Two ones rank",
        {
            "after-double": "Just above four sixes",
            "before-double": "Just below four twos",
            "lowest": "Just below two twos",
            "highest": "Just above two sixes",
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
    Option(
        "least_opening",
        "The count of a round's first bid",
        {"any": "Any", "players": "More than there are players"},
        required=False,
    ),
    Option(
        "lives",
        "Lives",
        {0: "None: losers give up dice"}
        | {n: f"{n} each, and nobody loses dice" for n in range(1, MAX_LIVES + 1)},
        required=False,
    ),
    Option(
        "out_of_turn",
        "Who may call a bid exactly right",
        {False: "Only the player on turn", True: "Anyone, even out of turn"},
        required=False,
    ),
)
