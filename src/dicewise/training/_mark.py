"""What is measured as a run goes."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Mark:
    """A point on the curves."""

    steps: int
    win_rate: float
    """Heads-up against the plan's opponent or, in self-play, against `odds`."""
    entropy: float
    value_loss: float
    belief_loss: float
