"""One decision of a solved game, for every cup that the player might hold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dicewise._support.tables import text_table
from dicewise.equilibrium._graph import Integers
from dicewise.equilibrium._round import Decision
from dicewise.michigan import (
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

    def to_json(self) -> dict[str, Any]:
        return {
            "after": [move_to_json(move) for move in self.after],
            "seat": self.seat,
            "reach": self.reach,
            "moves": [move_to_json(move) for move in self.moves],
            "cups": [list(cup) for cup in self.cups],
            "held": self.held.tolist(),
            "probabilities": self.probabilities.tolist(),
            "chances": np.where(np.isnan(self.chances), np.array(None), self.chances).tolist(),
        }

    def __str__(self) -> str:
        player = "The responder" if self.seat else "The opener"
        when = f"after {', '.join(map(self._name, self.after))}" if self.after else "at the start"
        is_grouped = len(self.cups) > 2 * _CUPS_A_BLOCK
        lines = [f"{player} {when}: how often each cup makes each move (%)."]
        if is_grouped:
            lines = [
                f"{player} {when}.",
                "How often each move is made (%), by how many of the cup's dice count towards it.",
            ]
        if self.reach == 0:
            lines.append("The equilibrium never plays this line, but it answers as follows.")
        if is_grouped:
            return "\n".join([*lines, "", self._groups()])
        for start in range(0, len(self.cups), _CUPS_A_BLOCK):
            lines += ["", *self._block(slice(start, start + _CUPS_A_BLOCK))]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return str(self)

    def _name(self, move: Move) -> str:
        match move:
            case Bid():
                return move.said(self.rules.words)
            case Challenge():
                return self.rules.words.challenge
            case Exact():
                return self.rules.exact_word
        return str(move)

    def _groups(self) -> str:
        counts = range(len(self.cups[0]) + 1)
        rows: list[list[object]] = [["dice that count", *(f"{n:>3}" for n in counts), "all cups"]]
        for move, shares, matching in zip(
            self.moves, self.probabilities, self.matching, strict=True
        ):
            held = np.bincount(matching, self.held, len(counts))
            made = np.bincount(matching, self.held * shares, len(counts))
            if made.sum() > 0.002:
                figures = [*(made / held.clip(min=1e-300)), made.sum()]
                rows.append([self._name(move), *map(_percent, figures)])
        lines = text_table(rows).split("\n")
        return "\n".join([lines[0], "-" * len(lines[0]), *lines[1:]])

    def _block(self, columns: slice) -> list[str]:
        rows = [("cup", ["".join(map(str, cup)) for cup in self.cups[columns]])]
        for move, shares in zip(self.moves, self.probabilities[:, columns], strict=True):
            if shares.max() > 0.005:
                rows.append((self._name(move), [*map(_percent, shares)]))
        for name, figures in (("holds this cup", self.held), ("then wins", self.wins)):
            rows.append((name, [f"{100 * figure:.0f}" for figure in figures[columns]]))
        lines = text_table([name, *(f"{c:>3}" for c in cells)] for name, cells in rows).split("\n")
        rule = "-" * len(lines[0])
        return [lines[0], rule, *lines[1:-2], rule, *lines[-2:]]


def _percent(share: float) -> str:
    return f"{100 * share:.0f}" if share > 0.005 else "."


def grid_at(decision: Decision, after: tuple[Move, ...], rules: Rules) -> Grid:
    moves, graph = decision.moves, decision.graph
    order = sorted(range(len(moves)), key=lambda place: _reading_order(moves[place], moves))
    edges, cups = np.array(graph.edges(decision.node)), len(decision.cups)
    possible = graph.may_take(edges, decision.side)[:, :cups]
    # A call is about the standing bid, and a bid about itself.
    asked = graph.question[graph.end_after(edges) - graph.first_end, decision.side]
    return Grid(
        after=after,
        reach=decision.reach,
        moves=tuple(moves[place] for place in order),
        cups=decision.cups,
        held=decision.beliefs[decision.side].copy(),
        probabilities=decision.probabilities()[order],
        matching=graph.classes[asked, :cups][order],
        rules=rules,
        _chances=lambda: np.where(possible, decision.chances(), np.nan)[order],
    )


def _reading_order(move: Move, moves: list[Move]) -> tuple[bool, int, Dice]:
    """Each push goes under its bid, and the calls come last."""
    plain, push = (move.plain, move.push) if isinstance(move, Bid) else (move, ())
    return not isinstance(move, Bid), moves.index(plain), push
