import dicewise.classroom

from ._entrants import Entrant as Entrant, Lineup as Lineup, named_in as named_in
from ._events import match as match, round_robin as round_robin
from ._findings import Standing as Standing
from ._intervals import Share as Share
from ._result import Result as Result
from ._sprt import Sprt as Sprt, Verdict as Verdict

tournament = dicewise.classroom.tournament
