"""Pictures of a Pig game. Each function returns a Matplotlib figure, and needs no screen."""

from dicewise._support.figures import save_figure
from dicewise.pig.plots._curves import convergence, experiment, learning
from dicewise.pig.plots._maps import contours, mistakes, section, table
from dicewise.pig.plots._solids import boundary, reach

__all__ = [
    "boundary",
    "contours",
    "convergence",
    "experiment",
    "learning",
    "mistakes",
    "reach",
    "save_figure",
    "section",
    "table",
]
