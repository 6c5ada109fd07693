"""One side's strategy in a round, as it is stored and played."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.equilibrium._graph import Graph, spans
from dicewise.equilibrium._recall import Recall, originals
from dicewise.michigan import Floats, Move


class Place(NamedTuple):
    """Where a round stands: its node, and the side's state or reply row."""

    node: int
    recalled: int


@dataclass(frozen=True, eq=False)
class Strategy:
    graph: Graph
    side: int
    recall: Recall
    weights: NDArray[np.unsignedinteger[Any]]
    """[slot, cup], in proportion. A cup with none in a state plays as in the state's original."""

    @property
    def start(self) -> Place:
        return Place(0, int(self.recall.base[0]))

    def after(self, place: Place, move: Move) -> Place:
        """After a move of its own that it never makes, a side recalls only the node."""
        graph, recall = self.graph, self.recall
        edge = graph.edge_of(place.node, move)
        node, number = int(graph.target[edge]), graph.move[edge]
        if graph.kind[place.node] != self.side:
            return Place(node, int(recall.answer[place.recalled, number]))
        low, high = recall.first[place.recalled : place.recalled + 2]
        moves = graph.move[recall.edge[low:high]].tolist()
        row = recall.reply[low + moves.index(number)] if number in moves else recall.base[node]
        return Place(node, int(row))

    def places(self, moves: Iterable[Move]) -> Iterator[Place]:
        """The start, and the place after each move."""
        yield (place := self.start)
        for move in moves:
            yield (place := self.after(place, move))

    def mix(self, place: Place) -> Floats:
        """[edge of the node, cup]: how often each cup makes each move, on the side's turn."""
        graph, first, state = self.graph, self.recall.first, place.recalled
        cups, base = len(graph.rolls(place.node, self.side).cups), self.recall.base[place.node]
        own, original = (self.weights[first[n] : first[n + 1], :cups] for n in (state, base))
        weights = np.where(own.any(axis=0), own, original)
        moves = graph.move[graph.first[place.node] : graph.first[place.node + 1]].tolist()
        made = graph.move[self.recall.edge[first[state] : first[state + 1]]].tolist()
        mix = np.zeros((len(moves), cups))
        mix[[*map(moves.index, made)]] = weights / weights.sum(axis=0)
        return mix

    @cached_property
    def original_slots(self) -> NDArray[Any]:
        return spans(self.recall.first, originals(self.graph, self.recall))

    def filled_in(self) -> NDArray[Any]:
        """The weights, with those of the originals wherever a cup has none of its own."""
        has_own = np.logical_or.reduceat(self.weights, self.recall.first[:-1])
        return np.where(has_own[self.recall.state], self.weights, self.weights[self.original_slots])
