"""How often the champion makes each move: from a solved round, the guard or the network."""

from collections.abc import Sequence

import numpy as np

from dicewise.champion._notes import position_with_notes
from dicewise.champion._solved import solved_draw
from dicewise.champion._weights import Weights
from dicewise.champion.guard._keys import ANGLES, GROUPS, add_reputation, find_keys
from dicewise.champion.guard._scout import plainness
from dicewise.champion.guard._tables import (
    Tables,
    by_choice,
    chances_of,
    guarded_logits,
    within_reach,
)
from dicewise.champion.network._features import Sight, sight_from
from dicewise.champion.network._menu import bid_for
from dicewise.champion.network._network import Array, mix, think
from dicewise.champion.network._notes import NotedPosition
from dicewise.equilibrium import policy_at, solved_game
from dicewise.michigan import Bid, Move, View
from dicewise.michigan.batch import FIRST_BID, move_of
from dicewise.michigan.batch.position import faces_of


def move_chances(
    view: View, weights: Weights, endgames: bool, daring: float | None
) -> dict[Move, float]:
    """The moves that it may make from a view on turn."""
    if endgames and (draw := solved_draw(solved_game(view), weights, daring)):
        return {move: share for move, share in policy_at(view, draw).items() if share}
    game, guard = position_with_notes(view), weights.guard_for(view.rules)
    cups, sight = [game.cups[view.seat]], sight_from(game, view.seat)
    chances = menu_chances(weights, guard, daring, game, cups, sight)[0].astype(float)
    chances /= chances.sum()
    choices: Sequence[int] = np.flatnonzero(chances).tolist()
    return {move_for(view, game, choice): float(chances[choice]) for choice in choices}


def menu_chances(
    weights: Weights,
    guard: Tables | None,
    daring: float | None,
    game: NotedPosition,
    cups: Sequence[int],
    sight: Sight,
) -> Array:
    """A row for each tally that the mover may hold. `sight` has those rows too."""
    if game.players_in > 2 or not (guard or weights.exploiter):
        return mix(weights.player, sight)
    keys = np.empty((len(cups), GROUPS, ANGLES), np.int64)
    for game.cups[game.turn], row in zip(cups, keys, strict=True):
        find_keys(game, row)
    if guard:
        daring = guard.daring_for(plainness(game)) if daring is None else daring
        logits = guarded_logits(guard.logits(keys), weights.player, sight, daring)
    else:
        logits = think(weights.player, sight).logits
    if weights.exploiter:
        for row in keys:
            add_reputation(game, row)
        logits = within_reach(logits, sight.legal) + by_choice(weights.exploiter.logits(keys))
    return chances_of(logits, sight.legal)


def move_for(view: View, game: NotedPosition, choice: int) -> Move:
    if choice >= FIRST_BID:
        count, face, push = bid_for(game, choice)
        return Bid(count, face, faces_of(push))
    return move_of(choice, view)
