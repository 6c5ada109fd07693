"""A game and its players as the kernels read them.

Vectors over cups are single floats, padded to whole `LANES`. A set of cups is a row of bits.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise._support.lanes import LANES
from dicewise.equilibrium._graph import MOST_CLASSES, Graph, holding, rolls
from dicewise.equilibrium._recall import NONE, Numbers, Recall
from dicewise.michigan import Challenge, Floats

Singles = NDArray[np.float32]
Bits = NDArray[np.uint64]

WORD = 64


class Layout(NamedTuple):
    """A `Graph`, with the payoffs of the side that walks it."""

    side: int
    first_end: int
    kind: Numbers
    hidden: Numbers
    first: Numbers
    move: Numbers
    target: Numbers
    classes: Numbers
    question: Numbers
    payoff: Singles
    """[`END` node, the other side's class, the walker's class], from 0 to 1."""
    better: Numbers
    """For each `END` node, one that pays the walker as much on every deal, or `NONE`."""
    push: Numbers
    """For each move, a number for the dice that it pushes: 0 for none."""
    holds: Singles
    """[push, hidden dice, cup]: 1 where the cup has those dice."""
    fair: Singles
    """[hidden dice, cup]"""
    every_cup: Bits
    """[hidden dice]"""


class Player(NamedTuple):
    recall: Recall
    policy: Singles
    """[slot, cup]: how often the cup takes the slot."""
    support: Bits
    """For each slot, the cups that ever take it."""
    raisers: Bits
    """For each state, the cups that may not challenge. Only a player who is not learning has it."""
    taken: Floats
    """For each slot, its reach, summed over the walks that have learned against this player."""


class Ledger(NamedTuple):
    """What a walk learns about the walker's slots and states."""

    regret: Singles
    gain: Singles
    """[slot, cup]: the value of the slot, summed over this walk's visits."""
    held: Singles
    """[state, cup]: how often the cup makes the moves that lead here, summed likewise."""
    visits: Floats
    by_slot: Floats
    """How often rounds take each slot."""
    by_answer: Floats


class Stack(NamedTuple):
    """Row n of each array is for the nth node of the line that is being walked."""

    frames: Numbers
    mine: Singles
    value: Singles
    theirs: Singles
    their_cups: Bits
    totals: Singles
    options: Singles
    """[depth, option, cup]: the values of a node's moves, where they are needed all at once."""
    spare: Singles
    seen: NDArray[np.int64]
    """[depth, `END` node]: the node's mark, if one of its moves is sure to lead to that end."""
    marks: NDArray[np.int64]


