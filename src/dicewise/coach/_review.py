"""A game looked back on from one seat.

The chance of winning moves for three reasons, and the parts add up:

    end = start + luck - error + others

`error` is what the seat's own moves gave up. `luck` is what chance did in the seat's sight: its
deals and re-rolls and what its own calls turned up or, in a Pig game, every roll. `others` is the
rest: the opponents' moves, and the dice behind them.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any, Literal

from dicewise import michigan, pig
from dicewise._support.errors import InputError
from dicewise._support.text import listing, plural
from dicewise.champion import Opponents
from dicewise.coach import _michigan, _pig
from dicewise.coach._bluffs import Bluff, bluffs_in
from dicewise.coach._hint import Judgement, percent
from dicewise.coach._reasons import situation

Ending = Literal["end", "resignation", "stop"]
_ENDINGS = {"end": "", "resignation": " at the resignation", "stop": " where the record stops"}
_RESIGNATION = michigan.Forfeit("resigned")
"""A record has this at each turn of a player who has left a game that goes on."""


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
    situation: str
    """The position in a line."""
    position: michigan.View | pig.State = field(repr=False)
    """To give to `judge`, with another move."""

    @property
    def place(self) -> str:
        is_pig = isinstance(self.position, pig.State)
        return str(self.move) if is_pig else f"{self.round}.{self.move}"

    def to_json(self) -> dict[str, Any]:
        own = {"round": self.round, "move": self.move, "situation": self.situation}
        return own | self.judgement.to_json()


@dataclass(frozen=True, slots=True)
class Review:
    """The chance of winning through a game, and each move graded. Estimates, unless `exact`."""

    seat: int
    curve: tuple[Point, ...]
    moves: tuple[GradedMove, ...]
    start: float
    luck: float
    exact: bool
    bluffs: tuple[Bluff, ...] = ()
    """Everyone's."""
    ending: Ending = "end"
    """Why the review goes no further. At the `end`, the seat has won or is out."""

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
    def headline(self) -> str:
        return headline(self.moves)

    @property
    def summary(self) -> str:
        def points(change: float) -> str:
            return f"{round(100 * change, 1) + 0:+.1f}"

        end = f"{self.end:.0%}" if self.end in (0, 1) else percent(self.end, self.exact)
        return (
            f"Your chance of winning went from {percent(self.start, self.exact)} to {end}"
            f"{_ENDINGS[self.ending]}. "
            f"In points{'' if self.exact else ', estimated'}: luck {points(self.luck)}, "
            f"your errors {points(-self.error)}, "
            f"the others' {'errors' if self.exact else 'play and dice'} {points(self.others)}."
        )

    def to_json(self) -> dict[str, Any]:
        totals = ("seat", "start", "luck", "error", "others", "end", "exact", "headline", "summary")
        return {name: getattr(self, name) for name in (*totals, "ending")} | {
            "curve": [asdict(point) for point in self.curve],
            "moves": [move.to_json() for move in self.moves],
            "bluffs": [asdict(bluff) | {"worked": bluff.worked} for bluff in self.bluffs],
        }

    def __str__(self) -> str:
        return self.summary


