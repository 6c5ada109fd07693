"""A solved game on one page: a few rules, whose numbers depend on the two players' dice."""

import json
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dicewise._support.errors import InputError
from dicewise._support.files import write_text
from dicewise._support.tables import text_table
from dicewise._support.text import listing
from dicewise.equilibrium._graph import Integers
from dicewise.equilibrium._start import Endgame
from dicewise.michigan import (
    USUAL_DICE,
    AnyRules,
    Bid,
    Exact,
    Floats,
    Move,
    Rules,
    Table,
    all_cups,
    load_rules,
    rules_from_json,
    rules_to_json,
)

_FILE = Path(__file__).with_name("cheat_sheets.json")

SIXTHS = 6
"""Bluffs are counted in sixths, so that a spare die can decide."""


class Entry(NamedTuple):
    """The numbers for one pair of dice counts. `CheatSheet.steps` says what each means."""

    lowest: Bid
    bluff: int
    challenge: int
    challenge_ones: int
    stop: int

    def policy(self, table: Table) -> dict[Move, Floats]:
        """How often the player on turn makes each move, with each cup that they might hold."""
        legal, standing = table.legal, table.bid
        assert legal is not None
        assert table.turn is not None
        held = all_cups(table.dice[table.turn]).matching(table.wild)

        def needs(bid: Bid) -> Integers:
            return np.asarray(np.maximum(bid.count - held[bid.face - 1], 0))

        def lacks_wilds(bid: Bid) -> bool:
            return bool(table.rules.wild_ones) and (bid.face == 1 or not table.wild)

        lowest: dict[int, Bid] = {}
        for bid in legal.bids:
            if bid.rank(table.order) >= self.lowest.rank(table.order):
                lowest.setdefault(bid.face, bid)
        if not lowest:
            return {legal.calls[0]: np.ones(held.shape[1])}
        # The first of equals is taken.
        bids = sorted(lowest.values(), key=lambda bid: not standing or bid.face != standing.face)
        risks = np.array([needs(bid) * (1 + lacks_wilds(bid)) for bid in bids])
        safest, risk = np.eye(len(bids))[:, risks.argmin(axis=0)], risks.min(axis=0)

        if standing is None:
            lacking = held[[bid.face - 1 for bid in bids]] == 0
            bluffs = np.eye(len(bids))[:, np.where(lacking, risks, np.inf).argmin(axis=0)]
            share = (lacking.any(axis=0) & (risk > 0)) * self.bluff / SIXTHS
            return dict(zip(bids, (1 - share) * safest + share * bluffs, strict=True))
        limit = self.challenge_ones if lacks_wilds(standing) else self.challenge
        challenges, stops = needs(standing) >= limit, risk >= self.stop
        if legal.can_exact:
            stops &= ~challenges & (held[standing.face - 1] <= standing.count)
            calls = {legal.calls[0]: challenges, Exact(): stops}
        else:
            stops &= needs(standing) > 0
            calls = {legal.calls[0]: challenges | stops}
        raises = zip(bids, safest * ~(challenges | stops), strict=True)
        return {call: made.astype(float) for call, made in calls.items()} | dict(raises)


class Step(NamedTuple):
    title: str
    text: str
    cells: list[list[Bid | str]]
    """A row for each number of the player's own dice, and a column for each of the other's."""


@dataclass(frozen=True, slots=True)
class Score:
    """How the agent that follows a sheet did against another."""

    against: str
    games: int
    wins: int
    interval: tuple[float, float]

    @property
    def rate(self) -> str:
        return "{:.1%} ({:.1%} to {:.1%})".format(self.wins / self.games, *self.interval)

    def __str__(self) -> str:
        return f"{self.rate} of {self.games:,} games against the agent {self.against}"


