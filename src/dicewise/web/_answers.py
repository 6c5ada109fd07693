"""What requests get back, as the OpenAPI document shows it and as a bot's client checks it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from dicewise.michigan import OnesRank
from dicewise.web._requests import Move

_Bid = Annotated[list[int], Field(min_length=2, max_length=2)]
_Options = dict[str, bool | int | str]


class Created(BaseModel):
    id: str
    tokens: dict[int, str] = Field(description="A secret for each seat that the caller holds.")
    invitations: dict[int, str] = Field(description="A one-use code for each other human seat.")


class MadeInvitation(BaseModel):
    invitation: str = Field(description="A one-use code. The page opens it at #/join/GAME/CODE.")


class Joined(BaseModel):
    seat: int
    token: str


class Player(BaseModel):
    name: str
    person: bool = Field(description="Whether it is a human seat, which a bot may hold too.")
    agent: str | None = Field(description="The agent that is playing it now.")
    empty: bool = Field(description="Whether it waits for an invitation to be used.")
    stood_in: str | None = Field(description="The last agent to have moved for this person.")


class SeenPlayer(Player):
    abandoned: bool
    resigned: bool
    may_hand_over: bool = Field(description="Whether you may give this seat to an agent now.")
    may_invite: bool = Field(False, description="Whether you may make an invitation to it.")
    invitation_id: str | None = Field(
        None, description="While an invitation to it is unused. It changes when a new one is made."
    )


class HouseRules(BaseModel):
    base: str = Field(description="The title of the game that they start from.")
    changes: list[str] = Field(description="A sentence for each option that differs.")


class Section(BaseModel):
    title: str
    text: str
    bids: list[_Bid] = Field(description="For an example: bids that may follow one another.")


class RulesPage(BaseModel):
    title: str
    house_rules: HouseRules | None
    sections: list[Section]


class _About(BaseModel):
    game: str
    title: str
    seat: int
    winner: int | None


class InvitedTable(_About):
    family: Literal["michigan", "pig"]
    rules: _Options | None = Field(description="Every option, under house rules.")
    rules_page: RulesPage | None = Field(None, description="The rules, told to a player.")
    goal: int | None
    dice: list[int] = Field([], description="In liar's dice, what each seat starts with.")
    coach: bool
    players: list[Player]
    host: int
    seated: bool = Field(description="Whether the token sent has this seat already.")


class _View(_About):
    id: str
    version: int = Field(description="The number of moves and resignations, the same for all.")
    turn: int | None
    players: list[SeenPlayer]
    host: int
    started: bool = Field(description="False, and no die is shown, until every seat is taken.")
    coach: bool
    house_rules: HouseRules | None = None
    guided: bool = Field(description="Whether the game is following the guide's script.")
    pace: float
    may_interrupt: bool = Field(False, description="Whether you may call `exact` out of turn now.")
    call_seconds: float = Field(
        0, description="How long agents wait after a bid, if a person may call out of turn."
    )
    rematch: str | None = Field(description="The id of the next game, once someone has asked.")


class MadeMove(Move):
    forfeit: str | None = Field(None, description="The reason.")


class Claim(BaseModel):
    seat: int
    move: MadeMove


class Action(Claim):
    text: str
    by: str | None = Field(description="The agent that made it for a person, if one did.")


class Showdown(BaseModel):
    round: int
    special: bool
    dice: list[int] = Field(description="How many each seat had in the round.")
    dice_after: list[int]
    lives: list[int] = Field([], description="Each seat's in the round, if the rules have them.")
    lives_after: list[int] = []
    pushed: list[list[int]]
    shown: list[list[int]] = Field(description="Each seat's dice, the pushed ones first.")
    counting: list[list[bool]] = Field(description="Which of those count towards the claim.")
    moves: list[Action]
    claim: Claim | None = Field(description="What was tested. A forfeit lifts no cup.")
    loser: int | None
    resigned: bool = Field(
        False, description="Whether it is one of the forfeits that take a resigned player out."
    )
    finding: str
    outcome: str


class Legal(BaseModel):
    bids: list[_Bid] = Field(description="Each as count and face, the lowest first.")
    push: bool
    passes: bool = Field(alias="pass")
    exact: bool
    challenge: list[int] = Field(description="The seats whose move may be challenged.")


class Words(BaseModel):
    one: str
    ones: str
    challenge: str
    to_challenge: str
    shout: str
    exact: str


class DiceView(_View):
    """What one seat sees of liar's dice."""

    family: Literal["michigan"]
    legal: Legal | None = Field(description="What this seat may do. Null off turn.")
    cup: list[int] = Field(description="This seat's hidden dice.")
    dice: list[int] = Field(description="How many dice each seat has.")
    lives: list[int] = Field([], description="Each seat's, if the rules have them.")
    starting_dice: int
    pushed: list[list[int]] = Field(description="Each seat's pushed dice.")
    bid: _Bid | None = Field(description="The standing bid, as count and face.")
    bidder: int | None = Field(description="The seat that made it.")
    round: int
    opener: int
    special: str | None = Field(description="In a special or palifico round, what that changes.")
    wild: bool = Field(description="Whether ones are wild now.")
    order: OnesRank = Field(description="Where bids on ones rank this round.")
    rules: _Options
    words: Words
    passed: list[int] = Field(description="Seats whose pass is spent for now.")
    exact_used: list[int] = Field(description="Seats that have spent their one exact.")
    had_one_die: list[int] = Field(description="Seats that have started a round with one die.")
    moves: list[Action] = Field(description="This round's.")
    showdown: Showdown | None = Field(description="How the last round ended.")
    showdowns: list[Showdown] = Field(
        description="How every round ended, the first first. A stream sends each only once."
    )


