"""Fair experiments: matches and tournaments, on one core, many cores or a cluster."""

from dicewise.arena._events import match, tournament
from dicewise.arena._intervals import Share
from dicewise.arena._result import Result, Standing
from dicewise.arena._sprt import Sprt, Verdict

__all__ = ["Result", "Share", "Sprt", "Standing", "Verdict", "match", "tournament"]
