"""What this game's showdowns have shown of each player, as running totals.

The network is shown the averages of a few *habits*, such as how often a player pushes. The daring
is set by one more total, the *caution* score. A heads-up move is *risky* if, from its maker's own
dice, it was far less likely to be right than the safest. About a quarter of the champion's moves
are. A player who makes almost none can be read, so the champion dares more against them.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from dicewise.champion.network._menu import at_least, lowest_count, on_show
from dicewise.champion.network._position import NOTES, Floats, Games, NotedPosition
from dicewise.michigan import MAX_PLAYERS, Challenge, Showdown, State, View
from dicewise.michigan.batch.position import (
    LOG,
    UNTIL_BID,
    has,
    logged,
    matching,
    size,
    tally_of,
)

# A bid is *seen* if the cup behind it was shown: its maker did not roll again.
_MOVES, _JUMPS, _PUSHES, _PASSES, _SEEN, _HELD, _BEST, _RISK, _CHALLENGES, _CAUSE = range(10)
_CAUTION = NOTES - 1
_PARTS = 16
"""Totals are whole numbers, so fractions are kept in sixteenths."""

_RISKY_MARGIN, _RISKY_COST = 0.35, 5
"""A safe move scores 1. A risky one says about five times as much, between players who make 6%
and 30% of them."""
_CONVINCED = 6

HABIT_FEATURES, CAUTION_LEVELS = 9, 7


def position_with_notes(view: View) -> NotedPosition:
    game = NotedPosition.of(view)
    rounds = [_notes_on(showdown) for showdown in view.showdowns if showdown.claim]
    game.notes = [sum(totals) for totals in zip(game.notes, *rounds, strict=True)]
    return game


@lru_cache(maxsize=256)
def _notes_on(showdown: Showdown) -> tuple[int, ...]:
    view = replace(
        State.new(len(showdown.dice), rules=showdown.rules).view(0),
        dice=showdown.dice,
        pushed=showdown.pushed,
        special=showdown.special,
        history=showdown.history[:-1],
        turn=showdown.call.seat,
    )
    game = NotedPosition.of(view)
    game.cups = [tally_of(cup) for cup in showdown.cups]
    note_showdown(game, isinstance(showdown.call.move, Challenge))
    return tuple(game.notes)


def note_showdown(game: NotedPosition, challenged: bool) -> None:
    """Add a round to the notes. Every cup is shown, and the caller is on turn."""
    note_caution(game, challenged)
    wild, rolled_since = game.wild, 0
    for back in range(min(game.moves, LOG)):
        game.wild = _was_wild(game, back, wild)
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
        game.notes[at + _JUMPS] += count > lowest_count(game, old_count, old_face, face)
        if not has(rolled_since, seat):
            held, most = matching(game, game.cups[seat], face), 0
            for other in range(1, 7):
                most = max(most, matching(game, game.cups[seat], other))
            usual = game.hidden[seat] * at_least(game, face, 1, 1)
            game.notes[at + _SEEN] += 1
            game.notes[at + _HELD] += round(_PARTS * (held - usual))
            game.notes[at + _BEST] += 1 if held == most else -1
            game.notes[at + _RISK] += _doubt(game, seat, count, face)
    game.wild = wild
    if challenged and game.log_face[logged(game, 0)]:
        game.notes[game.turn * NOTES + _CHALLENGES] += 1
        game.notes[game.turn * NOTES + _CAUSE] += _doubt(game, game.turn, game.count, game.face)


def note_caution(game: NotedPosition, challenged: bool) -> None:
    """The part of `note_showdown` that keeps the caution scores."""
    if game.players_in > 2:
        return
    shown, wild, rolled_since = on_show(game), game.wild, 0
    if challenged and game.log_face[logged(game, 0)]:
        right = 1 - _chance(game, shown + game.cups[game.turn], game.count, game.face)
        _score(game, game.turn, shown, -1, right)
    for back in range(min(game.moves, LOG - 2)):
        game.wild = _was_wild(game, back, wild)
        place = logged(game, back)
        seat, count, face = game.log_seat[place], game.log_count[place], game.log_face[place]
        if game.log_push[place]:
            # The log does not say which dice went out in which of a seat's pushes.
            if game.log_push[place] < size(game.pushed[seat]):
                break
            shown -= game.pushed[seat]
            rolled_since |= 1 << seat
        elif face and not has(rolled_since, seat):
            _score(game, seat, shown, back, _chance(game, shown + game.cups[seat], count, face))
    game.wild = wild


def _was_wild(game: NotedPosition, back: int, is_wild: int) -> int:
    """Whether ones were wild before a move, given whether they are now."""
    if is_wild or game.wild_ones != UNTIL_BID or game.special or game.moves > LOG:
        return is_wild
    bids_on_ones = 0
    for earlier in range(back + 1, game.moves):
        bids_on_ones += game.log_face[logged(game, earlier)] == 1
    return int(bids_on_ones == 0)


def _score(game: NotedPosition, seat: int, shown: int, back: int, right: float) -> None:
    """Set a move that had this chance of being right beside the safest without a push."""
    seen, (count, face) = shown + game.cups[seat], bid_before(game, back)
    safest = 1 - _chance(game, seen, count, face) if count else 0.0
    for other in range(1, 7):
        safest = max(safest, _chance(game, seen, lowest_count(game, count, face, other), other))
    game.notes[seat * NOTES + _CAUTION] += -_RISKY_COST if right < safest - _RISKY_MARGIN else 1


def _chance(game: NotedPosition, seen: int, count: int, face: int) -> float:
    return at_least(game, face, count - matching(game, seen, face), game.dice_in_play - size(seen))


def bid_before(game: NotedPosition, back: int) -> tuple[int, int]:
    """The count and face of the bid that a move answered. Zeros if there was none."""
    for earlier in range(back + 1, min(game.moves, LOG)):
        place = logged(game, earlier)
        if game.log_face[place]:
            return int(game.log_count[place]), int(game.log_face[place])
    return 0, 0


def _doubt(game: NotedPosition, seat: int, count: int, face: int) -> int:
    """How unlikely a bid looked to a seat, from its dice alone: -1 to 1, in parts."""
    return round(_PARTS * (1 - 2 * _chance(game, on_show(game) + game.cups[seat], count, face)))


def describe_habits(game: NotedPosition, seat: int, out: Floats, start: int) -> None:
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


def opponent_caution(games: Games) -> Floats:
    """From 0 to 1, how sure it is that the mover's one opponent seldom makes a risky move.

    A stranger gets the benefit of the doubt, worth one safe move.
    """
    is_opponent = (games["dice"] > 0) & (np.arange(MAX_PLAYERS) != games["turn"][:, None])
    scores = (games["notes"][:, _CAUTION::NOTES] * is_opponent).sum(1)
    return np.asarray(np.clip((scores + 1) / _CONVINCED, 0, 1) ** 2, np.float32)


def caution_level(game: NotedPosition, seat: int) -> int:
    """A seat's caution score, in steps from 0 to `CAUTION_LEVELS` - 1."""
    score = game.notes[seat * NOTES + _CAUTION]
    return int(score > -7) + int(score > -2) + min(max(score + 1, 0) // 2, 3) + int(score > 9)


HABIT_FUNCTIONS = (
    note_showdown, note_caution, _was_wild, _score, _chance, bid_before, _doubt, describe_habits,
    caution_level,
)  # fmt: skip
