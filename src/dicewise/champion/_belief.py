"""What each opponent holds, by Bayes' rule from this round's moves.

A player is taken to move as the champion would at daring 0 or, one time in ten, *plainly*: on a
face that they hold, and at a count that they think likely. So a move that the champion never makes
still says something, and no cup is ever ruled out. A push rolls a new cup, and wipes the slate.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from dicewise.agents import CupBelief
from dicewise.champion._notes import position_with_notes
from dicewise.champion._policy import menu_chances
from dicewise.champion._weights import Weights
from dicewise.champion.network._features import sight_with_each
from dicewise.champion.network._menu import choice_for, on_show
from dicewise.champion.network._notes import NotedPosition
from dicewise.equilibrium import endgame_likelihood
from dicewise.michigan import Action, Bid, Floats, View, all_cups, fair_tail
from dicewise.michigan.batch import PASS, position as rules
from dicewise.michigan.batch.position import faces_of, matching, size, tally_of

_PLAIN_SHARE = 0.1
_FALSE_PASS, _RASH_BID, _ONE_COUNT = 0.01, 0.05, 0.5
_HONESTY = 3
"""One who never bluffs is a plain player with every preference raised to this power."""


@dataclass(frozen=True, slots=True)
class _Round:
    """All that is public as a round begins. It is the same from every seat."""

    start: View
    notes: tuple[int, ...]

    def after(self, moves: tuple[Action, ...]) -> NotedPosition:
        game = NotedPosition.of(self.start)
        game.notes = list(self.notes)
        for move in (action.move for action in moves):
            if isinstance(move, Bid):
                rules.make_bid(game, move.count, move.face, tally_of(move.push))
            else:
                rules.make_pass(game)
        return game


def champions_belief(view: View, weights: Weights, endgames: bool) -> CupBelief:
    round, cups = _round_of(view), _fair_cups(view)
    for moves in _telling(view):
        cups[moves[-1].seat] *= _likelihood(weights, endgames, round, moves)
    return CupBelief(view, cups)


def trusting_belief(view: View) -> CupBelief:
    """If no opponent ever bluffs."""
    round, cups = _round_of(view), _fair_cups(view)
    for moves in _telling(view):
        plain = _plainly(round.after(moves[:-1]), moves[-1])
        cups[moves[-1].seat] *= (plain / plain.max()) ** _HONESTY
    return CupBelief(view, cups)


def _round_of(view: View) -> _Round:
    blank = replace(view, history=(), pushed=((),) * view.players, passed=frozenset())
    start = replace(blank, showdowns=(), turn=view.opener, seat=view.opener, cup=())
    return _Round(start, tuple(position_with_notes(view).notes))


def _fair_cups(view: View) -> list[Floats]:
    return [all_cups(view.hidden(seat)).fair.copy() for seat in range(view.players)]


def _telling(view: View) -> list[tuple[Action, ...]]:
    """The round up to each move that an opponent made from the cup that they still hold."""
    telling, untold = [], {view.seat}
    for number in range(len(view.history), 0, -1):
        seat, move = view.history[number - 1].seat, view.history[number - 1].move
        if isinstance(move, Bid) and move.push:
            untold.add(seat)
        if seat not in untold:
            telling.append(view.history[:number])
    return telling


@lru_cache(maxsize=2048)
def _likelihood(
    weights: Weights, endgames: bool, round: _Round, moves: tuple[Action, ...]
) -> Floats:
    """For each cup, the chance that it makes the last of these moves."""
    game, move = round.after(moves[:-1]), moves[-1].move
    plain = _plainly(game, moves[-1])
    own = endgame_likelihood(round.start, moves) if endgames else None
    if own is None:
        own, cups = np.zeros_like(plain), all_cups(game.hidden[game.turn])
        choice = choice_for(game, move.count, move.face) if isinstance(move, Bid) else PASS
        if choice is not None:
            guard, tallies = weights.guard_for(round.start.rules), [*map(tally_of, cups.dice)]
            sight = sight_with_each(game, cups)
            own = menu_chances(weights, guard, 0, game, tallies, sight)[:, choice]
    return (1 - _PLAIN_SHARE) * own + _PLAIN_SHARE * plain


def _plainly(game: NotedPosition, action: Action) -> Floats:
    cups, move, wild = all_cups(game.hidden[action.seat]), action.move, bool(game.wild)
    if not isinstance(move, Bid):
        return np.where(cups.alike(faces_of(game.pushed[action.seat])), 1, _FALSE_PASS)
    held, shown = cups.matching(wild), on_show(game)
    liking = np.exp(held)
    liking[0] **= 1 + wild  # Where ones are wild, they are half as common as any other face.
    unseen = game.dice_in_play - size(shown) - game.hidden[action.seat]
    needed = move.count - matching(game, shown, move.face) - held[move.face - 1]
    odds = fair_tail(unseen, move.face, wild).take(needed, mode="clip")
    nerve = _RASH_BID + odds / max(odds.max(), 1e-300)
    return np.asarray(_ONE_COUNT * nerve * liking[move.face - 1] / liking.sum(0))
