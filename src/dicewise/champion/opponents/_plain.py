"""Players who go by the odds of their own dice, each in a *manner*: a few numbers.

Each call has a weight, against a weight of 1 for raising: the exponential of a sum of terms, such
as how likely the call is to be right. If the player raises, a bid with odds p has the weight

    p^care · exp(-nerve · p) · exp(holding · matching dice beyond a fair share + ...)

A *bluff* is chosen with half the care, and prefers a face that the player is short of.
"""

from math import exp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network import (
    AT_LEAST,
    CHOICES,
    COUNTS,
    PER_FACE,
    PUSHES,
    NotedPosition,
    at_least,
    has_lost,
)
from dicewise.champion.opponents._turn import AFTER, BEFORE, ELSEWHERE, Turn, kernel
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import compiled
from dicewise.michigan.batch.position import SPOT_ON, logged

LEANINGS = (
    *("challenge", "doubt", "retreat", "shortfall", "trust", "challenge_pass", "doubt_pass"),
    *("exact", "exact_odds", "exact_rival", "exact_prize", "true_pass", "false_pass"),
    *("care", "nerve", "holding", "same_face", "following", "ones", "jump", "push", "small_push"),
)
"""The numbers that make a manner."""

Manner = Any
"""A row of `MANNER`."""
MANNER = np.dtype(
    [
        *((name, np.float64) for name in LEANINGS),
        ("by_odds", np.float64, AT_LEAST.shape),
        ("by_step", np.float64, (COUNTS, PUSHES)),
    ]
)

_SURE = 7.0
"""The log-odds of a call that one's own dice prove right. Even then, people miss it."""
_LEAST_ODDS = 1e-5
_BLUFFERS_HOLDING, _BLUFFERS_PASS = -1.0, -2.0


def manners_of(leanings: NDArray[np.float64]) -> NDArray[Any]:
    """For each row of leanings, two rows of `MANNER`: playing straight, and bluffing."""
    manners = np.zeros(2 * len(leanings), MANNER)
    for name, column in zip(LEANINGS, leanings.T, strict=True):
        manners[name] = column.repeat(2)
    bluffs = manners[1::2]
    bluffs["care"] /= 2
    bluffs["nerve"] /= 2
    bluffs["holding"], bluffs["false_pass"] = _BLUFFERS_HOLDING, _BLUFFERS_PASS
    odds = AT_LEAST.clip(_LEAST_ODDS, 1)
    for manner in manners:
        manner["by_odds"] = odds ** manner["care"] * np.exp(-manner["nerve"] * odds)
        by_push = np.array([0, manner["push"], manner["small_push"]])
        manner["by_step"] = np.exp(manner["jump"] * (np.arange(COUNTS) > 0)[:, None] + by_push)
    return manners


@kernel
def weigh_plainly(game: NotedPosition, turn: Turn, manner: Manner) -> None:
    """Set the turn's `weights`."""
    total = 0.0
    for choice in range(CHOICES):
        turn.weights[choice] = 0
    for f in range(6):
        if not turn.steps[f]:
            continue
        liking, wild = _liking(game, turn, manner, f), int(f != 0 and game.wild != 0)
        for kind in range(PUSHES if game.push else 1):
            if kind and not turn.pushes[f, kind]:
                continue
            unseen = turn.unseen[f, kind]
            for step in range(turn.steps[f]):
                needed = min(max(turn.counts[f, step] - turn.sure[f, kind], 0), unseen + 1)
                weight = liking * manner.by_odds[wild, unseen, needed] * manner.by_step[step, kind]
                turn.weights[FIRST_BID + f * PER_FACE + step * PUSHES + kind] = weight
                total += weight
    # The calls are scaled to the bids, which saves a pass over those.
    for call in range(FIRST_BID):
        if turn.legal[call]:
            turn.weights[call] = (total or 1.0) * exp(_call_logit(game, turn, manner, call))


@compiled
def _liking(game: NotedPosition, turn: Turn, manner: Manner, f: int) -> float:
    excess = turn.held[f] - game.hidden[game.turn] * at_least(game, f + 1, 1, 1)
    logit = manner.holding * excess + manner.following * _claimed(turn, f)
    logit += manner.same_face * (f + 1 == game.face) + manner.ones * (f == 0 and game.wild != 0)
    return exp(logit)


@compiled
def _claimed(turn: Turn, f: int) -> float:
    others: float = turn.claims[f, BEFORE] + turn.claims[f, AFTER] + turn.claims[f, ELSEWHERE]
    return min(others, 3.0)


@compiled
def _call_logit(game: NotedPosition, turn: Turn, manner: Manner, call: int) -> float:
    right: float = turn.right[call]
    logit: float
    if call == PASS:
        return float(manner.true_pass if right else manner.false_pass)
    if call == EXACT:
        pays = game.exact == SPOT_ON or has_lost(game, game.turn)
        logit = manner.exact + manner.exact_odds * right + manner.exact_prize * pays
        logit -= manner.exact_rival * max(turn.safest, 1 - turn.true)
    elif game.log_face[logged(game, call)]:
        f = game.face - 1
        expected = turn.sure[f, 0] + turn.unseen[f, 0] * at_least(game, game.face, 1, 1)
        logit = manner.challenge + manner.doubt * right - manner.retreat * turn.safest
        logit += manner.shortfall * min(max(game.count - expected, -3.0), 3.0)
        logit -= manner.trust * _claimed(turn, f)
    else:
        logit = manner.challenge_pass + manner.doubt_pass * (right - turn.safest)
    if right <= 0:
        return min(logit, -_SURE)
    return max(logit, _SURE) if right >= 1 else logit
