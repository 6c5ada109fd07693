"""A round between two players as everyone sees it, and a strategy for both of them in it.

The players are called sides. Side 0 has as many dice as side 1, or more, and only side 0 can push.
A node is a decision in the round, and an edge is a move. What is hidden is a pair of cups, so each
node has a vector over each side's cups, or a matrix over both.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.michigan import FACES, Dice, Floats, Move, all_cups

Integers = NDArray[np.integer[Any]]

# A node's kind is the side to move, or one of these.
ROLL, END = 2, 3

# A move that the strategy never makes says nothing about the cup.
_LEAST_LIKELIHOOD = 1e-9


@dataclass(frozen=True, eq=False)
class Graph:
    """Node 0 is the deal. Every edge leads to a later node, and the `END` nodes come last.

    A `ROLL` node, which has one edge, fills side 0's cup: at the deal, and after a push.
    Where two edges lead to one node, the players have forgotten which way they came.
    """

    moves: tuple[Move, ...]
    kind: Integers
    hidden: Integers
    """For each node, the dice under side 0's cup: none at a `ROLL`."""
    first: Integers
    """Node n has the edges from `first[n]` up to `first[n + 1]`."""
    move: Integers
    """For each edge, a place in `moves`. The edge of a `ROLL` has -1."""
    target: Integers
    payoff: Floats
    """Side 0's chance of winning the game: [`END` node, side 0's cup, side 1's cup]."""

    @property
    def first_end(self) -> int:
        return len(self.kind) - len(self.payoff)

    @property
    def other_dice(self) -> int:
        """Side 1's."""
        return 1 if self.payoff.shape[2] == len(FACES) else 2

    def edges(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def cups(self, node: int, side: int) -> tuple[Dice, ...]:
        return all_cups(self.other_dice if side else int(self.hidden[node])).dice


@dataclass(frozen=True, eq=False)
class Strategy:
    """How both sides play, and what follows from that."""

    graph: Graph
    weights: NDArray[np.uint16]
    """[edge, the mover's cup]: how often that cup takes that edge, in proportion."""
    _worth: dict[int, Floats] = field(default_factory=dict, repr=False)

    def mix(self, node: int) -> Floats:
        """[edge of the node, the mover's cup]: the probability of each move."""
        edges, cups = self.graph.edges(node), self.graph.cups(node, self.graph.kind[node])
        weights = self.weights[edges.start : edges.stop, : len(cups)]
        return np.asarray(weights / weights.sum(axis=0))

    def worth(self, node: int) -> Floats:
        """[side 0's cup, side 1's cup]: side 0's chance of winning, if both play on from here."""
        if node not in self._worth:
            self._worth[node] = self._find_worth(node)
        return self._worth[node]

    def _find_worth(self, node: int) -> Floats:
        graph = self.graph
        kind, edges = graph.kind[node], graph.edges(node)
        if kind == END:
            return np.asarray(graph.payoff[node - graph.first_end, : len(graph.cups(node, 0))])
        targets = graph.target[edges.start : edges.stop].tolist()
        if kind == ROLL:
            return all_cups(int(graph.hidden[targets[0]])).fair[None] @ self.worth(targets[0])
        mix = self.mix(node)
        shares = mix[:, None, :] if kind else mix[:, :, None]
        made = np.flatnonzero(mix.any(axis=1)).tolist()
        return np.asarray(sum(shares[n] * self.worth(targets[n]) for n in made))

    def start(self) -> "Decision":
        """The opener's first decision."""
        return self._arrive(0, (np.ones(1), all_cups(self.graph.other_dice).fair), 1.0)

    def _arrive(self, node: int, beliefs: tuple[Floats, Floats], reach: float) -> "Decision":
        if self.graph.kind[node] == ROLL:
            node = int(self.graph.target[self.graph.first[node]])
            beliefs = all_cups(int(self.graph.hidden[node])).fair, beliefs[1]
        return Decision(self, node, beliefs, reach)


@dataclass(frozen=True, eq=False)
class Decision:
    """A node, with what the moves that led to it say about each side's cup."""

    strategy: Strategy
    node: int
    beliefs: tuple[Floats, Floats]
    reach: float
    """How often a round goes this way when both sides follow the strategy."""

    @property
    def side(self) -> int:
        """The side to move, or `END`."""
        return int(self.strategy.graph.kind[self.node])

    @property
    def cups(self) -> tuple[Dice, ...]:
        return self.strategy.graph.cups(self.node, self.side)

    @property
    def moves(self) -> list[Move]:
        """Every move that some cup may make. A challenge names a side, not a seat."""
        graph = self.strategy.graph
        return [graph.moves[graph.move[edge]] for edge in graph.edges(self.node)]

    def probabilities(self) -> Floats:
        """[move, cup]: how often the mover makes each move."""
        return self.strategy.mix(self.node)

    def chances(self) -> Floats:
        """[move, cup]: the mover's chance of winning the game after each move."""
        graph = self.strategy.graph
        chances = np.empty((len(graph.edges(self.node)), len(self.cups)))
        for row, edge in zip(chances, graph.edges(self.node), strict=True):
            row[:] = self.chance_at(int(graph.target[edge]), self.side)
        return chances

    def chance_at(self, node: int, side: int) -> Floats:
        """For each of a side's cups, its chance of winning from a node, on what it now believes."""
        worth = self.strategy.worth(node)
        return 1 - self.beliefs[0] @ worth if side else worth @ self.beliefs[1]

    def after(self, moves: Iterable[Move]) -> "Decision":
        """The decision after these moves, each of which must be open when its turn comes."""
        decision, graph = self, self.strategy.graph
        for move in moves:
            place = decision.moves.index(move)
            belief, likelihood = decision.beliefs[decision.side], decision.probabilities()[place]
            updated = belief * np.maximum(likelihood, _LEAST_LIKELIHOOD)
            updated /= updated.sum()
            decision = self.strategy._arrive(
                int(graph.target[graph.first[decision.node] + place]),
                (decision.beliefs[0], updated) if decision.side else (updated, decision.beliefs[1]),
                decision.reach * float(belief @ likelihood),
            )
        return decision
