"""Why a move of liar's dice is good or bad, and what a cup seems to hold, in sentences."""

from collections.abc import Sequence

from dicewise._support.text import plural
from dicewise.agents import CupBelief
from dicewise.champion import Evaluation
from dicewise.champion.opponents import OpponentBelief, Outcome
from dicewise.coach._hint import CupReading, percent
from dicewise.michigan import (
    FACES,
    Action,
    Bid,
    Challenge,
    Commentary,
    Exact,
    Move,
    Pass,
    View,
    all_cups,
    count_matching,
    faces_phrase,
)

# The excess over a fair roll, in dice, at which a cup is worth remarking on.
_TELLING = 0.2
_NO_CHANGE, _SURE = 0.005, 1e-9


def option_text(move: Move | None, view: View, narrator: Commentary) -> str:
    """A choice, as it follows "you". None is to make no call, off turn."""
    return "make no call" if move is None else narrator.choice(move, view.history)


def reason_for(
    move: Move | None, rivals: Sequence[Move | None], figures: Evaluation, narrator: Commentary
) -> str:
    """What comes of a move, and how that compares with the first of its rivals."""
    own = _prospects(move, figures, narrator)
    return f"{own} {_beside(move, rivals[0], figures, narrator)}" if rivals else own


def _prospects(move: Move | None, figures: Evaluation, narrator: Commentary) -> str:
    view, belief, outcome = figures.view, figures.belief, figures.outcome(move)
    if move is None:
        assert view.turn is not None
        return f"The round goes on with {narrator.name(view.turn)}, and {_risk(outcome, view)}."
    if isinstance(move, Bid | Pass):
        assert outcome.challenged is not None
        claim, is_bluff = _claim(move, view, belief, narrator)
        if view.rules.wild_ones == "until-bid" and view.wild and getattr(move, "face", 0) == 1:
            claim += f" After it, {view.rules.words.ones} are not wild."
        judge, verb = view.seat_after(view.seat), view.rules.words.to_challenge
        challenges = f"{narrator.does(judge, verb)} it {_often(outcome.challenged)}"
        challenges = f"But {challenges}" if is_bluff and outcome.challenged < 0.5 else challenges
        return f"{claim} {_capital(challenges)}, and in all {_risk(outcome, view)}."
    if isinstance(move, Challenge):
        called = next(action for action in view.challengeable if action.seat == move.seat)
        said, right = narrator.claim(move.seat, view.history), 1 - _true(called, belief)
        if isinstance(called.move, Bid):
            needs = _needs(said, called.move.plain, view, belief)
        else:
            needs = _all_alike(said, called, view, belief)
    else:
        assert view.bid
        needs = _needs(f"to be exact, {narrator.bid(view.bid)}", view.bid, view, belief, exact=True)
        right = belief.chance_exact(view.bid)
    if not _SURE < right < 1 - _SURE:
        return f"{needs}, so the call must {'win' if right > 0.5 else 'lose'}."
    return f"{needs}. So {_risk(outcome, view)}{_prize(move, view)}."


def _claim(
    move: Bid | Pass, view: View, belief: CupBelief, narrator: Commentary
) -> tuple[str, bool]:
    """How likely the viewer's own claim is, and whether it is a bluff."""
    if isinstance(move, Pass):
        if view.is_bluff(move):
            return "This is a bluff: your dice are not all alike.", True
        return "Your dice are all alike, so the pass is true.", False
    said, true, odds = _capital(narrator.bid(move)), belief.chance(move), view.odds(move)
    if odds.true in (0, 1):
        return f"{_needs(said, move, view, belief)}.", not odds.true
    if view.is_bluff(move) and true < 0.5:
        return f"This is a bluff: it is true {'only ' * (true >= 0.005)}{_often(true)}.", True
    return f"{said} is true {_often(true)}.", False


def _risk(outcome: Outcome, view: View, *, again: bool = False) -> str:
    """What is lost, and how often. When it is told `again`, a die or a life is just "one"."""
    each, (one, several) = -outcome.dice / max(outcome.lose, 0.005), view.rules.stake
    if view.rules.penalty == "one" or each < 1.05:
        return f"you lose {'one' if again else f'a {one}'} {_often(outcome.lose)}"
    return f"you lose {several} {_often(outcome.lose)}, ~{each:.1f} at a time"


def _prize(move: Move | None, view: View) -> str:
    """What a right exact call brings."""
    if not isinstance(move, Exact):
        return ""
    if view.rules.exact == "spot-on":
        return ", and otherwise everyone else loses one"
    if view.exact_pays(view.seat):
        return ", and otherwise win one back"
    return ", and have none to win back"


def _beside(
    move: Move | None, rival: Move | None, figures: Evaluation, narrator: Commentary
) -> str:
    view, own, other = figures.view, figures.outcome(move), figures.outcome(rival)
    text = f"If you {option_text(rival, view, narrator)}"
    if isinstance(rival, Bid) and other.challenged is not None:
        true, challenged = figures.belief.chance(rival), other.challenged
        text += f" (true {percent(true, False)}, called {percent(challenged, False)})"
    text += f", {_risk(other, view, again=True)}{_prize(rival, view)}."
    if abs(gap := own.win - other.win) <= figures.noise:
        return f"{text} The two are too close to call."
    # A die of one's own is worth about the stake.
    if (own.dice - other.dice) * figures.stake / gap < 0.5:
        unit = view.rules.stake[0]
        return f"{text} What decides it is who else may lose a {unit}, and who opens next."
    return text


def _often(chance: float) -> str:
    if not 0.005 <= chance < 0.995:
        return "under 1% of the time" if chance < 0.5 else "over 99% of the time"
    return f"{percent(chance, False)} of the time"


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


def read_cup(view: View, belief: OpponentBelief, seat: int, narrator: Commentary) -> CupReading:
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
    for action in belief.unexplained:
        if action.seat == seat:
            never = f"The solution would never {narrator.choice(action.move, ())} there"
            text += f" {never}, so that leaves the belief as it was."
    return CupReading(seat, text, tuple(expected.values()))


def situation(view: View, narrator: Commentary) -> str:
    """A turn in a line: the cup, the dice on show, and the move to be answered."""
    parts = [f"Cup {faces_phrase(view.cup)}", f"{view.dice_in_play} dice in play"]
    if shown := sum(view.pushed, ()):
        parts.append(f"pushed {faces_phrase(tuple(sorted(shown)))}")
    if view.lives:
        parts.append(f"{plural(view.lives[view.seat], *view.rules.stake)} left")
    if view.rules.wild(view.special) and not view.wild:
        parts.append(f"{view.rules.words.ones} no longer wild")
    if not view.legal:
        parts.append("off turn")
    if view.special:
        parts.append(f"a {view.rules.last_die} round")
    bids = (n for n, action in enumerate(view.history) if isinstance(action.move, Bid))
    claims = [
        narrator.claim(view.history[n].seat, view.history[: n + 1])
        for n in range(max(bids, default=0), len(view.history))
    ]
    return ", ".join([*parts, f"after {' and '.join(claims)}" if claims else "opening"]) + "."
