"""A seat's chance of winning after any move, given a belief about the other cups.

A call's is calculated, from the chance of each way that it can end. A bid's or a pass's is the
critic's, averaged over the cups. In a solved round, the solution stands in for the critic.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from dicewise._support.errors import InputError
from dicewise.agents import CupBelief
from dicewise.champion._belief import champions_belief, trusting_belief
from dicewise.champion._notes import position_with_notes
from dicewise.champion._policy import move_chances
from dicewise.champion._weights import Weights, load_weights
from dicewise.champion.network._critic import equity, round_value
from dicewise.champion.network._features import SEAT_FEATURES, sight_from, size_up
from dicewise.champion.network._notes import NotedPosition
from dicewise.champion.network._reveal import reveal
from dicewise.equilibrium import endgame_chance, endgame_worth
from dicewise.michigan import (
    MAX_PLAYERS,
    Bid,
    Challenge,
    Exact,
    Floats,
    Forfeit,
    Move,
    View,
    all_cups,
)
from dicewise.michigan.batch import position as rules
from dicewise.michigan.batch.position import DIFFERENCE, row_of, take, tally_of

_DEALS = 256
"""Against two or more opponents, the average is over so many deals. Against one, it is exact."""
_SPREAD = np.array([np.random.default_rng(seat).permutation(_DEALS) for seat in range(MAX_PLAYERS)])
"""Each seat's cups are spread evenly over its belief, in an order of its own."""

# The matrices are small, and on a busy machine threads that wait for each other take many times
# longer than one alone.
_one_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


