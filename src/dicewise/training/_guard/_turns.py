"""Playing a heads-up round from the tables, and learning from it.

Each choice gets an estimate of its worth, in stakes. A call's is exact, since training sees both
cups. Any other has the critic's guess, corrected by what followed if it was the one played. The
tables follow the policy gradient of these, plus a bonus for mixing.

A plain policy gradient never revisits a move that it has dropped, so nobody learns to answer it
either, and an opponent who does make it profits. Here rare moves keep a share of the gradient, and
a bonus that grows as they fade.
"""

from typing import NamedTuple

import numpy as np

from dicewise._support.lanes import LANES, Lanes, exp, load, most, over_root, store, total
from dicewise.champion.batch import move_for
from dicewise.champion.guard import ANGLES, GROUPS, Keys, find_keys
from dicewise.champion.network import (
    COUNTS,
    PER_FACE,
    PUSHES,
    Floats,
    NotedPosition,
    on_show,
    push_for,
    run_start,
)
from dicewise.michigan import MAX_DICE
from dicewise.michigan.batch import FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Games, compiled, deal, draw, kernel, play, start_game
from dicewise.michigan.batch.position import (
    NO_PASS,
    ONCE,
    PASS_AGAIN,
    can_challenge,
    can_exact,
    can_pass,
    count_of,
    lowest_counts,
)
from dicewise.training._guard._book import Book, fetch_squares, find_rows, logits_of, nudge
from dicewise.training._guard._worth import (
    Equity,
    Scale,
    chance_for,
    entry_of,
    find_critics,
    revise,
    scale_of,
    worth_of_call,
)
from dicewise.training._kernels import slip

MOST_TURNS = 2 * MAX_DICE * 6 + 2 * MAX_DICE + 1
"""Every bid, a pass for each die, since only a push can give one back, and the call."""
_ILLEGAL = -1000.0
TREMBLES, _FLATTENING = 0.15, 0.3
"""This share of the moves is drawn from the *flat* policy: the policy raised to this power."""
_FLAT_SHARE = 0.5
"""The flat policy's share in how much each choice counts in the gradient."""
_REVIVAL = 0.12
"""A choice's bonus is this, over the root of its chance, in units of the entropy bonus."""
_STEEP_REVIVAL = 0.02
"""Or it is this, over the chance itself, which keeps even poor moves in play."""
OWN_FAITH, _FAITH = 0.3, 0.8
"""Below 1, the turns after a tremble count for more than the policy would give them.

The trembler must learn to follow the move up, or it would never look good. The other seat needs
nearly the true odds of who makes it.
"""
_SLIPS, _SLIP_WEIGHT = 300, 0.1
"""One move in so many is a random one, on the menu or off it."""
_CRITIC_RATE = 0.01


def _menu_masks() -> Floats:
    """What to add to a face's logits, by its number of legal counts and of kinds of push."""
    masks = np.full((COUNTS + 1, PUSHES + 1, LANES), _ILLEGAL, np.float32)
    for counts, kinds, lane in np.ndindex(COUNTS + 1, PUSHES + 1, PER_FACE):
        if lane // PUSHES < counts and (2 * kinds + 1) >> lane % PUSHES & 1:
            masks[counts, kinds, lane] = 0
    return masks


_MASKS = _menu_masks()


class Trail(NamedTuple):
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
    """The policy's chance of the choice, over the chance that it was drawn. Zero for a slip."""
    weight: Floats


def blank_trail(rounds: int = 1) -> Trail:
    turns = rounds * MOST_TURNS
    logs, chances, flat, worths, draws = np.zeros((5, turns, GROUPS, LANES), np.float32)
    ratio, weight = np.zeros((2, turns), np.float32)
    rows = np.zeros((turns, GROUPS, ANGLES), np.int64)
    critics, choice = np.zeros((turns, GROUPS), np.int64), np.zeros(turns, np.int64)
    keys = np.zeros((GROUPS, ANGLES), np.int64)
    return Trail(keys, rows, critics, logs, chances, flat, worths, draws, choice, ratio, weight)


@compiled
def weigh(
    game: NotedPosition, book: Book, trail: Trail, turn: int, admit: bool, start: Floats
) -> None:
    """The policy's chances, and their logarithms. The rows of `trail.keys` add to `start`."""
    rows, at, logs = trail.rows[turn], turn * GROUPS, trail.logs
    find_rows(book, trail.keys, rows, admit)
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
        logits = load(logs, at + group) + load(start, group) + logits_of(book, rows, group)
        store(logs, at + group, logits)
        top = max(top, most(logits))
    weights = np.float32(0)
    for group in range(GROUPS):
        store(trail.chances, at + group, exp(load(logs, at + group) - top))
        weights += total(load(trail.chances, at + group))
    top += np.log(weights)
    for group in range(GROUPS):
        store(trail.chances, at + group, load(trail.chances, at + group) * (1 / weights))
        store(logs, at + group, load(logs, at + group) - top)


@compiled
def _flattened(trail: Trail, at: int, share: float) -> Lanes:
    return load(trail.flat, at) * share + load(trail.chances, at) * (1 - share)


@compiled
def choose(game: NotedPosition, trail: Trail, turn: int, trembles: float) -> tuple[int, int]:
    """Draw a choice, and return its move and push."""
    at, draws, flat = turn * GROUPS, trail.draws, np.float32(0)
    for group in range(GROUPS):
        store(draws, group, exp(load(trail.logs, at + group) * _FLATTENING))
        flat += total(load(draws, group))
    left, chosen, lane = (draw(game, 1 << 16) + draw(game, 1 << 16) / 65536) / 65536, 0, 0
    for group in range(GROUPS):
        store(trail.flat, at + group, load(draws, group) * (1 / flat))
        store(draws, group, _flattened(trail, at + group, trembles))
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
    trail.choice[turn] = chosen * LANES + lane
    trail.ratio[turn] = trail.chances[turn, chosen, lane] / draws[0, chosen, lane]
    return move_for(game, FIRST_BID + (chosen - 1) * PER_FACE + lane if chosen else lane)


