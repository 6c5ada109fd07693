from ._cells import WrongCell as WrongCell
from ._folder import grade_folder as grade_folder, work_in as work_in
from ._grade import Grade as Grade, grade as grade
from ._gradebook import Gradebook as Gradebook, check_gradebook_path as check_gradebook_path
from ._measures import (
    Seats as Seats,
    best_response as best_response,
    loss as loss,
    win_chances as win_chances,
)
from ._mistakes import Mistake as Mistake
from ._rows import Student as Student, Submission as Submission
from ._slips import Slip as Slip
from ._values import Values as Values
