"""Asking the right coach for the game."""

from collections.abc import Sequence

from dicewise import pig
from dicewise._support.errors import IllegalMoveError
from dicewise.coach import _michigan, _pig
from dicewise.coach._hint import Hint, Judgement
from dicewise.michigan import Move, View


def hint(position: View | pig.State, names: Sequence[str] = ()) -> Hint:
    """Advice for the seat whose view this is or, in a Pig game, for the player on turn."""
    return _michigan.hint(position, names) if isinstance(position, View) else _pig.hint(position)


def judge(position: View | pig.State, move: Move | bool, names: Sequence[str] = ()) -> Judgement:
    """Grade any legal move. In a Pig game, True is to roll and False is to hold."""
    if isinstance(position, View) and not isinstance(move, bool):
        return _michigan.judge(position, move, names)
    if isinstance(position, pig.State) and isinstance(move, bool):
        return _pig.judge(position, move)
    raise IllegalMoveError(f"{move!r} is not a move of this game.")
