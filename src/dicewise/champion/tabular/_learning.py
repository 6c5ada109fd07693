"""Choosing a move from a learning table, and the policy gradient that teaches the table.

Each choice gets an estimate of its worth, in stakes. A call's is exact, since training sees both
cups. Any other has the critic's estimate, corrected by what followed if it was the one played. The
tables follow the policy gradient of these, plus a bonus for mixing.

A plain policy gradient never revisits a move that it has dropped, so nobody learns to answer it
either, and an opponent who does make it profits. Here rare moves keep a share of the gradient, and
a bonus that grows as they fade.
"""

from typing import NamedTuple

import numpy as np

from dicewise._support.lanes import LANES, Lanes, exp, load, most, over_root, store, total
from dicewise.champion.network import (
    COUNTS,
    PER_FACE,
    PUSHES,
    Floats,
    NotedPosition,
    move_for,
    on_show,
    push_for,
    run_start,
)
from dicewise.champion.tabular._keys import GROUPS, KEYS, Keys
from dicewise.champion.tabular._learning_table import (
    LearningTable,
    adagrad_step,
    find_rows,
    logits_of,
)
from dicewise.champion.tabular._values import Scale, Values, find_critics, worth_of_call
from dicewise.michigan import MAX_DICE
from dicewise.michigan.batch import FIRST_BID, PASS
from dicewise.michigan.batch.compiled import compiled, draw
from dicewise.michigan.batch.position import (
    can_challenge,
    can_exact,
    can_pass,
    count_of,
    lowest_counts,
)

MOST_TURNS = 2 * MAX_DICE * 6 + 2 * MAX_DICE + 1
"""Every bid, a pass for each die, since only a push can give one back, and the call."""
_ILLEGAL = -1000.0
_EXPLORATION, _FLATTENING = 0.15, 0.3
"""This share of the moves is drawn from the *flat* policy: the policy raised to this power."""
_FLAT_SHARE = 0.5
"""The flat policy's share in how much each choice counts in the gradient."""
_RARITY_BONUS = 0.12
"""A choice's bonus is this, over the root of its chance, in units of the entropy bonus."""
_STEEP_RARITY_BONUS = 0.02
"""Or it is this, over the chance itself, which keeps even poor moves in play."""
OWN_CORRECTION, OTHER_CORRECTION = 0.3, 0.8
"""The powers of the importance weight for a move, in the later turns of its maker and the other.

Below 1, the turns after an exploring move count for more than the policy would give them. Its maker
must learn to follow it up, or it would never look good. The other seat needs nearly the true odds.
"""
_CRITIC_RATE = 0.01


def _menu_masks() -> Floats:
    """What to add to a face's logits, by its number of legal counts and of kinds of push."""
    masks = np.full((COUNTS + 1, PUSHES + 1, LANES), _ILLEGAL, np.float32)
    for counts, kinds, lane in np.ndindex(COUNTS + 1, PUSHES + 1, PER_FACE):
        if lane // PUSHES < counts and (2 * kinds + 1) >> lane % PUSHES & 1:
            masks[counts, kinds, lane] = 0
    return masks


_MASKS = _menu_masks()


class Trajectory(NamedTuple):
    """The turns of a round. The tables of floats have `LANES` for each group."""

    keys: Keys
    rows: Keys
    critics: Keys
    logs: Floats
    chances: Floats
    flat: Floats
    worths: Floats
    draws: Floats
    choice: Keys
    ratio: Floats
    """The policy's chance of the choice, over the chance that it was drawn. Zero if random."""
    weight: Floats


def blank_trajectory(rounds: int = 1) -> Trajectory:
    turns = rounds * MOST_TURNS
    logs, chances, flat, worths, draws = np.zeros((5, turns, GROUPS, LANES), np.float32)
    ratio, weight = np.zeros((2, turns), np.float32)
    rows = np.zeros((turns, GROUPS, KEYS), np.int64)
    critics, choice = np.zeros((turns, GROUPS), np.int64), np.zeros(turns, np.int64)
    keys = np.zeros((GROUPS, KEYS), np.int64)
    return Trajectory(
        keys, rows, critics, logs, chances, flat, worths, draws, choice, ratio, weight
    )


@compiled
def weigh(
    game: NotedPosition,
    table: LearningTable,
    trajectory: Trajectory,
    turn: int,
    admit: bool,
    start: Floats,
) -> None:
    """The policy's chances, and their logarithms. The rows of `trajectory.keys` add to `start`."""
    rows, at, logs = trajectory.rows[turn], turn * GROUPS, trajectory.logs
    find_rows(table, trajectory.keys, rows, admit)
    store(logs, at, load(_MASKS, 0))
    for call, legal in enumerate(
        (can_challenge(game, 0), can_challenge(game, 1), can_pass(game), can_exact(game))
    ):
        logs[turn, 0, call] = 0 if legal else _ILLEGAL
    cup, shown = game.cups[game.turn], on_show(game)
    for face in range(1, 7):
        counts = min(max(game.dice_in_play + 2 - run_start(game, shown, face), 1), COUNTS)
        counts *= count_of(lowest_counts(game), face) <= game.dice_in_play
        kinds = (push_for(game, cup, face, 1) > 0) + 2 * (push_for(game, cup, face, 2) > 0)
        store(logs, at + face, load(_MASKS, counts * (PUSHES + 1) + kinds))
    top = np.float32(_ILLEGAL)
    for group in range(GROUPS):
        logits = load(logs, at + group) + load(start, group) + logits_of(table, rows, group)
        store(logs, at + group, logits)
        top = max(top, most(logits))
    weights = np.float32(0)
    for group in range(GROUPS):
        store(trajectory.chances, at + group, exp(load(logs, at + group) - top))
        weights += total(load(trajectory.chances, at + group))
    top += np.log(weights)
    for group in range(GROUPS):
        store(trajectory.chances, at + group, load(trajectory.chances, at + group) * (1 / weights))
        store(logs, at + group, load(logs, at + group) - top)


