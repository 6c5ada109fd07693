"""The batch engine's move and push numbers as one action: push * moves + move.

So the actions below `Encoding.moves` push nothing, and are the batch engine's own move numbers.
"""

from collections.abc import Callable
from operator import index
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.text import quoted
from dicewise.agents import BaseAgent
from dicewise.michigan import Game, Move, View
from dicewise.michigan.batch import FIRST_BID, Encoding

Array = NDArray[Any]
Mask = NDArray[np.int8]
"""Ones and zeros, of the type that Gymnasium's `sample(mask)` insists on."""


def action_count(encoding: Encoding) -> int:
    return encoding.moves * encoding.pushes


def observation_box(encoding: Encoding) -> spaces.Box:
    return spaces.Box(0, encoding.observation_high, (encoding.observation_size,), np.int8)


def action_mask(moves: NDArray[np.bool_], pushes: NDArray[np.bool_]) -> Mask:
    """The mask of actions, for one game or for a row each."""
    grid = pushes[..., :, np.newaxis] & moves[..., np.newaxis, :]
    grid[..., 1:, :FIRST_BID] = False  # Only a bid comes with a push.
    return grid.reshape(*moves.shape[:-1], -1).view(np.int8)


def encoding_of(view: View) -> Encoding:
    return Encoding(players=view.players, dice=view.starting_dice, lives=view.rules.lives)


def encode(view: View) -> tuple[Array, Mask]:
    """A view's observation and action mask."""
    observation, moves, pushes = encoding_of(view).encode(view)
    return observation, action_mask(moves, pushes)


def decode(view: View, action: object) -> Move:
    """The move that an action stands for. Raises `IllegalMoveError` unless the mask allows it."""
    encoding = encoding_of(view)
    push, number = divmod(in_space(action, action_count(encoding)), encoding.moves)
    move = encoding.decode(view, number, push)
    if encoding.number(view, move) != (number, push):
        raise IllegalMoveError(
            f"Action {action} is masked: only a bid pushes, and among equal dice the first."
        )
    return move


def in_space(action: Any, count: int) -> int:
    """The action as a plain number. One outside the space is the caller's bug, never a move."""
    try:
        if 0 <= index(action) < count:
            return index(action)
    except TypeError:
        pass
    raise InputError(f"An action is a whole number from 0 to {count - 1}, not {quoted(action)}.")


class PolicyAgent(BaseAgent):
    """A trained policy as a Michigan agent: `policy(observation, action_mask)` gives an action."""

    def __init__(self, policy: Callable[[Array, Mask], SupportsIndex]) -> None:
        super().__init__()
        self.choose = policy
        encode(Game().view(0))  # Load the compiled code now, off the first move's clock.

    def act(self, view: View) -> Move:
        return decode(view, self.choose(*encode(view)))
