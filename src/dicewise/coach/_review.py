"""A game looked back on from one seat.

The chance of winning moves for three reasons, and the parts add up:

    end = start + luck - error + others

`error` is what the seat's own moves gave up. `luck` is what chance did in the seat's sight: its
deals and re-rolls and what its own calls turned up or, in a Pig game, every roll. `others` is the
rest: the opponents' moves, and the dice behind them.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from dicewise import michigan, pig
from dicewise._support.errors import InputError
from dicewise.coach import _michigan, _pig
from dicewise.coach._hint import Judgement, percent


@dataclass(frozen=True, slots=True)
class Point:
    """The chance of winning once `move` moves of a round have been made. Rounds count from 1."""

    round: int
    move: int
    win: float


@dataclass(frozen=True, slots=True)
class GradedMove:
    """One of the seat's moves. Rounds, and the moves of each, count from 1."""

    round: int
    move: int
    judgement: Judgement

    def to_json(self) -> dict[str, Any]:
        return {"round": self.round, "move": self.move} | self.judgement.to_json()


@dataclass(frozen=True, slots=True)
class Review:
    """The chance of winning through a game, and each move graded. Estimates, unless `exact`."""

    seat: int
    curve: tuple[Point, ...]
    moves: tuple[GradedMove, ...]
    start: float
    luck: float
    exact: bool

    @property
    def end(self) -> float:
        return self.curve[-1].win if self.curve else self.start

    @property
    def error(self) -> float:
        return sum(move.judgement.loss for move in self.moves)

    @property
    def others(self) -> float:
        return self.end - self.start - self.luck + self.error

    @property
    def summary(self) -> str:
        def points(change: float) -> str:
            return (
                f"{round(100 * change, 1) + 0:+.1f}" if self.exact else f"{round(100 * change):+}"
            )

        end = f"{self.end:.0%}" if self.end in (0, 1) else percent(self.end, self.exact)
        return (
            f"Your chance of winning went from {percent(self.start, self.exact)} to {end}. "
            f"In points{'' if self.exact else ', estimated'}: luck {points(self.luck)}, "
            f"your errors {points(-self.error)}, "
            f"the others' {'errors' if self.exact else 'play and dice'} {points(self.others)}."
        )

    def to_json(self) -> dict[str, Any]:
        totals = ("seat", "start", "luck", "error", "others", "end", "exact", "summary")
        return {name: getattr(self, name) for name in totals} | {
            "curve": [asdict(point) for point in self.curve],
            "moves": [move.to_json() for move in self.moves],
        }

    def __str__(self) -> str:
        return self.summary


def review(record: michigan.Record | pig.Record, seat: int) -> Review:
    """Grade a seat's moves, each on what that seat could know when it made it."""
    if not 0 <= seat < len(record.players):
        raise InputError(f"The seats run from 0 to {len(record.players) - 1}, not {seat}.")
    if isinstance(record, michigan.Record):
        return _review_michigan(record, seat)
    return _review_pig(record, seat)


def _review_michigan(record: michigan.Record, seat: int) -> Review:
    curve, moves, luck = [], [], 0.0
    start = win = _michigan.chance(next(record.states()).view(seat))
    for round, number, before, move, after in _steps(record):
        if not before.dice[seat]:
            break
        expected, win = win, _michigan.chance(after.view(seat))
        curve.append(Point(round, number, win))
        if move is None:
            luck += win - expected
        elif before.turn == seat and not isinstance(move, michigan.Forfeit):
            judgement = _michigan.judge(before.view(seat), move, record.players)
            moves.append(GradedMove(round, number, judgement))
            if after.turn is None or after.pushed != before.pushed:
                luck += win - judgement.played.win
    return Review(seat, tuple(curve), tuple(moves), start, luck, exact=False)


def _steps(
    record: michigan.Record,
) -> Iterator[tuple[int, int, michigan.State, michigan.Move | None, michigan.State]]:
    """Each deal (as move 0, None) and each move, with the states on either side."""
    states = pairwise(record.states())
    for round, played in enumerate(record.rounds, 1):
        for number, move in enumerate([None, *(step.move for step in played.steps)]):
            before, after = next(states)
            yield round, number, before, move, after


def _review_pig(record: pig.Record, seat: int) -> Review:
    states = list(record.states())
    curve = [Point(1, number, _pig.chance(state, seat)) for number, state in enumerate(states)]
    moves, luck = [], 0.0
    for point, before, outcome in zip(curve[1:], states, record.moves, strict=False):
        judgement = _pig.judge(before, rolls=outcome is not None)
        expected = judgement.played.win if before.turn == seat else 1 - judgement.played.win
        luck += point.win - expected
        if before.turn == seat:
            moves.append(GradedMove(1, point.move, judgement))
    return Review(seat, tuple(curve), tuple(moves), curve[0].win, luck, exact=True)
