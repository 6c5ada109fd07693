"""The guided game of liar's dice, under any rules: up to four rounds, which teach every move."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from dicewise.michigan import (
    FACES,
    Bid,
    Challenge,
    Commentary,
    Dice,
    Exact,
    Game,
    Move,
    Pass,
    Rules,
    count_matching,
    explain,
    move_to_json,
)
from dicewise.web._guide._script import Lesson, Script
from dicewise.web._michigan import MichiganWebGame
from dicewise.web._store import Json


@dataclass(frozen=True, slots=True)
class _Deal:
    """The learner's cup, and how many of all the dice dealt count towards `face`."""

    cup: Dice
    face: int
    total: int
    reroll: Dice = ()


@dataclass(slots=True)
class _LoadedDice:
    rules: Rules
    tutors: int
    deals: list[_Deal]

    def first(self, players: int) -> int:
        return 0

    def roll(self, count: int, round: int, seat: int, throw: int) -> Dice:
        deal = self.deals[min(round, len(self.deals) - 1)]
        if seat == 0:
            return deal.reroll if throw else (*deal.cup, *deal.cup)[:count]
        lacking = deal.total - count_matching(deal.cup, deal.face, self.rules.wild(False))
        share = len(range(seat - 1, lacking, self.tutors))
        others = cycle(face for face in FACES if face not in (1, deal.face))
        return tuple(islice([*[deal.face] * share, *islice(others, seat, seat + count)], count))


def michigan_script(rules: Rules) -> Script:
    return _Writer(rules).write()


