"""Grading one policy."""

from dicewise._support.files import StrPath
from dicewise.pig._rules import Rules
from dicewise.pig._solver import Progress
from dicewise.pig.grading._measures import LISTED_MISTAKES, Measures
from dicewise.pig.grading._report import report
from dicewise.pig.policies._function import TIME_LIMIT
from dicewise.pig.policies._load import PolicySpec, load_policies
from dicewise.pig.policies._policy import MAX_TABLE_GOAL


class Grade(Measures):
    """The report on one policy. Print it, or read its figures."""

    def report(self, *, mistakes: int = LISTED_MISTAKES) -> str:
        return report(self, mistakes)

    def __repr__(self) -> str:
        return self.report()


def grade(
    game: StrPath | Rules,
    policy: PolicySpec,
    *,
    goal: int | None = None,
    against: PolicySpec = "optimal",
    tolerance: float | None = None,
    time_limit: float = TIME_LIMIT,
    progress: Progress | None = None,
) -> Grade:
    """Grade `policy`, which is anything that `load_policy` takes.

    If `game` is a name or a path and no `goal` is given, a hold table's size is the goal. A value
    is right to within `tolerance`: by default 0.001, or the rounding that it was printed with.
    `progress(done, total)` is called while the best response is worked out, on its first use.
    """
    graded, opponent = load_policies([policy, against], game, goal, time_limit, MAX_TABLE_GOAL)
    return Grade(graded, opponent, progress, tolerance)
