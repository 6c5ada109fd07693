import dicewise.classroom

from ._cells import WrongCell as WrongCell
from ._grade import Grade as Grade, grade as grade
from ._measures import (
    Seats as Seats,
    best_response as best_response,
    check_goal as check_goal,
    check_tolerance as check_tolerance,
    loss as loss,
    win_chances as win_chances,
)
from ._mistakes import Mistake as Mistake
from ._slips import Slip as Slip
from ._values import Values as Values

grade_folder = dicewise.classroom.grade_folder
