"""The one walk that serves training, best responses and expected values.

One side walks the public tree, line by line, with all its cups at once. At each node,

    theirs[d]  how often the dice give the other side cup d, and it makes the moves that lead here
    mine[c]    how often the walker, holding cup c, makes its own
    value[c]   = Σ_d theirs[d] · (the walker's payoff with c against d)

Few of the other side's cups come far down any line, so `theirs` is kept only for a set of them.
A showdown sums `theirs` by class, which takes time in the number of cups, and not in its square.
"""

from typing import NamedTuple

import numpy as np

from dicewise._support.lanes import LANES, filled, larger, load, pick, store
from dicewise.equilibrium._graph import MOST_CLASSES
from dicewise.equilibrium._layout import WORD, Layout, Ledger, Player, Singles, Stack
from dicewise.equilibrium._recall import NONE
from dicewise.equilibrium._regrets import LEAST_REACH, match_regrets
from dicewise.equilibrium._rows import (
    add_row,
    copy_row,
    inlined,
    is_taken,
    kernel,
    lowest_bit,
    mean_of,
)

BEST, FOLLOW, LEARN, RESPOND = range(4)
"""The walker takes the best of all legal moves; or follows its policy; or also sums the gains of
its slots; or, with states that only one line leads to, updates its regrets as it goes, and sums
the other side's reach in `held`."""

_NODE, _NEXT, _STOP, _MINE, _THEIRS, _HELD, _REACH, _LAST = range(8)
"""A frame: its node, its next option and the end of them, where each side's recall stands, the
rows that have `mine` and `theirs`, and the other side's state after the last option."""
_ONE = np.uint64(1)


class Job(NamedTuple):
    mode: int
    cut: float = 0.0
    """A line is cut when no more than this share of rounds can take it. The walker challenges."""
    concede: bool = False
    """Whether the walker instead gets the highest payoff from a cut line."""
    tremble: float = 0.0
    """Added to the walker's chance of each move, so that it learns what to do after any."""
    discount: float = 1.0
    """What is left of a positive regret after this iteration."""


@kernel
def walk(
    game: Layout, job: Job, me: Player, ledger: Ledger, other: Player, stack: Stack, node: int,
    my_place: int, their_place: int,
) -> None:  # fmt: skip
    """Find `stack.value[0]` at a node, from row 0 of `mine`, `theirs` and `their_cups`.

    With `BEST`, `stack.options[0]` gets the values of the node's edges, or 0 for one that is no
    better than an earlier one.
    """
    frames, value, totals, mode = stack.frames, stack.value, stack.totals, job.mode
    blocks, side = value.shape[1] // LANES, game.side
    totals[0, 0] = _sum_theirs(stack)
    totals[0, 1] = 1.0 if mode in (BEST, RESPOND) else mean_of(game, stack.mine, 0, node)
    _enter(game, mode, me, other, stack, 0, node, my_place, their_place, 0, 0)
    depth = 0
    while True:
        node, option = frames[depth, _NODE], frames[depth, _NEXT]
        my_place, their_place = frames[depth, _MINE], frames[depth, _THEIRS]
        held, reach, below = frames[depth, _HELD], frames[depth, _REACH], depth + 1
        is_mine = game.kind[node] == side

        if option == frames[depth, _STOP]:
            if is_mine and mode == RESPOND:
                options = depth * stack.options.shape[1]
                match_regrets(
                    job.discount, me, ledger.regret, my_place, stack.options, options, stack.spare
                )
            elif mode == RESPOND:
                _note_theirs(stack, reach, ledger.held, their_place)
            elif is_mine and mode == LEARN:
                ledger.visits[my_place] += totals[reach, 0]
                add_row(ledger.held, my_place, stack.mine, held, totals[reach, 0], blocks)
            if depth == 0:
                return
            depth -= 1
            if game.kind[frames[depth, _NODE]] == side:
                _take(game, mode, me, ledger, stack, depth)
            else:
                add_row(value, depth, value, depth + 1, 1.0, blocks)
            continue
        frames[depth, _NEXT] += 1

        if is_mine:
            edge = option if mode == BEST else me.recall.edge[option]
            move, child = game.move[edge], game.target[edge]
            state = NONE if child >= game.first_end else other.recall.answer[their_place, move]
            if mode == BEST:
                if state != NONE and state == frames[depth, _LAST]:
                    continue
                frames[depth, _LAST] = state
                if state != NONE and _is_challenged(other, stack, state, reach):
                    state = NONE
                    if _is_outdone(game, stack, depth, edge):
                        continue
            elif mode == FOLLOW and not is_taken(me, option):
                continue
            if state == NONE:
                end = child if child >= game.first_end else game.target[game.first[child]]
                _show_down(game, stack, end, reach, below, False)
                _take(game, mode, me, ledger, stack, depth)
                continue
            if mode in (FOLLOW, LEARN):
                _make_move(game, job, me, stack, option, node, child, held, below)
                held = below
            if mode == LEARN:
                ledger.by_slot[option] += totals[reach, 0] * totals[held, 1]
            row = NONE if mode == BEST else me.recall.reply[option]
            _enter(game, mode, me, other, stack, below, child, row, state, held, reach)
            depth = below
            continue

        arriving = follow(game, other, stack, option, reach, below)
        if arriving == 0:
            continue
        totals[below, 0] = arriving
        if mode == LEARN:
            other.taken[option] += arriving
        edge = other.recall.edge[option]
        move, child = game.move[edge], game.target[edge]
        if child >= game.first_end:
            _show_down(game, stack, child, below, depth, True)
            continue
        state = 0 if mode == BEST else me.recall.answer[my_place, move]
        traffic = arriving * totals[held, 1]
        if mode == LEARN:
            ledger.by_answer[my_place, move] += traffic
        if state != NONE and traffic > job.cut:
            _enter(game, mode, me, other, stack, below, child, state, other.recall.reply[option],
                   held, below)  # fmt: skip
            depth = below
        elif job.concede:
            for block in range(depth * blocks, below * blocks):
                store(value, block, load(value, block) + arriving)
        else:
            _show_down(game, stack, game.target[game.first[child]], below, depth, True)


