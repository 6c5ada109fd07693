"""One agent learns a Pig game by playing against its own current policy."""

from dicewise.pig.learning._curve import CurvePoint, read_curve
from dicewise.pig.learning._experiment import Experiment, Exploit, Trial, run_experiment
from dicewise.pig.learning._learn import Run, learn
from dicewise.pig.learning._settings import METHODS, Settings

__all__ = [
    "METHODS",
    "CurvePoint",
    "Experiment",
    "Exploit",
    "Run",
    "Settings",
    "Trial",
    "learn",
    "read_curve",
    "run_experiment",
]
