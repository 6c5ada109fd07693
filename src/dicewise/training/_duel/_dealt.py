"""A duel network at tables where dice are dealt: the moves that `weigh` gives, in bulk."""

import numpy as np

from dicewise.agents._duel._features import blank_scene
from dicewise.agents._duel._network import RARE, fill_sheets, logits_of
from dicewise.agents._duel._sheet import NEEDS, RUNS, run_counts
from dicewise.agents._neural._features import Floats
from dicewise.agents._neural._menu import on_show
from dicewise.agents._neural._network import Layers
from dicewise.michigan.batch._compiled import Games, compiled, kernel
from dicewise.michigan.batch._kernels import Numbers
from dicewise.michigan.batch._numbering import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch._position import Position
from dicewise.training._duel._cups import (
    FIRST_PLAN,
    HOLDINGS,
    MOST_PLANS,
    PUSHED,
    RUN,
    TALLY,
    cups_of,
)
from dicewise.training._duel._mix import MIX, Doubles, Mix, Mixes, plan_share, spread, weights_of
from dicewise.training._duel._play import set_scenes
from dicewise.training._duel._standings import uniform
from dicewise.training._selfplay import Mover

_MOST_MOVES = 3 + 6 * MOST_PLANS * NEEDS


@compiled
def _list_moves(game: Position, mix: Mix, moves: Numbers, shares: Doubles) -> int:
    """List the move, push and share of each choice of the cup on turn. Return how many."""
    cup, shown = cups_of(game, game.turn)[0], on_show(game)
    while TALLY[cup] != game.cups[game.turn]:
        cup += 1
    for n, call in enumerate((CHALLENGE, EXACT, PASS)):
        moves[n, 0], moves[n, 1], shares[n] = call, 0, mix.calls[cup, n]
    listed = 3
    for face in range(6):
        first = FIRST_PLAN[HOLDINGS[cup, face]]
        for plan in range(first, FIRST_PLAN[HOLDINGS[cup, face] + 1]):
            count, low, high = run_counts(game, shown, face + 1, RUN[plan] % RUNS)
            for n in range(low, high):
                moves[listed, 0] = FIRST_BID + 6 * (count + n - 1) + face
                moves[listed, 1] = PUSHED[cup, face, plan - first]
                shares[listed] = plan_share(mix, cup, plan, plan - first) * mix.counts[RUN[plan], n]
                listed += 1
    return listed


@kernel
def _choose(games: Games, weights: Floats, mixes: Mixes, chosen: Numbers) -> None:
    moves, shares = np.empty((_MOST_MOVES, 2), np.int64), np.empty(_MOST_MOVES)
    for row in range(len(games)):
        game = games[row]
        spread(game, weights[row], mixes[0])
        listed = _list_moves(game, mixes[0], moves, shares)
        most = total = 0.0
        for n in range(listed):
            most = max(most, shares[n])
        for n in range(listed):
            shares[n] *= shares[n] >= RARE * most
            total += shares[n]
        left = total * uniform(game)
        for n in range(listed):
            if left > 0 and shares[n] > 0:
                chosen[row, 0], chosen[row, 1], left = moves[n, 0], moves[n, 1], left - shares[n]


def duel_mover(layers: Layers) -> Mover:
    mixes = np.zeros(1, MIX)

    def moves(games: Games) -> Numbers:
        scene, chosen = blank_scene(len(games)), np.empty((len(games), 2), np.int64)
        set_scenes(games, scene)
        _choose(games, weights_of(logits_of(*fill_sheets(layers, scene))), mixes, chosen)
        return chosen

    return moves
