"""The moves that the champion weighs: the four calls, and 90 bids.

For each face there are five counts: the lowest legal one, and a run of four that starts near the
number to be expected. Each comes with no push, a push of every matching die, or a smaller push.
"""

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network._position import NotedPosition
from dicewise.michigan import MAX_DICE, MAX_PLAYERS, Bid, Move, View
from dicewise.michigan.batch import FIRST_BID, move_of
from dicewise.michigan.batch.position import (
    ABOVE_PLAYERS,
    count_to_beat,
    faces_of,
    matching,
    remaining,
    showing,
    single,
    size,
)

COUNTS, PUSHES = 5, 3
NO_PUSH, FULL_PUSH, SMALL_PUSH = range(PUSHES)
PER_FACE = COUNTS * PUSHES
CHOICES = FIRST_BID + 6 * PER_FACE
"""The calls keep the batch engine's numbers. Bids follow by face, then count, then push."""

SURE = 12.0
"""The log-odds that stand for certainty."""


def _binomial_tails() -> NDArray[np.float64]:
    most = MAX_PLAYERS * MAX_DICE
    tails = np.zeros((2, most + 1, most + 2))
    tails[:, :, 0] = 1
    match = np.array([[1 / 6], [1 / 3]])
    for dice in range(1, most + 1):
        fewer = tails[:, dice - 1]
        tails[:, dice, 1:] = match * fewer[:, :-1] + (1 - match) * fewer[:, 1:]
    return tails


AT_LEAST = _binomial_tails()
"""[whether ones help, dice, needed]"""


def at_least(game: NotedPosition, face: int, needed: int, dice: int) -> float:
    """The chance that at least `needed` of this many fair dice count towards a face."""
    wild = int(face != 1 and game.wild != 0)
    chance: float = AT_LEAST[wild, dice, min(max(needed, 0), dice + 1)]
    return chance


def on_show(game: NotedPosition) -> int:
    """The tally of every pushed die."""
    tally = 0
    for seat in range(game.players):
        tally += game.pushed[seat]
    return tally


def lowest_count(game: NotedPosition, count: int, face: int, new_face: int) -> int:
    """Of a bid on `new_face` that answers this one, or that opens the round if `count` is zero."""
    if game.least_opening == ABOVE_PLAYERS and not count:
        return min(game.players_in + (new_face != 1), game.dice_in_play)
    return count_to_beat(game, count, face, new_face)


def has_lost(game: NotedPosition, seat: int) -> bool:
    """Whether a seat has a die, or a life, to win back."""
    return remaining(game, seat) < (game.lives if game.lives else game.starting_dice)


def run_start(game: NotedPosition, shown: int, face: int) -> int:
    """A face's second count. The rest follow one by one."""
    one_in = 6 if face == 1 or not game.wild else 3
    expected = matching(game, shown, face) + (game.dice_in_play - size(shown)) // one_in
    lowest = lowest_count(game, game.count, game.face, face)
    return max(lowest + 1, expected - 2 - game.dice_in_play // 30)


def push_for(game: NotedPosition, cup: int, face: int, kind: int) -> int:
    """The tally of dice for a kind of push. Zero if this cup has no such push."""
    if kind == NO_PUSH or size(cup) < 2 or not game.push:
        return 0
    naturals = showing(cup, face)
    wilds = matching(game, cup, face) - naturals
    if naturals + wilds == size(cup):
        # One die stays hidden.
        naturals, wilds = (naturals, wilds - 1) if wilds else (naturals - 1, 0)
    if kind == FULL_PUSH:
        return naturals * single(face) + wilds * single(1)
    if naturals and wilds:
        return naturals * single(face)
    if naturals + wilds:
        return single(face if naturals else 1) if naturals + wilds > 1 else 0
    # With nothing that matches, give up the least useful die for a fresh throw of the rest.
    spare = 0
    for other in range(6, 1, -1):
        spare = other if showing(cup, other) else spare
    return single(spare or 1)


def bid_for(game: NotedPosition, choice: int) -> tuple[int, int, int]:
    """The count, face and pushed tally of a choice that is a bid."""
    face, rest = (choice - FIRST_BID) // PER_FACE + 1, (choice - FIRST_BID) % PER_FACE
    step, kind = rest // PUSHES, rest % PUSHES
    count = lowest_count(game, game.count, game.face, face)
    if step:
        count = run_start(game, on_show(game), face) + step - 1
    return count, face, push_for(game, game.cups[game.turn], face, kind)


def move_of_choice(view: View, game: NotedPosition, choice: int) -> Move:
    if choice < FIRST_BID:
        return move_of(choice, view)
    count, face, push = bid_for(game, choice)
    return Bid(count, face, faces_of(push))


def choice_for(game: NotedPosition, move: int, push: int) -> int:
    """The choice that is nearest to a move of the batch engine's, with the tally that it pushes."""
    if move < FIRST_BID:
        return move
    count, face = (move - FIRST_BID) // 6 + 1, (move - FIRST_BID) % 6 + 1
    lowest = lowest_count(game, game.count, game.face, face)
    step = min(max(count - run_start(game, on_show(game), face) + 1, 0), COUNTS - 1)
    kind = NO_PUSH
    if push:
        small = push_for(game, game.cups[game.turn], face, SMALL_PUSH)
        full = push_for(game, game.cups[game.turn], face, FULL_PUSH)
        kind = FULL_PUSH if full and push != small else SMALL_PUSH
    return FIRST_BID + (face - 1) * PER_FACE + step * (count > lowest) * PUSHES + kind


MENU_FUNCTIONS = at_least, on_show, lowest_count, has_lost, run_start, push_for, bid_for, choice_for