class PigLegal(BaseModel):
    roll: bool
    hold: bool


class PigMove(BaseModel):
    number: int = Field(0, description="From 1.")
    seat: int
    effect: Literal["hold", "points", "bust", "wipe"]
    label: str | None = Field(None, description="What was rolled.")
    dice: list[int] = []
    text: str
    by: str | None = Field(description="The agent that made it for a person, if one did.")


class PigView(_View):
    """What one seat sees of a Pig game."""

    family: Literal["pig"]
    legal: PigLegal | None = Field(description="What this seat may do. Null off turn.")
    goal: int
    verb: str
    scores: list[int]
    turn_total: int
    moves: list[PigMove] = Field(description="The last 40. `GET /games/ID/moves` has them all.")


View = Annotated[DiceView | PigView, Field(discriminator="family")]


class PastGame(_About):
    id: str
    family: Literal["michigan", "pig"]
    moved: float = Field(description="When it last moved, in seconds since 1970.")
    players: list[Player]
    guided: bool = Field(description="Whether it began as a guided game, which is in no score.")


class Score(BaseModel):
    agent: str
    games: int = Field(description="Those that you played with no stand-in.")
    wins: int = Field(description="Among those.")
    stand_in_games: int


class History(BaseModel):
    games: list[PastGame]
    scores: list[Score]
    next: str | None


class MadeLink(BaseModel):
    link: str = Field(description="A one-use code. The page opens it at #/link/CODE/GAME.")
    seconds: float = Field(description="How long it lasts.")


class LinkedGames(BaseModel):
    games: int
    names: list[str] = Field(description="Those under which they were played, the latest first.")
    linked: bool = Field(description="Whether the token sent holds them already.")
    table: InvitedTable | None


class ListedDevice(BaseModel):
    id: str
    name: str | None
    kind: Literal["own", "bot", "link"] = Field(description="A `link` is a reusable one.")
    added: float | None = Field(description="When it was linked, in seconds since 1970.")
    you: bool
    why_not_remove: str | None = Field(description="Null if you may remove it.")


class DeviceList(BaseModel):
    devices: list[ListedDevice]
    open_link: bool = Field(description="Whether a link that this token made can still be used.")


class Refusal(BaseModel):
    detail: str = Field(description="Why, in words fit to show to a person.")