@compiled
def _flattened(trajectory: Trajectory, at: int, share: float) -> Lanes:
    return load(trajectory.flat, at) * share + load(trajectory.chances, at) * (1 - share)


@compiled
def choose(game: NotedPosition, trajectory: Trajectory, turn: int) -> tuple[int, int]:
    """Draw a choice, and return its move and push."""
    at, draws, flat = turn * GROUPS, trajectory.draws, np.float32(0)
    for group in range(GROUPS):
        store(draws, group, exp(load(trajectory.logs, at + group) * _FLATTENING))
        flat += total(load(draws, group))
    left, chosen, lane = (draw(game, 1 << 16) + draw(game, 1 << 16) / 65536) / 65536, 0, 0
    for group in range(GROUPS):
        store(trajectory.flat, at + group, load(draws, group) * (1 / flat))
        store(draws, group, _flattened(trajectory, at + group, _EXPLORATION))
    inside = left
    for group in range(GROUPS):
        share = total(load(draws, group))
        if share > 0 and left >= 0:
            chosen, inside = group, left
        left -= share
    for place in range(LANES):
        if draws[0, chosen, place] > 0 and inside >= 0:
            lane = place
        inside -= draws[0, chosen, place]
    trajectory.choice[turn] = chosen * LANES + lane
    trajectory.ratio[turn] = trajectory.chances[turn, chosen, lane] / draws[0, chosen, lane]
    return move_for(game, FIRST_BID + (chosen - 1) * PER_FACE + lane if chosen else lane)


@compiled
def estimate(
    game: NotedPosition,
    critic: Floats,
    values: Values,
    scale: Scale,
    trajectory: Trajectory,
    turn: int,
) -> None:
    """The worth of each choice to the mover."""
    find_critics(game, trajectory.critics[turn])
    for group in range(GROUPS):
        store(
            trajectory.worths, turn * GROUPS + group, load(critic, trajectory.critics[turn, group])
        )
    for call in range(FIRST_BID):
        if call != PASS and trajectory.logs[turn, 0, call] > _ILLEGAL / 2:
            worth = worth_of_call(values, scale, game, call)
            trajectory.worths[turn, 0, call] = -worth if game.turn else worth


@compiled
def look_back(trajectory: Trajectory, turn: int, critic: Floats, followed: float) -> float:
    """Correct the choice's worth by what followed it, and return the worth of the turn."""
    at, ratio = turn * GROUPS, trajectory.ratio[turn]
    group, lane = trajectory.choice[turn] // LANES, trajectory.choice[turn] % LANES
    if ratio and (group or lane == PASS):
        surprise = followed - trajectory.worths[turn, group, lane]
        critic[trajectory.critics[turn, group], lane] += _CRITIC_RATE * surprise
        trajectory.worths[turn, group, lane] += (
            surprise * ratio / trajectory.chances[turn, group, lane]
        )
    worth = 0.0
    for group in range(GROUPS):
        worth += total(load(trajectory.chances, at + group) * load(trajectory.worths, at + group))
    return worth


@compiled
def _rarity_bonus(chances: Lanes, entropy: float, steep: bool) -> Lanes:
    """The bonus for rare choices. It stops at one stake, so that real blunders do fade away."""
    if steep:
        rarity = over_root(chances + entropy * _STEEP_RARITY_BONUS)
        return rarity * rarity * (entropy * _STEEP_RARITY_BONUS)
    return over_root(chances + (entropy * _RARITY_BONUS) ** 2) * (entropy * _RARITY_BONUS)


@compiled
def learn(
    table: LearningTable,
    trajectory: Trajectory,
    turn: int,
    rate: float,
    entropy: float,
    steep: bool,
) -> None:
    at, mean = turn * GROUPS, np.float32(0)
    for group in range(GROUPS):
        gains = load(trajectory.worths, at + group) - load(trajectory.logs, at + group) * entropy
        gains = gains + _rarity_bonus(load(trajectory.chances, at + group), entropy, steep)
        store(trajectory.worths, at + group, gains)
        mean += total(_flattened(trajectory, at + group, _FLAT_SHARE) * gains)
    for group in range(GROUPS):
        shares = _flattened(trajectory, at + group, _FLAT_SHARE)
        # Groups that are all but ruled out are not worth the trip to memory.
        if total(shares) > 1e-6:
            slope = shares * (load(trajectory.worths, at + group) - mean) * trajectory.weight[turn]
            adagrad_step(table, trajectory.rows[turn], group, slope, rate)
