"""A file of weights at the batch engine's tables, playing as `ChampionAgent` does."""

import numpy as np

from dicewise.agents._duel._scout import is_prey
from dicewise.agents._neural._weights import Weights
from dicewise.michigan.batch._compiled import Games
from dicewise.michigan.batch._kernels import Flags
from dicewise.michigan.batch._position import NOTES
from dicewise.training._duel._dealt import duel_mover
from dicewise.training._selfplay import Mover, either, finished_policy, mover_of


def champion_mover(weights: Weights) -> Mover:
    """For games of two seats. It has no solved endgames."""
    if not weights.guard:
        return mover_of(finished_policy(weights.player))
    if not weights.scout:
        return duel_mover(weights.guard)
    hunter, guard = duel_mover(weights.hunter), duel_mover(weights.guard)
    return either(lambda games: hunts(weights, games, games["turn"]), hunter, guard)


def hunts(weights: Weights, games: Games, seats: Games | int) -> Flags:
    """Whether these seats would hunt their opponents."""
    notes = games["notes"].reshape(len(games), -1, NOTES)[np.arange(len(games)), 1 - seats]
    prey: Flags = is_prey(weights.scout, notes)
    return prey
