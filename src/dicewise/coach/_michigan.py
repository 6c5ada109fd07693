"""The coach for liar's dice: the champion's estimates, and the reader's beliefs.

Everything here takes a view, so the coach knows no more than the player did.
"""

from collections.abc import Sequence
from functools import cache

from dicewise._support.text import printable
from dicewise.agents import Belief
from dicewise.champion import Assessment, ChampionAgent
from dicewise.coach._hint import BidReading, Choice, CupReading, Hint, Judgement
from dicewise.michigan import FACES, Commentary, Move, View, count_matching

_SHOWN = 4

# The champion's estimates are surest for moves that it plays. Among hundreds of others, the highest
# would mostly be the luckiest error, so only these can be named the best.
_PLAYED_OFTEN = 0.2  # As a share of the probability of its favourite.

# The excess over a fair roll, in dice, at which a cup is worth remarking on.
_TELLING = 0.2


@cache
def _champion() -> ChampionAgent:
    return ChampionAgent()


def chance(view: View) -> float:
    """The seat's estimated chance of winning."""
    return _champion().assess(view).win


def hint(view: View, names: Sequence[str]) -> Hint:
    assessment, narrator = _champion().assess(view), _narrator(view, names)
    if view.turn is None:
        return Hint(assessment.win, ())
    belief, bid = Belief(view), None
    if standing := view.bid:
        odds = view.odds(standing)
        bid = BidReading(
            standing,
            float(odds.true),
            float(odds.exact),
            belief.chance(standing),
            narrator.bid(standing),
        )
    reads = tuple(_read_cup(view, belief, seat, narrator) for seat in belief.opponents)
    return Hint(assessment.win, _best_moves(view, assessment, narrator), bid, reads)


def judge(view: View, move: Move, names: Sequence[str]) -> Judgement:
    view.check(move)
    assessment, narrator = _champion().assess(view), _narrator(view, names)
    best = _best_moves(view, assessment, narrator)[0]
    win = _champion().win_after(view, move)
    probability = sum(option.probability for option in assessment.options if option.move == move)
    loss = 0.0 if move == best.move else max(0.0, best.win - win)
    played = Choice(move, narrator.choice(move, view.history), win, loss, probability, exact=False)
    return Judgement(played, best if loss else played, forced=len(view.legal_moves()) == 1)


def _narrator(view: View, names: Sequence[str]) -> Commentary:
    names = [*map(printable, names)] or [f"seat {seat}" for seat in range(view.players)]
    return Commentary(names, view.seat, view.rules)


def _best_moves(view: View, assessment: Assessment, narrator: Commentary) -> tuple[Choice, ...]:
    """The best move, then the likeliest of those that are no better, in order of their chances."""
    if not assessment.options:
        return ()
    often = _PLAYED_OFTEN * assessment.options[0].probability
    best = max(option.win for option in assessment.options if option.probability >= often)
    shown = [option for option in assessment.options if option.win == best][:1]
    shown += [option for option in assessment.options if option.win <= best and option not in shown]
    return tuple(
        Choice(
            o.move,
            narrator.choice(o.move, view.history),
            o.win,
            best - o.win,
            o.probability,
            exact=False,
        )
        for o in sorted(shown[:_SHOWN], key=lambda option: -option.win)
    )


def _read_cup(view: View, belief: Belief, seat: int, narrator: Commentary) -> CupReading:
    expected, hidden, words = belief.expected(seat), view.hidden(seat), view.rules.words

    def likely(face: int) -> float:
        return expected[face] + (expected[1] if view.wild and face != 1 else 0)

    def fair(face: int) -> float:
        return hidden * count_matching(FACES, face, view.wild) / 6

    face = max(FACES, key=lambda face: likely(face) - fair(face))
    if likely(face) - fair(face) < _TELLING:
        text = f"{narrator.name(seat)} has given little away this round."
    else:
        faces = words.faces(face) + (f" or {words.ones}" if view.wild and face != 1 else "")
        text = (
            f"{narrator.whose(seat)} moves suggest {faces}: ~{likely(face):.1f} under the cup, "
            f"where a fair roll gives {fair(face):.1f}."
        )
    return CupReading(seat, text, tuple(expected.values()))
