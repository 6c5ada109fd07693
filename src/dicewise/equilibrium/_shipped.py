"""Looking up the solved endgames: two players left, with a few dice between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from dicewise.equilibrium._file import (
    Contents,
    Summary,
    read_contents,
    read_strategy,
)
from dicewise.equilibrium._public_graph import Decision, Strategy
from dicewise.equilibrium._start import MOST_DICE, Endgame, endgame_at
from dicewise.michigan import Action, Challenge, Floats, Move, View

SHIPPED = Path(__file__).with_name("_endgames.npz")


@dataclass(frozen=True, eq=False)
class Advice:
    """What the equilibrium does with a view. Each dict has every one of its legal moves."""

    _view: View
    _decision: Decision
    exploitability: float
    """Of the whole round's strategy, as a chance of winning."""

    @cached_property
    def probabilities(self) -> dict[Move, float]:
        return self._by_move(self._decision.probabilities())

    @cached_property
    def chances(self) -> dict[Move, float]:
        """The chance of winning the game after each move, if both then play the equilibrium."""
        return self._by_move(self._decision.chances())

    @property
    def win(self) -> float:
        return sum(share * self.chances[move] for move, share in self.probabilities.items())

    def _by_move(self, table: Floats) -> dict[Move, float]:
        view, decision = self._view, self._decision
        figures = table[:, decision.cups.index(view.cup)].tolist()
        known = dict(zip(decision.moves, figures, strict=True))
        challenge = Challenge(1 - decision.side)
        return {
            move: known[challenge if isinstance(move, Challenge) else move]
            for move in view.legal_moves()
        }


def endgame_advice(view: View) -> Advice | None:
    """The equilibrium's play, or None off turn and in a round that is not solved.

    It has an answer whatever was played before. A move that the equilibrium never makes is taken
    to say nothing about the mover's cup.
    """
    if view.turn != view.seat or not _is_solved(view):
        return None
    summary, _ = shipped_round(endgame_at(view))
    return Advice(view, _decision(view, view.history), summary.exploitability)


def endgame_chance(view: View) -> float | None:
    """The seat's chance of winning just before a solved round."""
    if not _is_solved(view):
        return None
    value = shipped_values()[endgame_at(view)]
    return value if view.opener == view.seat else 1 - value


def endgame_worth(view: View, move: Move | None = None) -> Floats | None:
    """Against each cup of the opponent's, the seat's chance now, or after a move of its own."""
    if not _is_solved(view):
        return None
    decision = _decision(view, view.history)
    graph, node = decision.strategy.graph, decision.node
    side = decision.side if view.turn == view.seat else 1 - decision.side
    own = graph.cups(node, side).index(view.cup)
    if move is not None:
        place = decision.moves.index(Challenge(1 - side) if isinstance(move, Challenge) else move)
        node = int(graph.target[graph.first[node] + place])
    worth = decision.strategy.worth(node)
    # After a push there is one row, for the cup that is yet to be rolled.
    return np.asarray(1 - worth[:, own] if side else worth[own % len(worth)])


def endgame_likelihood(start: View, moves: Sequence[Action]) -> Floats | None:
    """For each cup, how often it makes the last of a round's bids and passes."""
    if not _is_solved(start):
        return None
    decision = _decision(start, moves[:-1])
    return np.asarray(decision.probabilities()[decision.moves.index(moves[-1].move)])


def shipped_decision(game: Endgame, moves: Iterable[Move]) -> Decision | None:
    return shipped_round(game)[1].start().after(moves) if game in shipped_values() else None


def _is_solved(view: View) -> bool:
    two_left = len(view.seats_in) == 2 and view.seat in view.seats_in
    return two_left and view.dice_in_play <= MOST_DICE and endgame_at(view) in shipped_values()


def _decision(view: View, history: Sequence[Action]) -> Decision:
    return shipped_round(endgame_at(view))[1].start().after(action.move for action in history)


@cache
def shipped_contents() -> Contents:
    return read_contents(SHIPPED)


@cache
def shipped_values() -> dict[Endgame, float]:
    """The opener's chance in each round that is solved here."""
    return {summary.game: summary.value for summary in shipped_contents().rounds if summary.game}


@cache
def shipped_round(game: Endgame) -> tuple[Summary, Strategy]:
    rounds = shipped_contents().rounds
    number = [summary.game for summary in rounds].index(game)
    return rounds[number], read_strategy(SHIPPED, number, trusted=True)
