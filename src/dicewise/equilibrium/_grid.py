"""One decision of a solved game, for every cup that the player might hold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dicewise._support.tables import text_table
from dicewise.equilibrium._public_graph import Decision
from dicewise.michigan import (
    Bid,
    Challenge,
    Dice,
    Exact,
    Floats,
    Move,
    Rules,
    all_cups,
    move_to_json,
)

# So many cups fit across a terminal of 80 columns.
_CUPS_A_BLOCK = 11


@dataclass(frozen=True, slots=True, eq=False)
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
    chances: Floats
    """The chance of winning after each move. NaN where the cup has not the dice to push."""

    rules: Rules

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
        lines = [f"{player} {when}: how often each cup makes each move (%)."]
        if self.reach == 0:
            lines.append("The equilibrium never plays this line, but it answers as follows.")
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

    def _block(self, columns: slice) -> list[str]:
        rows = [("cup", ["".join(map(str, cup)) for cup in self.cups[columns]])]
        for move, shares in zip(self.moves, self.probabilities[:, columns], strict=True):
            if shares.max() > 0.005:
                rows.append(
                    (self._name(move), [f"{100 * s:.0f}" if s > 0.005 else "." for s in shares])
                )
        for name, figures in (("holds this cup", self.held), ("then wins", self.wins)):
            rows.append((name, [f"{100 * figure:.0f}" for figure in figures[columns]]))
        lines = text_table([name, *(f"{c:>3}" for c in cells)] for name, cells in rows).split("\n")
        rule = "-" * len(lines[0])
        return [lines[0], rule, *lines[1:-2], rule, *lines[-2:]]


def grid_at(decision: Decision, after: tuple[Move, ...], rules: Rules) -> Grid:
    challenge = Challenge(1 - len(after) % 2)
    moves = decision.moves
    order = sorted(range(len(moves)), key=lambda place: _reading_order(moves[place], moves))
    moves = [challenge if isinstance(moves[n], Challenge) else moves[n] for n in order]
    cups = all_cups(len(decision.cups[0]))
    possible = [cups.holding(move.push if isinstance(move, Bid) else ()) for move in moves]
    return Grid(
        after=after,
        reach=decision.reach,
        moves=tuple(moves),
        cups=decision.cups,
        held=decision.beliefs[decision.side].copy(),
        probabilities=decision.probabilities()[order],
        chances=np.where(possible, decision.chances()[order], np.nan),
        rules=rules,
    )


def _reading_order(move: Move, moves: list[Move]) -> tuple[int, Dice]:
    """Each push goes under its bid."""
    plain, push = (move.plain, move.push) if isinstance(move, Bid) else (move, ())
    return moves.index(plain), push
