"""A player's leaks: the habits that cost most, over many games.

A *habit* is a lopsided error: making one kind of move when it is marked down, far more often than
missing that kind when it is best, or the reverse. A sign test says when that is no accident. It is
a *leak* if the moves that it explains gave up enough. Each move counts towards one leak at most.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb
from typing import Any

from dicewise._support.text import plural
from dicewise.coach._habits import HABITS, drill_name
from dicewise.coach._review import GradedMove

FEWEST_GAMES, FEWEST_CHOICES = 5, 40
"""With fewer, finding no leak says little."""
_ACCIDENT = 0.02
"""The most that the sign test may leave to chance. Six errors, all one way, are enough."""
_FEWEST_ERRORS, _LEAST_COST = 3, 0.01
"""A leak has so many moves marked down, and gives up this share of the stake on the mean choice."""
_MOST_LEAKS, _MOST_POSITIONS = 3, 5


@dataclass(frozen=True, slots=True)
class GameScore:
    """`accuracy` is the share of the choices not marked down, and `loss` what all gave up."""

    game: int | str
    choices: int
    accuracy: float
    loss: float


@dataclass(frozen=True, slots=True)
class Leak:
    name: str
    cost: float
    """The chance of winning that it gave up in the mean game."""
    text: str
    """The evidence, and what to do instead."""
    positions: tuple[tuple[int | str, GradedMove], ...]
    """Its worst moves, each with its game."""

    @property
    def drill(self) -> str:
        """The name of its drill, for `practice`."""
        return drill_name(self.name)

    def to_json(self) -> dict[str, Any]:
        positions = [{"game": game} | move.to_json() for game, move in self.positions]
        own = {name: getattr(self, name) for name in ("name", "cost", "text", "drill")}
        return own | {"positions": positions}


@dataclass(frozen=True, slots=True)
class Leaks:
    """The games are in the order given. The leaks are costliest first."""

    games: tuple[GameScore, ...]
    leaks: tuple[Leak, ...]

    @property
    def choices(self) -> int:
        return sum(game.choices for game in self.games)

    @property
    def too_few(self) -> bool:
        is_short = len(self.games) < FEWEST_GAMES or self.choices < FEWEST_CHOICES
        return is_short and not self.leaks

    @property
    def accuracy(self) -> float:
        return _accuracy(self.games)

    @property
    def loss(self) -> float:
        """The chance of winning that the mean choice gave up."""
        return sum(game.loss for game in self.games) / max(self.choices, 1)

    @property
    def summary(self) -> str:
        counted = f"{plural(len(self.games), 'game')} and {plural(self.choices, 'choice')}"
        if self.too_few:
            return f"Too few games to tell: {counted}, and no habit shows yet."
        return (
            f"Over {counted}, accuracy is {self.accuracy:.0%}, and the mean choice gave up "
            f"{100 * self.loss:.1f} points." + " No habit stands out." * (not self.leaks)
        )

    def to_json(self) -> dict[str, Any]:
        totals = ("summary", "too_few", "choices", "accuracy", "loss")
        fields = ("game", "choices", "accuracy", "loss")
        return {name: getattr(self, name) for name in totals} | {
            "games": [{name: getattr(game, name) for name in fields} for game in self.games],
            "leaks": [leak.to_json() for leak in self.leaks],
        }

    def __str__(self) -> str:
        lines, size = [self.summary], max(-(-len(self.games) // 8), 1)
        if self.games[1:]:
            spans = (self.games[n : n + size] for n in range(0, len(self.games), size))
            trend = " ".join(f"{_accuracy(span):.0%}" for span in spans)
            lines.append(f"Accuracy, oldest first, {plural(size, 'game')} at a time: {trend}")
        for number, leak in enumerate(self.leaks, 1):
            lines += ["", f"{number}. {leak.name.capitalize()}. {leak.text}"]
            for game, move in leak.positions:
                played, best = move.judgement.played, move.judgement.best
                lines.append(f"   game {game}, move {move.place}: {move.situation}")
                lines.append(f"     {played.text} ({played.figures})")
                lines.append(f"     better: {best.text} ({best.figures})")
        return "\n".join(lines)


def leaks(games: Iterable[tuple[int | str, Sequence[GradedMove]]]) -> Leaks:
    """From each game's label and its `graded_moves`, oldest first."""
    scores, moves = [], []
    for game, graded in games:
        if chosen := [move for move in graded if not move.judgement.forced]:
            played = [move.judgement.played for move in chosen]
            accuracy = 1 - sum(choice.is_marked_down for choice in played) / len(played)
            scores.append(GameScore(game, len(played), accuracy, sum(c.loss for c in played)))
            moves += [(game, move) for move in chosen]
    found = sorted(_leaks_in(moves, len(scores)), key=lambda leak: -leak.cost)
    return Leaks(tuple(scores), tuple(found[:_MOST_LEAKS]))


def _leaks_in(moves: list[tuple[int | str, GradedMove]], games: int) -> Iterable[Leak]:
    mistakes = [each for each in moves if each[1].judgement.played.is_marked_down]
    unexplained = mistakes
    for habit in HABITS:
        one_way = sum(habit.fits(move) for _, move in mistakes)
        other_way = sum(habit.fits(move, reverse=True) for _, move in mistakes)
        own = [each for each in unexplained if habit.fits(each[1])]
        choices = [move.judgement.played for _, move in own]
        is_costly = sum(min(choice.cost, 1) for choice in choices) >= _LEAST_COST * len(moves)
        if is_costly and len(own) >= _FEWEST_ERRORS and _sign_test(one_way, other_way) <= _ACCIDENT:
            unexplained = [each for each in unexplained if not habit.fits(each[1])]
            cost = sum(choice.loss for choice in choices) / games
            text = (
                f"You {habit.told.format(plural(len(own), 'time'))}, which gave up "
                f"{100 * cost:.1f} points a game. {habit.advice}"
            )
            worst = sorted(own, key=lambda each: -each[1].judgement.loss)[:_MOST_POSITIONS]
            yield Leak(habit.name, cost, text, tuple(worst))


def _sign_test(heads: int, tails: int) -> float:
    """The chance of at least so many heads from a fair coin."""
    ways: int = 2 ** (heads + tails)
    return sum(comb(heads + tails, fewer) for fewer in range(tails + 1)) / ways


def _accuracy(games: Sequence[GameScore]) -> float:
    choices = sum(game.choices for game in games)
    return sum(game.accuracy * game.choices for game in games) / max(choices, 1)
