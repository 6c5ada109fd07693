"""A player's leaks: the habits that cost most, over many games.

A *habit* is making one kind of move far more often than the champion would in the same positions,
or far less. It is a *leak* if the moves that it explains gave up enough. Each move counts towards
one leak at most.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

from dicewise._support.text import plural
from dicewise.coach._review import GradedMove
from dicewise.michigan import Bid, Challenge, Exact, Pass, View

FEWEST_GAMES, FEWEST_CHOICES = 5, 40
_SURE = 3.0
"""How many standard deviations from the champion's count make a habit."""
_FEWEST_SLIPS, _LEAST_COST = 3, 0.006
"""A leak has so many moves marked down, and gives up this share of the stake on the mean choice."""
_MOST_LEAKS, _MOST_POSITIONS = 3, 5

_Test = Callable[[Any, Any], bool]


@dataclass(frozen=True, slots=True)
class _Kind:
    """A kind of move. Its frequency is taken `among` the moves that it is weighed against."""

    too_often: str
    too_seldom: str
    verb: str
    test: _Test
    among: _Test = lambda view, move: isinstance(view, View)


def _is(kind: type) -> _Test:
    return lambda view, move: isinstance(move, kind)


_EXACT = _Kind("wasting the exact", "missing exact calls", "called exact", _is(Exact))
_PASS = _Kind("passing too often", "passing too seldom", "passed", _is(Pass))
_CHALLENGE = _Kind("challenging too soon", "challenging too late", "challenged", _is(Challenge))
_BLUFF = _Kind(
    "bluffing too much",
    "bluffing too seldom",
    "bluffed",
    lambda view, move: isinstance(move, Bid) and view.is_bluff(move),
    _is(Bid),
)
_PUSH = _Kind(
    "pushing too much",
    "pushing too seldom",
    "pushed",
    lambda view, move: isinstance(move, Bid) and bool(move.push),
    _is(Bid),
)
_HOLD = _Kind(
    "holding too soon", "holding too late", "held", lambda _, move: move is False, _is(bool)
)

# Where two habits could explain a move, the earlier takes it. One who will not bluff has to
# challenge, and one who will not challenge has to bluff.
_HABITS = (
    *((kind, True) for kind in (_EXACT, _PASS)),
    (_BLUFF, False),
    *((kind, often) for kind in (_CHALLENGE, _HOLD) for often in (True, False)),
    (_BLUFF, True),
    (_PUSH, True),
    *((kind, False) for kind in (_EXACT, _PASS, _PUSH)),
)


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
    positions: tuple[tuple[int | str, GradedMove], ...]
    """Its worst moves, each with its game."""

    def to_json(self) -> dict[str, Any]:
        positions = [{"game": game} | move.to_json() for game, move in self.positions]
        return {"name": self.name, "cost": self.cost, "text": self.text, "positions": positions}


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
        return len(self.games) < FEWEST_GAMES or self.choices < FEWEST_CHOICES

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
            return (
                f"Too few games to tell: {counted}. It takes {FEWEST_GAMES} games and "
                f"{FEWEST_CHOICES} choices."
            )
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
                lines.append(
                    f"     {played.text}, {played.chance}; better: {best.text}, {best.chance}"
                )
        return "\n".join(lines)


def leaks(games: Iterable[tuple[int | str, Sequence[GradedMove]]]) -> Leaks:
    """From each game's label and its `graded_moves`, oldest first."""
    scores, moves = [], []
    for game, graded in games:
        if chosen := [move for move in graded if not move.judgement.forced]:
            played = [move.judgement.played for move in chosen]
            accuracy = 1 - sum(choice.is_slip for choice in played) / len(played)
            scores.append(GameScore(game, len(played), accuracy, sum(c.loss for c in played)))
            moves += [(game, move) for move in chosen]
    report = Leaks(tuple(scores), ())
    if report.too_few:
        return report
    found = sorted(_leaks_in(moves, len(scores)), key=lambda leak: -leak.cost)
    return Leaks(report.games, tuple(found[:_MOST_LEAKS]))


def _leaks_in(moves: list[tuple[int | str, GradedMove]], games: int) -> Iterable[Leak]:
    unexplained = moves
    for kind, often in _HABITS:
        made, usual, spread = _counts(kind, [move for _, move in moves])
        # Best play in a Pig game is not mixed, so there any departure from it is a sure one.
        if kind is not _HOLD and (made - usual) * (1 if often else -1) < _SURE * spread:
            continue
        own = [each for each in unexplained if _explains(kind, often, each[1])]
        choices = [move.judgement.played for _, move in own]
        is_costly = sum(min(choice.cost, 1) for choice in choices) >= _LEAST_COST * len(moves)
        if is_costly and sum(choice.is_slip for choice in choices) >= _FEWEST_SLIPS:
            unexplained = [each for each in unexplained if not _explains(kind, often, each[1])]
            cost = sum(choice.loss for choice in choices) / games
            text = (
                f"It gave up {100 * cost:.1f} points a game. You {kind.verb} "
                f"{plural(made, 'time')}, where the coach would have about {usual:,.0f}."
            )
            slips = [each for each in own if each[1].judgement.played.is_slip]
            worst = sorted(slips, key=lambda each: -each[1].judgement.loss)[:_MOST_POSITIONS]
            yield Leak(kind.too_often if often else kind.too_seldom, cost, text, tuple(worst))


def _counts(kind: _Kind, moves: Sequence[GradedMove]) -> tuple[int, float, float]:
    """How often the player made this kind of move, and the champion's mean and spread."""
    made, usual, variance = 0, 0.0, 1.0
    for move in moves:
        view, played = move.position, move.judgement.played.move
        rivals = {other: share for other, share in move.usual if kind.among(view, other)}
        if kind.among(view, played) and rivals:
            share = sum(p for other, p in rivals.items() if kind.test(view, other))
            share /= sum(rivals.values())
            made, usual = made + kind.test(view, played), usual + share
            variance += share * (1 - share)
    return made, usual, sqrt(variance)


def _explains(kind: _Kind, often: bool, move: GradedMove) -> bool:
    played, best = move.judgement.played.move, move.judgement.best.move
    did, should = (kind.test(move.position, each) for each in (played, best))
    is_same_game = isinstance(played, bool) == (kind is _HOLD)
    return is_same_game and did == often and should != often


def _accuracy(games: Sequence[GameScore]) -> float:
    choices = sum(game.choices for game in games)
    return sum(game.accuracy * game.choices for game in games) / max(choices, 1)
