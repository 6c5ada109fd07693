"""What requests to the coach bring, as checked and as shown in the OpenAPI document."""

from typing import Annotated

from pydantic import Field

from dicewise import games, michigan
from dicewise.web._limits import MAX_GOAL
from dicewise.web._requests import HouseRules, Move, _Request

OPPONENTS_HELP = (
    "In liar's dice: unknown, honest, bluffer, champion or perfect. One for all, or one for each "
    "in order of play, with commas between."
)

_Name = Annotated[str, Field(max_length=60)]
_NOT_OF_THE_ENGINE = {"wait": None, "roll": True, "hold": False}


class TriedMove(Move):
    wait: bool | None = Field(None, description="Off turn, to make no call.")

    def read(self) -> michigan.Move | bool | None:
        """As the coach's `judge` takes it."""
        data = self.to_json()
        for name, move in _NOT_OF_THE_ENGINE.items():
            if data == {name: True}:
                return move
        return michigan.move_from_json(data)


class Retry(_Request):
    move: TriedMove = Field(examples=[{"bid": [3, 6]}])


class Question(_Request):
    move: TriedMove | None = Field(None, description="A move to judge.")
    opponents: str | None = Field(None, max_length=100, description=OPPONENTS_HELP)


class _Game(_Request):
    game: str = Field("michigan", min_length=1, max_length=60)
    rules: HouseRules | None = Field(None, description="The options that differ from `game`'s.")
    words: _Name | None = Field(None, description="The game whose words these use.")

    def load_rules(self) -> michigan.Rules:
        fields = self.model_dump(include={*_Game.model_fields}, exclude_none=True)
        return michigan.rules_from_json(fields)


class RoundSoFar(_Game):
    dice: list[int] = Field(description="In order of play, yours first.", examples=[[5, 4, 3]])
    moves: str = Field("", description="This round's.", examples=["2x3, 3x4"])
    special: bool | None = Field(None, description="Whether it is a special or palifico round.")


class Position(Question, RoundSoFar):
    """The moves end with the player before the one on turn. No other cup is needed."""

    cup: str = Field(max_length=60, examples=["44166"])
    lives: list[int] | None = Field(None, description="If the game has them: as `dice` go.")
    turn: int = Field(1, description="Who is on turn. Players count from 1, which is you.")
    exacts_spent: list[int] | None = Field(None, description="Players, from 1, which is you.")
    starting_dice: int | None = None
    names: list[_Name | None] = Field([], description="As `dice` go. Null for the usual name.")


class Practice(_Game):
    """The same fields, with the same `seed`, always bring the same position."""

    goal: int | None = Field(None, ge=1, le=MAX_GOAL, description="A Pig game's, if not its own.")
    only: _Name = Field("any", description="The name of one of the `/drills`.")
    players: int | None = Field(None, ge=michigan.MIN_PLAYERS, le=michigan.MAX_PLAYERS)
    dice: list[int] | None = Field(None, description="In order of play, yours first.")
    seed: int = Field(ge=0, lt=2**53)
    move: TriedMove | None = Field(None, description="A move to judge.")

    def load_game(self) -> games.Rules:
        return games.load_game(
            self.load_rules() if self.rules else self.game, self.goal, files=False
        )
