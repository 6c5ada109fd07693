"""Between the readable engine's views and moves, and the batch engine's numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise.michigan import MAX_LIVES, Bid, Forfeit, Move, View
from dicewise.michigan._faces import dice_by_seat
from dicewise.michigan.batch import _kernels
from dicewise.michigan.batch._numbering import EXACT, FIRST_BID, FORFEIT, PASS, move_of, number_of
from dicewise.michigan.batch.position import position_of, push_number, row_of, tally_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Encoding:
    """The arrays of one size of table. A policy trained on a `Batch` plays a `View` through it."""

    players: int = 2
    dice: int = 5
    lives: int = 0
    """The rules' `lives`. With any, an observation ends with each seat's."""

    def __post_init__(self) -> None:
        dice_by_seat(self.players, self.dice)
        if self.lives not in range(MAX_LIVES + 1):
            raise InputError(f"A game has 0 to {MAX_LIVES} lives, not {self.lives}.")

    @property
    def moves(self) -> int:
        """The length of a move mask."""
        return FIRST_BID + 6 * self.players * self.dice

    @property
    def pushes(self) -> int:
        """The length of a push mask."""
        return 1 << self.dice

    @property
    def observation_size(self) -> int:
        return _kernels.FIRST_SEAT + self.players * (_kernels.SEAT_FIELDS + bool(self.lives))

    @property
    def observation_high(self) -> int:
        """No entry of an observation is above this, or below zero."""
        return max(6, self.players * self.dice, self.lives)

    def encode(self, view: View) -> tuple[NDArray[np.int8], NDArray[np.bool_], NDArray[np.bool_]]:
        """A view's observation, move mask and push mask. Off turn, the masks are all false."""
        if (view.players, view.starting_dice) != (self.players, self.dice):
            raise InputError(
                f"This encoding is for {self.players} players with {self.dice} dice, "
                f"not {view.players} with {view.starting_dice}."
            )
        if view.rules.lives != self.lives:
            raise InputError(f"This encoding is for lives={self.lives}, not {view.rules.lives}.")
        games = row_of(position_of(view))
        observation = np.empty((1, self.observation_size), np.int8)
        moves, pushes = np.zeros((1, self.moves), np.bool_), np.zeros((1, self.pushes), np.bool_)
        _kernels.describe(games, np.array([view.seat], np.int8), observation, moves, pushes)
        on_turn = view.turn == view.seat
        return observation[0], moves[0] & on_turn, pushes[0] & on_turn

    def decode(self, view: View, move: int, push: int = 0) -> Move:
        """The move that these numbers stand for. Raises `IllegalMoveError` unless it is legal."""
        move, push = int(move), int(push)
        if move == FORFEIT:
            return move_of(move, view)
        if move >= FIRST_BID:
            if push < 0 or push >> len(view.cup):
                raise IllegalMoveError(f"Push {push} names a die that is not under the cup.")
        elif move not in (PASS, EXACT) and not 0 <= move < len(view.challengeable):
            raise IllegalMoveError(f"Move {move} is not open to you here.")
        pushed = tuple(die for place, die in enumerate(view.cup) if push >> place & 1)
        decoded = move_of(move, view, pushed)
        view.check(decoded)
        return decoded

    def number(self, view: View, move: Move) -> tuple[int, int]:
        """The move and push numbers of a legal move."""
        if not isinstance(move, Forfeit):
            view.check(move)
        faces = move.push if isinstance(move, Bid) else ()
        return number_of(move, view), push_number(tally_of(view.cup), tally_of(faces))
