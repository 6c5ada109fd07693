"""Growing the tree of the responder, the opponent against which a side is trained.

The responder recalls every move, but only along the lines that matter: those that it has lately
played, and those that a best response would play. Anywhere else it challenges.
"""

from typing import NamedTuple

import numpy as np

from dicewise._support.lanes import LANES, filled, if_positive, larger, load, store
from dicewise.equilibrium._layout import WORD, Layout, Ledger, Player, Singles, Stack
from dicewise.equilibrium._recall import NONE, Numbers, Recall
from dicewise.equilibrium._regrets import set_policy
from dicewise.equilibrium._rows import as_bool, as_int, copy_row, inlined, kernel, mean_of
from dicewise.equilibrium._walk import BEST, Job, follow, walk
from dicewise.michigan import Floats

_NODE, _THEIRS, _OLD, _ROW, _MOVE = range(5)
"""A turn that waits for a state: its node, the other side's reply row, its state in the old tree,
and the entry of `answer` that is to name it."""

_TREMBLE = 0.002
"""The other side is taken to make each move at least this often, so that each has an answer."""
_KEEP = 0.1
"""A line that is in the tree stays if it has this share of what would earn it a place."""
_CUT = 100.0
"""The best response that values a turn's moves skips lines up to so many times as busy."""


class Growth(NamedTuple):
    least: float
    """The share of rounds that earns a line its place."""
    near: float
    """The best response also takes moves that fall short of the best by less than this."""


class Waiting(NamedTuple):
    """The turns that are yet to be given states, with the reach of both sides' cups."""

    turns: Numbers
    mine: Singles
    theirs: Singles
    used: Floats


class Tree(NamedTuple):
    player: Player
    regret: Singles
    used: Floats
    """For each slot, how often the responder makes the moves up to and including it."""


@kernel
def grow(
    game: Layout, growth: Growth, old: Tree, new: Tree, unused: Ledger, other: Player,
    stack: Stack, waiting: Waiting,
) -> tuple[int, int]:  # fmt: skip
    """Fill `new`. Returns its numbers of states and slots, or `NONE` if it has too little room.

    Row 0 of the stack has the turn that is being given a state, and row 1 what follows it.
    """
    me, past, start = new.player.recall, old.player.recall, other.recall.base[0]
    _deal(game, stack)
    _clear_answers(me, 0)
    if game.side == 0:
        count = _wait(stack, waiting, 0, 0, start, past.base[0], NONE, 0, 1.0)
    else:
        count = _answer(game, growth, old, other, stack, waiting, 0, start, past.base[0], 0, 1.0)
    states = slots = 0
    while count > 0:
        count -= 1
        turn = waiting.turns[count]
        node, row, was = as_int(turn[_NODE]), as_int(turn[_THEIRS]), turn[_OLD]
        edges, low = game.first[node + 1] - game.first[node], slots
        if slots + edges >= len(me.edge):
            return NONE, NONE
        if turn[_ROW] != NONE:
            me.answer[turn[_ROW], turn[_MOVE]] = states
        arriving = _resume(stack, waiting, count)
        cut = min(_CUT * growth.least / waiting.used[count], arriving / 8)
        job = Job(as_int(BEST), cut, as_bool(False), 0.0, 1.0)
        walk(game, job, new.player, unused, other, stack, node, as_int(NONE), row)
        _share_near_best(stack, edges, growth.near * arriving)

        kept = end = 0
        if was != NONE:
            kept, end = past.first[was], past.first[was + 1]
        for place in range(edges):
            edge = game.first[node] + place
            used, before = _take_share(game, stack, node, place), NONE
            if kept < end and past.edge[kept] == edge:
                used, before, kept = max(used, old.used[kept]), kept, kept + 1
            if place and used * arriving < growth.least * (1 if before == NONE else _KEEP):
                continue
            me.edge[slots], me.reply[slots], new.used[slots] = edge, slots + 1, used
            _inherit(old, new, stack, before, slots, slots - low, place if was == NONE else NONE)
            slots += 1
            _clear_answers(me, slots)
            if game.target[edge] >= game.first_end:
                continue
            state = other.recall.answer[row, game.move[edge]]
            if count + other.recall.first[state + 1] - other.recall.first[state] > len(
                waiting.used
            ):
                return NONE, NONE
            reply = NONE if before == NONE else past.reply[before]
            count = _answer(
                game, growth, old, other, stack, waiting, count, state, reply, slots, used
            )
        me.first[states], me.first[states + 1] = low, slots
        _fill(new.player.policy, low, 1.0)  # For a cup whose moves have all been dropped.
        set_policy(new.player, states, stack.options, 0, stack.spare)
        states += 1
    return states, slots


@inlined
def _take_share(game: Layout, stack: Stack, node: int, place: int) -> float:
    """Carry the best response's reach through one of a node's moves, and return its mean."""
    mine, blocks = stack.mine, stack.mine.shape[1] // LANES
    for block in range(blocks):
        store(mine, blocks + block, load(mine, block) * load(stack.options, place * blocks + block))
    mean: float = mean_of(game, mine, 1, node)
    if game.push[game.move[game.first[node] + place]]:
        _fill(mine, 1, mean)
    return mean


