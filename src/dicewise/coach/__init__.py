"""Hints during a game, and the review of it afterwards, from what one seat could know."""

from dicewise.coach._advice import hint, judge
from dicewise.coach._hint import BidReading, Choice, CupReading, Hint, Judgement
from dicewise.coach._review import GradedMove, Point, Review, review

__all__ = [
    "BidReading",
    "Choice",
    "CupReading",
    "GradedMove",
    "Hint",
    "Judgement",
    "Point",
    "Review",
    "hint",
    "judge",
    "review",
]
