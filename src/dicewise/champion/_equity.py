"""Match equity: a seat's chance of winning the game between two rounds.

It is exact before a solved round. Elsewhere it is the critic's, which supposes that the players are
equals. The critic knows only games for dice, so with lives, every round is taken to cost one life,
and each player who is still in to be as likely to lose it.
"""

from dataclasses import replace
from functools import lru_cache
from math import factorial

import numpy as np

from dicewise.champion._weights import Weights
from dicewise.champion.network import NotedPosition, critic, seat_features
from dicewise.equilibrium import endgame_chance
from dicewise.michigan import MAX_LIVES, Floats, View
from dicewise.michigan.batch.position import has, lose_die


class MatchEquity:
    """One seat's, before a round and after any end of it. `start` is the table as it began."""

    def __init__(self, start: View, weights: Weights, endgames: bool) -> None:
        self.start, self._weights, self._endgames = start, weights, endgames
        self._game, self._known = NotedPosition.of(start), dict[tuple[int, ...], float]()

    @property
    def before(self) -> float:
        """Before the deal."""
        return self.at(self._game)

    @property
    def stake(self) -> float:
        """What the round is played for: the next seat's losing it, against this seat's."""
        me = self.start.seat
        won, lost = self.after_loss(self.start.seat_after(me)), self.after_loss(me)
        return max(won - lost, won * (1 - won) / 20, 1e-9)

    def after_loss(self, seat: int) -> float:
        """If the round costs that seat one die, or one life."""
        lose_die(game := self._game.copy(), seat)
        return self.at(game)

    def at(self, game: NotedPosition) -> float:
        """At a position that the round has led to."""
        key = (*game.dice, *game.lives_left, game.turn, game.exact_used)
        if key not in self._known:
            self._known[key] = self._worked_out(game)
        return self._known[key]

    def _worked_out(self, game: NotedPosition) -> float:
        start, lives = self.start, tuple(game.lives_left) if game.lives else ()
        if game.players_in == 1 or not game.dice[start.seat]:
            return float(game.dice[start.seat] > 0)
        if self._endgames and game.players_in == 2:
            spent = frozenset(seat for seat in range(game.players) if has(game.exact_used, seat))
            after = replace(start, dice=tuple(game.dice), lives=lives, exact_used=spent)
            after = replace(after, opener=game.turn, turn=None, special=False)
            if (solved := endgame_chance(after)) is not None:
                return solved
        if lives:
            return float(_chances_by_lives(lives)[start.seat])
        seats = seat_features(game.as_batch())[0, : game.players]
        return float(critic(self._weights.critic, seats)[0][start.seat])


def match_equity(view: View, weights: Weights, endgames: bool) -> MatchEquity:
    """For the view's seat and round."""
    return _remembered(replace(start_of(view), seat=view.seat), weights, endgames)


_remembered = lru_cache(maxsize=64)(MatchEquity)


def start_of(view: View) -> View:
    """All that is public as the round begins. It is the same from every seat."""
    blank = replace(view, history=(), pushed=((),) * view.players, passed=frozenset())
    return replace(blank, showdowns=(), turn=view.opener, seat=view.opener, cup=())


@lru_cache(maxsize=1024)
def _chances_by_lives(lives: tuple[int, ...]) -> Floats:
    """Each seat's chance of being the last one in, if all lose lives at random at one rate.

    A seat with n lives goes out at time t with the density t^(n-1) e^-t / (n-1)!, and wins if
    every other seat is out by then. That is integrated over t by the Gauss-Laguerre rule.
    """
    times, weights = np.polynomial.laguerre.laggauss(60)
    terms = np.array([times**n / factorial(n) for n in range(MAX_LIVES)])
    out_by = np.array([1 - np.exp(-times) * terms[:n].sum(0) for n in lives])
    others_out = [np.delete(out_by, seat, 0).prod(0) for seat in range(len(lives))]
    last = np.array(
        [(n > 0) * weights @ (terms[n - 1] * out) for n, out in zip(lives, others_out, strict=True)]
    )
    return np.asarray(last / last.sum())