@inlined
def _enter(
    game: Layout, mode: int, me: Player, other: Player, stack: Stack, depth: int, node: int,
    my_place: int, their_place: int, held: int, reach: int,
) -> None:  # fmt: skip
    frames, blocks = stack.frames, stack.value.shape[1] // LANES
    if game.kind[node] != game.side:
        start, stop = other.recall.first[their_place], other.recall.first[their_place + 1]
    elif mode == BEST:
        start, stop = game.first[node], game.first[node + 1]
        stack.marks[depth] += 1
        for block in range((stop - start) * blocks if depth == 0 else 0):
            store(stack.options, block, filled(0))
    else:
        start, stop = me.recall.first[my_place], me.recall.first[my_place + 1]
    frames[depth, _NODE], frames[depth, _NEXT], frames[depth, _STOP] = node, start, stop
    frames[depth, _MINE], frames[depth, _THEIRS] = my_place, their_place
    frames[depth, _HELD], frames[depth, _REACH], frames[depth, _LAST] = held, reach, NONE
    for block in range(depth * blocks, (depth + 1) * blocks):
        store(stack.value, block, filled(0))


@inlined
def _is_challenged(other: Player, stack: Stack, state: int, row: int) -> bool:
    """Whether every cup that has come this far challenges in this state."""
    cups = np.uint64(0)
    for word in range(other.raisers.shape[1]):
        cups |= other.raisers[state, word] & stack.their_cups[row, word]
    return cups == 0  # type: ignore[no-any-return]


@inlined
def _is_outdone(game: Layout, stack: Stack, depth: int, edge: int) -> bool:
    """Whether a move that is sure to be challenged is no better than an earlier such move."""
    if game.push[game.move[edge]]:
        return False
    end, mark = game.target[game.first[game.target[edge]]] - game.first_end, stack.marks[depth]
    stack.seen[depth, end] = mark
    return game.better[end] != NONE and stack.seen[depth, game.better[end]] == mark  # type: ignore[no-any-return]


@inlined
def follow(game: Layout, other: Player, stack: Stack, slot: int, row: int, onto: int) -> float:
    """Carry `theirs` through a move of the other side's. Returns how much of it arrives."""
    theirs, cups, arriving = stack.theirs, stack.their_cups, np.float32(0)
    for word in range(cups.shape[1]):
        cups[onto, word] = left = cups[row, word] & other.support[slot, word]
        while left:
            cup = np.uint64(word * WORD) + lowest_bit(left)
            left &= left - _ONE
            theirs[onto, cup] = share = theirs[row, cup] * other.policy[slot, cup]
            arriving += share
    if arriving > 0 and game.push[game.move[other.recall.edge[slot]]]:
        dice = game.hidden[game.target[other.recall.edge[slot]], 1 - game.side]
        for word in range(cups.shape[1]):
            cups[onto, word] = game.every_cup[dice, word]
        for place in range(theirs.shape[1]):
            theirs[onto, place] = arriving * game.fair[dice, place]
    return arriving  # type: ignore[return-value]


