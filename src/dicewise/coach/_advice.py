"""Asking the right coach for the game."""

from collections.abc import Sequence
from dataclasses import replace

from dicewise import pig
from dicewise._support.errors import IllegalMoveError
from dicewise.champion import Opponents
from dicewise.coach import _michigan, _pig
from dicewise.coach._hint import Hint, Judgement
from dicewise.coach._position import Position
from dicewise.michigan import Move, View, parse_move

_WAIT = ("wait", "no", "no call", "make no call")


def hint(
    position: View | Position | pig.State,
    names: Sequence[str] = (),
    *,
    opponents: Opponents | None = None,
) -> Hint:
    """Advice for the seat whose view this is or, in a Pig game, for the player on turn.

    In liar's dice, `opponents` is unknown, honest, bluffer, champion or perfect: one for all, one
    for each other seat in order of play, or a dict by seat. Without it, a seat that has the
    champion's name is the champion, and the rest are unknown.
    """
    if isinstance(position, Position):
        found = hint(position.view, names or position.names, opponents=opponents)
        return replace(found, assumed=position.assumed + found.assumed)
    if isinstance(position, View):
        return _michigan.analysis_of(position, names, opponents).hint()
    return _pig.hint(position)


def judge(
    position: View | Position | pig.State,
    move: Move | str | bool | None,
    names: Sequence[str] = (),
    *,
    opponents: Opponents | None = None,
) -> Judgement:
    """Grade any legal move, or its text.

    In a Pig game, True is to roll and False to hold. Off turn, None or "wait" is to make no call.
    """
    if isinstance(position, Position):
        return judge(position.view, move, names or position.names, opponents=opponents)
    if isinstance(position, View) and not isinstance(move, bool):
        if isinstance(move, str):
            waits = move.strip(" .!").lower() in _WAIT
            move = None if waits else parse_move(move, position, names)
        return _michigan.analysis_of(position, names, opponents).judge(move)
    if isinstance(position, pig.State) and isinstance(move, bool):
        return _pig.judge(position, move)
    raise IllegalMoveError(f"{move!r} is not a move of this game.")
