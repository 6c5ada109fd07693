"""Every move's worth from one view, and the best move: the one with the highest figure.

The moves run a race. All are played out on a few deals. Those that are clearly behind drop out,
and the rest get twice the deals, until the gaps between them are known to within the noise.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dicewise.champion._equity import match_equity
from dicewise.champion._kinds import Opponents, kinds_by_seat
from dicewise.champion._weights import Weights, load_weights
from dicewise.champion.network import FULL_PUSH, SMALL_PUSH, NotedPosition, push_for
from dicewise.champion.opponents import MOST_DEALS, OpponentBelief, Outcome, PlayOuts
from dicewise.equilibrium import endgame_advice
from dicewise.michigan import Bid, Floats, Forfeit, Move, View, at_least
from dicewise.michigan.batch.position import faces_of

NOISE = 0.05
"""As a share of the stake: a gap between two figures is known to within this, 19 times in 20."""

_FIRST_DEALS, _SCREENING_DEALS, _FEWEST_DEALS = 32, 128, 512
_BATCHES = 32
_BEHIND = 2.5
"""A move drops out when it is so many standard errors behind the leader."""
_LEAST_SPREAD = 0.1
"""In stakes. A few deals may have missed something rare, and then look surer than they are."""
_PLAY_OUTS_A_HEAT, _FINALISTS = 4096, 4
_FEW_MOVES, _BIDS_WITH_EVERY_PUSH = 40, 4
_HOPELESS, _CERTAIN = 0.02, 0.995


class Evaluation:
    """The figures for one view. They do not depend on the order in which they are asked for."""

    def __init__(
        self,
        view: View,
        weights: Weights | None = None,
        *,
        endgames: bool = True,
        opponents: Opponents = "unknown",
    ) -> None:
        self.view, self.kinds = view, kinds_by_seat(opponents, view)
        self._endgames = endgames
        self._equity = match_equity(view, weights or load_weights(), endgames)
        self._outcomes: dict[Move, Outcome] = {}

    @cached_property
    def belief(self) -> OpponentBelief:
        return OpponentBelief(self.view, self.kinds, self._endgames)

    @cached_property
    def stake(self) -> float:
        """What the round is played for: the next seat's losing it, against this seat's."""
        return self._equity.stake

    @cached_property
    def is_exact(self) -> bool:
        """Whether every chance of winning is a solution's."""
        return self.belief.is_solved and self.kinds[self.belief.opponents[0]] == "perfect"

    @cached_property
    def noise(self) -> float:
        """On turn: moves whose chances of winning are this close count as equal."""
        advice = endgame_advice(self.view) if self.is_exact else None
        return min(NOISE * self.stake, advice.exploitability if advice else 1.0)

    @cached_property
    def solution(self) -> dict[Move, float] | None:
        """On turn in a solved round, how often the equilibrium makes each move."""
        advice = endgame_advice(self.view) if self._endgames else None
        return advice.probabilities if advice else None

    @property
    def ranked(self) -> list[Move]:
        """On turn, best first: every call, and each bid that finished, with its best push."""
        return self._race[0]

    def waiting(self) -> float:
        """The chance of winning off turn, between rounds, or at the end."""
        if self.view.turn is None or not self.view.dice[self.view.seat]:
            return self._equity.before
        return min(float(self._play_outs.wins([None], self._deals_off_turn).mean()), 1.0)

    def luck(self) -> float:
        """As a round opens: what the seat's cup adds to its chance. Its mean is zero."""
        return self._play_outs.luck(2 * _FEWEST_DEALS)

    def win_after(self, move: Move) -> float:
        """The chance of winning after a legal move, before any dice are shown or rolled."""
        if isinstance(move, Forfeit) and self.view.turn == self.view.seat:
            return self._equity.after_loss(self.view.seat)
        return self.outcome(move).win

    def outcome(self, move: Move | None) -> Outcome:
        """Off turn, the move is the seat's own `Exact(seat)`, or None for letting the bid go."""
        if move is not None:
            self.view.check(move)
        if move is None or self.view.turn != self.view.seat:
            return self._play_outs.outcome(move, self._deals_off_turn)
        if move not in self._outcomes:
            (best, *_), deals = self._race
            size = deals // _BATCHES
            leader = self._batches([best], deals, size)[0]
            while move not in self.ranked and deals < MOST_DEALS:
                own = self._batches([move], deals, size)[0]
                if 2 * _error_of_gap(own, leader) <= NOISE * self.stake:
                    break
                deals *= 2
            self._outcomes[move] = self._play_outs.outcome(move, deals)
        return self._outcomes[move]

    @property
    def _deals_off_turn(self) -> int:
        """More of them where a decision hangs on the answer."""
        return 4 * _FEWEST_DEALS if self.view.may_interrupt else _FEWEST_DEALS // 2

    @cached_property
    def _play_outs(self) -> PlayOuts:
        return PlayOuts(self.view, self.belief, self._equity)

    @cached_property
    def _race(self) -> tuple[list[Move], int]:
        view = self.view
        assert view.legal is not None
        bids = self._sensible_bids()
        if pushes := view.legal_pushes():
            bids = [move for move in self._run(bids, _SCREENING_DEALS)[0] if isinstance(move, Bid)]
            for claim in bids[:_BIDS_WITH_EVERY_PUSH]:
                bids += [Bid(claim.count, claim.face, push) for push in ((), *pushes)]
        return self._run(bids, MOST_DEALS)

    def _run(self, bids: Sequence[Bid], most: int) -> tuple[list[Move], int]:
        """The moves that are left, best first, and their number of deals. No call drops out."""
        assert self.view.legal is not None
        calls, deals, stake = self.view.legal.calls, _FIRST_DEALS, self.stake
        moves: list[Move] = [*calls, *dict.fromkeys(bids)]
        while True:
            wins = self._batches(moves, deals, deals // _BATCHES)
            means, leader = wins.mean(1), wins[wins.mean(1).argmax()]
            errors = (wins - leader).std(1) / _BATCHES**0.5
            # The leader's own error must leave room for that of any move that is judged later.
            worst = max(errors.max(), 1.25 * leader.std() / _BATCHES**0.5)
            if deals == most or (deals >= _FEWEST_DEALS and 2 * worst <= NOISE * stake):
                return _one_push_each([moves[n] for n in np.argsort(-means, kind="stable")]), deals
            hopes = means + _BEHIND * np.maximum(errors, _LEAST_SPREAD * stake / deals**0.5)
            order = [n for n in np.argsort(-(means + errors), kind="stable") if n >= len(calls)]
            finalists = _one_push_each([moves[n] for n in order])[:_FINALISTS]
            hopeful = [moves[n] for n in order if hopes[n] >= means.max()]
            room = max(_PLAY_OUTS_A_HEAT // deals, _FINALISTS + 2)
            moves, deals = [*calls, *[*dict.fromkeys([*finalists, *hopeful])][:room]], 2 * deals

    def _batches(self, moves: Sequence[Move], deals: int, size: int) -> Floats:
        """At [move, batch], the mean over so many deals.

        The deals are spread evenly, so batches vary less than single deals would suggest.
        """
        return np.asarray(self._play_outs.wins(moves, deals).reshape(len(moves), -1, size).mean(2))

    def _sensible_bids(self) -> list[Bid]:
        """On each face, the two lowest, and each that is neither hopeless nor as sure as a higher.

        Each comes alone, with a push of the dice that match, and with a smaller push.
        """
        view, legal = self.view, self.view.legal
        assert legal is not None
        if len(legal.bids) * (1 + len(view.legal_pushes())) <= _FEW_MOVES or self.is_exact:
            return [move for move in view.legal_moves() if isinstance(move, Bid)]
        game, bids = NotedPosition.of(view), []
        for face in sorted({bid.face for bid in legal.bids}):
            counts = [bid.count for bid in legal.bids if bid.face == face]
            tallies = (
                push_for(game, game.cups[view.seat], face, k) for k in (FULL_PUSH, SMALL_PUSH)
            )
            for push in dict.fromkeys([(), *map(faces_of, tallies)]):
                spares = self.belief.surplus(Bid(0, face, push))
                true = at_least(np.array([0.0] * min(spares) + [*spares.values()]))
                bids += [
                    Bid(count, face, push)
                    for count in counts
                    if count in counts[:2]
                    or (true.take(count, mode="clip") > _HOPELESS and true[count + 1] < _CERTAIN)
                ]
        return bids


def _one_push_each(moves: Sequence[Move]) -> list[Move]:
    """The first of each claim."""
    firsts: dict[Move, Move] = {}
    for move in moves:
        firsts.setdefault(move.plain if isinstance(move, Bid) else move, move)
    return [*firsts.values()]


def _error_of_gap(own: Floats, leader: Floats) -> float:
    """The standard error of the gap between two means, where `own` may run on to more batches."""
    shared = np.mean((own[: len(leader)] - own.mean()) * (leader - leader.mean()))
    variance = (own.var() - 2 * shared) / len(own) + leader.var() / len(leader)
    return float(np.sqrt(max(variance, 0)))
