"""Which solution the champion plays in a round between the last two players."""

from collections.abc import Sequence

from dicewise.champion._weights import Weights, load_weights
from dicewise.equilibrium import Draw, Endgame, likelihood, shipped, solved_game
from dicewise.michigan import Action, Floats, View

_FULL_DARING = 0.6
"""From this daring on, every round is played by the restricted Nash response."""
_MOST_BESIDE_A_TABLE = 4
"""Weights with a heads-up policy for the game play by it in a round with more dice than this."""


def solved_draw(game: Endgame | None, weights: Weights, daring: float | None) -> Draw:
    """The solutions from which it draws one for the round. With none, the network plays."""
    if game is None or game not in shipped().summaries:
        return []
    equilibria, responses = shipped(), shipped(restricted=True)
    if game not in responses.summaries or weights.heads_up_for(game.rules):
        return [(equilibria.read(game), 1.0)] if sum(game.dice) <= _MOST_BESIDE_A_TABLE else []
    if daring == 1:
        return []
    share = 1.0 if daring is None else min(daring / _FULL_DARING, 1.0)
    chances = (equilibria, 1 - share), (responses, share)
    return [(rounds.read(game), chance) for rounds, chance in chances if chance]


def solved_likelihood(start: View, moves: Sequence[Action]) -> Floats | None:
    """For each cup, how often the default champion makes the last of a solved round's moves."""
    draw = solved_draw(solved_game(start), load_weights(), None)
    return likelihood(draw, moves) if draw else None