class Evaluation:
    """The figures for one view. They suppose that everyone plays on as the champion at daring 0.

    With `trusting`, the moves so far are read as if no opponent ever bluffs.
    """

    def __init__(
        self,
        view: View,
        weights: Weights | None = None,
        *,
        endgames: bool = True,
        trusting: bool = False,
    ) -> None:
        self.view, self._weights = view, weights or load_weights()
        self._endgames, self._trusting = endgames, trusting
        self._game = position_with_notes(view)
        self._wins: dict[Move, float] = {}

    @cached_property
    def belief(self) -> CupBelief:
        if self._trusting:
            return trusting_belief(self.view)
        with _one_thread():
            return champions_belief(self.view, self._weights, self._endgames)

    @cached_property
    def mix(self) -> dict[Move, float]:
        """On turn, how often the champion makes each move at daring 0."""
        return move_chances(self.view, self._weights, self._endgames, 0)

    @cached_property
    def stake(self) -> float:
        """What the round is played for: the next seat's losing a die, against this seat's."""
        chances = []
        for loser in self.view.seat_after(self.view.seat), self.view.seat:
            rules.lose_die(game := self._game.copy(), loser)
            chances.append(self._equity(game)[0])
        return max(chances[0] - chances[1], chances[0] * (1 - chances[0]) / 20, 1e-9)

    def waiting(self) -> float:
        """The chance off turn, between rounds, or at the end."""
        view = self.view
        if view.turn is not None and view.dice[view.seat]:
            solved = self._from_solution(None)
            return self._from_critic(self._game) if solved is None else solved
        solved = endgame_chance(view) if self._endgames else None
        return self._equity(self._game)[0] if solved is None else solved

    def win_after(self, move: Move) -> float:
        """The chance after a legal move, before any dice are shown or rolled."""
        if move not in self._wins:
            self._wins[move] = self._after(move)
        return self._wins[move]

    def _after(self, move: Move) -> float:
        game = self._game.copy()
        if isinstance(move, Forfeit) and self.view.turn == self.view.seat:
            rules.lose_die(game, self.view.seat)
            return self._equity(game)[0]
        self.view.check(move)
        if (solved := self._from_solution(move)) is not None:
            return solved
        if isinstance(move, Challenge | Exact):
            return self._after_call(move)
        if isinstance(move, Bid):
            rules.make_bid(game, move.count, move.face, tally_of(move.push))
        else:
            rules.make_pass(game)
        return self._from_critic(game)

    def _from_solution(self, move: Move | None) -> float | None:
        worth = endgame_worth(self.view, move) if self._endgames else None
        if worth is None:
            return None
        return min(float(worth @ self.belief.chances(self.belief.opponents[0])), 1.0)

    def _after_call(self, call: Challenge | Exact) -> float:
        view, ends = self.view, defaultdict[int, float](float)
        if isinstance(call, Exact):
            assert view.bid
            right = self.belief.chance_exact(view.bid)
            ends |= {1: right, 0: 1 - right}
        else:
            back = [claim.seat for claim in view.challengeable].index(call.seat)
            claim = view.challengeable[back]
            if isinstance(claim.move, Bid) and self._game.penalty == DIFFERENCE:
                for spare, chance in self.belief.surplus(claim.move.plain).items():
                    ends[min(max(spare, -view.starting_dice), view.starting_dice)] += chance
            else:
                true = self.belief.chance(claim)
                ends |= {1: true, -1: 1 - true}
        win = 0.0
        for end, chance in ends.items():
            game = self._game.copy()
            if isinstance(call, Exact):
                rules.settle_exact(game, bool(end))
            else:
                rules.settle_challenge(game, back, end)
            win += chance * self._equity(game)[0]
        return min(max(win, 0.0), 1.0)

    def _from_critic(self, game: NotedPosition) -> float:
        if not self._weights.values_moves:
            raise InputError("These weights cannot value a bid. Train them with some critic steps.")
        opponents, (tallies, _) = list(self.belief.opponents), self._deals
        games = take(row_of(game), np.zeros(len(tallies), np.intp))
        games["cups"][:, opponents] = tallies
        sight = sight_from(game, self.view.seat)
        with _one_thread():
            values = round_value(self._weights.critic, sight, reveal(games))
        win, stake = self._before_the_deal
        return float(np.clip(win + stake * values @ self._shares(game.face), 0, 1))

    @cached_property
    def _before_the_deal(self) -> tuple[float, float]:
        return self._equity(replace(self._game, turn=self.view.opener))

    @cached_property
    def _deals(self) -> tuple[NDArray[np.int64], list[NDArray[Any]]]:
        """The opponents' cups: as tallies with a column a seat, and as places in `all_cups`."""
        seats = self.belief.opponents
        places: list[Any] = []
        for seat in seats:
            totals = self.belief.chances(seat).cumsum()
            drawn = np.searchsorted(totals, (_SPREAD[len(places)] + 0.5) / _DEALS)
            places.append(drawn if len(seats) > 1 else np.arange(len(totals)))
        counts = [all_cups(self.view.hidden(seat)).matching(wild=False) for seat in seats]
        tallies = [(1 << 8 * np.arange(6)) @ c[:, p] for c, p in zip(counts, places, strict=True)]
        return np.column_stack(tallies), places

    def _shares(self, face: int) -> Floats:
        """Each deal's weight. Each count of the face that is bid gets just its true chance."""
        view, belief, face = self.view, self.belief, face or 1
        if len(belief.opponents) == 1:
            return belief.chances(belief.opponents[0])
        dealt = zip(belief.opponents, self._deals[1], strict=True)
        counts = sum(all_cups(view.hidden(s)).matching(view.wild)[face - 1, p] for s, p in dealt)
        true = reduce(np.convolve, (belief.matches(seat, face) for seat in belief.opponents))
        shares: Floats = true[counts] / np.bincount(counts)[counts]
        return np.asarray(shares / shares.sum())

    def _equity(self, game: NotedPosition) -> tuple[float, float]:
        seats = np.zeros((game.players, SEAT_FEATURES), np.float32)
        size_up(game, seats)
        chances, stakes = equity(self._weights.critic, seats)
        return float(chances[self.view.seat]), float(stakes[self.view.seat])
