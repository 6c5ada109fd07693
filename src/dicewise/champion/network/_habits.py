"""What this game's showdowns have shown of each player's habits, as running totals."""

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network._menu import at_least, on_show
from dicewise.champion.network._notes import NOTES, NotedPosition
from dicewise.michigan.batch.position import LOG, count_to_beat, has, logged, matching, size

# A bid is *seen* if the cup behind it was shown: its maker did not roll again.
_MOVES, _JUMPS, _PUSHES, _PASSES, _SEEN, _HELD, _BEST, _RISK, _CHALLENGES, _CAUSE = range(10)
_PARTS = 16
"""Totals are whole numbers, so fractions are kept in sixteenths."""

HABIT_FEATURES = 9


def note_round(game: NotedPosition, challenged: bool) -> None:
    """Add a round to the notes. Every cup is shown, and the caller is on turn."""
    rolled_since = 0
    for back in range(min(game.moves, LOG)):
        place = logged(game, back)
        seat, count, face = game.log_seat[place], game.log_count[place], game.log_face[place]
        at = seat * NOTES
        game.notes[at + _MOVES] += 1
        game.notes[at + _PASSES] += face == 0
        game.notes[at + _PUSHES] += game.log_push[place] > 0
        rolled_since |= (game.log_push[place] > 0) << seat
        if face == 0:
            continue
        old_count, old_face = bid_before(game, back)
        game.notes[at + _JUMPS] += count > count_to_beat(game, old_count, old_face, face)
        if not has(rolled_since, seat):
            held, most = matching(game, game.cups[seat], face), 0
            for other in range(1, 7):
                most = max(most, matching(game, game.cups[seat], other))
            usual = game.hidden[seat] * at_least(game, face, 1, 1)
            game.notes[at + _SEEN] += 1
            game.notes[at + _HELD] += round(_PARTS * (held - usual))
            game.notes[at + _BEST] += 1 if held == most else -1
            game.notes[at + _RISK] += _doubt(game, seat, count, face)
    if challenged and game.log_face[logged(game, 0)]:
        game.notes[game.turn * NOTES + _CHALLENGES] += 1
        game.notes[game.turn * NOTES + _CAUSE] += _doubt(game, game.turn, game.count, game.face)


def bid_before(game: NotedPosition, back: int) -> tuple[int, int]:
    """The count and face of the bid that a move answered. Zeros if there was none."""
    for earlier in range(back + 1, min(game.moves, LOG)):
        place = logged(game, earlier)
        if game.log_face[place]:
            return int(game.log_count[place]), int(game.log_face[place])
    return 0, 0


def _doubt(game: NotedPosition, seat: int, count: int, face: int) -> int:
    """How unlikely a bid looked to a seat, from its dice alone: -1 to 1, in parts."""
    seen = on_show(game) + game.cups[seat]
    true = at_least(game, face, count - matching(game, seen, face), game.dice_in_play - size(seen))
    return round(_PARTS * (1 - 2 * true))


def describe_habits(game: NotedPosition, seat: int, out: NDArray[np.float32], start: int) -> None:
    """A seat's averages, each drawn towards zero while there is little to go on."""
    at = seat * NOTES
    moves, seen = game.notes[at + _MOVES] + 2, game.notes[at + _SEEN] + 2
    out[start], out[start + 1] = 1 - 4 / (moves + 2), 1 - 4 / (seen + 2)
    for n, habit in enumerate((_JUMPS, _PUSHES, _PASSES)):
        out[start + 2 + n] = 2 * game.notes[at + habit] / moves
    out[start + 5] = 2 * game.notes[at + _HELD] / (_PARTS * seen)
    out[start + 6] = 2 * game.notes[at + _BEST] / seen
    out[start + 7] = 2 * game.notes[at + _RISK] / (_PARTS * seen)
    out[start + 8] = 2 * game.notes[at + _CAUSE] / (_PARTS * (game.notes[at + _CHALLENGES] + 1))


HABIT_FUNCTIONS = note_round, bid_before, _doubt, describe_habits
