from ._advice import hint as hint, judge as judge
from ._agent import CoachAgent as CoachAgent
from ._bluffs import Bluff as Bluff
from ._compiling import when_compiling as when_compiling
from ._drills import DRILLS as DRILLS, Drill as Drill, drill_named as drill_named
from ._hint import (
    GRADES as GRADES,
    BidReading as BidReading,
    Choice as Choice,
    CupReading as CupReading,
    Hint as Hint,
    Judgement as Judgement,
    percent as percent,
)
from ._leaks import GameScore as GameScore, Leak as Leak, Leaks as Leaks, leaks as leaks
from ._position import (
    Position as Position,
    as_typed as as_typed,
    next_claims as next_claims,
    read_position as read_position,
)
from ._practice import practice as practice
from ._review import (
    GradedMove as GradedMove,
    Point as Point,
    Review as Review,
    graded_moves as graded_moves,
    headline as headline,
    review as review,
    turn_at as turn_at,
)
