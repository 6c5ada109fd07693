"""A game of Pig at one moment, and how a roll or a hold changes it."""

from dataclasses import dataclass, field

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.files import StrPath
from dicewise._support.text import quoted
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Outcome, Rules


@dataclass(frozen=True, slots=True)
class State:
    """A game at one moment. It never changes and never rolls: the caller supplies the outcome.

    `scores` go by seat. `turn` is the seat to move, and stays with the winner at the end.
    """

    rules: Rules = field(repr=False)
    scores: tuple[int, int] = (0, 0)
    turn: int = 0
    turn_total: int = 0

    @classmethod
    def new(cls, game: StrPath | Rules, goal: int | None = None, *, first: int = 0) -> "State":
        """A game before its first roll."""
        if first not in (0, 1):
            raise InputError(f"The first player is seat 0 or 1, not {quoted(first)}.")
        return cls(load_rules(game, goal), turn=first)

    @property
    def position(self) -> tuple[int, int, int]:
        """(score, opponent's score, turn total), as the player on turn sees it."""
        return self.scores[self.turn], self.scores[1 - self.turn], self.turn_total

    @property
    def winner(self) -> int | None:
        return self.turn if self.scores[self.turn] >= self.rules.goal else None

    @property
    def can_roll(self) -> bool:
        return self.rules.can_roll(self.scores[self.turn], self.turn_total)

    @property
    def can_hold(self) -> bool:
        return self.rules.can_hold(self.turn_total)

    def roll(self, outcome: Outcome) -> "State":
        """The state after the player on turn rolls this, as drawn by `rules.draw(generator)`."""
        self._check_unfinished()
        if not self.can_roll:
            raise IllegalMoveError(
                f"A player must hold once that reaches the goal of {self.rules.goal}. Hold to win."
            )
        if not self.rules.has(outcome):
            raise InputError(f"{quoted(outcome)} is not an outcome of {self.rules.name}.")
        if outcome.points:
            return State(self.rules, self.scores, self.turn, self.turn_total + outcome.points)
        return self._end_turn(0 if outcome.effect == "wipe" else self.scores[self.turn])

    def hold(self) -> "State":
        """The state after the player on turn adds the turn total to their score."""
        self._check_unfinished()
        if not self.can_hold:
            raise IllegalMoveError(
                f"A turn starts with a {self.rules.verb}: nobody holds on a turn total of 0."
            )
        return self._end_turn(self.scores[self.turn] + self.turn_total)

    def _check_unfinished(self) -> None:
        if self.winner is not None:
            raise IllegalMoveError("The game is over.")

    def _end_turn(self, score: int) -> "State":
        scores = (score, self.scores[1]) if self.turn == 0 else (self.scores[0], score)
        return State(self.rules, scores, self.turn if score >= self.rules.goal else 1 - self.turn)
