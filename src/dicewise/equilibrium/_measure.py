"""What a strategy is worth: against a best response, and against another strategy."""

from functools import lru_cache

import numpy as np

from dicewise.equilibrium._graph import Graph
from dicewise.equilibrium._layout import (
    Player,
    deal,
    lay_out,
    new_ledger,
    new_stack,
    player,
    start_from,
)
from dicewise.equilibrium._recall import NONE, shares
from dicewise.equilibrium._strategy import Place, Strategy
from dicewise.equilibrium._walk import BEST, FOLLOW, Job, walk
from dicewise.michigan import Floats


@lru_cache(maxsize=8)
def player_of(strategy: Strategy) -> Player:
    return player(strategy.graph, strategy.recall, shares(strategy.recall, strategy.filled_in()))


class Walker:
    """One side of a graph. `worth` is its chance of winning the game after each outcome."""

    def __init__(self, graph: Graph, side: int, worth: Floats) -> None:
        self._graph, self._side = graph, side
        self.least, self.stake = float(worth.min()), float(np.ptp(worth)) or 1.0
        self.scaled = (worth - self.least) / self.stake
        self.layout = lay_out(graph, side, self.scaled)

    def best_response(self, other: Player, cut: float, *, concede: bool) -> float:
        """The chance of a player who recalls everything and may make any move.

        A line that `other` reaches no more often than `cut` is not followed. If it is conceded,
        the result is an upper bound. Otherwise the walker challenges there, for a lower one.
        """
        stack, start = new_stack(self._graph, self._side), int(other.recall.base[0])
        deal(self.layout, stack)
        job, ledger = Job(BEST, cut, concede), new_ledger(other, slots=0)
        walk(self.layout, job, other, ledger, other, stack, 0, NONE, start)
        fair = self._graph.rolls(0, self._side).fair
        return self.least + self.stake * float(stack.value[0, : len(fair)] @ fair)

    def bounds(self, other: Player, slack: float) -> tuple[float, float]:
        """A lower and an upper bound on the best response's chance, `slack` apart if that is quick.

        Each finer cut takes about three times as long, so in a large round there is a finest.
        """
        dice = self._graph.hidden[0].sum()
        finest = 1e-9 if dice <= 3 else 3e-6 if dice <= 6 else 1e-5
        cut = max(slack / self.stake / 12, finest)
        low = self.best_response(other, 4 * cut, concede=False)
        while (high := self.best_response(other, cut, concede=True)) - low > slack and cut > finest:
            low, cut = self.best_response(other, cut, concede=False), max(cut / 4, finest)
        return min(low, high), high

    def expected(
        self, strategies: tuple[Strategy, Strategy], places: tuple[Place, Place], belief: Floats,
        cut: float,
    ) -> Floats:  # fmt: skip
        """For each of its cups, its chance if both play on, given a belief about the other cup."""
        me, other = (player_of(strategies[side]) for side in (self._side, 1 - self._side))
        (node, mine), theirs = places[self._side], places[1 - self._side].recalled
        stack, ledger = new_stack(self._graph, self._side), new_ledger(me, slots=0)
        start_from(stack, belief)
        walk(self.layout, Job(FOLLOW, cut), me, ledger, other, stack, node, mine, theirs)
        cups = len(self._graph.rolls(node, self._side).cups)
        return np.asarray(self.least + self.stake * stack.value[0, :cups].clip(0, 1), np.float64)