def width(graph: Graph, side: int) -> int:
    return -(-len(graph.rolls(0, side).cups) // LANES) * LANES


def singles(*shape: int) -> Singles:
    """Zeros that start on a cache line, so that no vector lies across two."""
    size = math.prod(shape)
    room = np.zeros(size + LANES, np.float32)
    start = -room.__array_interface__["data"][0] // 4 % LANES
    return room[start : start + size].reshape(shape)


def aligned(array: NDArray[np.floating]) -> Singles:
    copy = singles(*array.shape)
    copy[:] = array
    return copy


def bits(present: NDArray[np.bool_]) -> Bits:
    padded = np.zeros((len(present), -(-present.shape[1] // WORD) * WORD), bool)
    padded[:, : present.shape[1]] = present
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


def player(graph: Graph, recall: Recall, policy: NDArray[np.floating]) -> Player:
    padded = singles(len(policy), -(-policy.shape[1] // LANES) * LANES)
    padded[:, : policy.shape[1]] = policy
    support, starts = bits(padded > 0), recall.first[:-1]
    challenges = np.array([isinstance(move, Challenge) for move in graph.moves])
    others = np.where(challenges[graph.move[recall.edge], np.newaxis], np.uint64(0), support)
    raisers = np.bitwise_or.reduceat(others, starts)
    return Player(recall, padded, support, raisers, np.zeros(len(policy)))


def lay_out(graph: Graph, side: int, worth: Floats) -> Layout:
    """`worth` is what each outcome pays to `side`."""
    wide, most = max(width(graph, 0), width(graph, 1)), int(graph.hidden.max())
    pushes = {push: n for n, push in enumerate(dict.fromkeys([(), *graph.pushes]))}
    fair, holds = singles(most + 1, wide), singles(len(pushes), most + 1, wide)
    for dice in range(1, most + 1):
        chances = rolls(dice, graph.faces).fair
        fair[dice, : len(chances)] = chances
        holds[:, dice, : len(chances)] = [holding(dice, graph.faces, push) for push in pushes]
    payoff = singles(len(graph.outcome), MOST_CLASSES, LANES)
    payoff[..., :MOST_CLASSES] = worth[graph.outcome if side else graph.outcome.swapaxes(1, 2)]
    classes = singles(len(graph.classes), wide).view(np.int32)
    classes[:, : graph.classes.shape[1]] = graph.classes
    numbers = graph.kind, graph.hidden, graph.first, graph.move, graph.target
    kind, hidden, first, move, target = (array.astype(np.int32) for array in numbers)
    return Layout(
        side, graph.first_end, kind, hidden, first, move, target, classes,
        question=graph.question.astype(np.int32),
        payoff=payoff,
        better=_better_ends(graph, payoff),
        push=np.array([pushes[push] for push in graph.pushes], np.int32),
        holds=holds,
        fair=fair,
        every_cup=bits(fair > 0),
    )  # fmt: skip


def _better_ends(graph: Graph, payoff: Singles) -> Numbers:
    """For a challenged bid, the end of the next lower one on its face, if that pays as well."""
    better, last = np.full(len(payoff), NONE, np.int32), dict[tuple[int, ...], int]()
    questions, hidden = graph.question.tolist(), graph.hidden[graph.first_end :].tolist()
    for node, side in enumerate(graph.kind[: graph.first_end].tolist()):
        end = graph.target[graph.first[node]] - graph.first_end
        if end >= 0:
            kind = side, *questions[end], *hidden[end]
            if last.get(kind, end) != end and (payoff[last[kind]] >= payoff[end]).all():
                better[end] = last[kind]
            last[kind] = end
    return better


def new_stack(graph: Graph, side: int) -> Stack:
    depth, mine, theirs = graph.depth + 2, width(graph, side), width(graph, 1 - side)
    return Stack(
        frames=np.zeros((depth, 8), np.int32),
        mine=singles(depth, mine),
        value=singles(depth, mine),
        theirs=singles(depth, theirs),
        their_cups=np.zeros((depth, -(-theirs // WORD)), np.uint64),
        totals=singles(depth, 2),
        options=singles(depth, int(np.diff(graph.first).max()), mine),
        spare=singles(1, mine),
        seen=np.zeros((depth, len(graph.outcome)), np.int64),
        marks=np.zeros(depth, np.int64),
    )


def new_ledger(me: Player, *, slots: int | None = None) -> Ledger:
    """A walker that sums nothing needs no `slots`."""
    slots, cups = len(me.policy) if slots is None else slots, me.policy.shape[1]
    states, rows = (len(me.recall.first) - 1, len(me.recall.answer)) if slots else (0, 0)
    return Ledger(
        regret=singles(slots, cups),
        gain=singles(slots, cups),
        held=singles(states, cups),
        visits=np.zeros(states),
        by_slot=np.zeros(slots),
        by_answer=np.zeros((rows, me.recall.answer.shape[1])),
    )


def deal(game: Layout, stack: Stack, share: float = 1.0) -> None:
    """Put the start of a round in row 0 of the stack."""
    dice = game.hidden[0, 1 - game.side]
    start_from(stack, share * game.fair[dice, : stack.theirs.shape[1]])


def start_from(stack: Stack, theirs: NDArray[np.floating]) -> None:
    stack.mine[0], stack.theirs[0] = 1, 0
    stack.theirs[0, : len(theirs)] = theirs
    stack.their_cups[0] = bits(stack.theirs[:1] > 0)
