"""The scout: does the opponent play like a sparring partner, who goes by the odds?

It weighs the running totals of their habits, so evidence adds up from round to round. It has one
set of weights for timid partners, who raise by the least that they can, and one for the rest.
"""

from dicewise.agents._neural._network import Array, Layers
from dicewise.michigan.batch._position import NOTES

SCOUT_SHAPES: dict[str, tuple[int, ...]] = {"habits": (NOTES, 2)}
_EVIDENCE = 0.3
"""The log-odds that it takes to call for the hunter."""


def is_prey(scout: Layers, notes: Array) -> Array:
    """For each row of one seat's notes, whether the hunter should play against that seat."""
    return (notes @ scout["habits"]).max(-1) > _EVIDENCE
