"""Why a move of liar's dice is good or bad, and what a cup seems to hold, in sentences."""

from dicewise._support.text import plural
from dicewise.agents import CupBelief
from dicewise.coach._hint import CupReading, percent
from dicewise.michigan import (
    FACES,
    Action,
    Bid,
    Challenge,
    Commentary,
    Move,
    Pass,
    View,
    all_cups,
    count_matching,
    faces_phrase,
)

# The excess over a fair roll, in dice, at which a cup is worth remarking on.
_TELLING = 0.2
_NO_CHANGE = 0.005


def reason_for(move: Move, view: View, belief: CupBelief, narrator: Commentary) -> str:
    match move:
        case Bid():
            return _needs(narrator.bid(move), move, view, belief) + "."
        case Pass():
            alike = "are not all alike, so a pass is a bluff"
            return f"Your dice {alike if view.is_bluff(move) else 'are all alike: a pass is true'}."
        case Challenge(seat):
            claim = next(action for action in view.challengeable if action.seat == seat)
            said, false = narrator.claim(seat, view.history), 1 - _true(claim, belief)
            if isinstance(claim.move, Bid):
                needs = _needs(said, claim.move.plain, view, belief)
            else:
                needs = _all_alike(said, claim, view, belief)
            if false < 1e-9 or false > 1 - 1e-9:
                return f"{needs}, so the call must {'win' if false > 0.5 else 'lose'}."
            return f"{needs}. So the call wins {percent(false, False)} of the time."
    assert view.bid
    return (
        _needs(f"to be exact, {narrator.bid(view.bid)}", view.bid, view, belief, exact=True) + "."
    )


def _true(claim: Action, belief: CupBelief) -> float:
    return min(belief.chance(claim), 1.0)


def _needs(said: str, bid: Bid, view: View, belief: CupBelief, *, exact: bool = False) -> str:
    """How many dice a bid needs, how likely that is, and what the moves so far change."""
    seen = sum(view.pushed, bid.push or view.cup)
    needed, unseen = bid.count - count_matching(seen, bid.face, view.wild), view.dice_in_play
    unseen -= len(seen)
    subject, odds = _capital(said), view.odds(bid)
    if needed < 0 and exact:
        return f"You can see more than {said.removeprefix('to be exact, ')}, so it cannot be exact"
    if needed <= 0 and not exact:
        return f"{subject} is true on the dice that you can see"
    where = "still to be seen, with your re-roll" if bid.push else "that you cannot see"
    many = f"just {needed}" if exact and needed else needed or "none"
    if needed > unseen:
        return f"{subject} needs {needed} more, with only {plural(unseen, 'die', 'dice')} {where}"
    share = (
        f"{many} of the {unseen} dice"
        if unseen > 1
        else f"{'the' if needed else 'nothing from the'} one die"
    )
    fair = float(odds.exact if exact else odds.true)
    read = belief.chance_exact(bid) if exact else belief.chance(bid)
    return f"{subject} needs {share} {where}: {_both_ways(fair, read, view)}"


def _all_alike(said: str, claim: Action, view: View, belief: CupBelief) -> str:
    cups = all_cups(view.hidden(claim.seat))
    fair = float(cups.fair @ cups.alike(view.pushed[claim.seat]))
    if not fair:
        return f"{_capital(said)} is ruled out by the dice that they pushed"
    chances = _both_ways(fair, _true(claim, belief), view)
    return f"{_capital(said)} needs all {view.dice[claim.seat]} of their dice alike: {chances}"


def _both_ways(fair: float, read: float, view: View) -> str:
    by_dice = "under 0.1%" if fair < 0.0005 else "over 99.9%" if fair > 0.9995 else f"{fair:.1%}"
    if abs(read - fair) >= _NO_CHANGE:
        return f"{by_dice} by the dice alone, and {percent(read, False)} given the moves so far"
    return f"{by_dice} by the dice" + ", which the moves so far hardly change" * bool(view.history)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def read_cup(view: View, belief: CupBelief, seat: int, narrator: Commentary) -> CupReading:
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


def situation(view: View, narrator: Commentary) -> str:
    """A turn in a line: the cup, the dice on show, and the move to be answered."""
    parts = [f"Cup {faces_phrase(view.cup)}", f"{view.dice_in_play} dice in play"]
    if shown := sum(view.pushed, ()):
        parts.append(f"pushed {faces_phrase(tuple(sorted(shown)))}")
    if view.special:
        parts.append(f"a {view.rules.last_die} round")
    bids = (n for n, action in enumerate(view.history) if isinstance(action.move, Bid))
    claims = [
        narrator.claim(view.history[n].seat, view.history[: n + 1])
        for n in range(max(bids, default=0), len(view.history))
    ]
    return ", ".join([*parts, f"after {' and '.join(claims)}" if claims else "opening"]) + "."
