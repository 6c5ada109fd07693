"""Grading one policy."""

from dicewise._support.files import StrPath
from dicewise.pig._rules import Rules
from dicewise.pig._solver import Progress
from dicewise.pig.grading._measures import LISTED_MISTAKES, Measures
from dicewise.pig.grading._report import report
from dicewise.pig.policies._function import TIME_LIMIT
from dicewise.pig.policies._load import PolicySpec, load_graded, load_policies, table_goal
from dicewise.pig.policies._policy import MAX_TABLE_GOAL
from dicewise.pig.policies._program import Running, find_python


class Grade(Measures):
    """The report on one policy. Print it, or read its figures."""

    def report(self, *, mistakes: int = LISTED_MISTAKES) -> str:
        return report(self, mistakes)

    @property
    def own_loss(self) -> float:
        """Its loss, less the part that no hold table can avoid."""
        return self.loss - self._mistakes.beyond_a_table

    def __repr__(self) -> str:
        return self.report()


def grade(
    game: StrPath | Rules,
    policy: PolicySpec,
    *,
    goal: int | None = None,
    against: PolicySpec = "optimal",
    tolerance: float | None = None,
    pick: int | None = None,
    function: str = "policy",
    python: str | None = None,
    time_limit: float = TIME_LIMIT,
    progress: Progress | None = None,
) -> Grade:
    """Grade `policy`, which is anything that `load_policy` takes.

    If `game` is a name or a path and no `goal` is given, a hold table's size is the goal. A value
    is right to within `tolerance`: by default 0.001, or the rounding that it was printed with.
    A file whose answer is in doubt is refused with a numbered list, from which to `pick`. A program
    runs in a copy of its work, under `python` if that is given.
    `progress(done, total)` is called while the best response is worked out, on its first use.
    """
    running = Running(function=function, seconds=time_limit, python=find_python(python))
    policy = load_graded(policy, game, goal, lambda: table_goal(against), running, pick)
    graded, opponent = load_policies([policy, against], game, goal, time_limit, MAX_TABLE_GOAL)
    return Grade(graded, opponent, progress, tolerance)
