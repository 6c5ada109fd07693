"""A solved round, and a walk through it with what each move gives away."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dicewise.equilibrium._graph import END, Graph
from dicewise.equilibrium._start import AnyGame, Endgame
from dicewise.equilibrium._strategy import Place, Strategy
from dicewise.michigan import Dice, Floats, Move

if TYPE_CHECKING:
    from dicewise.equilibrium._measure import Walker

# A move that the strategy never makes says nothing about the cup.
LEAST_LIKELIHOOD = 1e-9


@dataclass(frozen=True)
class Effort:
    target: float
    """The exploitability at which to stop, as a chance of winning the game."""
    iterations: int
    plain: float = 0.0
    """The plain players' share. With any, there is no target, and every iteration is run."""


@dataclass(frozen=True, slots=True)
class Summary:
    """What solving a round found. Each figure is a chance of winning the game."""

    game: AnyGame
    value: float
    """The opener's chance, when both players follow the strategy."""
    exploitability: float
    iterations: int
    best_responses: tuple[float, float] | None = None
    """Upper bounds on anyone's chance over the whole game: as the opener, and as the other."""
    later: tuple[Endgame, ...] = ()
    """The solved rounds that it leads on to, on which its figures rest."""


@dataclass(frozen=True, eq=False)
class Round:
    summary: Summary
    strategies: tuple[Strategy, Strategy]
    worth: Floats
    """Side 0's chance of winning the game, after each outcome."""

    @property
    def graph(self) -> Graph:
        return self.strategies[0].graph

    def start(self) -> "Decision":
        """The opener's first decision."""
        first, second = (self.graph.rolls(0, side).fair for side in (0, 1))
        places = self.strategies[0].start, self.strategies[1].start
        return Decision(self, places, (first, second), 1.0)

    def expected(self, side: int, places: tuple[Place, Place], belief: Floats) -> Floats:
        """For each of a side's cups, its chance if both play on, given a belief about the other."""
        graph, node = self.graph, places[0].node
        if graph.kind[node] == END:
            won = graph.showdown(node, self.worth)
            return 1 - belief @ won if side else won @ belief
        cut = 1e-8 if graph.hidden[0].sum() <= 4 else 2e-6
        return self._walkers[side].expected(self.strategies, places, belief, cut)

    @cached_property
    def _walkers(self) -> "tuple[Walker, Walker]":
        from dicewise.equilibrium._measure import Walker  # It loads Numba, and play does not.

        return Walker(self.graph, 0, self.worth), Walker(self.graph, 1, 1 - self.worth)


@dataclass(frozen=True, eq=False)
class Decision:
    """A point in the round, with what the moves that led to it say about each side's cup."""

    round: Round
    places: tuple[Place, Place]
    beliefs: tuple[Floats, Floats]
    reach: float
    """How often a round goes this way when both sides follow the strategy."""

    @property
    def graph(self) -> Graph:
        return self.round.graph

    @property
    def node(self) -> int:
        return self.places[0].node

    @property
    def side(self) -> int:
        """The side to move, or `END`."""
        return int(self.graph.kind[self.node])

    @property
    def cups(self) -> tuple[Dice, ...]:
        return self.graph.rolls(self.node, self.side).cups

    @property
    def moves(self) -> list[Move]:
        return self.graph.moves_at(self.node)

    def probabilities(self) -> Floats:
        """[move, cup]: how often the mover makes each move."""
        return self.round.strategies[self.side].mix(self.places[self.side])

    def chances(self) -> Floats:
        """[move, cup]: the mover's chance of winning the game after each move."""
        side, chances = self.side, np.empty((len(self.moves), len(self.cups)))
        for row, move in zip(chances, self.moves, strict=True):
            places = self._places_after(move)
            found = self.round.expected(side, places, self.beliefs[1 - side])
            is_rerolled = len(found) != len(row)
            row[:] = found @ self.graph.rolls(places[0].node, side).fair if is_rerolled else found
        return chances

    def against_each_cup(self, side: int, cup: Dice, move: Move | None = None) -> Floats:
        """The chance of a side that holds `cup`: now, or after a move of its own."""
        places = self.places if move is None else self._places_after(move)
        cups, fair = self.graph.rolls(places[0].node, side)
        held = np.eye(1, len(cups), cups.index(cup))[0] if cup in cups else fair
        return 1 - self.round.expected(1 - side, places, held)

    def after(self, moves: Iterable[Move]) -> "Decision":
        """The decision after these moves, each of which must be open when its turn comes."""
        decision = self
        for move in moves:
            side, places = decision.side, decision._places_after(move)
            belief = decision.beliefs[side]
            likelihood = decision.probabilities()[decision.moves.index(move)]
            updated = belief * np.maximum(likelihood, LEAST_LIKELIHOOD)
            if self.graph.pushes[self.graph.numbers[move]]:
                updated = self.graph.rolls(places[0].node, side).fair
            updated = updated / updated.sum()
            beliefs = (decision.beliefs[0], updated) if side else (updated, decision.beliefs[1])
            reach = decision.reach * float(belief @ likelihood)
            decision = Decision(self.round, places, beliefs, reach)
        return decision

    def _places_after(self, move: Move) -> tuple[Place, Place]:
        first, second = self.round.strategies
        return first.after(self.places[0], move), second.after(self.places[1], move)
