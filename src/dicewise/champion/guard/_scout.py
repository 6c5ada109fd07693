"""Has the opponent shown that they seldom bluff? Only then does the champion dare much.

A move is *wild* if, from its maker's own dice, it was far less likely to be right than the safest.
About a quarter of the guard's moves are, and more of an exploiter's. Posing as a plain player means
going without them, and each one that shows undoes several plain moves.
"""

from dicewise.champion.network._habits import bid_before
from dicewise.champion.network._menu import at_least, on_show
from dicewise.champion.network._notes import NOTES, NotedPosition
from dicewise.michigan.batch.position import LOG, count_to_beat, logged, matching, seat_after, size

_PLAIN = NOTES - 1
"""The note that keeps a seat's score: one up for a plain move, and `_WILD` down for a wild one."""
_WILD = 5
"""About the ratio of what the two say, between players who make 6% and 30% of wild moves."""
_SLACK = 0.35
_CONVINCED = 6
REPUTATIONS = 7


def plainness(game: NotedPosition) -> float:
    """From 0 to 1, how sure it is that the mover's one opponent seldom bluffs.

    A stranger gets the benefit of the doubt, worth one plain move.
    """
    score = game.notes[seat_after(game, game.turn) * NOTES + _PLAIN]
    return min(max(score + 1, 0) / _CONVINCED, 1) ** 2


def reputation(game: NotedPosition, seat: int) -> int:
    """How plain a seat has looked in earlier rounds, in steps from 0 to `REPUTATIONS` - 1."""
    score = game.notes[seat * NOTES + _PLAIN]
    return int(score > -7) + int(score > -2) + min(max(score + 1, 0) // 2, 3) + int(score > 9)


def scout_round(game: NotedPosition, challenged: bool) -> None:
    """Add a heads-up round to the notes. Both cups are shown, and the caller is on turn."""
    if game.players_in > 2:
        return
    shown, rolled_since = on_show(game), 0
    if challenged and game.log_face[logged(game, 0)]:
        right = 1 - _chance(game, shown + game.cups[game.turn], game.count, game.face)
        _judge(game, game.turn, shown, -1, right)
    for back in range(min(game.moves, LOG - 2)):
        place = logged(game, back)
        seat, count, face = game.log_seat[place], game.log_count[place], game.log_face[place]
        if game.log_push[place]:
            # The log does not say which dice went out in which of a seat's pushes.
            if game.log_push[place] < size(game.pushed[seat]):
                return
            shown -= game.pushed[seat]
            rolled_since |= 1 << seat
        elif face and not rolled_since >> seat & 1:
            _judge(game, seat, shown, back, _chance(game, shown + game.cups[seat], count, face))


def _judge(game: NotedPosition, seat: int, shown: int, back: int, right: float) -> None:
    """Set a move that had this chance of being right beside the safest without a push."""
    seen, (count, face) = shown + game.cups[seat], bid_before(game, back)
    safest = 1 - _chance(game, seen, count, face) if count else 0.0
    for other in range(1, 7):
        safest = max(safest, _chance(game, seen, count_to_beat(game, count, face, other), other))
    game.notes[seat * NOTES + _PLAIN] += -_WILD if right < safest - _SLACK else 1


def _chance(game: NotedPosition, seen: int, count: int, face: int) -> float:
    return at_least(game, face, count - matching(game, seen, face), game.dice_in_play - size(seen))


SCOUT_FUNCTIONS = plainness, reputation, scout_round, _judge, _chance
