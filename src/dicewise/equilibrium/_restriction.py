"""Which moves a side considers. The best response that tests it may still make any.

Very low bids only make a round long, which leaks the cup and swells the training and the proof.
So a side bids from a *floor* up, and takes any lower bid of its opponent's for a pass.
"""

import numpy as np
from numpy.typing import NDArray

from dicewise.equilibrium._graph import Graph
from dicewise.michigan import Bid, Move, Pass

_MOST_UNRESTRICTED = 3
"""With so few dice in the round, every move is considered."""
_JUMP = 2.4
"""The most that a bid may add to the count of the lowest one that is open."""


def floors(graph: Graph, side: int) -> list[int]:
    """The floors to try, lowest first, each as the number of bids below it.

    The highest is a little above the count to expect.
    """
    ladder, wild, dice = _ladder(graph), _wild_faces(graph), int(graph.hidden[0].sum())
    # The rules may bar low bids already. And if a bid can end the wilds, no bid is low for sure.
    if dice <= _MOST_UNRESTRICTED or len(ladder) < dice * graph.faces or _wilds_can_end(graph):
        return [0]
    # A wild face has half the chance, so its bids are off the scale of the others.
    common = [place for place, bid in enumerate(ladder) if bid.face not in wild]
    count = min(dice * (1 + len(wild)) / graph.faces + (0.4, 0.6)[side], dice)
    return [0, *(place + 1 for place in common[: round(len(common) * (count - 1) / dice)])]


def considered(graph: Graph, side: int, floor: int) -> NDArray[np.bool_]:
    """For each edge, whether the side may take it."""
    ladder, wild, dice = _ladder(graph), _wild_faces(graph), int(graph.hidden[0].sum())
    if dice <= _MOST_UNRESTRICTED:
        return np.ones(len(graph.move), bool)
    places = {bid: place for place, bid in enumerate(ladder)}
    height = np.array([places[m.plain] if isinstance(m, Bid) else -1 for m in graph.moves])[
        graph.move
    ]
    is_bid, starts = height >= 0, graph.first[: graph.first_end]
    lowest = np.minimum.reduceat(np.where(is_bid, height, len(ladder)), starts)[graph.source]
    in_reach = (height >= floor) & (height < np.maximum(lowest, floor) + _JUMP * graph.faces)
    # Without calls, the turns below the floor are all alike, and so are walked only once.
    may_call = (lowest >= floor) | (Pass() in graph.numbers)
    is_natural = np.array([_pushes_matches(move, wild) for move in graph.moves])[graph.move]
    return np.asarray(
        np.where(is_bid, in_reach & is_natural, may_call) | (graph.kind[graph.source] != side)
    )


def _pushes_matches(move: Move, wild: set[int]) -> bool:
    return not isinstance(move, Bid) or set(move.push) <= {move.face, *wild}


def _ladder(graph: Graph) -> list[Bid]:
    """Every bid, lowest first: the higher a bid, the fewer can follow it."""
    is_bid = np.array([isinstance(move, Bid) and not move.push for move in graph.moves])
    left = np.add.reduceat(is_bid[graph.move].astype(int), graph.first[: graph.first_end])
    edges = np.flatnonzero(is_bid[graph.move])
    numbers, examples = np.unique(graph.move[edges], return_index=True)
    order = np.argsort(-left[graph.target[edges[examples]]], kind="stable")
    return [bid for n in numbers[order] if isinstance(bid := graph.moves[n], Bid)]


def _wilds_can_end(graph: Graph) -> bool:
    """Whether the dice that count towards some bid depend on the bids before it."""
    edges = np.flatnonzero((graph.hidden[graph.target] == graph.hidden[0]).all(axis=1))
    edges = edges[np.array([isinstance(move, Bid) for move in graph.moves])[graph.move[edges]]]
    asked = graph.question[graph.end_after(edges) - graph.first_end, 0]
    return len({*zip(graph.move[edges], asked, strict=True)}) > len({*graph.move[edges]})


def _wild_faces(graph: Graph) -> set[int]:
    """Those that count towards a bid on another face."""
    cups, edges = graph.rolls(0, 0).cups, np.array(graph.edges(0))
    bid_on = {}
    for edge, end in zip(edges, graph.end_after(edges), strict=True):
        if isinstance(bid := graph.moves[graph.move[edge]], Bid) and not bid.push:
            bid_on[bid.face] = graph.classes[graph.question[end - graph.first_end, 0]]
    alike = {cup[0]: place for place, cup in enumerate(cups) if len(set(cup)) == 1}
    return {
        face
        for face, place in alike.items()
        if any(classes[place] for other, classes in bid_on.items() if other != face)
    }
