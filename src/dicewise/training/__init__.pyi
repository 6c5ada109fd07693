from ._exploit._report import Exploit as Exploit
from ._exploit._run import exploit as exploit
from ._plan import Plan as Plan
from ._run import TrainingRun as TrainingRun, train as train
