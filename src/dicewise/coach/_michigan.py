"""The coach for liar's dice: the champion's belief, and its chances of winning.

Everything here takes a view, so the coach knows no more than the player did.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from dicewise._support.text import printable
from dicewise.champion import Evaluation
from dicewise.coach._hint import BidReading, Choice, Hint, Judgement, NeverBluff, percent
from dicewise.coach._reasons import read_cup, reason_for
from dicewise.michigan import Bid, Challenge, Commentary, Exact, Move, View

_SHOWN, _MOST_WEIGHED = 4, 12

# The critic is surest of moves that the champion plays. Among hundreds of others, the highest
# estimate would mostly be the luckiest error, so none of those can be named the best.
_PLAYED_OFTEN = 0.1  # As a share of the probability of its favourite.


class Analysis:
    """One turn's figures. Hints, reviews and retries all read them here."""

    def __init__(self, evaluation: Evaluation, names: Sequence[str] = ()) -> None:
        self.evaluation, self.view = evaluation, evaluation.view
        self.narrator = narrator_for(self.view, names)

    @cached_property
    def candidates(self) -> list[Move]:
        """The moves that may be named the best, best first. A call's worth is calculated."""
        mix, legal = self.evaluation.mix, self.view.legal
        assert legal is not None
        likeliest = sorted(mix, key=lambda move: -mix[move])[:_MOST_WEIGHED]
        often = [move for move in likeliest if mix[move] >= _PLAYED_OFTEN * mix[likeliest[0]]]
        calls = [call for call in legal.calls if isinstance(call, Challenge | Exact)]
        moves = dict.fromkeys([*often, *calls])
        return sorted(moves, key=lambda move: -self.evaluation.win_after(move))

    @cached_property
    def best(self) -> Choice:
        return self.choice(self.candidates[0])

    def choice(self, move: Move) -> Choice:
        evaluation, narrator = self.evaluation, self.narrator
        win, best = evaluation.win_after(move), evaluation.win_after(self.candidates[0])
        reason = reason_for(move, self.view, evaluation.belief, narrator)
        if win > best:
            reason += (
                " Its estimate is above that of the coach's move, but the champion seldom plays "
                "it, so the estimate is less sure. The two count as equal."
            )
        text, probability = narrator.choice(move, self.view.history), evaluation.mix.get(move, 0.0)
        loss = max(best - win, 0.0)
        return Choice(move, text, win, loss, probability, False, evaluation.stake, reason)

    def judge(self, move: Move) -> Judgement:
        self.view.check(move)
        return Judgement(self.choice(move), self.best, forced=len(self.view.legal_moves()) == 1)

    def listed(self) -> tuple[tuple[Choice, ...], tuple[Choice, ...]]:
        """The best moves, and the calls and the raise to set beside them."""
        legal = self.view.legal
        assert legal is not None
        ranked = [*map(self.choice, self.candidates)]
        options = [choice for choice in ranked if not choice.is_slip][:_SHOWN]
        others = [self.choice(call) for call in legal.calls]
        if not any(isinstance(option.move, Bid) for option in options):
            raises = [c for c in ranked if isinstance(c.move, Bid)] or [
                *map(self.choice, lowest_bids(self.view))
            ]
            others += sorted(raises, key=lambda choice: -choice.win)[:2]
        others = [choice for choice in others if choice not in options]
        return tuple(options), tuple(sorted(others, key=lambda choice: -choice.win))


@lru_cache(maxsize=64)
def analysis_of(view: View, names: tuple[str, ...] = ()) -> Analysis:
    return Analysis(Evaluation(view), names)


def narrator_for(view: View, names: Sequence[str]) -> Commentary:
    names = [*map(printable, names)] or [f"seat {seat}" for seat in range(view.players)]
    return Commentary(names, view.seat, view.rules)


def lowest_bids(view: View) -> list[Bid]:
    """On each face that is open."""
    return [*{bid.face: bid for bid in reversed(view.legal.bids if view.legal else ())}.values()]


def chance(view: View, names: tuple[str, ...]) -> float:
    """The seat's estimated chance of winning: on turn, with the best move."""
    return analysis_of(view, names).best.win if view.legal else Evaluation(view).waiting()


def hint(view: View, names: tuple[str, ...]) -> Hint:
    if view.turn is None:
        return Hint(chance(view, names), ())
    analysis, bid = analysis_of(view, names), None
    belief, narrator = analysis.evaluation.belief, analysis.narrator
    if standing := view.bid:
        odds, read = view.odds(standing), belief.chance(standing)
        bid = BidReading(
            standing, float(odds.true), float(odds.exact), read, narrator.bid(standing)
        )
    reads = tuple(read_cup(view, belief, seat, narrator) for seat in belief.opponents)
    if not view.legal:
        return Hint(chance(view, names), (), (), bid, reads)
    trusting = _never_bluff(analysis, names) if view.history else None
    return Hint(analysis.best.win, *analysis.listed(), bid, reads, trusting)


def _never_bluff(usual: Analysis, names: Sequence[str]) -> NeverBluff:
    view, trusting = usual.view, Analysis(Evaluation(usual.view, trusting=True), names)
    text, best = "If they never bluff, ", trusting.best
    if view.bid:
        true = percent(trusting.evaluation.belief.chance(view.bid), False)
        text += f"{usual.narrator.bid(view.bid)} is {true} to be true, and "
    if trusting.choice(usual.candidates[0]).is_slip:
        return NeverBluff(best, f"{text}the advice changes: {best.text}, {best.chance}.")
    return NeverBluff(best, f"{text}the advice stands.")
