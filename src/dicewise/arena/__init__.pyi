from ._events import match as match, tournament as tournament
from ._findings import Standing as Standing
from ._intervals import Share as Share
from ._result import Result as Result
from ._sprt import Sprt as Sprt, Verdict as Verdict
