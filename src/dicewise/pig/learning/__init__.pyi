from ._curve import CurvePoint as CurvePoint, read_curve as read_curve
from ._experiment import (
    Experiment as Experiment,
    Exploit as Exploit,
    Trial as Trial,
    run_experiment as run_experiment,
)
from ._learn import Run as Run, learn as learn
from ._settings import METHODS as METHODS, SAMPLING as SAMPLING, Settings as Settings
