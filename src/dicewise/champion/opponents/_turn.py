"""What the player on turn faces: each choice of the menu, and its odds from their own dice."""

from typing import Any

import numpy as np

from dicewise._support.jit import jit
from dicewise.champion.network import (
    CHOICES,
    COUNTS,
    MENU_FUNCTIONS,
    PUSHES,
    NotedPosition,
    at_least,
    on_show,
    push_for,
    run_start,
)
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import compiled
from dicewise.michigan.batch.position import (
    all_alike,
    can_challenge,
    can_exact,
    can_pass,
    count_of,
    has,
    logged,
    lowest_counts,
    matching,
    seat_after,
    size,
)

kernel = jit(error_model="numpy", nogil=True, fastmath={"contract", "arcp", "nnan", "nsz"})
for _function in MENU_FUNCTIONS:
    compiled(_function)

ME, BEFORE, AFTER, ELSEWHERE = range(4)
"""Where a bidder sits, from the player on turn."""
_RECALLED = 12

Turn = Any
"""A row of `TURN`."""
TURN = np.dtype(
    [
        ("weights", np.float64, CHOICES),  # What a model makes of each choice.
        ("legal", np.int8, FIRST_BID),
        ("right", np.float64, FIRST_BID),  # The chance that each call is right.
        ("true", np.float64),  # The chance that the standing bid is true.
        ("safest", np.float64),  # That of the likeliest raise.
        ("counts", np.int64, (6, COUNTS)),
        ("steps", np.int64, 6),  # How many of each face's counts are legal.
        ("pushes", np.int64, (6, PUSHES)),
        ("sure", np.int64, (6, PUSHES)),  # The matching dice in sight after each push.
        ("unseen", np.int64, (6, PUSHES)),
        ("held", np.int64, 6),
        ("claims", np.float32, (6, 4)),  # How often each face was bid from the present cups.
    ],
    align=True,
)


@kernel
def survey(game: NotedPosition, turn: Turn) -> None:
    """Fill in all but the `weights`."""
    shown, cup = on_show(game), game.cups[game.turn]
    hidden, lowest = game.dice_in_play - size(shown), lowest_counts(game)
    turn.safest = 0.0
    for f in range(6):
        face, public = f + 1, matching(game, shown, f + 1)
        least, start = count_of(lowest, face), run_start(game, shown, face)
        turn.held[f], turn.steps[f] = matching(game, cup, face), 0
        for step in range(COUNTS):
            turn.counts[f, step] = start + step - 1 if step else least
            turn.steps[f] += max(turn.counts[f, step], least) <= game.dice_in_play
        for kind in range(PUSHES if game.push else 1):
            turn.pushes[f, kind] = push = push_for(game, cup, face, kind)
            kept = push if push else cup
            turn.sure[f, kind] = public + matching(game, kept, face)
            turn.unseen[f, kind] = hidden - size(kept)
            if turn.steps[f]:
                turn.safest = max(turn.safest, odds_of(game, turn, f, kind, least))
    _survey_calls(game, turn)
    _recall_claims(game, turn)


@compiled
def odds_of(game: NotedPosition, turn: Turn, f: int, kind: int, count: int) -> float:
    """Of a bid on the face f + 1, with a kind of push."""
    return at_least(game, f + 1, count - turn.sure[f, kind], turn.unseen[f, kind])


@compiled
def _survey_calls(game: NotedPosition, turn: Turn) -> None:
    me, turn.true, turn.right[EXACT] = game.turn, 1.0, 0.0
    if game.count:
        turn.true = odds_of(game, turn, game.face - 1, 0, game.count)
        turn.right[EXACT] = turn.true - odds_of(game, turn, game.face - 1, 0, game.count + 1)
    for back in range(2):
        place = logged(game, back)
        turn.legal[back], turn.right[back] = can_challenge(game, back), 1 - turn.true
        if turn.legal[back] and not game.log_face[place]:
            seat = game.log_seat[place]
            unknown = game.dice[seat] - max(size(game.pushed[seat]), 1)
            turn.right[back] = 1 - all_alike(game.pushed[seat]) / 6**unknown
    turn.legal[PASS], turn.legal[EXACT] = can_pass(game), can_exact(game)
    turn.right[PASS] = turn.legal[PASS] and all_alike(game.cups[me] + game.pushed[me])


@compiled
def _recall_claims(game: NotedPosition, turn: Turn) -> None:
    """A bid that keeps to the face of the last says half as much as one that changes it."""
    for f in range(6):
        for role in range(4):
            turn.claims[f, role] = 0
    before, after = game.log_seat[logged(game, 0)], seat_after(game, game.turn)
    rolled_since = 0
    for back in range(min(game.moves, _RECALLED)):
        place = logged(game, back)
        seat, face = game.log_seat[place], game.log_face[place]
        rolled_since |= (game.log_push[place] > 0) << seat
        if face and not has(rolled_since, seat):
            role = BEFORE if seat == before else AFTER if seat == after else ELSEWHERE
            follows = back + 1 < game.moves and game.log_face[logged(game, back + 1)] == face
            turn.claims[face - 1, ME if seat == game.turn else role] += 0.5 if follows else 1.0
