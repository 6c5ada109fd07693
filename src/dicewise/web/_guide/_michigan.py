"""The guided game of liar's dice, under any rules: up to four rounds, which teach every move."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from typing import Any

from dicewise.michigan import (
    FACES,
    USUAL_DICE,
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
    wild: bool = False


@dataclass(slots=True)
class _LoadedDice:
    tutors: int
    deals: list[_Deal]

    def first(self, players: int) -> int:
        return 0

    def roll(self, count: int, round: int, seat: int, throw: int) -> Dice:
        deal = self.deals[min(round, len(self.deals) - 1)]
        if seat == 0:
            return deal.reroll if throw else (*deal.cup, *deal.cup)[:count]
        lacking = deal.total - count_matching(deal.cup, deal.face, deal.wild)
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
        # Where a round opens above the number of players, every bid is this much higher.
        self._up = self._tutors if rules.least_opening == "players" else 0
        self._is_doubled = rules.ones_rank.endswith("double")
        self._fives = max(5, self._up + 4 + self._is_doubled)  # The first round's last bid.
        self._rounds = list(self._plan())
        source = _LoadedDice(self._tutors, [deal for deal, _ in self._rounds if deal])
        self._web = MichiganWebGame(Game([""] * (1 + self._tutors), rules=rules, source=source))
        cups = [list(cup) for cup in self._web.game.state.cups]
        self._log: list[Json] = [{"first": 0, "cups": cups}]
        self._moves: list[Move] = []
        self._lessons: list[Lesson] = []
        self._sections = {section.title: section for section in explain(rules)}

    def write(self) -> Script:
        for _, teach in self._rounds:
            teach()
        if self._rules.last_die != "plain" and not self._rules.lives:
            self._last_die()
        if self._web.winner is None:
            self._tell(
                "Play on",
                "Those are all the moves. From here the dice are fair, and the coach can help. "
                "The lessons stay beside the table.",
            )
        else:
            self._tell("Play again", "That was a whole game. In a rematch, the dice are fair.")
        return Script(["expectation"] * self._tutors, self._moves, self._log[:-1], self._lessons)

    def _plan(self) -> Iterator[tuple[_Deal | None, Callable[[], None]]]:
        """Each round's dice and lessons. Where lives are too few for a round, it is only told."""
        rules, up = self._rules, self._up
        has_pass, spare = rules.passing != "never", (rules.lives or USUAL_DICE) - 2
        stays_wild = rules.wild_ones is True or bool(rules.wild_ones and not self._bids_ones)
        yield _Deal((1, 4, 4, 4, 6), 5, self._fives - 1, wild=stays_wild), self._first_round
        if (rules.push or has_pass) and spare > 0:
            spare -= 1
            if rules.push:
                deal = _Deal((2, 3, 5, 5, 6), 5, 2 + up, reroll=(5, 5, 5 if has_pass else 2))
            else:
                deal = _Deal((5, 5, 5, 5, 5), 5, total=5)
            yield deal, self._push_and_pass
        else:
            yield None, partial(self._read_out, "Push", "Pass")
        if spare >= 0:
            yield _Deal((2, 2, 3, 4, 5), 6, total=2 + up), self._bluff
        if rules.exact != "never" and spare >= (rules.exact == "spot-on"):
            yield _Deal((2, 3, 3, 6), 3, total=4 + up), self._exact
        else:
            yield None, partial(self._read_out, rules.exact_word.capitalize())

    @property
    def _bids_ones(self) -> bool:
        return self._rules.ones_rank != "lowest"

    def _first_round(self) -> None:
        rules, words, up = self._rules, self._rules.words, self._up
        one, several = rules.stake
        self._tell(
            "Your cup",
            "Only you can see your dice. Everyone else has some too, under a cup. Each round, "
            f"someone is caught out and pays in {several}. The last player with any wins.",
        )
        if rules.lives:
            self._tell("Lives", f"{self._sections['Lives'].text} The ♥ on a cup counts them.")
        if rules.wild_ones:
            title, text, _ = next(s for s in self._sections.values() if "are wild" in s.title)
            self._tell(title, f"{text} These dice of yours make four fours.", dice=[1, 4, 4, 4])
        least = " A round opens with a count above the number of players." * bool(up)
        self._teach(
            Bid(2 + up, 4),
            "Bid",
            "A bid claims at least so many of one face, among everyone's dice together."
            f"{least} Pick the face, and then how many.",
        )
        self._tutors_bid(Bid(2 + up, 6))
        self._teach(
            Bid(3 + up, 4),
            "Raise",
            "Each bid must beat the last: a higher count, or the same count of a higher face.",
            bids=[[2 + up, 4], [2 + up, 6], [3 + up, 4]],
        )
        if self._bids_ones:
            self._tutors_bid(Bid(3 + up, 6))
            self._bid_on_ones()
        self._tutors_bid(claim := Bid(self._fives, 5))
        held = "you hold no five"
        if self._web.game.state.wild:
            held = f"of your dice only the wild {words.one} counts towards it"
        elif rules.wild_ones:
            held = f"your {words.one} no longer counts as one of them"
        cost = f"a {one}" if rules.penalty == "one" else f"as many {several} as the bid was out by"
        self._teach(
            Challenge(self._tutors),
            words.challenge.capitalize(),
            f"{claim.said(words).capitalize()} is a lot, and {held}. If you doubt a bid, say so, "
            f"and every cup is lifted. Whoever was wrong loses {cost}.",
        )
        opener = "wrong" if rules.opener == "loser" else "right"
        self._tell(
            "The showdown",
            f"The dice that count are ringed in gold. Whoever was {opener} opens the next round.",
            at_showdown=True,
        )

    def _bid_on_ones(self) -> None:
        ones, bid = self._rules.words.ones, next(b for b in self._legal_bids if b.face == 1)
        title = f"Bidding on {ones}"
        text = f"{ones.capitalize()} are the highest face, so they beat as many sixes."
        if self._is_doubled:
            text = self._sections[title].text
        if self._rules.wild_ones == "until-bid":
            text += " After this bid they are not wild, until the next round."
        self._teach(bid, title, text, bids=[[3 + self._up, 6], [bid.count, 1]])

    def _push_and_pass(self) -> None:
        if self._rules.push:
            self._tutors_bid(None)
            bid = Bid(3 + self._up, 5, (5, 5))
            self._teach(
                bid,
                "Push",
                "As you bid, you may push dice into view and re-roll the rest. Pushed dice count.",
                task=f"Tap your two fives, then bid {bid.plain.said(self._rules.words)}.",
            )
        if self._rules.passing != "never":
            self._tutors_bid(Bid(4 + self._up, 4))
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
            Bid(3 + self._up, 6),
            "Bluff",
            "A bid need not be true, and you hold no six. A bluff misleads the others, if they "
            "believe it. This one will be caught, to show you the price.",
        )
        self._play(Challenge(0))

    def _exact(self) -> None:
        rules, one = self._rules, self._rules.stake[0]
        self._tutors_bid(bid := Bid(4 + self._up, 3))
        when, prize = {
            "once": ("Once a game, you", f"you win back a {one}"),
            "calza": ("With three or more players in, you", f"you win back a {one}"),
            "spot-on": ("You", f"everyone else loses a {one}"),
        }[rules.exact]
        self._teach(
            Exact(),
            rules.exact_word.capitalize(),
            f"{when} may say that the count matches the bid: just {bid.said(rules.words)}, no more "
            f"and no fewer. If it does, {prize}. If not, you lose one.",
        )
        if rules.out_of_turn:
            self._tell(
                "Out of turn",
                f"At this table you need not wait for your turn to call {rules.exact_word}. Its "
                "button appears whenever you may, and agents leave you a moment to press it.",
            )

    def _read_out(self, *titles: str) -> None:
        for title in titles:
            if title in self._sections:
                self._tell(title, self._sections[title].text)

    def _last_die(self) -> None:
        rules, is_palifico = self._rules, self._rules.last_die == "palifico"
        name = "palifico" if is_palifico else "special"
        title = "Palifico" if is_palifico else "Special round"
        self._tell(
            title,
            f"The first time that a player is down to one die, the next round is {name}, if three "
            "or more are still in. It gives that player a fairer chance. The table says when.",
        )
        held = "everyone" if is_palifico else "anyone with more than one die"
        self._tell(
            f"{title}: one face",
            f"Say the round opens with one four. Then {held} has to keep to fours: a new "
            "bid can only raise the count.",
            bids=[[1, 4], [2, 4], [3, 4]],
        )
        if rules.wild_ones:
            self._tell(
                f"{title}: nothing is wild",
                f"In that round, a {rules.words.one} is only a {rules.words.one}. These dice "
                "usually make three fours, and then they make two.",
                dice=[1, 4, 4],
            )

    @property
    def _legal_bids(self) -> tuple[Bid, ...]:
        legal = self._web.game.state.legal
        assert legal is not None
        return legal.bids

    def _tutors_bid(self, last: Bid | None) -> None:
        """Bring the turn round to the learner, with this bid to face if one is given."""

        def least() -> Bid:
            return next(bid for bid in self._legal_bids if bid.face != 1)

        if last and self._web.turn == 0:
            self._teach(least(), "Opening", "You open this round. A low bid gives little away.")
        while seat := self._web.turn:
            self._play(last if last and seat == self._tutors else least())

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
