"""Running CFR on a graph, and growing its trunk wherever a best response finds a weakness."""

from collections.abc import Callable

import numpy as np

from dicewise.equilibrium._best_response import best_response
from dicewise.equilibrium._kernels import Regrets, iterate, spread
from dicewise.equilibrium._public_graph import ROLL, Graph, Integers, Strategy
from dicewise.equilibrium._tree import (
    Layout,
    count_decisions,
    dominated,
    exits,
    grow,
    lay_out,
    shares,
    spans,
)
from dicewise.michigan import Floats

Progress = Callable[[float, float], None]

# A public tree with no more decisions than this is solved whole.
_WHOLE_TREE = 10_000
# In iteration t, a move is made at random with probability _TREMBLE / t.
_TREMBLE = 0.03
# Iterations between best responses. Any sooner, and the first would have every line to walk.
_LEAST_STAGE = 15
# The trunk follows a best response, and also moves that fall short of it by about this much.
_NEAR_BEST = 0.01


class Solver:
    """CFR on a game's graph. `target` is the exploitability that is wanted."""

    def __init__(self, graph: Graph, target: float) -> None:
        self.iterations, self._target = 0, target
        # With a fourth die there are far more lines, and each carries less of a weakness.
        has_four = graph.hidden.max() + graph.other_dice > 3
        self._least_traffic = target / (250 if has_four else 30)
        struck, trunk = dominated(graph), 1
        if count_decisions(graph) <= _WHOLE_TREE:
            while len(chosen := exits(graph, trunk)):
                graph, edges = grow(graph, trunk, chosen)
                struck, trunk = struck[edges], trunk + len(chosen)
        self._graph, self._tree = graph, (tree := lay_out(graph, trunk))
        struck = struck[tree.edge, tree.cup]
        policy = shares(tree, tree.even * np.where(struck, _TREMBLE, 1))
        self._tables = Regrets(policy, np.where(struck, -np.inf, 0), np.zeros(len(policy)))
        self._chances = np.zeros(len(policy))

    def solve(self, most_iterations: int, progress: Progress) -> tuple[Strategy, float]:
        """Run until the target or the limit is met. Return the strategy and its exploitability."""
        while True:
            self.run(
                min(max(_LEAST_STAGE, self.iterations // 10), most_iterations - self.iterations)
            )
            strategy = self.strategy()
            exploitability = self.exploitability(strategy)
            if exploitability <= self._target or self.iterations == most_iterations:
                return strategy, exploitability
            progress(self._target, exploitability)
            self._grow()

    def run(self, iterations: int) -> None:
        iterate(self._tree, self._tables, self.iterations, self.iterations + iterations, _TREMBLE)
        self.iterations += iterations

    def strategy(self) -> Strategy:
        """The average strategy, without its trembles, and rounded as far as the target allows."""
        tree, steps = self._tree, np.clip(0.5 / self._target, 250, 50_000)
        average = np.where(np.isinf(self._tables.regret), 0, self._average())
        average = shares(tree, np.where(average * steps < 1.5, 0, average))
        weights = np.zeros((len(tree.target), tree.payoff.shape[1]), np.uint16)
        weights[tree.edge, tree.cup] = np.rint(average * steps)
        weights[self._graph.move < 0] = 0
        return Strategy(self._graph, weights)

    def exploitability(self, strategy: Strategy) -> float:
        """What an exact best response gains over the game's value, averaged over the two sides."""
        tree = self._tree
        weights = strategy.weights[tree.edge, tree.cup]
        policy = shares(tree, np.where(tree.kind[tree.node] == ROLL, tree.even, weights))
        self._chances = np.zeros(len(policy))
        total = sum(best_response(tree, policy, side, self._chances) for side in (0, 1))
        return max(0.0, (total - 1) / 2)

    def _average(self) -> Floats:
        return shares(self._tree, self._tables.played + 1e-300 * self._tables.policy)

    def _grow(self) -> None:
        """Add to the trunk the exits that the last best responses often take."""
        tree, tables = self._tree, self._tables
        chosen = exits(self._graph, tree.trunk)
        if not len(chosen):
            return
        average, answer = self._average(), shares(tree, np.exp(self._chances / _NEAR_BEST))
        traffic = sum(
            _traffic(tree, np.where(tree.kind[tree.node] == side, answer, average), chosen)
            for side in (0, 1)
        )
        chosen = chosen[traffic > self._least_traffic]
        self._graph, edges = grow(self._graph, tree.trunk, chosen)
        slots = spans(tree.first_slot, edges)
        self._tree = grown = lay_out(self._graph, tree.trunk + len(chosen))

        # So far a new node has been played as the node that it copies. It starts with no regrets.
        new = (grown.node >= tree.trunk) & (grown.node < grown.trunk)
        average, regret = average[slots], tables.regret[slots]
        regret[new & np.isfinite(regret)] = 0
        weight = sum(iteration**3 for iteration in range(self.iterations + 1))
        self._tables = Regrets(
            policy=np.where(new, average, tables.policy[slots]),
            regret=regret,
            played=float(weight) * _own_reach(grown, _reach(grown, average)) * average,
        )


def _reach(tree: Layout, policy: Floats) -> Floats:
    """[side, node, cup]: how often the side holds the cup and makes its moves to the node."""
    mine, theirs = np.zeros((2, 2, len(tree.kind), tree.payoff.shape[1]))
    for side in (0, 1):
        spread(tree, policy, side, mine[side], theirs[side])
    return np.asarray(mine)


def _own_reach(tree: Layout, reach: Floats) -> Floats:
    return np.asarray(reach[tree.kind[tree.node] % ROLL, tree.node, tree.cup])


def _traffic(tree: Layout, policy: Floats, edges: Integers) -> Floats:
    """The probability that a round takes each of these edges of the trunk."""
    reach = _reach(tree, policy)
    others = reach.sum(axis=2)[1 - tree.kind[tree.node] % ROLL, tree.node]
    return np.asarray(np.bincount(tree.edge, _own_reach(tree, reach) * policy * others)[edges])
