"""The whole champion, but for its solved endgames, as a policy on the batch engine."""

import numpy as np

from dicewise.champion import Weights
from dicewise.champion.guard import ANGLES, GROUPS, find_keys, guarded_mix, plainness
from dicewise.champion.network import Floats, Sight, mix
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


def champion_policy(weights: Weights) -> Policy:
    """Weights as `ChampionAgent` plays them."""
    if weights.guard is None:
        return finished_policy(weights.player)
    guard, book = weights.guard, book_of(weights.guard)

    def policy(sight: Sight, games: Games) -> tuple[Floats, float]:
        chances, heads_up = np.empty_like(sight.odds), games["players_in"] == 2
        if (rows := np.flatnonzero(heads_up)).size:
            logits = np.empty((len(rows), GROUPS, LANES), np.float32)
            plain = np.empty(len(rows), np.float32)
            _look_up(take(games, rows), book, logits, plain)
            daring = guard.daring_for(plain[:, None])
            chances[rows] = guarded_mix(logits, weights.player, sight.take(rows), daring)
        if (rows := np.flatnonzero(~heads_up)).size:
            chances[rows] = mix(weights.player, sight.take(rows))
        return chances, 0.0

    return policy
