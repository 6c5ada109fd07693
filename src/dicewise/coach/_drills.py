"""The kinds of position that practice can be narrowed to, and what makes one worth setting."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType

from dicewise import games, pig
from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted, suggestion
from dicewise.coach import _pig
from dicewise.coach._habits import HABITS, Habit, MoveTest, drill_name, holds, is_a, rolls
from dicewise.coach._michigan import analysis_of
from dicewise.coach._position import Position, has_special_rounds
from dicewise.coach._review import GradedMove
from dicewise.michigan import PERUDO, Bid, Challenge, Move, Rules, View

_OBVIOUS = 0.05
"""A standing bid that is less likely than this to be true leaves nothing to think about."""

_HAS: dict[str, Callable[[Rules], bool]] = {
    "bids": lambda rules: True,
    "exact calls": lambda rules: rules.exact != "never",
    "passes": lambda rules: rules.passing != "never",
    "pushes": lambda rules: rules.push,
    "palifico rounds": has_special_rounds,
    "holds": lambda rules: False,
}


@dataclass(frozen=True, slots=True)
class Drill:
    """One kind of position. Most have two answers, so that no one move is always right."""

    name: str
    title: str
    answer: Callable[[Position | pig.State], bool | None]
    """Which of the two a position has. None if it is not clear, or is of another kind."""
    share: float
    """Of the positions that are set, the share whose answer is True."""
    covers: Callable[[GradedMove], bool]
    """Whether a move of a past game was of this kind."""
    needs: str | None = "bids"
    """What the game must have."""
    is_habit: bool = False

    @property
    def usual_game(self) -> games.Rules:
        """Where none is named: the first that suits the drill, but Perudo for its own palifico."""
        suited = (rules for rules in games.GAMES.values() if self.suits(rules))
        return PERUDO if self.name == "palifico" else next(suited)

    def suits(self, rules: games.Rules) -> bool:
        if self.needs is None:
            return True
        return self.needs == "holds" if isinstance(rules, pig.Rules) else _HAS[self.needs](rules)


def _one_best_move(position: Position | pig.State) -> bool | None:
    """Whether to challenge or, in a Pig game, to hold. Every rival must be marked down."""
    if isinstance(position, pig.State):
        return _either(holds, rolls, position)
    if not _is_a_reply(position.view):
        return None
    analysis = analysis_of(position.view, position.names)
    best, *rivals = dict.fromkeys([*analysis.ranked, *_lowest_bids(position.view)])
    is_clear = all(analysis.choice(move).is_marked_down for move in rivals)
    return isinstance(best, Challenge) if is_clear else None


def _opening(position: Position | pig.State) -> bool | None:
    """Any will do. Several openings are good with most cups, so none is clearly best."""
    return (isinstance(position, Position) and not position.view.history) or None


def _either(one: MoveTest, other: MoveTest, position: Position | pig.State) -> bool | None:
    """Whether the best move is of one kind, or of the other. The wrong kind must be marked down."""
    if isinstance(position, pig.State):
        best, *rivals = _pig.choices(position)
        is_clear = rivals and rivals[0].grade in ("inaccuracy", "mistake")  # A blunder is obvious.
        return one(position, best.move) if is_clear else None
    view = position.view
    calls = view.legal.calls if view.legal else []
    plain = [*calls, *_lowest_bids(view)]
    pushed = [move for bid in _lowest_bids(view)[:1] for move in _with_pushes(bid, view)]
    is_open = all(any(kind(view, move) for move in plain + pushed) for kind in (one, other))
    if not is_open or (view.bid and not _is_a_reply(view)):
        return None
    analysis = analysis_of(view, position.names)
    first = analysis.ranked[0]
    if one(view, first) == other(view, first):
        return None
    wrong = other if one(view, first) else one
    alike = [first.plain, *_with_pushes(first, view)] if isinstance(first, Bid) else []
    tempting = (move for move in [*analysis.ranked, *alike, *plain] if wrong(view, move))
    return one(view, first) if all(analysis.choice(m).is_marked_down for m in tempting) else None


def _is_a_reply(view: View) -> bool:
    """Whether a bid stands that is worth a thought, and could be raised."""
    return bool(view.legal and view.legal.bids and view.bid and view.odds(view.bid).true > _OBVIOUS)


def _lowest_bids(view: View) -> list[Bid]:
    """On each face that is open."""
    return [*{bid.face: bid for bid in reversed(view.legal.bids if view.legal else ())}.values()]


def _with_pushes(bid: Bid, view: View) -> Sequence[Move]:
    return [Bid(bid.count, bid.face, push) for push in view.legal_pushes()]


def _challenge_or_raise(position: Position | pig.State) -> bool | None:
    """Whether to challenge a bid that the player's own dice do not prove."""
    view = position.view if isinstance(position, Position) else None
    is_open = view and view.bid and view.odds(view.bid).true < 1
    return _either(is_a(Challenge), is_a(Bid), position) if is_open else None


def _where(test: Callable[[View], object]) -> Callable[[GradedMove], bool]:
    return lambda move: isinstance(move.position, View) and bool(test(move.position))


def _chose_between(move: GradedMove) -> bool:
    return {type(move.judgement.played.move), type(move.judgement.best.move)} == {Challenge, Bid}


def _against(habit: Habit) -> Drill:
    """In two positions of three the habit is wrong. In the third, its move is the right one."""
    name, answer = drill_name(habit.name), partial(_either, habit.best, habit.played)
    return Drill(name, habit.name.capitalize(), answer, 2 / 3, habit.fits, habit.needs, True)


_SITUATIONS = (
    Drill("any", "Any turn", _one_best_move, 1 / 3, lambda move: True, needs=None),
    Drill("openings", "Openings", _opening, 1, _where(lambda view: not view.history)),
    Drill("challenge-or-raise", "Challenge or raise", _challenge_or_raise, 1 / 2, _chose_between),
    Drill(
        "palifico", "Palifico", _one_best_move, 1 / 2, _where(lambda view: view.special),
        needs="palifico rounds",
    ),
    Drill(
        "last-die", "Last die or life", _one_best_move, 1 / 3,
        _where(lambda view: view.remaining[view.seat] == 1),
    ),
)  # fmt: skip

DRILLS = MappingProxyType({drill.name: drill for drill in (*_SITUATIONS, *map(_against, HABITS))})


def drill_named(name: str) -> Drill:
    """However it is typed: `last-die`, or "Last die"."""
    if drill := DRILLS.get(re.sub(r"[\s_-]+", "-", name.strip().lower())):
        return drill
    raise InputError(
        f"There is no drill called {quoted(name)}.{suggestion(name, DRILLS)} "
        f"Choose {listing(DRILLS)}."
    )