class _Writer:
    """Plays the game through, and notes each move and each lesson."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        # Calza, palifico and special rounds take three players.
        self._tutors = 2 if rules.exact == "calza" or rules.last_die != "plain" else 1
        source = _LoadedDice(rules, self._tutors, list(self._deals()))
        self._web = MichiganWebGame(Game([""] * (1 + self._tutors), rules=rules, source=source))
        cups = [list(cup) for cup in self._web.game.state.cups]
        self._log: list[Json] = [{"first": 0, "cups": cups}]
        self._moves: list[Move] = []
        self._lessons: list[Lesson] = []
        self._sections = {section.title: section for section in explain(rules)}

    def write(self) -> Script:
        rules = self._rules
        self._first_round()
        if rules.push or rules.passing != "never":
            self._push_and_pass()
        self._bluff()
        if rules.exact != "never":
            self._exact()
        if rules.last_die != "plain":
            title, text, _ = explain(rules)[-1]
            self._tell(title, text)
        self._tell(
            "Play on",
            "Those are all the moves. From here the dice are fair, and the coach can help. "
            "The lessons stay beside the table.",
        )
        return Script(["expectation"] * self._tutors, self._moves, self._log[:-1], self._lessons)

    def _deals(self) -> Iterator[_Deal]:
        """One for each round of `write`."""
        has_pass = self._rules.passing != "never"
        yield _Deal((1, 4, 4, 4, 6), face=5, total=4)
        if self._rules.push:
            yield _Deal((2, 3, 5, 5, 6), face=5, total=2, reroll=(5, 5, 5 if has_pass else 2))
        elif has_pass:
            yield _Deal((5, 5, 5, 5, 5), face=5, total=5)
        yield _Deal((2, 2, 3, 4, 5), face=6, total=2)
        yield _Deal((2, 3, 3, 6), face=3, total=4)

    def _first_round(self) -> None:
        rules, words = self._rules, self._rules.words
        self._tell(
            "Your cup",
            "Only you can see your dice. Everyone else has some too, under a cup. Each round, "
            "someone is caught out and pays in dice. The last player with any wins.",
        )
        if rules.wild_ones:
            title, text, _ = self._sections[f"{words.ones.capitalize()} are wild"]
            self._tell(title, f"{text} These dice of yours make four fours.", dice=[1, 4, 4, 4])
        self._teach(
            Bid(2, 4),
            "Bid",
            "A bid claims at least so many of one face, among everyone's dice together. "
            "Pick the face, and then how many.",
        )
        self._tutors_bid(Bid(2, 6))
        self._teach(
            Bid(3, 4),
            "Raise",
            "Each bid must beat the last: a higher count, or the same count of a higher face.",
            bids=[[2, 4], [2, 6], [3, 4]],
        )
        if rules.ones_rank != "lowest":
            self._tutors_bid(Bid(3, 6))
            title, text, _ = self._sections[f"Bidding on {words.ones}"]
            self._teach(Bid(2, 1), title, text, bids=[[3, 6], [2, 1]])
        self._tutors_bid(Bid(5, 5))
        cost = "a die" if rules.penalty == "one" else "as many dice as the bid was out by"
        self._teach(
            Challenge(self._tutors),
            words.challenge.capitalize(),
            "Five fives is a lot, and you hold no five. If you doubt a bid, say so, and every cup "
            f"is lifted. Whoever was wrong loses {cost}.",
        )
        opener = "wrong" if rules.opener == "loser" else "right"
        self._tell(
            "The showdown",
            f"The dice that count are ringed in gold. Whoever was {opener} opens the next round.",
            at_showdown=True,
        )

    def _push_and_pass(self) -> None:
        if self._rules.push:
            self._tutors_bid(None)
            self._teach(
                Bid(3, 5, (5, 5)),
                "Push",
                "As you bid, you may push dice into view and re-roll the rest. Pushed dice count.",
                task="Tap your two fives, then bid three fives.",
            )
        if self._rules.passing != "never":
            self._tutors_bid(Bid(4, 4))
            one = self._rules.words.one
            self._teach(
                Pass(),
                "Pass",
                "Once a round you may pass instead of bidding. That claims that all your dice show "
                f"one face, and here a {one} counts only as a {one}. It may be a bluff, but yours "
                "is true.",
                dice=[5] * 5,
            )
        self._play(Challenge(0))

    def _bluff(self) -> None:
        self._tutors_bid(None)
        self._teach(
            Bid(3, 6),
            "Bluff",
            "A bid need not be true, and you hold no six. A bluff misleads the others, if they "
            "believe it. This one will be caught, to show you the price.",
        )
        self._play(Challenge(0))

    def _exact(self) -> None:
        self._tutors_bid(Bid(4, 3))
        when, prize = {
            "once": ("Once a game, you", "you win back a die"),
            "calza": ("With three or more players in, you", "you win back a die"),
            "spot-on": ("You", "everyone else loses a die"),
        }[self._rules.exact]
        self._teach(
            Exact(),
            self._rules.exact_word.capitalize(),
            f"{when} may say that the count matches the bid: just four threes, no more and no "
            f"fewer. If it does, {prize}. If not, you lose one.",
        )

    def _tutors_bid(self, last: Bid | None) -> None:
        """Bring the turn round to the learner, with this bid to face if one is given."""
        if last and self._web.turn == 0:
            self._teach(Bid(1, 2), "Opening", "You open this round. A low bid gives little away.")
        while seat := self._web.turn:
            legal = self._web.game.state.legal
            assert legal is not None
            least = next(bid for bid in legal.bids if bid.face != 1)
            self._play(last if last and seat == self._tutors else least)

    def _teach(self, move: Move, title: str, text: str, task: str = "", **example: Any) -> None:
        if not task:
            names = ["You", *["the tutor"] * self._tutors]
            said = Commentary(names, 0, self._rules).choice(move, self._web.game.state.history)
            task = f"{said[0].upper()}{said[1:]}."
        self._tell(title, text, task=task, move=move_to_json(move), **example)
        self._play(move)

    def _tell(self, title: str, text: str, **more: Any) -> None:
        self._lessons.append(Lesson(version=len(self._moves), title=title, text=text, **more))

    def _play(self, move: Move) -> None:
        self._web, entry = self._web.after(move)
        self._moves.append(move)
        self._log.append(entry)