@dataclass(frozen=True, repr=False)
class CheatSheet:
    """What to open with, how often to bluff and when to challenge, between two players."""

    rules: Rules
    entries: Mapping[tuple[int, int], Entry]
    """By the player's own dice, and then the other's."""
    beaten: float
    """A best response to the sheet wins at least this share of games."""
    scores: tuple[Score, ...] = ()

    @property
    def dice(self) -> list[int]:
        return sorted({own for own, _ in self.entries})

    @property
    def preamble(self) -> str:
        held = f"a five and a {self.rules.words.one}" if self.rules.wild_ones else "two fives"
        text = (
            "A bid needs some dice from the other cup: its count, less your own dice that count "
            f"towards it, and never less than 0. If you hold {held}, four fives needs 2."
        )
        if len(self.entries) == 1:
            return f"{text} The play is the same at every score."
        return f"{text} In each table, your number of dice is on the left, and theirs is on top."

    @property
    def steps(self) -> list[Step]:
        rules, ones = self.rules, self.rules.words.ones
        call = rules.words.to_challenge

        def cells(cell: Callable[[Entry], Bid | str]) -> list[list[Bid | str]]:
            return [[cell(self.entries[own, other]) for other in self.dice] for own in self.dice]

        def limits(entry: Entry) -> str:
            return f"{entry.challenge}" + f" ({entry.challenge_ones})" * bool(rules.wild_ones)

        bid = (
            "Never bid lower than this, to open or to raise. Of the bids that are left, make "
            "the one that needs least: your safest bid."
        )
        if rules.wild_ones:
            bid += f" Double what a bid of yours on {ones} needs."
        bid += " In a tie, keep to their face, or else make the lowest."
        bluff = (
            "When you open, and your safest bid needs 1 or more, bluff this often: make the "
            "safest bid towards which none of your dice count, if there is one."
        )
        challenge = (
            f"{call.capitalize()} a bid that needs this many or more, or that cannot be raised."
        )
        if rules.wild_ones:
            challenge += f" The number in brackets is for a bid on {ones}."
        if rules.wild_ones == "until-bid":
            challenge += (
                f" Once {ones} have been bid, they are no longer wild. Then use the brackets for "
                "any bid of theirs, and double what any bid of yours needs."
            )
        instead = f"{call} their bid instead, unless that needs 0"
        if rules.exact == "spot-on":
            instead = f"call {rules.exact_word} instead, unless you alone hold more than their bid"
        stop = f"If your safest raise needs this many or more, {instead}. Otherwise raise."
        return [
            Step("What to bid", bid, cells(lambda entry: entry.lowest)),
            Step("How often to bluff", bluff, cells(lambda entry: _how_often(entry.bluff))),
            Step("When to challenge", challenge, cells(limits)),
            Step("When to stop raising", stop, cells(lambda entry: str(entry.stop))),
        ]

    @property
    def record(self) -> str:
        """What following it is worth, in words."""
        warning = (
            "Keep it to yourself: a player who knows that you follow it, and makes the most of "
            f"that, wins at least {self.beaten:.0%}."
        )
        if not self.scores:
            return warning
        return (
            "This page is worked out from a near-perfect solution. An agent that follows just the "
            f"page wins {listing(self.scores, 'and')}. The games start "
            f"from {USUAL_DICE} dice each, and the intervals are 95%. {warning}"
        )

    def to_json(self) -> dict[str, Any]:
        entries = {
            f"{own} {other}": [[entry.lowest.count, entry.lowest.face], *entry[1:]]
            for (own, other), entry in self.entries.items()
        }
        figures = {"beaten": self.beaten, "scores": [*map(asdict, self.scores)]}
        return rules_to_json(self.rules) | {"columns": Entry._fields, "entries": entries} | figures

    def __repr__(self) -> str:
        def paragraph(text: str) -> str:
            return textwrap.fill(text, 80)

        parts = [f"A cheat sheet for {self.rules.title}, heads-up", paragraph(self.preamble)]
        for title, text, cells in self.steps:
            rows: list[list[object]] = [["they have", *self.dice]]
            for own, row in zip(self.dice, cells, strict=True):
                said = (f"{c.count}x{c.face}" if isinstance(c, Bid) else c for c in row)
                rows.append([f"you have {own}", *said])
            parts += [paragraph(f"{title}. {text}"), text_table(rows, gap=3)]
        return "\n\n".join([*parts, paragraph(self.record)])


def _how_often(sixths: int) -> str:
    return {0: "never", SIXTHS: "always"}.get(sixths, f"{sixths} in {SIXTHS}")


def _from_json(data: dict[str, Any]) -> CheatSheet:
    entries = {}
    for dice, (lowest, *numbers) in data["entries"].items():
        own, other = map(int, dice.split())
        entries[own, other] = Entry(Bid(*lowest), *numbers)
    scores = (Score(**score | {"interval": tuple(score["interval"])}) for score in data["scores"])
    return CheatSheet(rules_from_json(data), entries, data["beaten"], tuple(scores))


def write_cheat_sheets(sheets: Iterable[CheatSheet]) -> None:
    """Replace the package's."""
    lines = ",\n".join(json.dumps(sheet.to_json()) for sheet in sheets)
    write_text(_FILE, f"[\n{lines}\n]\n")
    cheat_sheets.cache_clear()


@cache
def cheat_sheets() -> dict[str, CheatSheet]:
    """Those that the package holds, by the game's name."""
    sheets = map(_from_json, json.loads(_FILE.read_text(encoding="utf-8")))
    return {sheet.rules.name: sheet for sheet in sheets}


def cheat_sheet(rules: AnyRules) -> CheatSheet:
    """The sheet of a solved game, which serves any rules with the same heads-up game."""
    if isinstance(rules, str) and rules in cheat_sheets():
        return cheat_sheets()[rules]
    rules, dice = load_rules(rules), (USUAL_DICE, USUAL_DICE)
    for sheet in cheat_sheets().values():
        if Endgame(dice=dice, rules=sheet.rules) == Endgame(dice=dice, rules=rules):
            return replace(sheet, rules=rules)
    raise InputError(
        f"There is no cheat sheet for {rules.name}. There is one for each game that is solved "
        f"whole: {listing(cheat_sheets(), 'and')}."
    )
