"""The habits that the coach can name: one kind of move, made where another kind is best."""

from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType
from typing import Any

from dicewise.coach._review import GradedMove
from dicewise.michigan import Bid, Challenge, Exact, Pass, View

MoveTest = Callable[[Any, Any], bool]
"""Of a position, and a move there."""


def drill_name(habit: str) -> str:
    return habit.replace(" ", "-")


def is_a(*kinds: type) -> MoveTest:
    return lambda view, move: isinstance(move, kinds)


@dataclass(frozen=True, slots=True)
class Habit:
    """Making a move that passes one test, when the best move passes another."""

    name: str
    played: MoveTest
    best: MoveTest
    told: str
    """What the player did, with a place for the number of times."""
    advice: str
    needs: str
    """What the game must have: bids, exact calls, passes, pushes or holds."""

    def fits(self, move: GradedMove, *, reverse: bool = False) -> bool:
        played, best = move.judgement.played.move, move.judgement.best.move
        played, best = (best, played) if reverse else (played, best)
        return self.played(move.position, played) and self.best(move.position, best)


def holds(state: object, move: object) -> bool:
    return move is False


def rolls(state: object, move: object) -> bool:
    return move is True


def _bid_that(test: MoveTest, passes: bool) -> MoveTest:
    return lambda view, move: isinstance(move, Bid) and test(view, move) == passes


_BLUFF, _SOUND_BID = (_bid_that(View.is_bluff, passes) for passes in (True, False))
_PUSH, _NO_PUSH = (_bid_that(lambda _, bid: bool(bid.push), passes) for passes in (True, False))

# Where two habits fit a move, the earlier takes it.
HABITS = (
    Habit(
        "wasting the exact", is_a(Exact), is_a(Bid, Challenge, Pass, NoneType),
        "called exact {} when another move was better",
        "Call it only when the count is likely to be just right, and no raise is safe.",
        needs="exact calls",
    ),
    Habit(
        "missing exact calls", is_a(Bid, Challenge, Pass), is_a(Exact),
        "passed over an exact call {}",
        "When a bid looks true and one more looks false, call it exact.",
        needs="exact calls",
    ),
    Habit(
        "passing too often", is_a(Pass), is_a(Bid, Challenge),
        "passed {} when a bid or a challenge was better",
        "Keep the pass for when your dice are all alike, or nothing else is safe.",
        needs="passes",
    ),
    Habit(
        "passing too seldom", is_a(Bid, Challenge), is_a(Pass),
        "missed a good pass {}",
        "When your dice are all alike, or every raise is risky, think of passing.",
        needs="passes",
    ),
    Habit(
        "challenging too soon", is_a(Challenge), is_a(Bid),
        "challenged {} when a raise was better",
        "Before you challenge, look for a raise that the next player will let go.",
        needs="bids",
    ),
    Habit(
        "challenging too late", is_a(Bid), is_a(Challenge),
        "raised {} when a challenge was better",
        "When the bid is likelier false than your raise is true, challenge it.",
        needs="bids",
    ),
    Habit(
        "bluffing too much", _BLUFF, _SOUND_BID,
        "bluffed {} when a sound bid was better",
        "Bid on a face that you hold, at a count that is likelier true than not.",
        needs="bids",
    ),
    Habit(
        "bluffing too seldom", _SOUND_BID, _BLUFF,
        "missed a good bluff {}",
        "When the next player seldom challenges, bid higher and leave the risk to them.",
        needs="bids",
    ),
    Habit(
        "pushing too much", _PUSH, _NO_PUSH,
        "pushed {} when a bid alone was better",
        "A push shows your dice. Keep it for a bid that needs the re-roll.",
        needs="pushes",
    ),
    Habit(
        "pushing too seldom", _NO_PUSH, _PUSH,
        "missed a good push {}",
        "When few of your dice match your bid, push those and re-roll the rest.",
        needs="pushes",
    ),
    Habit(
        "holding too soon", holds, rolls,
        "held {} when going on was better",
        "Go on for longer, above all when you are behind or they are near the goal.",
        needs="holds",
    ),
    Habit(
        "holding too late", rolls, holds,
        "went on {} when holding was better",
        "Bank your turn sooner, above all when you are ahead.",
        needs="holds",
    ),
)  # fmt: skip
