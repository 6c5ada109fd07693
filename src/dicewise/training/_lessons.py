"""From a round's decisions to the batches that the player and the critic learn from."""

from collections.abc import Iterator

import numpy as np

from dicewise.champion.batch import sight_of
from dicewise.champion.network import CHOICES, Floats, reveal
from dicewise.michigan.batch.compiled import Flags, Numbers
from dicewise.michigan.batch.position import LOG, take
from dicewise.training import _kernels
from dicewise.training._learning import CriticLesson, PlayerLesson
from dicewise.training._selfplay import Decisions

_LAMBDA = 0.5
_BEFORE_THE_ROLL = 0.7
"""A push is valued before its re-roll is seen, so the critic must meet empty cups."""


def player_lessons(
    decisions: Decisions,
    results: Floats,
    mine: Flags,
    entropy: float,
    size: int,
    rng: np.random.Generator,
) -> Iterator[PlayerLesson]:
    turns = decisions.position["turn"].copy()
    returns = _kernels.look_ahead(decisions.game, turns, decisions.value, results, _LAMBDA)
    for rows in _batches(mine & ~decisions.slipped, size, rng):
        position, truth = take(decisions.position, rows), np.empty((size, CHOICES), np.float32)
        _kernels.lift_cups(position, turns[rows], truth)
        chosen = decisions.choice[rows], decisions.chance[rows]
        yield PlayerLesson(sight_of(position, turns[rows]), truth, *chosen, returns[rows], entropy)


def critic_lessons(
    decisions: Decisions, results: Floats, size: int, rng: np.random.Generator
) -> Iterator[CriticLesson]:
    """Positions from which nobody slipped, each as a seat off turn sees it."""
    for rows in _batches(decisions.weight > 0, size, rng):
        position, seats = take(decisions.position, rows), np.empty(size, np.int8)
        position["stream"] = rng.bit_generator.random_raw(size)
        _kernels.pick_onlookers(position, seats)
        last = np.arange(size), (position["moves"] - 1) % LOG
        pushed = (position["log_seat"][last] == seats) & (position["log_push"][last] > 0)
        unseen = pushed & (position["moves"] > 0) & (rng.random(size) < _BEFORE_THE_ROLL)
        position["cups"][unseen, seats[unseen]] = 0
        result, weight = results[decisions.game[rows], seats], decisions.weight[rows]
        yield CriticLesson(sight_of(position, seats), reveal(position), result, weight)


def _batches(wanted: Flags, size: int, rng: np.random.Generator) -> Numbers:
    rows = rng.permutation(np.flatnonzero(wanted))
    return np.resize(rows, (max(1, len(rows) // size), size))
