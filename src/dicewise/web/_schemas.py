"""What requests bring and what they get back, as checked and as shown in the OpenAPI document."""

import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from dicewise._support.text import listing
from dicewise.games import GAMES
from dicewise.michigan import MAX_DICE, MAX_PLAYERS, MIN_PLAYERS
from dicewise.web._limits import MAX_GOAL, MAX_NAME, MAX_PACE

_JOINERS = "\u200c\u200d"  # Unprintable alone, but Persian names and emoji need them.


def _tidy_name(name: str) -> str | None:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(name) > MAX_NAME:
        raise ValueError(f"A name has at most {MAX_NAME} characters")
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in _JOINERS for c in name):
        raise ValueError("A name may not hold control characters")
    return name.strip(_JOINERS) or None


Name = Annotated[str, AfterValidator(_tidy_name)]


class _Request(BaseModel):
    model_config = ConfigDict(strict=True)


class NewGame(_Request):
    game: str = Field("michigan", min_length=1, max_length=60, description=f"{listing(GAMES)}.")
    rules: dict[str, Any] | None = Field(
        None,
        description="House rules: the options that differ from those of `game`. With every "
        "option, `game` may be any name.",
        examples=[{"open_on_ones": True, "exact": "never"}],
    )
    seats: list[str] = Field(
        min_length=MIN_PLAYERS,
        max_length=MAX_PLAYERS,
        description='For each seat, "human" or an agent\'s name. At least one is "human".',
        examples=[["human", "odds"]],
    )
    dice: int | None = Field(None, ge=1, le=MAX_DICE, description="In liar's dice, if not five.")
    start: list[int] | None = Field(None, description="For an uneven start, each seat's dice.")
    goal: int | None = Field(None, ge=1, le=MAX_GOAL, description="A Pig game's, if not its own.")
    name: Name | None = Field(None, description="What to call the first human seat, the host's.")
    invite: bool = Field(
        False, description="Give a token for the host's seat alone, and invitations for the rest."
    )
    coach: bool | None = Field(
        None, description="Whether hints are allowed. By default, only if one person is playing."
    )
    pace: float = Field(0, ge=0, le=MAX_PACE, description="Seconds that an agent takes to move.")


class Created(BaseModel):
    id: str
    tokens: dict[int, str] = Field(description="A secret for each seat that the caller holds.")
    invitations: dict[int, str] = Field(description="A one-use code for each other human seat.")


class Invitation(_Request):
    invitation: str


class Join(Invitation):
    name: Name | None = None


class Joined(BaseModel):
    seat: int
    token: str


class Attempt(_Request):
    move: dict[str, Any] = Field(
        description="As in a record, without `reroll`. In Pig games, `roll` or `hold`.",
        examples=[{"bid": [3, 6]}],
    )


class NewMove(Attempt):
    version: int = Field(description="That of the view on which the move was chosen.")


class StandIn(_Request):
    agent: str = Field(examples=["champion"])


class View(BaseModel):
    """What one seat sees. A Pig game has `scores`, `turn_total` and `goal` in place of dice."""

    model_config = ConfigDict(extra="allow")

    seat: int
    version: int = Field(description="The number of moves made. It is the same for every seat.")
    turn: int | None
    winner: int | None
    legal: dict[str, Any] | None = Field(description="What this seat may do. Null off turn.")
    cup: list[int] = Field([], description="This seat's hidden dice.")
    dice: list[int] = Field([], description="How many dice each seat has.")
    pushed: list[list[int]] = Field([], description="Each seat's pushed dice.")
    moves: list[dict[str, Any]] = Field(description="This round's moves, each with a sentence.")
    showdown: dict[str, Any] | None = Field(None, description="How the last round ended.")
    players: list[dict[str, Any]]


class Refusal(BaseModel):
    detail: str = Field(description="Why, in words fit to show to a person.")
