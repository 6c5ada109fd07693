"""Optimal play: the value and the best choice of every state."""

from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import plural
from dicewise.pig._choices import Advice, Choices, Floats, Scores, play_out
from dicewise.pig._equations import State, fraction_text
from dicewise.pig._rules import Rules
from dicewise.pig._solver import UNDERFLOW, UNIT, Cells, Solver
from dicewise.pig._table_file import sampled_text, write_table

_Array = TypeVar("_Array", bound=NDArray[Any])

MAX_VALUES_GOAL = 150

_MOST_STATES = 16_000_000
_CACHED_STATES, _STATES_AT_ONCE = 2_000_000, 400_000
# Turns are worked out this many at a time, which takes NumPy hardly longer than one.
_BLOCK = 32


class Solution:
    """Optimal play for one game, as `solve` returns it.

    The arrays are read-only, and indexed [score, opponent's score].
    """

    def __init__(
        self, solver: Solver, cells: Cells, error_bound: float, same_player: bool = False
    ) -> None:
        self.rules, self._same_player = solver.rules, same_player
        losses, wins = solver.chances()
        self._exact = (wins, losses) if solver.arithmetic == "exact" else None
        wins, losses = np.asarray(wins, np.float64), np.asarray(losses, np.float64)
        self.wins: Floats = _frozen(np.where(wins <= losses, wins, 1 - losses))
        """The chance that the player who is about to start a turn wins."""
        self.losses: Floats = _frozen(np.where(wins <= losses, 1 - wins, losses))
        """`1 - wins`, precise even where `wins` rounds to 1."""
        hold, too_close, rolls_again = cells
        self._hold = _frozen(hold)  # Even an open cell is played somehow, at next to no cost.
        self.hold: Scores = np.ma.masked_array(hold, too_close) if too_close.any() else hold
        """The smallest turn total at which to hold. Any cell that is left open is masked."""
        self.rolls_again = _frozen(rolls_again)
        """True where best play rolls at some turn total above `hold`."""
        self.too_close_cells = _frozen(too_close)
        """True where `hold` is left open, because the choices there are too close to call."""
        self.error_bound = error_bound
        """No chance in `wins` is further than this from the truth."""
        self._blocks: dict[tuple[int, int], Choices] = {}

    @property
    def first_player_wins(self) -> float:
        return float(self._exact[0][0, 0] if self._exact else self.wins[0, 0])

    @property
    def first_player_wins_exact(self) -> Fraction | None:
        """The same as a fraction, if the game was solved with `exact=True`."""
        return Fraction(self._exact[0][0, 0]) if self._exact else None

    @property
    def too_close(self) -> int:
        """How many cells of the hold table are left open. All the others are right."""
        return int(self.too_close_cells.sum())

    def value(self, score: int, opponent: int, turn_total: int = 0) -> float:
        """The chance that the player to move wins."""
        self.rules.check_position(score, opponent, turn_total)
        if turn_total == 0:
            return float(self.wins[score, opponent])
        return self.advise(score, opponent, turn_total).win

    def exact_value(self, score: int, opponent: int, turn_total: int = 0) -> Fraction:
        """`value` as a fraction. The game must have been solved with `exact=True`."""
        if self._exact is None:
            raise InputError("Fractions need a game that was solved with exact=True.")
        self.rules.check_position(score, opponent, turn_total)
        win, *_ = play_out(self.rules, *self._exact, np.array([score]), np.array([opponent]))
        return Fraction(win[turn_total, 0] if self.rules.can_roll(score, turn_total) else 1)

    def values(self, *, other_turn: bool = False) -> dict[State, float | Fraction]:
        """The chance of winning by (score, opponent, turn total): fractions, if solved exactly.

        With `other_turn`, it is the opponent who is to move, with that turn total.
        """
        goal = self.rules.goal
        check_values_goal(self.rules)
        i, j = np.divmod(np.arange(goal**2), goal)
        wins, losses = self._exact or (self.wins, self.losses)
        mover, waiter = (j, i) if other_turn else (i, j)
        win, *_, lose = play_out(self.rules, wins, losses, mover, waiter)
        turns = zip(i.tolist(), j.tolist(), (lose if other_turn else win).T.tolist(), strict=True)
        number = Fraction if self._exact else float
        return {
            (score, opponent, k): number(min(turn[k], 1))
            for score, opponent, turn in turns
            for k in range(goal - (opponent if other_turn else score))
        }

    def should_roll(self, score: int, opponent: int, turn_total: int) -> bool:
        """Whether best play rolls."""
        self.rules.check_position(score, opponent, turn_total)
        hold = int(self._hold[score, opponent])
        if turn_total <= hold or not self.rolls_again[score, opponent]:
            return turn_total < hold
        if not self.rules.can_roll(score, turn_total):
            return False
        return bool(self._block(score // _BLOCK, opponent).rolls[score % _BLOCK, turn_total])

    def _rolls_on(self, score: int) -> NDArray[np.bool_]:
        """`should_roll` as [opponent, turn total]."""
        goal = self.rules.goal
        rolls = np.arange(goal) < self._hold[score, :, np.newaxis]
        before, again = self.rolls_again[:score].sum(), self.rolls_again[score]
        rolls[again] = np.unpackbits(self._rolling_again[before:][: again.sum()], 1, goal)
        return rolls

    @cached_property
    def _rolling_again(self) -> NDArray[np.uint8]:
        """The choices, as bits, in each turn that no threshold describes."""
        pairs = np.argwhere(self.rolls_again)
        bits = np.empty((len(pairs), -(-self.rules.goal // 8)), np.uint8)
        size = _STATES_AT_ONCE // self.rules.goal
        for start in range(0, len(pairs), size):
            some = slice(start, start + size)
            bits[some] = np.packbits(self._choices(*pairs[some].T).rolls, axis=1)
        return bits

    def advise(self, score: int, opponent: int, turn_total: int = 0) -> Advice:
        """The best choice in one state, and what each choice is worth."""
        self.rules.check_position(score, opponent, turn_total)
        if not self.rules.can_roll(score, turn_total):
            return Advice("hold", 1.0, None, 1.0)
        block, at = self._block(score // _BLOCK, opponent), (score % _BLOCK, turn_total)
        return Advice(
            "roll" if block.rolls[at] else None if block.too_close[at] else "hold",
            float(block.win[at]),
            float(block.roll[at]),
            float(block.hold[at]) if self.rules.can_hold(turn_total) else None,
            bool(block.too_close[at]),
        )

    def choices(self, score: int | None = None, opponent: int | None = None) -> Choices:
        """Advice as arrays [score, opponent, turn total], less the axis of each score given."""
        goal = self.rules.goal
        self.rules.check_position(score or 0, opponent or 0, 0)
        if score is None and opponent is None and goal**3 > _MOST_STATES:
            raise InputError(
                f"{self.rules} has too many states to hold at once. "
                "Ask for one score, or one score of the opponent's, at a time."
            )
        at = tuple(slice(None) if n is None else n for n in (score, opponent))
        i, j = (axis[at] for axis in np.broadcast_arrays(*np.ogrid[:goal, :goal]))
        return self._choices(np.asarray(i), np.asarray(j))

    def save(self, path: StrPath) -> None:
        """Write the hold table: with commas to a .csv file, tabs to a .tsv, or else spaces."""
        write_table(path, self.hold)

    def to_json(self) -> dict[str, object]:
        """What `dicewise solve --json` prints."""
        exact = self.first_player_wins_exact
        return {
            "game": self.rules.name,
            "goal": self.rules.goal,
            "first_player_wins": self.first_player_wins,
            **({} if exact is None else {"first_player_wins_exact": fraction_text(exact)}),
            **({"second_player_wins": float(self.losses[0, 0])} if self._same_player else {}),
            "error_bound": self.error_bound,
            "too_close": self.too_close,
            "hold": self.hold.tolist(),
        }

    def summary(self) -> str:
        """The result in words, with all that qualifies the hold table."""

        def chance(side: int) -> str:
            exact = self._exact and Fraction(self._exact[side][0, 0])
            number = float(exact or (self.wins, self.losses)[side][0, 0])
            digits = f"{number:.{10 if self.rules.wipe else 12}f}"
            return f"{fraction_text(exact)} = {digits}" if exact else digits

        lines = [f"In {self.rules}, the first player wins with chance {chance(0)}."]
        if self._same_player:
            lines.append(
                f"When the other player starts, the same player wins with chance {chance(1)}."
            )
        if count := int((self.rolls_again & ~self.too_close_cells).sum()):
            lines.append(
                f"At {plural(count, 'pair')} of scores, best play {self.rules.verb}s again "
                "at some turn total above the table's."
            )
        if count := self.too_close:
            lines.append(
                f"{plural(count, 'cell is', 'cells are')} too close to call, and left open. "
                "Either choice there costs next to nothing."
            )
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"{sampled_text(self.hold)}\n{self.summary()}"

    def _block(self, number: int, opponent: int) -> Choices:
        block = self._blocks.get((number, opponent))
        if block is None:
            if len(self._blocks) * _BLOCK * self.rules.goal > _CACHED_STATES:
                self._blocks.clear()
            scores = np.arange(self.rules.goal)[number * _BLOCK :][:_BLOCK]
            block = self._choices(scores, np.full_like(scores, opponent))
            self._blocks[number, opponent] = block
        return block

    def _choices(self, scores: Scores, opponents: Scores) -> Choices:
        rules, i, j = self.rules, scores.ravel(), opponents.ravel()
        win, roll, hold, advantage, _ = play_out(rules, self.wins, self.losses, i, j)
        for chances in win, roll:
            np.minimum(chances, 1, out=chances)
        win[0] = roll[0] = self.wins[i, j]
        hold[0] = advantage[0] = np.nan
        k = np.arange(rules.goal)[:, np.newaxis]
        won = i + k >= rules.goal
        roll[won] = advantage[won] = np.nan
        banked = np.minimum(i + k, rules.goal - 1)
        relative, absolute = self._doubt
        doubt = relative * np.minimum(self.wins[j, banked], self.losses[j, banked]) + absolute
        # Up to the first hold, the solver's word is final: its error bounds are the tighter.
        first_hold = self._hold[i, j]
        later = k > first_hold
        rolls = np.where(later, self.rolls_again[i, j] & (advantage > doubt), k < first_hold)
        too_close = later & ~rolls & (advantage > -doubt)
        too_close |= (k == first_hold) & self.too_close_cells[i, j]
        arrays = win, roll, hold, advantage, rolls, too_close
        return Choices(*(array.T.reshape(*scores.shape, -1) for array in arrays))

    @property
    def _doubt(self) -> tuple[float, float]:
        """How far rounding can move the advantage of a roll.

        That is a share of the smaller chance after holding, and an amount on top.
        """
        if self.rules.wipe:
            return 0.0, 2 * self.error_bound + 4 * self.rules.goal * UNIT
        rounding = self.rules.goal * (len(self.rules.gains) + 2) * UNIT
        return 2 * (self.error_bound + rounding), UNDERFLOW


def check_values_goal(rules: Rules) -> None:
    if rules.goal > MAX_VALUES_GOAL:
        raise InputError(
            f"Every state's value is listed for goals up to {MAX_VALUES_GOAL}, not {rules.goal:,}. "
            "Ask advise for one state."
        )


def _frozen(array: _Array) -> _Array:
    array.flags.writeable = False
    return array
