from ._advice import hint as hint, judge as judge
from ._hint import (
    GRADES as GRADES,
    BidReading as BidReading,
    Choice as Choice,
    CupReading as CupReading,
    Hint as Hint,
    Judgement as Judgement,
    percent as percent,
)
from ._review import GradedMove as GradedMove, Point as Point, Review as Review, review as review
