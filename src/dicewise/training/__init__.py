"""Self-play training (the `train` extra), and equilibrium solving in `equilibrium`."""

from dicewise.training._plan import Plan
from dicewise.training._run import DuelMark, Mark, Run, train

__all__ = ["DuelMark", "Mark", "Plan", "Run", "train"]