@inlined
def _make_move(
    game: Layout, job: Job, me: Player, stack: Stack, slot: int, node: int, child: int, row: int,
    onto: int,
) -> None:  # fmt: skip
    """Carry `mine` through a move of the walker's."""
    mine, blocks = stack.mine, stack.mine.shape[1] // LANES
    tremble, least = filled(job.tremble), filled(LEAST_REACH)
    for block in range(blocks):
        chance = load(me.policy, slot * blocks + block) + tremble
        store(mine, onto * blocks + block, larger(load(mine, row * blocks + block) * chance, least))
    stack.totals[onto, 1] = made = mean_of(game, mine, onto, node)
    if game.hidden[child, game.side] != game.hidden[node, game.side]:
        for block in range(blocks):
            store(mine, onto * blocks + block, filled(made))


@inlined
def _show_down(game: Layout, stack: Stack, end: int, row: int, onto: int, add: bool) -> None:
    theirs, cups, value, classes = stack.theirs, stack.their_cups, stack.value, game.classes
    end -= game.first_end
    asked, by_class = game.question[end, 1 - game.side], filled(0)
    for word in range(cups.shape[1]):
        left = cups[row, word]
        while left:
            cup = np.uint64(word * WORD) + lowest_bit(left)
            left &= left - _ONE
            by_class += theirs[row, cup] * load(
                game.payoff, end * MOST_CLASSES + classes[asked, cup]
            )
    blocks, start = (
        value.shape[1] // LANES,
        game.question[end, game.side] * classes.shape[1] // LANES,
    )
    for block in range(blocks):
        won = pick(classes, start + block, by_class)
        at = onto * blocks + block
        store(value, at, load(value, at) + won if add else won)


@inlined
def _take(game: Layout, mode: int, me: Player, ledger: Ledger, stack: Stack, depth: int) -> None:
    """Count the value of the walker's latest option, which stands in the row below."""
    value, frames, blocks = stack.value, stack.frames, stack.value.shape[1] // LANES
    node, option = frames[depth, _NODE], frames[depth, _NEXT] - 1
    here, below = depth * blocks, (depth + 1) * blocks
    edge = option if mode == BEST else me.recall.edge[option]
    push = game.push[game.move[edge]]
    if push:
        mean = mean_of(game, value, depth + 1, game.target[edge])
        row = push * game.holds.shape[1] + game.hidden[node, game.side]
        for block in range(blocks):
            holds = load(game.holds, row * game.holds.shape[2] // LANES + block)
            store(value, below + block, holds * mean)
    if mode == BEST:
        for block in range(blocks):
            store(
                value, here + block, larger(load(value, below + block), load(value, here + block))
            )
        if depth == 0:
            copy_row(stack.options, option - game.first[node], value, 1, blocks)
        return
    for block in range(blocks):
        won = load(value, below + block) * load(me.policy, option * blocks + block)
        store(value, here + block, load(value, here + block) + won)
    if mode == RESPOND:
        place = depth * stack.options.shape[1] + option - me.recall.first[frames[depth, _MINE]]
        copy_row(stack.options, place, value, depth + 1, blocks)
    elif mode == LEARN:
        held = frames[depth, _HELD] * blocks
        for block in range(blocks):
            won, at = load(value, below + block), option * blocks + block
            store(ledger.gain, at, load(ledger.gain, at) + won * load(stack.mine, held + block))


@inlined
def _note_theirs(stack: Stack, row: int, reached: Singles, state: int) -> None:
    for word in range(stack.their_cups.shape[1]):
        left = stack.their_cups[row, word]
        while left:
            cup = np.uint64(word * WORD) + lowest_bit(left)
            left &= left - _ONE
            reached[state, cup] += stack.theirs[row, cup]


@inlined
def _sum_theirs(stack: Stack) -> float:
    summed = 0.0
    for cup in range(stack.theirs.shape[1]):
        if stack.their_cups[0, cup // WORD] >> np.uint64(cup % WORD) & _ONE:
            summed += stack.theirs[0, cup]
    return summed
