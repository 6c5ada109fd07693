"""The whole champion, but for its solved endgames, as a policy on the batch engine."""

from collections.abc import Callable

import numpy as np

from dicewise._support.errors import InputError
from dicewise.champion import Weights
from dicewise.champion.guard import (
    ANGLES,
    GROUPS,
    Tables,
    chances_of,
    find_keys,
    guarded_logits,
    plainness,
)
from dicewise.champion.network import Floats, Sight, mix
from dicewise.michigan import MICHIGAN, Rules
from dicewise.michigan.batch.compiled import Games, kernel
from dicewise.training._guard._book import Book, book_of, find_rows, logits_of
from dicewise.training._guard._lanes import LANES, store
from dicewise.training._selfplay import Policy, finished_policy, take


@kernel
def _look_up(games: Games, book: Book, logits: Floats, plain: Floats) -> None:
    keys, rows = np.empty((GROUPS, ANGLES), np.int64), np.empty((GROUPS, ANGLES), np.int64)
    for number in range(len(games)):
        plain[number] = plainness(games[number])
        find_keys(games[number], keys)
        find_rows(book, keys, rows, False)
        for group in range(GROUPS):
            store(logits, number * GROUPS + group, logits_of(book, rows, group))


def heads_up_logits(
    weights: Weights, guard: Tables, daring: float | None = None
) -> Callable[[Sight, Games], Floats]:
    book = book_of(guard)

    def logits_for(sight: Sight, games: Games) -> Floats:
        by_group = np.empty((len(games), GROUPS, LANES), np.float32)
        plain = np.empty(len(games), np.float32)
        _look_up(games, book, by_group, plain)
        own = guard.daring_for(plain[:, None]) if daring is None else daring
        logits: Floats = guarded_logits(by_group, weights.player, sight, own)
        return logits

    return logits_for


def champion_policy(
    weights: Weights, rules: Rules = MICHIGAN, daring: float | None = None
) -> Policy:
    """Weights as `ChampionAgent` plays them."""
    if weights.exploiter:
        raise InputError("Those are an exploiter's weights. To train against it, use exploit.")
    if (guard := weights.guard_for(rules)) is None:
        return finished_policy(weights.player)
    logits_for = heads_up_logits(weights, guard, daring)

    def policy(sight: Sight, games: Games) -> tuple[Floats, float]:
        chances, heads_up = np.empty_like(sight.odds), games["players_in"] == 2
        if (rows := np.flatnonzero(heads_up)).size:
            seen = sight.take(rows)
            chances[rows] = chances_of(logits_for(seen, take(games, rows)), seen.legal)
        if (rows := np.flatnonzero(~heads_up)).size:
            chances[rows] = mix(weights.player, sight.take(rows))
        return chances, 0.0

    return policy
