"""The coach for liar's dice: an `Evaluation`, put into words.

Everything here takes a view, so the coach knows no more than the player did.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from dicewise._support.errors import IllegalMoveError
from dicewise._support.text import listing, printable
from dicewise.champion import Evaluation, Opponents, kinds_by_seat
from dicewise.coach._hint import BidReading, Choice, Hint, Judgement
from dicewise.coach._reasons import option_text, read_cup, reason_for
from dicewise.michigan import Bid, Commentary, Exact, Move, View

_OPTIONS, _RAISES = 4, 2
_CHAMPIONS_NAME = re.compile(r"champion( #?[0-9]+)?", re.IGNORECASE)
_KINDS = {
    "unknown": "of no known kind",
    "honest": "honest",
    "bluffer": "given to bluffing",
    "champion": "the champion",
    "perfect": "perfect",
}


class Analysis:
    """One view's figures. Hints, reviews and retries all read them here."""

    def __init__(self, view: View, names: Sequence[str], kinds: tuple[str, ...]) -> None:
        self.evaluation = Evaluation(view, opponents=dict(enumerate(kinds)))
        self.view, self.narrator = view, narrator_for(view, names)

    @cached_property
    def ranked(self) -> list[Move | None]:
        """The seat's choices, best first. Off turn, None is to make no call."""
        view, evaluation = self.view, self.evaluation
        if view.legal:
            return [*evaluation.ranked]
        choices = [None, Exact(view.seat)] if view.may_interrupt else []
        return sorted(choices, key=lambda move: -evaluation.outcome(move).win)

    @property
    def chance(self) -> float:
        """The seat's chance of winning: with its best move, if it has a choice."""
        evaluation = self.evaluation
        return evaluation.outcome(self.ranked[0]).win if self.ranked else evaluation.waiting()

    def choice(self, move: Move | None) -> Choice:
        evaluation, narrator, (best, *rivals) = self.evaluation, self.narrator, self.ranked
        outcome, solution = evaluation.outcome(move), self.view.legal and evaluation.solution
        gap = self.chance - outcome.win
        return Choice(
            move=move,
            text=option_text(move, self.view, narrator),
            win=outcome.win,
            loss=gap if gap > evaluation.noise else 0.0,
            probability=solution[move] if solution and move else None,
            exact=evaluation.is_exact,
            stake=evaluation.stake,
            reason=reason_for(move, rivals if move == best else [best], evaluation, narrator),
            lose=outcome.lose,
            challenged=outcome.challenged,
            unit=self.view.rules.stake[0],
        )

    def judge(self, move: Move | None) -> Judgement:
        view = self.view
        if move in (Exact(), Exact(view.seat)):
            move = Exact() if view.legal else Exact(view.seat)
        if move is not None:
            view.check(move)
        elif not view.may_interrupt:
            raise IllegalMoveError("Only a player who could call out of turn may choose to wait.")
        best, *rivals = self.ranked
        return Judgement(self.choice(move), self.choice(best), forced=not rivals)

    def hint(self) -> Hint:
        view, narrator, bid = self.view, self.narrator, None
        if view.turn is None:
            return Hint(self.chance, ())
        belief = self.evaluation.belief
        if standing := view.bid:
            odds, read = view.odds(standing), belief.chance(standing)
            said = narrator.bid(standing)
            bid = BidReading(standing, float(odds.true), float(odds.exact), read, said)
        reads = tuple(read_cup(view, belief, seat, narrator) for seat in belief.opponents)
        if not self.ranked:
            return Hint(self.chance, (), (), bid, reads, self._assumed())
        options, others = self._listed()
        return Hint(
            self.chance, options, others, bid, reads, self._assumed(), self.evaluation.noise
        )

    def _listed(self) -> tuple[tuple[Choice, ...], tuple[Choice, ...]]:
        """The best moves, and the calls and the raises to set beside them."""
        ranked = [*map(self.choice, self.ranked)]
        options = [choice for choice in ranked if not choice.is_marked_down][:_OPTIONS]
        raises = [choice for choice in ranked if isinstance(choice.move, Bid)]
        shown = raises[:_RAISES]
        others = [c for c in ranked if c not in options and (c in shown or c not in raises)]
        return tuple(options), tuple(others)

    def _assumed(self) -> tuple[str, ...]:
        kinds, belief = self.evaluation.kinds, self.evaluation.belief
        assumed = []
        for kind in dict.fromkeys(kinds[seat] for seat in belief.opponents):
            names = [self.narrator.name(seat) for seat in belief.opponents if kinds[seat] == kind]
            everyone = len(names) == len(belief.opponents) > 1
            who = "each opponent" if everyone else listing(names, "and")
            assumed.append(f"{who} {'are' if names[1:] and not everyone else 'is'} {_KINDS[kind]}")
            if kind == "perfect" and not belief.is_solved:
                assumed.append("as this round is not solved, perfect play is the champion's")
        return tuple(assumed)


def analysis_of(
    view: View, names: Sequence[str] = (), opponents: Opponents | None = None
) -> Analysis:
    if opponents is None:
        named = (seat for seat, name in enumerate(names) if _CHAMPIONS_NAME.fullmatch(name))
        opponents = dict.fromkeys(named, "champion")
    return _analysis(view, tuple(names), kinds_by_seat(opponents, view))


_analysis = lru_cache(maxsize=64)(Analysis)


def narrator_for(view: View, names: Sequence[str]) -> Commentary:
    names = [*map(printable, names)] or [f"seat {seat}" for seat in range(view.players)]
    return Commentary(names, view.seat, view.rules)
