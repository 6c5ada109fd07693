"""A game of Pig in progress: a state, the dice that feed it, and its record."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from dicewise.pig._record import Record
from dicewise.pig._rules import Outcome, RandomSource
from dicewise.pig._state import State

DiceSource = Callable[["Game"], RandomSource]
"""Where a game's next roll comes from."""


def _secure(game: "Game") -> RandomSource:
    return secrets.SystemRandom()


class Game:
    """Carries on from where a record stops. A move is true to roll, and false to hold."""

    def __init__(self, record: Record, source: DiceSource = _secure) -> None:
        self.state, self.moves = record.replay(), list(record.moves)
        self._start, self._source = record, source

    def __copy__(self) -> "Game":
        game = Game(replace(self._start, moves=()), self._source)
        game.state, game.moves = self.state, list(self.moves)
        return game

    @property
    def record(self) -> Record:
        return replace(self._start, moves=tuple(self.moves))

    @property
    def turn(self) -> int | None:
        """The seat to move. None only when the game is over."""
        return self.state.turn if self.state.winner is None else None

    @property
    def winner(self) -> int | None:
        return self.state.winner

    def view(self, seat: int) -> State:
        """Nothing is hidden."""
        return self.state

    def play(self, move: bool) -> Outcome | None:
        """Move for the player on turn, and return what was rolled."""
        state, outcome = self.state, None
        if move:
            # A refused roll draws nothing, so that it doesn't shift the dice that follow.
            rules = state.rules
            outcome = rules.draw(self._source(self)) if state.can_roll else rules.outcomes[0]
        self.state = state.roll(outcome) if outcome else state.hold()
        self.moves.append(outcome)
        return outcome
