"""What requests bring, as checked and as shown in the OpenAPI document."""

import unicodedata
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from dicewise._common.narrator import YOU
from dicewise._support.text import listing
from dicewise.games import GAMES
from dicewise.michigan import MAX_DICE, MAX_PLAYERS, MIN_PLAYERS
from dicewise.web._limits import MAX_GOAL, MAX_LINK, MAX_NAME, MAX_PACE
from dicewise.web._seats import TOKEN

_JOINERS = "\u200c\u200d"  # Unprintable alone, but Persian names and emoji need them.


def _tidy_name(name: str) -> str | None:
    # Direction marks and the like come unseen with a pasted name.
    name = "".join(c for c in name if unicodedata.category(c) != "Cf" or c in _JOINERS)
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(name) > MAX_NAME:
        raise ValueError(f"A name has at most {MAX_NAME} characters")
    if any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise ValueError("A name may not hold control characters")
    return name.strip(f"{_JOINERS} ") or None


def _not_you(name: str | None) -> str | None:
    if name and unicodedata.normalize("NFKC", name).casefold() == YOU.casefold():
        raise ValueError(f"The table calls each player “{YOU}” already. Choose another name")
    return name


def _not_a_name(rules: object) -> object:
    if isinstance(rules, str):
        raise ValueError("This is for house rules, as an object. A named game goes in `game`")
    return rules


Name = Annotated[str, AfterValidator(_tidy_name)]
PlayerName = Annotated[Name, AfterValidator(_not_you)]
HouseRules = Annotated[dict[str, Any], BeforeValidator(_not_a_name)]


class _Request(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class GuidedGame(_Request):
    game: str = Field("michigan", min_length=1, max_length=60, description=f"{listing(GAMES)}.")
    rules: HouseRules | None = Field(
        None,
        description="House rules: the options that differ from those of `game`. With every "
        "option, `game` may be any name.",
        examples=[{"open_on_ones": True, "exact": "never"}],
    )
    name: PlayerName | None = Field(None, description="That of the first human seat, the host's.")
    pace: float = Field(0, ge=0, le=MAX_PACE, description="Seconds that an agent takes to move.")


class NewGame(GuidedGame):
    seats: list[str] = Field(
        min_length=MIN_PLAYERS,
        max_length=MAX_PLAYERS,
        description='For each seat, "human" or an agent\'s name. At least one is "human".',
        examples=[["human", "odds"]],
    )
    dice: int | None = Field(None, ge=1, le=MAX_DICE, description="In liar's dice, if not five.")
    start: list[int] | None = Field(None, description="For an uneven start, each seat's dice.")
    goal: int | None = Field(None, ge=1, le=MAX_GOAL, description="A Pig game's, if not its own.")
    invite: bool = Field(
        False, description="Give a token for the host's seat alone, and invitations for the rest."
    )
    coach: bool | None = Field(
        None, description="Whether hints are allowed. By default, only if one person is playing."
    )


class Invitation(_Request):
    invitation: str


class Join(Invitation):
    name: PlayerName | None = None


class Move(_Request):
    """As in a record, without `reroll`: one of these, or a `bid` with a `push`."""

    bid: list[int] | None = Field(None, description="The count and the face.")
    push: list[int] | None = Field(None, description="The faces pushed with the bid.")
    challenge: int | None = Field(None, description="The seat whose move is doubted.")
    passes: bool | None = Field(None, alias="pass")
    exact: bool | None = None
    seat: int | None = Field(None, description="With `exact` out of turn, the caller's. Optional.")
    roll: bool | None = Field(None, description="In a Pig game.")
    hold: bool | None = Field(None, description="In a Pig game.")

    @model_validator(mode="after")
    def _seat_goes_with_exact(self) -> Self:
        if self.seat is not None and not self.exact:
            raise ValueError("`seat` goes only with `exact`")
        return self

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_none=True)


class Attempt(_Request):
    move: Move = Field(examples=[{"bid": [3, 6]}])


class Turn(_Request):
    version: int = Field(description="That of the view on which the move was chosen.")


class NewMove(Attempt, Turn):
    pass


class StandIn(_Request):
    agent: str = Field(examples=["champion"])


class DeviceName(_Request):
    name: Name | None = Field(None, description="What to call the sender in the list of devices.")


class NewDevice(DeviceName):
    link: str = Field(description="The code in the link.")
    bot: bool = Field(False, description="If so, it can play, but not link or remove others.")


class LinkToRead(_Request):
    link: str = Field(description="The code in the link.")
    game: str | None = Field(None, description="The id of the game that the link opens at.")


class Merge(_Request):
    token: str = Field(pattern=f"^{TOKEN}$", description="The other token.")


class Link(_Request):
    link: str = Field(min_length=1, max_length=MAX_LINK, examples=["https://dice.example.org"])
