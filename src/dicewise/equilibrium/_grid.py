"""One decision of a solved game, for every cup that the player might hold."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dicewise._support.errors import InputError
from dicewise._support.tables import text_table
from dicewise._support.text import plural
from dicewise.equilibrium._graph import Integers
from dicewise.equilibrium._reads import SIDES, Read, counted_faces, counting
from dicewise.equilibrium._round import Decision
from dicewise.equilibrium._start import AnyGame, OpenSpielGame, before_the_deal
from dicewise.michigan import (
    Action,
    Bid,
    Challenge,
    Dice,
    Exact,
    Floats,
    Move,
    Rules,
    move_to_json,
)

# So many cups fit across a terminal of 80 columns.
_CUPS_A_BLOCK = 11
_WIDTH = 80

RARE = 0.005
"""A move that is made no more often than this rounds to 0%, and is left out."""


class Group(NamedTuple):
    """The cups that have equally many dice that count towards one face."""

    faces: str
    """Those that count, such as "sixes or pacos"."""
    dice: int
    columns: list[int]
    """The cups' places in the grid, likeliest first."""
    held: float
    shares: Floats
    """How often they make each move."""


@dataclass(frozen=True, eq=False)
class Grid:
    """A row for each move, and a column for each cup. Seat 0 is the opener."""

    after: tuple[Move, ...]
    """The moves so far."""
    reach: float
    """How often a round starts with those moves, when both players follow the strategy."""
    moves: tuple[Move, ...]
    cups: tuple[Dice, ...]
    held: Floats
    """How likely each cup is, to one who has seen only the moves."""
    probabilities: Floats
    matching: Integers
    """How many of the cup's dice count towards the bid that the move makes or calls."""
    rules: Rules
    reads: tuple[Read, Read]
    """What the opener's moves have given away, and the responder's."""
    _chances: Callable[[], Floats]

    @cached_property
    def chances(self) -> Floats:
        """The chance of winning after each move. NaN where the cup has not the dice to push."""
        return self._chances()

    @property
    def seat(self) -> int:
        return len(self.after) % 2

    @property
    def wins(self) -> Floats:
        """The chance of winning with each cup."""
        return np.asarray(np.nansum(self.probabilities * self.chances, axis=0))

    @property
    def shares(self) -> Floats:
        """How often each move is made."""
        return np.asarray(self.probabilities @ self.held)

    @property
    def shares_by_matching(self) -> Floats:
        """[move, n]: the part of its share that is made with n dice that count towards it."""
        made, counts = self.probabilities * self.held, len(self.cups[0]) + 1
        return np.array(
            [np.bincount(*row, counts) for row in zip(self.matching, made, strict=True)]
        )

    @property
    def face(self) -> int:
        """The face that is on the player's mind: the standing bid's, or the usual opening's."""
        openings = (self.moves[row] for row in np.argsort(-self.shares, kind="stable"))
        return next(m.face for m in (*self.after[::-1], *openings) if isinstance(m, Bid))

    def groups(self, face: int | None = None) -> list[Group]:
        """The cups, by how many of their dice count towards a face."""
        face, wild = self.face if face is None else face, self.reads[self.seat].wild
        if not 1 <= face <= self.cups[-1][0]:
            raise InputError(f"The faces run from 1 to {self.cups[-1][0]}, not {face}.")
        counts, groups = counting(self.cups, face, wild), []
        named = counted_faces(face, wild, self.rules)
        for count in np.unique(counts).tolist():
            columns = sorted(np.flatnonzero(counts == count).tolist(), key=lambda n: -self.held[n])
            held = self.held[columns]
            shares = self.probabilities[:, columns] @ held / held.sum()
            groups.append(Group(named, count, columns, float(held.sum()), shares))
        return groups

    def name(self, move: Move) -> str:
        """A move in the game's own words."""
        match move:
            case Bid():
                return move.said(self.rules.words)
            case Challenge():
                return self.rules.words.challenge
            case Exact():
                return self.rules.exact_word
        return str(move)

    @property
    def how_often(self) -> str:
        """How often a round comes here, in words. Nothing, at its start."""
        if self.reach == 0:
            return (
                "The equilibrium never plays this line, but it answers as follows. It takes a "
                "move that it never makes to say nothing about the cup."
            )
        if self.reach < RARE:
            return f"About one round in {float(f'{1 / self.reach:.2g}'):,.0f} goes this way."
        return f"{self.reach:.0%} of rounds go this way." if self.after else ""

    def to_json(self) -> dict[str, Any]:
        return {
            "after": [move_to_json(move) for move in self.after],
            "seat": self.seat,
            "reach": self.reach,
            "moves": [move_to_json(move) for move in self.moves],
            "cups": [list(cup) for cup in self.cups],
            "held": self.held.tolist(),
            "reads": [read.to_json() for read in self.reads],
            "probabilities": self.probabilities.tolist(),
            "chances": np.where(np.isnan(self.chances), np.array(None), self.chances).tolist(),
        }

    def describe(self, face: int | None = None, holding: int | None = None) -> str:
        """As text. Cups are grouped by `face`, and the group `holding` so many of it is listed."""
        when = f"after {', '.join(map(self.name, self.after))}" if self.after else "at the start"
        lines = [f"The {SIDES[self.seat]} {when}.", self.how_often]
        parts = ["\n".join(textwrap.fill(line, _WIDTH) for line in lines if line)]
        if len(self.cups) > 2 * _CUPS_A_BLOCK or (face, holding) != (None, None):
            groups = self.groups(face)
            parts += [self._moves(), self._groups(groups)]
            parts += [] if holding is None else [self._cups(groups, holding)]
        else:
            parts.append("How often each cup makes each move (%).")
            for start in range(0, len(self.cups), _CUPS_A_BLOCK):
                parts.append(self._block(slice(start, start + _CUPS_A_BLOCK)))
        return "\n\n".join(parts + [self._reads()] * bool(self.after))

    def __repr__(self) -> str:
        return self.describe()

    def _moves(self) -> str:
        split = self.shares_by_matching
        rows = [["dice that count", *map(str, range(split.shape[1])), "all cups"]]
        for move, share, parts in zip(self.moves, self.shares, split, strict=True):
            if share > RARE:
                rows.append([self.name(move), *map(_percent, parts), _percent(share)])
        title = "How often each move is made (%), by how many of the cup's dice count towards it."
        return f"{title}\n\n{_ruled(rows)}"

    def _groups(self, groups: list[Group]) -> str:
        rows = [[groups[0].faces, *(str(group.dice) for group in groups)]]
        by_move = np.transpose([group.shares for group in groups])
        for move, shares, share in zip(self.moves, by_move, self.shares, strict=True):
            if share > RARE or shares.max() > 0.1:
                rows.append([self.name(move), *map(_percent, shares)])
        rows.append(["holds so many", *(_percent(group.held) for group in groups)])
        return f"How often each group of cups makes each move (%).\n\n{_ruled(rows, below=1)}"

    def _cups(self, groups: list[Group], holding: int) -> str:
        group = next((group for group in groups if group.dice == holding), None)
        if group is None:
            dice = plural(len(self.cups[0]), "die", "dice")
            raise InputError(f"A cup of {dice} cannot hold {holding} of a face.")
        name = f"{group.faces.capitalize()}: {group.dice or 'none'}"
        lines = [f"{name}. How often each cup is held, and makes each move (%).", ""]
        for column in group.columns:
            shares = self.probabilities[:, column]
            made = (row for row in np.argsort(-shares, kind="stable") if shares[row] > RARE)
            # No-break spaces keep each move on one line.
            moves = (f"{self.name(self.moves[row])} {_percent(shares[row])}" for row in made)
            text = ", ".join(move.replace(" ", "\xa0") for move in moves)
            start = f"{_faces(self.cups[column])}  {100 * self.held[column]:4.1f}  "
            text = textwrap.fill(
                text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start)
            )
            lines.append(text.replace("\xa0", " "))
        return "\n".join(lines)

    def _block(self, columns: slice) -> str:
        rows = [["cup", "all", *map(_faces, self.cups[columns])]]
        by_cup = self.probabilities[:, columns]
        for move, share, shares in zip(self.moves, self.shares, by_cup, strict=True):
            if shares.max() > RARE:
                rows.append([self.name(move), _percent(share), *map(_percent, shares)])
        for name, figures in (("holds this cup", self.held), ("then wins", self.wins)):
            rows.append([name, "", *(f"{100 * figure:.0f}" for figure in figures[columns])])
        return _ruled(rows, below=2)

    def _reads(self) -> str:
        faces = range(1, len(self.reads[0].expected) + 1)
        rows = [["dice of each face", *map(str, faces), "fresh cup"]]
        for read in self.reads:
            figures = *read.expected, read.fresh
            rows.append([f"the {SIDES[read.side]}", *(f"{figure:.2f}" for figure in figures)])
        said = "\n".join(textwrap.fill(str(read), _WIDTH) for read in self.reads)
        return f"What the moves have given away.\n{said}\n\n{_ruled(rows)}"