@compiled
def guess(
    game: NotedPosition, critic: Floats, equity: Equity, scale: Scale, trail: Trail, turn: int
) -> None:
    """The worth of each choice to the mover."""
    find_critics(game, trail.critics[turn])
    for group in range(GROUPS):
        store(trail.worths, turn * GROUPS + group, load(critic, trail.critics[turn, group]))
    for call in range(FIRST_BID):
        if call != PASS and trail.logs[turn, 0, call] > _ILLEGAL / 2:
            worth = worth_of_call(equity, scale, game, call)
            trail.worths[turn, 0, call] = -worth if game.turn else worth


@compiled
def look_back(trail: Trail, turn: int, critic: Floats, followed: float) -> float:
    """Correct the choice's worth by what followed it, and return the worth of the turn."""
    at, ratio = turn * GROUPS, trail.ratio[turn]
    group, lane = trail.choice[turn] // LANES, trail.choice[turn] % LANES
    if ratio and (group or lane == PASS):
        surprise = followed - trail.worths[turn, group, lane]
        critic[trail.critics[turn, group], lane] += _CRITIC_RATE * surprise
        trail.worths[turn, group, lane] += surprise * ratio / trail.chances[turn, group, lane]
    worth = 0.0
    for group in range(GROUPS):
        worth += total(load(trail.chances, at + group) * load(trail.worths, at + group))
    return worth


@compiled
def _revival(chances: Lanes, entropy: float, steep: bool) -> Lanes:
    """The bonus for rare choices. It stops at one stake, so that real blunders do fade away."""
    if steep:
        rarity = over_root(chances + entropy * _STEEP_REVIVAL)
        return rarity * rarity * (entropy * _STEEP_REVIVAL)
    return over_root(chances + (entropy * _REVIVAL) ** 2) * (entropy * _REVIVAL)


@compiled
def learn(book: Book, trail: Trail, turn: int, rate: float, entropy: float, steep: bool) -> None:
    at, mean = turn * GROUPS, np.float32(0)
    for group in range(GROUPS):
        gains = load(trail.worths, at + group) - load(trail.logs, at + group) * entropy
        gains = gains + _revival(load(trail.chances, at + group), entropy, steep)
        store(trail.worths, at + group, gains)
        mean += total(_flattened(trail, at + group, _FLAT_SHARE) * gains)
    for group in range(GROUPS):
        shares = _flattened(trail, at + group, _FLAT_SHARE)
        # Groups that are all but ruled out are not worth the trip to memory.
        if total(shares) > 1e-6:
            slope = shares * (load(trail.worths, at + group) - mean) * trail.weight[turn]
            nudge(book, trail.rows[turn], group, slope, rate)


@compiled
def next_round(game: NotedPosition) -> None:
    """Deal. Some games have other rules or dice, and some start part of the way through."""
    if game.players_in == 1:
        game.starting_dice = 5 if draw(game, 10) else (6, 6, 6, 4, 3, 3, 2, 1)[draw(game, 8)]
        if game.passing != NO_PASS:
            game.passing = PASS_AGAIN * (draw(game, 8) == 0)
        start_game(game)
        if draw(game, 3) == 0:
            for seat in range(2):
                game.dice[seat] = 1 + draw(game, game.starting_dice)
            game.dice_in_play = game.dice[0] + game.dice[1]
            game.exact_used = draw(game, 4) * (game.exact == ONCE)
    deal(game)


@kernel
def practise(
    games: Games,
    book: Book,
    critic: Floats,
    equity: Equity,
    trail: Trail,
    steps: int,
    rate: float,
    entropy: float,
    steep: bool,
    admission: int,
) -> int:
    """Play and learn from rounds until so many steps are done, and return how many were."""
    game, done, blank = games[0], 0, np.zeros((GROUPS, LANES), np.float32)
    while done < steps:
        # New keys get rows in one round of so many, so the common ones get theirs first.
        admit = draw(game, admission) == 0
        opener, entry, scale = game.turn, entry_of(equity, game, game.turn), scale_of(equity, game)
        turns, weight, other_weight, ended = 0, 1.0, 1.0, False
        while not ended:
            find_keys(game, trail.keys)
            weigh(game, book, trail, turns, admit, blank)
            fetch_squares(book, trail.rows[turns])
            guess(game, critic, equity, scale, trail, turns)
            move, push = choose(game, trail, turns, TREMBLES)
            trail.weight[turns] = weight
            if draw(game, _SLIPS):
                own, other = trail.ratio[turns] ** OWN_FAITH, trail.ratio[turns] ** _FAITH
            else:
                move, push = slip(game, move)
                trail.ratio[turns], own, other = 0, _SLIP_WEIGHT, _SLIP_WEIGHT
            weight, other_weight = other_weight * other, weight * own
            ended, turns = play(game, move, push), turns + 1
        worth = 0.0
        for turn in range(turns - 1, -1, -1):
            worth = look_back(trail, turn, critic, -worth)
            learn(book, trail, turn, rate, entropy, steep)
        revise(entry, 1 - chance_for(scale, -worth) if opener else chance_for(scale, worth))
        next_round(game)
        done += turns
    return done
