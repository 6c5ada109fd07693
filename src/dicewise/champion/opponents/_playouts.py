"""What comes of a move: the other cups are dealt from the belief, and the round is played out.

Every move is tried on the same deals. Two things need no deals, and are summed exactly: a challenge
or an exact call, and the share of the belief in which the opponent plays from a solution.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from dicewise.champion import MatchEquity
from dicewise.champion.network import NotedPosition
from dicewise.champion.opponents._belief import OpponentBelief, solved_likelihoods, tallies
from dicewise.champion.opponents._kernels import (
    CHALLENGED,
    DICE,
    FIGURES,
    LOSE,
    MOST_LOST,
    NO_MOVE,
    WIN,
    WIN_IF_LOST,
    play_out,
    scratch,
)
from dicewise.champion.opponents._model import CHAMPION, WAYS, shipped_model
from dicewise.equilibrium import endgame_worth
from dicewise.michigan import (
    MAX_PLAYERS,
    Action,
    Bid,
    Challenge,
    Exact,
    Floats,
    Move,
    View,
    all_cups,
)
from dicewise.michigan.batch import CHALLENGE, CHALLENGE_EARLIER, EXACT, FIRST_BID, number_of
from dicewise.michigan.batch.compiled import Numbers
from dicewise.michigan.batch.position import (
    make_pass,
    remaining,
    settle_challenge,
    settle_exact,
    take,
    tally_of,
)

MOST_DEALS = 1 << 14

_STREAMS = np.random.PCG64(0).random_raw(MOST_DEALS)
_STEPS = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29][:MAX_PLAYERS])
_LOTS = np.outer(_STEPS, np.arange(1, MOST_DEALS + 1)) % 1
"""For each seat, lots from 0 to 1 of which any first few are evenly spread."""
_WAYS_SO_FAR = WAYS.cumsum(1)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a move leads to, for the player who makes it."""

    win: float
    """The chance of winning the game."""
    lose: float
    """The chance of losing a die this round, or more than one. With lives, it is those."""
    dice: float
    """The mean change in their dice, or lives."""
    challenged: float | None
    """Of a bid or a pass, the chance that the next player challenges it."""