def _faces(cup: Dice) -> str:
    return "".join(map(str, cup))


def _percent(share: float) -> str:
    return f"{100 * share:.0f}" if share > RARE else "."


def _ruled(rows: Iterable[list[str]], below: int = 0) -> str:
    """A table with a rule under its head, and one over its last `below` rows."""
    lines = text_table([name, *(f"{c:>3}" for c in cells)] for name, *cells in rows).split("\n")
    rule, end = "-" * len(lines[0]), len(lines) - below
    return "\n".join([lines[0], rule, *lines[1:end], *[rule] * bool(below), *lines[end:]])


def grid_at(decision: Decision, after: tuple[Move, ...], rules: Rules) -> Grid:
    moves, graph = decision.moves, decision.graph
    order = sorted(range(len(moves)), key=lambda place: _reading_order(moves[place], moves))
    edges, cups = np.array(graph.edges(decision.node)), len(decision.cups)
    possible = graph.may_take(edges, decision.side)[:, :cups]
    # A call is about the standing bid, and a bid about itself.
    asked = graph.question[graph.end_after(edges) - graph.first_end, decision.side]
    wild = _wild_face(decision.round.summary.game, after)

    def read(side: int) -> Read:
        cups, fair = graph.rolls(decision.node, side)
        return Read(side, after[side::2], cups, decision.beliefs[side], fair, wild, rules)

    return Grid(
        after=after,
        reach=decision.reach,
        moves=tuple(moves[place] for place in order),
        cups=decision.cups,
        held=decision.beliefs[decision.side].copy(),
        probabilities=decision.probabilities()[order],
        matching=graph.classes[asked, :cups][order],
        rules=rules,
        reads=(read(0), read(1)),
        _chances=lambda: np.where(possible, decision.chances(), np.nan)[order],
    )


def _wild_face(game: AnyGame, after: tuple[Move, ...]) -> int | None:
    if isinstance(game, OpenSpielGame):
        return game.faces
    history = tuple(Action(number % 2, move) for number, move in enumerate(after))
    return 1 if replace(before_the_deal(game), history=history).wild else None


def _reading_order(move: Move, moves: list[Move]) -> tuple[bool, int, Dice]:
    """Each push goes under its bid, and the calls come last."""
    plain, push = (move.plain, move.push) if isinstance(move, Bid) else (move, ())
    return not isinstance(move, Bid), moves.index(plain), push