@inlined
def _inherit(
    old: Tree, new: Tree, stack: Stack, before: int, slot: int, option: int, best: int
) -> None:
    """A slot plays as it did `before`. A new state plays as the `best` response."""
    options, blocks = stack.options, stack.mine.shape[1] // LANES
    if before != NONE:
        copy_row(new.regret, slot, old.regret, before, blocks)
        copy_row(options, option, old.player.policy, before, blocks)
    elif best != NONE:
        copy_row(options, option, options, best, blocks)
    else:
        _fill(options, option, 0.0)


@inlined
def _fill(rows: Singles, row: int, value: float) -> None:
    blocks = rows.shape[-1] // LANES
    for block in range(row * blocks, (row + 1) * blocks):
        store(rows, block, filled(value))


@inlined
def _clear_answers(recall: Recall, row: int) -> None:
    for move in range(recall.answer.shape[1]):
        recall.answer[row, move] = NONE


@inlined
def _deal(game: Layout, stack: Stack) -> None:
    dice = game.hidden[0, 1 - game.side]
    for cup in range(stack.theirs.shape[1]):
        stack.theirs[0, cup] = stack.theirs[1, cup] = game.fair[dice, cup]
    for word in range(stack.their_cups.shape[1]):
        stack.their_cups[0, word] = stack.their_cups[1, word] = game.every_cup[dice, word]
    for cup in range(stack.mine.shape[1]):
        stack.mine[1, cup] = 1
    stack.totals[0, 0] = 1


@inlined
def _answer(
    game: Layout, growth: Growth, old: Tree, other: Player, stack: Stack, waiting: Waiting,
    count: int, state: int, before: int, row: int, used: float,
) -> int:  # fmt: skip
    """Put the turns that follow a state of the other side's on the waiting list."""
    least = _TREMBLE * stack.totals[0, 0]
    for slot in range(other.recall.first[state], other.recall.first[state + 1]):
        edge = other.recall.edge[slot]
        move, child = game.move[edge], game.target[edge]
        if child >= game.first_end:
            continue
        arriving = follow(game, other, stack, slot, 0, 1)
        was = NONE if before == NONE else old.player.recall.answer[before, move]
        if max(arriving, least) * used < growth.least * (1 if was == NONE else _KEEP):
            continue
        _wait(stack, waiting, count, child, other.recall.reply[slot], was, row, move, used)
        if arriving < least:  # A move that is made by mistake says nothing about the cup.
            for cup in range(stack.theirs.shape[1]):
                fresh = least * game.fair[game.hidden[child, 1 - game.side], cup]
                waiting.theirs[count, cup] += (
                    fresh if game.push[move] else _TREMBLE * stack.theirs[0, cup]
                )
        count += 1
    return count


@inlined
def _wait(
    stack: Stack, waiting: Waiting, count: int, node: int, their_row: int, was: int, row: int,
    move: int, used: float,
) -> int:  # fmt: skip
    turns = waiting.turns
    turns[count, _NODE], turns[count, _THEIRS], turns[count, _OLD] = node, their_row, was
    turns[count, _ROW], turns[count, _MOVE], waiting.used[count] = row, move, used
    copy_row(waiting.mine, count, stack.mine, 1, stack.mine.shape[1] // LANES)
    for cup in range(stack.theirs.shape[1]):
        is_held = stack.their_cups[1, cup // WORD] >> np.uint64(cup % WORD) & np.uint64(1)
        waiting.theirs[count, cup] = stack.theirs[1, cup] if is_held else 0
    return count + 1


@inlined
def _resume(stack: Stack, waiting: Waiting, count: int) -> float:
    """Put a waiting turn in row 0 of the stack, and return the other side's reach."""
    copy_row(stack.mine, 0, waiting.mine, count, stack.mine.shape[1] // LANES)
    for word in range(stack.their_cups.shape[1]):
        stack.their_cups[0, word] = 0
    arriving = 0.0
    for cup in range(stack.theirs.shape[1]):
        stack.theirs[0, cup] = share = waiting.theirs[count, cup]
        stack.their_cups[0, cup // WORD] |= np.uint64(share > 0) << np.uint64(cup % WORD)
        arriving += share
    return arriving


@inlined
def _share_near_best(stack: Stack, edges: int, near: float) -> None:
    """Turn the values of a node's moves into chances: higher, the nearer to the best."""
    options, blocks = stack.options, stack.value.shape[1] // LANES
    for block in range(blocks):
        floor, summed = load(stack.value, block) - near, filled(0)
        for at in range(block, edges * blocks, blocks):
            value = load(options, at)
            weight = if_positive(value, larger(value - floor, filled(0)), filled(0))
            store(options, at, weight)
            summed += weight
        for at in range(block, edges * blocks, blocks):
            store(options, at, if_positive(summed, load(options, at) / summed, filled(0)))