class PlayOuts:
    """Those of one view. A move of None stands for waiting, off turn."""

    def __init__(self, view: View, belief: OpponentBelief, equity: MatchEquity) -> None:
        self._view, self._belief, self._equity = view, belief, equity
        self._figures: dict[Move | None, Floats] = {}
        self._summed: dict[Move | None, float] = {}
        self._joints = {seat: belief.joint(seat) for seat in belief.opponents}
        self._solved: Floats | None = None
        self._played = 1.0
        if belief.is_solved:
            ((seat, joint),) = self._joints.items()
            self._solved, self._played = joint[CHAMPION:].sum(0), float(joint[:CHAMPION].sum())
            # With nobody else to deal to, the imitation's deals still serve `outcome`.
            self._joints[seat] = joint[:CHAMPION] if self._played else joint

    def wins(self, moves: Sequence[Move | None], deals: int) -> Floats:
        """At [move, deal], the chance of winning the game, on the first so many deals."""
        self._play([move for move in moves if not isinstance(move, Challenge | Exact)], deals)
        wins = np.empty((len(moves), deals))
        for row, move in zip(wins, moves, strict=True):
            if move not in self._summed:
                self._summed[move] = self._exact_part(move)
            row[:] = self._summed[move]
            if move in self._figures:
                row += self._played * self._figures[move][:deals, WIN]
        return wins

    def outcome(self, move: Move | None, deals: int) -> Outcome:
        win = min(float(self.wins([move], deals).mean()), 1.0)
        if isinstance(move, Challenge | Exact):
            figures = self._called(move)
            return Outcome(win, min(float(figures[LOSE]), 1.0), float(figures[DICE]), None)
        figures = self._figures[move][:deals].mean(0)
        lose, dice, challenged = figures[[LOSE, DICE, CHALLENGED]].tolist()
        if self._solved is not None and (share := float(self._solved.sum())) > 1e-9:
            solved = self._lose_at(self._summed[move] / share, figures)
            dice *= self._played + share * solved / max(lose, 1e-9)
            lose = self._played * lose + share * solved
            if move is None:
                return Outcome(win, min(lose, 1.0), dice, None)
            view, belief, judge = self._view, self._belief, self._belief.opponents[0]
            moves = *view.history, Action(view.seat, move), Action(judge, Challenge(view.seat))
            calls = solved_likelihoods(belief.start, moves) * belief.joint(judge)[CHAMPION:]
            challenged = self._played * challenged + float(calls.sum())
        return Outcome(win, min(lose, 1.0), dice, None if move is None else min(challenged, 1.0))

    def _lose_at(self, win: float, figures: Floats) -> float:
        """A solution gives only the chance of winning the game. That of losing a die follows from
        where it lies between the mean worth of a lost round in the play-outs, and of any other.
        """
        me, lose = self._view.seat, figures[LOSE]
        lost, kept = map(self._equity.after_loss, (me, self._view.seat_after(me)))
        if lose > 0.02:
            lost = figures[WIN_IF_LOST] / lose
        if lose < 0.98:
            kept = (figures[WIN] - figures[WIN_IF_LOST]) / (1 - lose)
        return float(np.clip((kept - win) / max(kept - lost, 1e-9), 0, 1))

    def _exact_part(self, move: Move | None) -> float:
        is_call = isinstance(move, Challenge | Exact)
        if self._solved is None or move == Exact(self._view.seat):
            return float(self._called(move)[WIN]) if isinstance(move, Challenge | Exact) else 0.0
        worth, belief = endgame_worth(self._view, move), self._belief
        assert worth is not None
        return float(worth @ (belief.chances(belief.opponents[0]) if is_call else self._solved))

    def _called(self, call: Challenge | Exact) -> Floats:
        view, belief = self._view, self._belief
        ends = _ends(self._equity)[view.seat, number_of(call, view)]
        if isinstance(call, Exact):
            assert view.bid
            spares = {1: (right := belief.chance_exact(view.bid)), 0: 1 - right}
        elif isinstance((claim := view.challengeable[number_of(call, view)]).move, Bid):
            spares = belief.surplus(claim.move.plain)
        else:
            spares = {1: (true := belief.chance(claim)), -1: 1 - true}
        places = MOST_LOST + np.clip([*spares], -MOST_LOST, MOST_LOST)
        return np.asarray([*spares.values()] @ ends[places])

    def luck(self, deals: int) -> float:
        """As a round opens, how much better the viewer's cup plays out than a fresh one would."""
        view, (cups, kinds) = self._view, self._deals(0, deals)
        own = self._run([None], cups, kinds, 0)[0, :, WIN].mean()
        totals = all_cups(len(view.cup)).fair.cumsum()
        cups[:, view.seat] = tallies(len(view.cup))[np.searchsorted(totals, _LOTS[-1, :deals])]
        return float(own - self._run([None], cups, kinds, 0)[0, :, WIN].mean())

    def _play(self, moves: Sequence[Move | None], deals: int) -> None:
        done = {move: len(self._figures.get(move, ())) for move in moves}
        for first in {count for count in done.values() if count < deals}:
            some = [move for move in done if done[move] == first]
            figures = self._run(some, *self._deals(first, deals), first)
            for move, own in zip(some, figures, strict=True):
                self._figures[move] = np.concatenate([self._figures[move], own]) if first else own

    def _run(
        self, moves: Sequence[Move | None], cups: Numbers, kinds: Numbers, first: int
    ) -> Floats:
        figures, model = np.zeros((len(moves), len(cups), FIGURES)), shipped_model()
        play_out(
            self._games, self._view.seat, np.array([*map(self._numbers, moves)]),
            cups, kinds, _STREAMS[first:], _WAYS_SO_FAR,
            model.manners, model.network, _ends(self._equity), *scratch(), figures,
        )  # fmt: skip
        return figures

    @cached_property
    def _games(self) -> Numbers:
        return take(NotedPosition.of(self._view).as_batch(), np.zeros(2, np.intp))

    def _numbers(self, move: Move | None) -> tuple[int, int]:
        if move is None:
            return NO_MOVE, 0
        return number_of(move, self._view), tally_of(move.push if isinstance(move, Bid) else ())

    def _deals(self, first: int, last: int) -> tuple[Numbers, Numbers]:
        """Each seat's cup and kind."""
        view = self._view
        cups, kinds = np.zeros((2, last - first, view.players), np.int64)
        cups[:, view.seat] = tally_of(view.cup)
        for lots, (seat, totals) in zip(_LOTS, self._totals.items(), strict=False):
            drawn = np.searchsorted(totals, lots[first:last] * totals[-1])
            places, kinds[:, seat] = np.divmod(drawn, len(self._joints[seat]))
            cups[:, seat] = tallies(view.hidden(seat))[places]
        return cups, kinds

    @cached_property
    def _totals(self) -> dict[int, Floats]:
        """In order of play, so that the numbers of the seats make no difference."""
        view = self._view
        seats = sorted(self._joints, key=lambda seat: (seat - view.seat) % view.players)
        return {seat: self._joints[seat].T.cumsum() for seat in seats}


@lru_cache(maxsize=64)
def _ends(equity: MatchEquity) -> Floats:
    """What each way that the round can end is worth to the seat, as `play_out` takes it."""
    start, spares = equity.start, range(-MOST_LOST, MOST_LOST + 1)
    table = np.zeros((start.players, FIRST_BID, len(spares), CHALLENGED))
    calls = [CHALLENGE, *[EXACT] * start.has_exact]
    calls += [CHALLENGE_EARLIER] * (start.rules.passing != "never" and len(start.seats_in) > 2)
    for first, call in product(start.seats_in, calls):
        before = replace(NotedPosition.of(start), turn=first)
        # Any moves will do to put the maker of a claim in the log, and its caller on turn.
        for _ in range(1 + (call == CHALLENGE_EARLIER)):
            make_pass(before)
        by_difference = start.rules.penalty == "difference"
        for spare in (0, 1) if call == EXACT else spares if by_difference else (-MOST_LOST, 0):
            game = replace(before, dice=[*before.dice], lives_left=[*before.lives_left])
            if call == EXACT:
                settle_exact(game, bool(spare))
            else:
                settle_challenge(game, call, spare)
            win, change = equity.at(game), remaining(game, start.seat) - start.remaining[start.seat]
            figures = win, change < 0, win * (change < 0), change
            table[before.turn, call, MOST_LOST + spare :] = figures
    return table
