"""The game in sentences, for the terminal, the web table and the review."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicewise._common.narrator import Narrator
from dicewise._support.text import listing, plural
from dicewise.michigan._faces import count_matching
from dicewise.michigan._moves import (
    Action,
    Bid,
    Challenge,
    Exact,
    Forfeit,
    Move,
    Pass,
    ones_are_wild,
)
from dicewise.michigan._rules import MICHIGAN, Rules
from dicewise.michigan._showdown import Showdown
from dicewise.michigan._table import Table
from dicewise.michigan._words import faces_phrase, number_word


@dataclass(frozen=True)
class Commentary(Narrator):
    """Tells a game of liar's dice in the words of its `rules`."""

    rules: Rules = MICHIGAN

    def bid(self, bid: Bid) -> str:
        return bid.plain.said(self.rules.words)

    def claim(self, seat: int, history: Sequence[Action]) -> str:
        """A seat's latest bid or pass, as a noun."""
        move = next(action.move for action in reversed(history) if action.seat == seat)
        return f"{self.whose(seat)} {self.bid(move) if isinstance(move, Bid) else 'pass'}"

    def move(self, action: Action, before: Sequence[Action]) -> str:
        """One move, given the moves of the round before it."""
        seat = action.seat
        match action.move:
            case Bid(push=push) as bid if push:
                pushes = f"{self.verb(seat, 'push')} {faces_phrase(push)}"
                rerolls = f"{self.verb(seat, 're-roll')} the rest"
                told = f"{self.does(seat, 'bid')} {self.bid(bid)}, {pushes} and {rerolls}."
                return told + self._end_of_wilds(action, before)
            case Bid() as bid:
                told = f"{self.does(seat, 'bid')} {self.bid(bid)}."
                return told + self._end_of_wilds(action, before)
            case Pass():
                return f"{self.does(seat, 'pass')}, claiming all dice alike."
            case Challenge() as challenge:
                return f"{self.does(seat, self.choice(challenge, before))}."
            case Exact() as exact:
                bids = [a for a in before if isinstance(a.move, Bid)]
                called = self.does(seat, self.choice(exact, before))
                joint = " for " if called.endswith(" on") else " on "
                when = "" if exact.seat is None else ", out of turn"
                return f"{called}{joint}{self.claim(bids[-1].seat, bids)}{when}."
            case Forfeit(reason):
                return f"{self.does(seat, 'forfeit')}: {reason.rstrip('.')}."

    def _end_of_wilds(self, action: Action, before: Sequence[Action]) -> str:
        was, now = (ones_are_wild(self.rules, False, h) for h in (before, (*before, action)))
        return f" {self.rules.words.ones.capitalize()} are not wild now." if was and not now else ""

    def choice(self, move: Move, before: Sequence[Action]) -> str:
        """A move as an option: "bid three sixes", "challenge Ann's pass"."""
        match move:
            case Bid(push=push):
                return f"bid {self.bid(move)}" + (f", push {faces_phrase(push)}" if push else "")
            case Challenge(target):
                return f"{self.rules.words.to_challenge} {self.claim(target, before)}"
            case Exact():
                return f"call {self.rules.exact_word}"
        return str(move)

    def finding(self, showdown: Showdown) -> str:
        """What the dice showed. Nothing after a forfeit."""
        claim, words = showdown.claim, self.rules.words
        if claim is None:
            return ""
        if not isinstance(claim.move, Bid):
            alike = "all alike: the pass was true"
            verdict = alike if showdown.was_true(claim) else "not all alike: the pass was a bluff"
            shown = faces_phrase(tuple(sorted(showdown.shown(claim.seat))))
            return f"{self.does(claim.seat, 'show')} {shown}, {verdict}."
        bid, found = claim.move, showdown.count(claim.move.face)
        every_die = sum(showdown.cups + showdown.pushed, ())
        wilds = found - count_matching(every_die, bid.face, wild=False)
        total = f"There {'is' if found == 1 else 'are'} {words.dice(found, bid.face)}"
        if wilds:
            total += f", counting {number_word(wilds)} wild {words.faces(1, wilds)}"
        elif self.rules.wild_ones and bid.face != 1 and 1 in every_die:
            why = "this round" if showdown.special else "once they are bid"
            total += f" ({words.ones} are not wild {why})"
        if isinstance(showdown.call.move, Exact):
            verdict = "exactly right" if showdown.caller_was_right else "not exact"
        elif self.rules.penalty == "difference":
            gap = number_word(abs(found - bid.count))
            missed = f"true, with {gap} to spare" if found > bid.count else f"false, by {gap}"
            verdict = "exactly right" if found == bid.count else missed
        else:
            verdict = "true" if showdown.was_true(claim) else "false"
        return f"{total}: the bid of {self.bid(bid)} was {verdict}."

    def outcome(self, showdown: Showdown) -> str:
        """Who lost or gained dice, or lives."""
        before, after = showdown.remaining, showdown.remaining_after
        one, several = showdown.rules.stake
        changed = [seat for seat, count in enumerate(after) if count != before[seat]]
        if not changed:
            stays = self.does(showdown.call.seat, "stay")
            full = plural(before[showdown.call.seat], one, several)
            return f"Nobody loses a {one}. {stays} at {full}, the most allowed."
        if len(changed) > 1:
            (kept,) = (s for s, count in enumerate(before) if count and s not in changed)
            out = [seat for seat in changed if not after[seat]]
            are = "is" if len(out) == 1 and out != [self.you] else "are"
            gone = f" {listing(map(self.name, out), 'and')} {are} out." if out else ""
            spared = "you" if kept == self.you else self.name(kept)
            return f"Everyone but {spared} loses a {one}.{gone}"
        seat = changed[0]
        if (lost := before[seat] - after[seat]) < 0:
            return f"{self.does(seat, 'gain')} a {one}, making {after[seat]}."
        loses = f"{self.does(seat, 'lose')} {f'a {one}' if lost == 1 else f'{lost} {several}'}"
        if after[seat]:
            return f"{loses}, leaving {after[seat]}."
        return f"{loses} and {'are' if seat == self.you else 'is'} out."

    def special_round(self, table: Table) -> str:
        wilds = f"{self.rules.words.ones} are not wild, and " * bool(self.rules.wild_ones)
        if self.rules.last_die == "palifico":
            return f"Palifico: {wilds}after the first bid nobody may change the face."
        short = listing((self.name(s) for s, n in enumerate(table.dice) if n == 1), "and")
        return (
            f"Special round: {wilds}after the first bid only a player with one "
            f"die ({short}) may change the face."
        )
