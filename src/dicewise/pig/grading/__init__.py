"""How good a policy is, by solving the equations: no game is simulated."""

from dicewise.pig.grading._folder import Gradebook, Submission, grade_folder
from dicewise.pig.grading._grade import Grade, Seats, best_response, grade, loss, win_chances
from dicewise.pig.grading._mistakes import Mistake

__all__ = [
    "Grade",
    "Gradebook",
    "Mistake",
    "Seats",
    "Submission",
    "best_response",
    "grade",
    "grade_folder",
    "loss",
    "win_chances",
]
