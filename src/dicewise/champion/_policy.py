"""How often the champion makes each choice of its menu, in a round that is not solved.

It is written once, for a batch of games. They may differ in their rules and their number of seats.
"""

import numpy as np

from dicewise.champion._weights import Weights
from dicewise.champion.network import (
    Array,
    Features,
    Floats,
    Games,
    features_of,
    forward,
    heads_up_kind,
    opponent_caution,
    softmax,
)
from dicewise.michigan.batch.position import take

_RARE, _RARE_IN_A_TABLE = 0.02, 0.001
"""A choice is dropped if it is rarer than this, beside the likeliest. A table's rare bluffs add up:
to drop many more of those would give an opponent a tell."""
_SHARPENING = 5


def menu_chances(
    weights: Weights, daring: float | None, features: Features, games: Games
) -> Floats:
    """At [game, choice]. With no daring, the opponent's caution sets it."""
    chances, is_tabular = np.empty_like(features.odds), games["players_in"] == 2
    if is_tabular.any() and not weights.exploiter:
        is_tabular &= np.isin(heads_up_kind(games), list(weights.heads_up_by_kind))
    if (rows := np.flatnonzero(is_tabular)).size:
        seen = features.take(rows)
        logits = _heads_up_logits(weights, daring, seen, take(games, rows))
        chances[rows] = _chances(np.where(seen.legal, logits, -np.inf), _RARE_IN_A_TABLE)
    if (rows := np.flatnonzero(~is_tabular)).size:
        chances[rows] = _chances(forward(weights.player, features.take(rows)).logits, _RARE)
    return chances


def exploiters_start(weights: Weights, games: Games) -> Floats:
    """The logits that a new exploiter's table adds to."""
    features = features_of(games)
    return _within_reach(_heads_up_logits(weights, None, features, games), features.legal)


def _heads_up_logits(
    weights: Weights, daring: float | None, features: Features, games: Games
) -> Floats:
    """A weighted sum of the heads-up policy's logits and the network's, plus any exploiter's.

    An equilibrium is indifferent among the moves that it mixes, so a small share for the network
    is enough to tip it towards those that punish simple play. Such play also calls for less
    mixing, so the table's weight rises with the daring before it falls to nothing at 1.
    """
    logits, kinds = np.zeros_like(features.odds), heads_up_kind(games)
    darings = np.ones((len(games), 1), np.float32)
    for kind, policy in weights.heads_up_by_kind.items():
        if (rows := np.flatnonzero(kinds == kind)).size:
            some, (least, most) = take(games, rows), policy.daring
            own: Array = daring
            if own is None:
                own = least + opponent_caution(some)[:, None] * (most - least)
            logits[rows] = policy.logits(some) * ((1 - own) * (1 + _SHARPENING * own))
            darings[rows] = own
    if (rows := np.flatnonzero(darings)).size:
        logits[rows] += darings[rows] * forward(weights.player, features.take(rows)).logits
    if weights.exploiter:
        logits = _within_reach(logits, features.legal) + weights.exploiter.logits(games, True)
    return logits


def _within_reach(logits: Array, legal: Array) -> Floats:
    """Any choice that would be dropped is made only just too rare, so that it can be learned."""
    best = np.where(legal, logits, -np.inf).max(-1, keepdims=True)
    return np.asarray(np.maximum(logits - best, np.log(_RARE_IN_A_TABLE) - 0.1))


def _chances(logits: Array, rare: float) -> Array:
    chances = softmax(logits)
    chances *= chances >= rare * chances.max(-1, keepdims=True)
    return chances / chances.sum(-1, keepdims=True)
