"""Unfolding a game's graph into its public tree, all of it or only the lines that matter.

The first nodes of a graph are its trunk: a true tree, in which the players recall every move.
Below the trunk lies the game's own small graph, in which they know only what the rules ask.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.equilibrium._public_graph import ROLL, Graph, Integers
from dicewise.michigan import Bid, Floats, all_cups


class Layout(NamedTuple):
    """A graph as the kernels read it. A slot is an edge together with a cup that may take it.

    The slots of a `ROLL` lead from side 0's empty cup to each cup that it may roll.
    """

    trunk: int
    first_end: int
    kind: Integers
    cups: Integers
    """[node, side]: how many different cups the side may hold."""
    first: Integers
    target: Integers
    first_slot: Integers
    """Edge e has the slots from `first_slot[e]` up to `first_slot[e + 1]`."""
    cup: Integers
    next_cup: Integers
    """The same cup, unless the slot pushes or rolls."""
    node: Integers
    edge: Integers
    even: Floats
    """Each slot's probability in a fair roll, or for a player who moves at random."""
    payoff: Floats
    dealt: Floats
    """[side, cup]: the chance of each cup at node 0, where side 0's is still empty."""


def lay_out(graph: Graph, trunk: int) -> Layout:
    most, width = int(graph.hidden.max()), graph.payoff.shape[1]
    # The last of the moves, number -1, stands for a roll.
    pushes = [move.push if isinstance(move, Bid) else () for move in graph.moves] + [()]
    allowed = np.zeros((most + 1, len(pushes), width), dtype=bool)
    chances = np.zeros((most + 1, width))
    for dice in range(1, most + 1):
        cups = all_cups(dice)
        holding = {push: cups.holding(push) for push in set(pushes)}
        allowed[dice, :, : len(cups.dice)] = [holding[push] for push in pushes]
        chances[dice, : len(cups.dice)] = cups.fair

    node = np.repeat(np.arange(len(graph.kind)), np.diff(graph.first))
    rolls = graph.kind[node] == ROLL
    own = graph.hidden[np.where(rolls, graph.target, node)]
    dice_of = np.where(graph.kind[node] == 1, graph.other_dice, own)
    open_to = allowed[dice_of, graph.move]
    edge, cup = np.nonzero(open_to)
    choice = node[edge] * width + cup
    counts = np.count_nonzero(chances, axis=1).clip(min=1)[graph.hidden]
    # Unsigned, so that the kernels need not test each index for a negative.
    return Layout(
        trunk=trunk,
        first_end=graph.first_end,
        kind=graph.kind.astype(np.uint8),
        cups=np.column_stack([counts, np.full_like(counts, graph.payoff.shape[2])]).astype(
            np.uint8
        ),
        first=graph.first.astype(np.uint32),
        target=graph.target.astype(np.uint32),
        first_slot=np.cumsum(np.append(0, open_to.sum(axis=1))).astype(np.uint32),
        cup=np.where(rolls[edge], 0, cup).astype(np.uint8),
        next_cup=np.where((graph.kind[graph.target] == ROLL)[edge], 0, cup).astype(np.uint8),
        node=node[edge],
        edge=edge,
        even=np.where(rolls[edge], chances[dice_of[edge], cup], 1 / np.bincount(choice)[choice]),
        payoff=graph.payoff.astype(np.float64),
        dealt=np.stack([np.arange(width) == 0, chances[graph.other_dice]]),
    )


def shares(tree: Layout, weights: Floats) -> Floats:
    """Scale the weights of each cup's slots at each node, to add up to one."""
    choice = tree.node * tree.payoff.shape[1] + tree.cup
    return np.asarray(weights / np.bincount(choice, weights)[choice])


def dominated(graph: Graph) -> NDArray[np.bool_]:
    """[edge, cup]: whether another move is sure to do as well, whatever follows either.

    Such moves can be struck out with no change in the game's value.
    """
    width = graph.payoff.shape[1]
    least, most = np.zeros((2, len(graph.kind), *graph.payoff.shape[1:]))
    least[graph.first_end :] = most[graph.first_end :] = graph.payoff
    struck = np.zeros((len(graph.move), width), dtype=bool)
    for node in reversed(range(graph.first_end)):
        edges, cups = np.array(graph.edges(node)), len(graph.cups(node, 0))
        # Calls come first, so that of two equal moves the one that ends the round is kept.
        edges = edges[np.argsort(graph.target[edges] < graph.first_end, kind="stable")]
        targets = graph.target[edges]
        if graph.kind[node] == ROLL:
            rolled = len(graph.cups(targets[0], 0))
            least[node] = least[targets[0], :rolled].min(axis=0)
            most[node] = most[targets[0], :rolled].max(axis=0)
            continue
        low, high = least[targets, :cups], most[targets, :cups]
        least[node, :cups], most[node, :cups] = low.min(axis=0), high.max(axis=0)
        if graph.kind[node] == 1:
            low, high = -high.swapaxes(1, 2), -low.swapaxes(1, 2)
        gone = np.zeros(low.shape[:2], dtype=bool)
        for place in np.flatnonzero(graph.kind[targets] != ROLL):  # Any cup may make these.
            beaten = (low[place] >= high).all(axis=2) & ~gone[place]
            beaten[place] = False
            gone |= beaten
        struck[edges, : gone.shape[1]] = gone
    return struck


def spans(first: Integers, chosen: Integers) -> Integers:
    """The numbers from `first[n]` up to `first[n + 1]`, for each chosen n in turn."""
    starts, stops = first[chosen].astype(np.int64), first[chosen + 1].astype(np.int64)
    sizes = stops - starts
    return np.arange(sizes.sum()) + np.repeat(stops - np.cumsum(sizes), sizes)


def exits(graph: Graph, trunk: int) -> Integers:
    """The edges by which a round leaves the trunk without ending."""
    targets = graph.target[: graph.first[trunk]]
    return np.flatnonzero((targets >= trunk) & (targets < graph.first_end))


def grow(graph: Graph, trunk: int, chosen: Integers) -> tuple[Graph, Integers]:
    """Give each chosen exit a node of its own, at the end of the trunk.

    Also returns, for each edge of the new graph, the edge of which it is a copy.
    """
    nodes = np.insert(np.arange(len(graph.kind)), trunk, graph.target[chosen])
    edges = spans(graph.first, nodes)
    target = graph.target[edges]
    target[target >= trunk] += len(chosen)
    target[chosen] = trunk + np.arange(len(chosen))
    grown = replace(
        graph,
        kind=graph.kind[nodes],
        hidden=graph.hidden[nodes],
        first=np.cumsum(np.append(0, np.diff(graph.first)[nodes])),
        move=graph.move[edges],
        target=target,
    )
    return grown, edges


def count_decisions(graph: Graph) -> int:
    """How many decisions the whole public tree has."""
    ways = [1] + [0] * (len(graph.kind) - 1)
    for node in range(graph.first_end):
        for edge in graph.edges(node):
            ways[graph.target[edge]] += ways[node]
    return sum(count for count, kind in zip(ways, graph.kind, strict=True) if kind < ROLL)