def review(
    record: michigan.Record | pig.Record,
    seat: int,
    *,
    opponents: Opponents | None = None,
    after: int = 0,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> Review:
    """Grade a seat's moves, each on what that seat could know when it made it.

    `opponents` is as for `hint`. The review starts `after` so many of the game's moves.
    """
    _check_seat(record, seat)
    if isinstance(record, michigan.Record):
        return _review_michigan(record, seat, opponents, after, progress)
    return _review_pig(record, seat, after)


def graded_moves(
    record: michigan.Record | pig.Record, seat: int, *, opponents: Opponents | None = None
) -> tuple[GradedMove, ...]:
    """A review's `moves`, without the work of the rest."""
    _check_seat(record, seat)
    if isinstance(record, pig.Record):
        return _review_pig(record, seat, 0).moves
    return tuple(
        _graded(_michigan.analysis_of(before.view(seat), record.players, opponents), round, n, move)
        for round, n, before, move, _ in _steps(record)
        if move and before.mover(move) == seat and not isinstance(move, michigan.Forfeit)
    )


def turn_at(
    record: michigan.Record | pig.Record, round: int, move: int
) -> michigan.View | pig.State:
    """What a move's maker knew, just before it. A Pig game is one round."""
    if isinstance(record, pig.Record):
        if round != 1 or not 1 <= move <= len(record.moves):
            raise InputError(f"The moves of this game run from 1 to {len(record.moves)}.")
        return list(record.states())[move - 1]
    state = record.until(round, move).replay()
    made = record.rounds[round - 1].steps[move - 1 : move]
    seat = state.mover(made[0].move) if made else state.turn
    if seat is None:
        raise InputError(f"Round {round} ended before move {move}.")
    return state.view(seat)


def headline(moves: Iterable[GradedMove]) -> str:
    """How many choices had each grade, and what they all gave up."""
    played = [move.judgement.played for move in moves if not move.judgement.forced]
    if not played:
        return "You had no choice to make."
    grades = [choice.grade for choice in played]
    names = {"best": "best move", "good": "good move"}
    counts = [
        plural(count, names.get(grade, grade), "inaccuracies" if grade == "inaccuracy" else None)
        for grade in ("best", "good", "inaccuracy", "mistake", "blunder")
        if (count := grades.count(grade))
    ]
    loss, mark = 100 * sum(choice.loss for choice in played), "" if played[0].exact else "~"
    cost = f"{mark}{loss:.1f} points" if loss >= 0.05 else "under 0.1 points" if loss else "nothing"
    return (
        f"In {plural(len(played), 'choice')} you made {listing(counts, 'and')}, and gave up {cost}."
    )


def _check_seat(record: michigan.Record | pig.Record, seat: int) -> None:
    if not 0 <= seat < len(record.players):
        raise InputError(f"The seats run from 0 to {len(record.players) - 1}, not {seat}.")


def _review_michigan(
    record: michigan.Record,
    seat: int,
    opponents: Opponents | None,
    skipped: int,
    progress: Callable[[float, float], None],
) -> Review:
    def analysis(state: michigan.State) -> _michigan.Analysis:
        return _michigan.analysis_of(state.view(seat), record.players, opponents)

    steps = [step for step in _steps(record) if step[2].dice[seat]]
    ends = [n for n, (_, _, _, move, _) in enumerate(steps) if move][:skipped]
    curve, moves, luck, last = [], [], 0.0, next(record.states())
    if ends:
        round, number, _, _, last = steps[ends[-1]]
        curve, steps = [Point(round, number, analysis(last).chance)], steps[ends[-1] + 1 :]
    start = analysis(last).chance
    ending: Ending = "stop"
    for done, (round, number, before, move, after) in enumerate(steps, 1):
        if move == _RESIGNATION and before.turn == seat:
            ending = "resignation"
            break
        win, last = analysis(after).chance, after
        curve.append(Point(round, number, win))
        if move is None:
            luck += analysis(after).evaluation.luck()
        elif before.mover(move) == seat and not isinstance(move, michigan.Forfeit):
            moves.append(_graded(analysis(before), round, number, move))
            if after.turn is None or after.pushed != before.pushed:
                luck += win - moves[-1].judgement.played.win
        progress(done, len(steps))
    if last.winner is not None or not last.dice[seat]:
        ending = "end"
    bluffs = tuple(bluffs_in(record, seat))
    return Review(seat, tuple(curve), tuple(moves), start, luck, False, bluffs, ending)


def _graded(
    analysis: _michigan.Analysis, round: int, number: int, move: michigan.Move
) -> GradedMove:
    told = situation(analysis.view, analysis.narrator)
    return GradedMove(round, number, analysis.judge(move), told, analysis.view)


def _steps(
    record: michigan.Record,
) -> Iterator[tuple[int, int, michigan.State, michigan.Move | None, michigan.State]]:
    """Each deal (as move 0, None) and each move, with the states on either side."""
    states = pairwise(record.states())
    for round, played in enumerate(record.rounds, 1):
        for number, move in enumerate([None, *(step.move for step in played.steps)]):
            before, after = next(states)
            yield round, number, before, move, after


def _review_pig(record: pig.Record, seat: int, skipped: int) -> Review:
    skipped = min(skipped, len(record.moves))
    states = list(record.states())[skipped:]
    curve = [Point(1, n, _pig.chance(state, seat)) for n, state in enumerate(states, skipped)]
    moves, luck = [], 0.0
    for point, before, outcome in zip(curve[1:], states, record.moves[skipped:], strict=False):
        judgement = _pig.judge(before, rolls=outcome is not None)
        expected = judgement.played.win if before.turn == seat else 1 - judgement.played.win
        luck += point.win - expected
        if before.turn == seat:
            moves.append(GradedMove(1, point.move, judgement, _pig.situation(before), before))
    ending: Ending = "stop" if states[-1].winner is None else "end"
    return Review(seat, tuple(curve), tuple(moves), curve[0].win, luck, exact=True, ending=ending)
