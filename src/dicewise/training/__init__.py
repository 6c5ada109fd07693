"""Self-play training (the `train` extra), and equilibrium solving in `equilibrium`."""

from dicewise.training._plan import Plan
from dicewise.training._run import Mark, Run, train

__all__ = ["Mark", "Plan", "Run", "train"]
