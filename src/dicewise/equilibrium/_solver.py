"""Solving one round: both sides train until best responses show that they are good enough."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from dicewise.equilibrium._games import dice_won, graph_of
from dicewise.equilibrium._graph import Graph
from dicewise.equilibrium._layout import player
from dicewise.equilibrium._measure import Walker, player_of
from dicewise.equilibrium._plain import PLAIN_PLAYERS, plain_player
from dicewise.equilibrium._restriction import considered, floors
from dicewise.equilibrium._round import Effort
from dicewise.equilibrium._start import AnyGame
from dicewise.equilibrium._strategy import Strategy
from dicewise.equilibrium._trainer import Trainer
from dicewise.michigan import Floats

_T = TypeVar("_T")

Strategies = tuple[Strategy, Strategy]

_WORTH_A_LOWER_FLOOR = 3e-4
_TRIAL = 100
"""The iterations by which floors are compared."""
_SLACK = 1 / 25
"""The share of an exploitability that its proof may add."""


@dataclass(frozen=True)
class Solved:
    strategies: Strategies
    best_responses: tuple[float, float]
    """Upper bounds: for side 0 against side 1's strategy, and the other way round."""
    iterations: int

    @property
    def exploitability(self) -> float:
        return max(0.0, (sum(self.best_responses) - 1) / 2)


def both_sides(work: Callable[[int], _T]) -> tuple[_T, _T]:
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(work, 1)
        return work(0), second.result()


class _Side:
    """A trainer, and the stages that it runs in. Its tree and its recall grow between them."""

    def __init__(
        self, graph: Graph, trainer: Trainer, effort: Effort, check: Callable[[], None]
    ) -> None:
        self.trainer, self._effort, self._check = trainer, effort, check
        self.best_response = 1.0
        """An estimate of its chance against the average strategy."""
        self._gap = 0.1
        """How much of the stake that wins beyond what the responder does."""
        # With a die each the tree is small, so it pays to try more of it, and to rebuild it less.
        self._near, self._shortest = (8.0, 14) if graph.hidden[0].sum() == 2 else (0.5, 10)

    def stage(self, longest: float = math.inf) -> None:
        """The nearer to an equilibrium, the rarer the lines that matter."""
        trainer, gap, done = self.trainer, self._gap, self.trainer.iterations
        stop = min(
            done + max(self._shortest, int(min(done // 5, longest))), self._effort.iterations
        )
        if stop < self._effort.iterations:
            trainer.recall_more(min(0.06 / stop, 0.04 * gap))
        trace, least = min(gap / 10, 1e-3), min(0.1 / stop**2, 0.05 * gap**2, 1e-3)
        trainer.grow(trainer.average(trace), least, self._near * gap)
        trainer.run(stop - done, min(0.3 * gap, 0.01), self._check)
        walker, cut = trainer.responder, min(gap, 0.03) / 20
        self.best_response = walker.best_response(trainer.average(trace), cut, concede=False)
        found = max(self.best_response - trainer.responder_wins, self._effort.target) / walker.stake
        self._gap = min(max(found, gap / 2), 0.1)

    def foreseen(self) -> float:
        """The best response's chance in the end, when only part of the present gap is left."""
        trainer, effort = self.trainer, self._effort
        left = max((trainer.iterations / effort.iterations) ** 0.8, 0.2)
        return trainer.responder_wins + left * (self.best_response - trainer.responder_wins)


class Solver:
    """`worth` is side 0's chance after each outcome. `check` may raise, to stop the work."""

    def __init__(
        self, game: AnyGame, worth: Floats, effort: Effort, check: Callable[[], None] = lambda: None
    ) -> None:
        self._graph = graph = graph_of(game)[0]
        self._game, self._worth, self._effort, self._check = game, (worth, 1 - worth), effort, check
        self._floors = [floors(graph, side) for side in (0, 1)]
        if effort.plain or effort.iterations < 2 * _TRIAL:
            # A rough solution is not worth a search for floors, and these seldom lose much.
            self._floors = [self._floors[0][-3:][:1], self._floors[1][-2:][:1]]
        self._sides = self._new_side(0), self._new_side(1)

    @property
    def iterations(self) -> int:
        return self._sides[0].trainer.iterations

    def solve(self, progress: Callable[[float], None] = lambda share: None) -> Solved:
        effort, estimate = self._effort, 1.0
        wanted = 0.0 if effort.plain else effort.target
        enough = wanted * (1 - 2 * _SLACK)
        while (done := self.iterations) < effort.iterations:
            # Exploitability falls about as 1 / iterations, which says when to look again.
            self._stage(done * (estimate / enough - 1) if enough else math.inf)
            if done < _TRIAL <= self.iterations and self._estimate() > 1.5 * wanted:
                self._sides = both_sides(self._with_best_floor)
            if (estimate := self._estimate()) < enough:
                solved = self._proven(wanted)
                if solved.exploitability <= wanted:
                    return solved
            progress(
                max(min(wanted / (estimate or 1), 1) ** 2, self.iterations / effort.iterations)
            )
        return self._proven(max(estimate, effort.target))

    def _stage(self, longest: float) -> None:
        if sum(self._game.dice) == 2:  # Such a stage is over before a thread could help.
            for side in self._sides:
                side.stage(longest)
        else:
            both_sides(lambda side: self._sides[side].stage(longest))

    def _proven(self, estimate: float) -> Solved:
        """Round the strategies, and bound the best responses to them."""
        stake = self._sides[0].trainer.responder.stake
        first, second = (side.trainer.strategy(min(estimate / stake, 0.01)) for side in self._sides)
        bounds = best_responses((first, second), self._worth, estimate)
        return Solved((first, second), bounds, self.iterations)

    def _estimate(self) -> float:
        return max(0.0, (sum(side.best_response for side in self._sides) - 1) / 2)

    def _new_side(self, side: int) -> _Side:
        graph, plain, won = self._graph, self._effort.plain, dice_won(self._game, 1 - side)
        others = [
            (plain * share, player(graph, *plain_player(graph, 1 - side, won, style)))
            for style, share in PLAIN_PLAYERS.items()
            if plain
        ]
        allowed = considered(graph, side, self._floors[side].pop())
        trainer = Trainer(graph, side, self._worth[side], allowed, others)
        return _Side(self._graph, trainer, self._effort, self._check)

    def _with_best_floor(self, side: int) -> _Side:
        """Try lower floors. Each loses less in the end, but takes longer to get there."""
        best, misses = self._sides[side], 0
        # In a lopsided round, one bid that changes nothing can hide a lower one that does.
        patience = 1 + (np.ptp(self._graph.hidden[0]) > 1 or self._graph.hidden[0].sum() < 7)
        while self._floors[side] and misses < patience:
            tried = self._new_side(side)
            while tried.trainer.iterations < _TRIAL:
                tried.stage()
            gain = (best.foreseen() - tried.foreseen()) / tried.trainer.responder.stake
            best, misses = (tried, 0) if gain > _WORTH_A_LOWER_FLOOR else (best, misses + 1)
        return best


def best_responses(
    strategies: Strategies, worth: Sequence[Floats], estimate: float
) -> tuple[float, float]:
    """For each side, an upper bound on its chance against the other's strategy.

    `worth` has each side's chance after each outcome. The `estimate` of the exploitability says how
    close the bounds need to be.
    """

    def bound(side: int) -> float:
        walker, other = Walker(strategies[0].graph, side, worth[side]), strategies[1 - side]
        return walker.bounds(player_of(other), _SLACK * estimate)[1]

    return both_sides(bound)
