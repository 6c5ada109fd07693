"""Match equity: a seat's chance of winning the game between two rounds.

It is exact before a solved round. Elsewhere it is the champion's critic's.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from dicewise.champion._weights import Weights
from dicewise.champion.network import SEAT_FEATURES, NotedPosition, equity, size_up
from dicewise.champion.opponents._belief import start_of
from dicewise.champion.opponents._kernels import CHALLENGED
from dicewise.equilibrium import endgame_chance
from dicewise.michigan import MAX_DICE, Floats, View
from dicewise.michigan.batch import (
    CHALLENGE,
    CHALLENGE_EARLIER,
    EXACT,
    FIRST_BID,
    position as rules,
)


class Ends:
    """What each way that one round can end is worth to one seat."""

    def __init__(self, start: View, weights: Weights, endgames: bool) -> None:
        self._start, self._weights, self._endgames = start, weights, endgames
        self._game, self._known = NotedPosition.of(start), dict[tuple[int, ...], float]()
        self._table: Floats | None = None

    @property
    def before(self) -> float:
        """The match equity before the deal."""
        return self._equity(self._game)

    def without_a_die(self, seat: int) -> float:
        """The match equity if the round costs that seat one die."""
        rules.lose_die(game := self._game.copy(), seat)
        return self._equity(game)

    @property
    def stake(self) -> float:
        """What the round is played for: the next seat's losing a die, against this seat's."""
        me = self._start.seat
        won, lost = self.without_a_die(self._start.seat_after(me)), self.without_a_die(me)
        return max(won - lost, won * (1 - won) / 20, 1e-9)

    @property
    def table(self) -> Floats:
        """As `play_out` takes it."""
        if self._table is None:
            self._table = self._tabled()
        return self._table

    def _tabled(self) -> Floats:
        start, spares = self._start, range(-MAX_DICE, MAX_DICE + 1)
        table = np.zeros((start.players, FIRST_BID, len(spares), CHALLENGED))
        calls = [CHALLENGE, *[EXACT] * start.has_exact]
        calls += [CHALLENGE_EARLIER] * (start.rules.passing != "never" and len(start.seats_in) > 2)
        for first, call in product(start.seats_in, calls):
            before = replace(self._game.copy(), turn=first)
            # Any moves will do to put the maker of a claim in the log, and its caller on turn.
            for _ in range(1 + (call == CHALLENGE_EARLIER)):
                rules.make_pass(before)
            by_difference = start.rules.penalty == "difference"
            told_apart = (0, 1) if call == EXACT else spares if by_difference else (-MAX_DICE, 0)
            for spare in told_apart:
                game = replace(before, dice=[*before.dice])
                if call == EXACT:
                    rules.settle_exact(game, bool(spare))
                else:
                    rules.settle_challenge(game, call, spare)
                win, change = self._equity(game), game.dice[start.seat] - start.dice[start.seat]
                table[before.turn, call, MAX_DICE + spare :] = (
                    win,
                    change < 0,
                    win * (change < 0),
                    change,
                )
        return table

    def _equity(self, game: NotedPosition) -> float:
        key = (*game.dice, game.turn, game.exact_used)
        if key not in self._known:
            self._known[key] = self._worked_out(game)
        return self._known[key]

    def _worked_out(self, game: NotedPosition) -> float:
        start = self._start
        if game.players_in == 1 or not game.dice[start.seat]:
            return float(game.dice[start.seat] > 0)
        if self._endgames and game.players_in == 2:
            spent = frozenset(s for s in range(game.players) if rules.has(game.exact_used, s))
            after = replace(start, dice=tuple(game.dice), opener=game.turn, exact_used=spent)
            if (solved := endgame_chance(replace(after, turn=None, special=False))) is not None:
                return solved
        seats = np.zeros((game.players, SEAT_FEATURES), np.float32)
        size_up(game, seats)
        return float(equity(self._weights.critic, seats)[0][start.seat])


def ends_of(view: View, weights: Weights, endgames: bool) -> Ends:
    return _ends(replace(start_of(view), seat=view.seat), weights, endgames)


_ends = lru_cache(maxsize=64)(Ends)
