"""Looking up the solved endgames: two players left, with one die against one or two."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from dicewise.equilibrium._file import (
    MOST_DICE,
    Contents,
    Summary,
    read_contents,
    read_strategy,
)
from dicewise.equilibrium._public_graph import Decision, Strategy
from dicewise.equilibrium._start import Endgame, endgame_at
from dicewise.michigan import Challenge, Floats, Move, View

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
    summary, strategy = shipped_round(endgame_at(view))
    return Advice(view, _decision(view, strategy), summary.exploitability)


def endgame_chance(view: View) -> float | None:
    """The seat's chance of winning at any point of a solved round, or just before one."""
    if not _is_solved(view):
        return None
    summary, strategy = shipped_round(endgame_at(view))
    if view.turn is None:
        return summary.value if view.opener == view.seat else 1 - summary.value
    decision = _decision(view, strategy)
    side = decision.side if view.turn == view.seat else 1 - decision.side
    cups = strategy.graph.cups(decision.node, side)
    return float(decision.chance_at(decision.node, side)[cups.index(view.cup)])


def _is_solved(view: View) -> bool:
    two_left = len(view.seats_in) == 2 and view.seat in view.seats_in
    return two_left and view.dice_in_play <= MOST_DICE + 1 and endgame_at(view) in shipped_values()


def _decision(view: View, strategy: Strategy) -> Decision:
    return strategy.start().after(action.move for action in view.history)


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
