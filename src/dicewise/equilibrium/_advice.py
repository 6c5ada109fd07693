"""Looking up a view, or a round's moves, in the solved rounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dicewise.equilibrium._round import LEAST_LIKELIHOOD, Decision, Round
from dicewise.equilibrium._rounds import Rounds
from dicewise.equilibrium._shipped import shipped
from dicewise.equilibrium._start import Endgame, endgame_at
from dicewise.michigan import Action, Challenge, Floats, Move, View, all_cups


@dataclass(frozen=True, eq=False)
class Advice:
    """What the equilibrium does with a view. Each dict has every one of its legal moves."""

    _view: View
    _round: Round

    @property
    def exploitability(self) -> float:
        """Of the whole round's strategy, as a chance of winning."""
        return self._round.summary.exploitability

    @cached_property
    def probabilities(self) -> dict[Move, float]:
        return policy_at(self._view, [(self._round, 1.0)])

    @cached_property
    def chances(self) -> dict[Move, float]:
        """The chance of winning the game after each move, if both then play the equilibrium."""
        view = self._view
        decision = _decision(self._round, _moves(view.history))
        side, belief = decision.side, decision.beliefs[1 - decision.side]
        return {
            move: float(decision.against_each_cup(side, view.cup, _by_side(move, side)) @ belief)
            for move in view.legal_moves()
        }

    @property
    def win(self) -> float:
        return sum(share * self.chances[move] for move, share in self.probabilities.items())


Draw = Sequence[tuple[Round, float]]
"""Solutions of one round, and the chance with which each is drawn for the whole of it."""


def mix_after(draw: Draw, moves: Sequence[Move]) -> tuple[list[Move], Floats]:
    """The moves that are open after these, and [move, cup]: how often each cup makes each.

    To draw a strategy for the round is the same as to weigh each, at every turn, by how often it
    would have made the player's moves so far (Kuhn's theorem). So no draw has to be remembered.
    """
    side, mixes, weights = len(moves) % 2, [], []
    for solved, chance in draw:
        strategy, graph = solved.strategies[side], solved.graph
        *places, place = strategy.places(moves)
        mixes.append(strategy.mix(place))
        weight = np.full(mixes[-1].shape[1], chance)
        if len(draw) > 1:
            for before, move in zip(places[side::2], moves[side::2], strict=True):
                made = strategy.mix(before)[graph.moves_at(before.node).index(move)]
                weight *= np.maximum(made, LEAST_LIKELIHOOD)
        weights.append(weight)
    mix = (
        mixes[0] if len(draw) == 1 else np.einsum("smc,sc->mc", mixes, weights / np.sum(weights, 0))
    )
    return graph.moves_at(place.node), mix


def policy_at(view: View, draw: Draw) -> dict[Move, float]:
    """For each legal move of a view on turn, how often it is made."""
    moves, mix = mix_after(draw, _moves(view.history))
    side, cups = len(view.history) % 2, all_cups(len(view.cup))
    known = dict(zip(moves, mix[:, cups.column[view.cup]].tolist(), strict=True))
    return {move: known[_by_side(move, side)] for move in view.legal_moves()}


def likelihood(draw: Draw, moves: Sequence[Action]) -> Floats:
    """For each cup, how often it makes the last of a round's moves."""
    open_moves, mix = mix_after(draw, _moves(moves[:-1]))
    return np.asarray(mix[open_moves.index(_by_side(moves[-1].move, (len(moves) - 1) % 2))])


def solved_game(view: View, rounds: Rounds | None = None) -> Endgame | None:
    """The view's round, if its seat is one of the last two, and the round is solved."""
    if len(view.seats_in) != 2 or view.seat not in view.seats_in:
        return None
    game = endgame_at(view)
    return game if game in (rounds or shipped()).summaries else None


def endgame_advice(view: View) -> Advice | None:
    """The equilibrium's play, or None off turn and in a round that is not solved.

    It has an answer whatever was played before. A move that the equilibrium never makes is taken
    to say nothing about the mover's cup.
    """
    game = solved_game(view) if view.turn == view.seat else None
    return Advice(view, shipped().read(game)) if game else None


def endgame_chance(view: View) -> float | None:
    """The seat's chance of winning just before a solved round."""
    if (game := solved_game(view)) is None:
        return None
    value = shipped().summaries[game].value
    return value if view.opener == view.seat else 1 - value


def endgame_worth(view: View, move: Move | None = None) -> Floats | None:
    """Against each cup of the opponent's, the seat's chance now, or after a move of its own."""
    if (game := solved_game(view)) is None:
        return None
    decision, side = (
        _decision(shipped().read(game), _moves(view.history)),
        int(view.seat != view.opener),
    )
    return decision.against_each_cup(side, view.cup, move and _by_side(move, side))


def endgame_likelihood(start: View, moves: Sequence[Action]) -> Floats | None:
    """For each cup, how often the equilibrium makes the last of a round's moves."""
    game = solved_game(start)
    return likelihood([(shipped().read(game), 1.0)], moves) if game else None


@lru_cache(maxsize=16)
def _decision(solved: Round, moves: tuple[Move, ...]) -> Decision:
    return solved.start().after(moves)


def _moves(history: Iterable[Action]) -> tuple[Move, ...]:
    return tuple(action.move for action in history)


def _by_side(move: Move, side: int) -> Move:
    return Challenge(1 - side) if isinstance(move, Challenge) else move
