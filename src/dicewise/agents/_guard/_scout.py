"""Has the opponent shown that they play plainly? Only then does the champion dare.

Each move of a showdown is set beside the safest that its maker had, going by their own dice. Plain
players make the lowest bid on their best face. The guard and its exploiters often jump or bluff,
and to pose as a plain player they would have to go without.
"""

from dicewise.agents._neural._habits import bid_before
from dicewise.agents._neural._menu import at_least, on_show
from dicewise.michigan.batch._position import (
    LOG,
    NOTES,
    Position,
    all_alike,
    count_to_beat,
    logged,
    matching,
    seat_after,
    size,
)

_SCORE = NOTES - 1
"""The note that keeps a seat's score."""
_SAFEST, _ORDINARY, _JUMP, _WILD, _BLUFF = 3, 1, -2, -8, -16
"""Each is roughly in step with how much likelier the move is from a plain player."""
_TIE, _HUNCH, _STRETCH, _GAMBLE = 0.001, 0.1, 0.2, 0.35
"""How far a move's chance of being right may fall short of the safest's."""
_DOUBTFUL, _CONVINCED = 3, 9


def plainness(game: Position) -> float:
    """From 0 to 1, how sure it is that the mover's one opponent plays plainly."""
    score = game.notes[seat_after(game, game.turn) * NOTES + _SCORE]
    return min(max(score - _DOUBTFUL, 0) / (_CONVINCED - _DOUBTFUL), 1.0)


def scout_round(game: Position, challenged: bool) -> None:
    """Add a heads-up round to the notes. Both cups are shown, and the caller is on turn."""
    if game.players_in > 2:
        return
    shown, unseen, score = on_show(game), 0, _ORDINARY
    if challenged and game.log_face[logged(game, 0)]:
        seen = shown + game.cups[game.turn]
        right = 1 - _chance(game, seen, game.count, game.face)
        score = _BLUFF if _safest(game, seen, -1) - right > _HUNCH else _ORDINARY
    game.notes[game.turn * NOTES + _SCORE] += score
    for back in range(min(game.moves, LOG - 2)):
        place = logged(game, back)
        seat = game.log_seat[place]
        if game.log_push[place]:
            # The log does not say which dice went out in which of a seat's pushes.
            pushed_before = game.log_push[place] < size(game.pushed[seat])
            unseen |= -1 if pushed_before else 1 << seat
            shown -= game.pushed[seat]
        seen = 0 if unseen >> seat & 1 else shown + game.cups[seat]
        if game.log_face[place]:
            score = _score_bid(game, seen, back)
        else:
            false = seen > 0 and not all_alike(game.cups[seat] + game.pushed[seat])
            score = _BLUFF if false else _ORDINARY
        game.notes[seat * NOTES + _SCORE] += score


def _score_bid(game: Position, seen: int, back: int) -> int:
    """`seen` is the tally of what the bidder saw, or zero if the showdown does not tell."""
    place, (old_count, old_face) = logged(game, back), bid_before(game, back)
    count, face = game.log_count[place], game.log_face[place]
    jump = count > count_to_beat(old_count, old_face, face)
    if not seen:
        return _JUMP if jump else _ORDINARY
    shortfall = _safest(game, seen, back) - _chance(game, seen, count, face)
    # A player in a corner may gamble on a raise, but nothing forces a jump or an opening.
    if (jump or not old_count) and shortfall > _STRETCH:
        return _BLUFF
    if jump:
        return _JUMP
    return _SAFEST if shortfall < _TIE else _WILD if shortfall > _GAMBLE else _ORDINARY


def _safest(game: Position, seen: int, back: int) -> float:
    """The best chance of being right that a move's maker had, from a challenge or a plain bid."""
    count, face = bid_before(game, back)
    may_challenge = count > 0 and game.log_face[logged(game, back + 1)] > 0
    safest = 1 - _chance(game, seen, count, face) if may_challenge else 0.0
    for other in range(1, 7):
        safest = max(safest, _chance(game, seen, count_to_beat(count, face, other), other))
    return safest


def _chance(game: Position, seen: int, count: int, face: int) -> float:
    return at_least(game, face, count - matching(game, seen, face), game.dice_in_play - size(seen))


SCOUT_FUNCTIONS = plainness, scout_round, _score_bid, _safest, _chance
