"""Reading and grading one student's files, and summing them up in one row."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from dicewise._support.errors import DicewiseError, InputError, MissingExtraError
from dicewise._support.hand_ins import HandIn, own_copy
from dicewise._support.owners import Work, is_a_readme
from dicewise._support.text import listing
from dicewise.pig._answers._answer import Reading
from dicewise.pig._answers._files import read_file
from dicewise.pig._answers._program import Outline, outline, run_program
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.grading._grade import Grade
from dicewise.pig.grading._points import Marking
from dicewise.pig.grading._rows import Student, Submission
from dicewise.pig.policies import Policy
from dicewise.pig.policies._function import SubprocessPolicy
from dicewise.pig.policies._load import blaming, policy_in, wrong_goal
from dicewise.pig.policies._policy import MAX_TABLE_GOAL


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment:
    """How each file is read and marked."""

    rules: Rules
    function: str
    time_limit: float
    tolerance: float | None
    marking: Marking


@dataclass(frozen=True, slots=True)
class Marked:
    """All that is kept of a grade, which is itself large."""

    row: Submission
    share: float
    choices: bytes
    verdict: str
    slips: tuple[str, ...]
    report: str


@dataclass(slots=True)
class File:
    """A hand-in, and what has been found in it so far."""

    hand_in: HandIn
    work: Work
    assignment: Assignment
    reading: Reading = field(default_factory=Reading)
    program: Outline | None = None
    has_run: set[int | None] = field(default_factory=set)
    marked: dict[int, Marked] = field(default_factory=dict)
    error: str | None = None

    @property
    def name(self) -> str:
        return str(self.hand_in.name)

    @property
    def goals(self) -> set[int]:
        """Those that it says it is for."""
        own = self.program and self.program.function and self.program.goal
        return {*self.reading.answers, *([own] if own else [])}

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except MissingExtraError:
            raise  # That is for the teacher to mend, and no student should lose marks by it.
        except DicewiseError as error:
            self.error = self.error or str(error)

    def read(self) -> None:
        """A program is only looked at: it may need to be told the goal."""
        if (path := self.hand_in.path) is None:
            self.error = f"{self.name} {self.hand_in.fault}."
        elif self.hand_in.name.suffix.lower() == ".py":
            self.program = outline(path, self.assignment.function)
        else:
            with self._noting_errors(), blaming(self.name, path):
                self.reading = read_file(path, MAX_TABLE_GOAL)

    def run(self, goal: int) -> None:
        """Run it as a script, unless that has been done and would give nothing new."""
        if not self.program or goal in self.reading.answers:
            return
        if (asked := goal if self.program.asks_for_a_goal else None) not in self.has_run:
            self.has_run.add(asked)
            with self._noting_errors(), blaming(self.name), self._copy() as path:
                seconds = self.assignment.time_limit
                self.reading.extend(run_program(path, asked, MAX_TABLE_GOAL, seconds, alone=True))

    def mark(self, opponent: Policy) -> None:
        rules, program = opponent.rules, self.program
        if program and program.function and program.goal in (None, rules.goal):
            with self._noting_errors(), self._copy() as path:
                spec, seconds = f"{path}:{program.function}", self.assignment.time_limit
                with closing(SubprocessPolicy(spec, rules, seconds, self.name)) as policy:
                    self._keep(policy, opponent)
            return
        self.run(rules.goal)
        if rules.goal in self.reading.answers:
            with self._noting_errors():
                self._keep(policy_in(self.name, self.reading, rules), opponent)

    @contextmanager
    def _copy(self) -> Iterator[Path]:
        with own_copy(self.work.files, self.hand_in) as path:
            try:
                yield path
            except InputError as error:
                raise InputError(str(error).replace(str(path), self.name)) from None

    def _keep(self, policy: Policy, opponent: Policy) -> None:
        grade = Grade(policy, opponent, tolerance=self.assignment.tolerance)
        row = Submission(
            file=self.name,
            goal=grade.rules.goal,
            first=grade.first,
            second=grade.second,
            best_response_first=grade.best_response.first,
            best_response_second=grade.best_response.second,
            loss=grade.loss,
            wrong_cells=grade.wrong_cells,
            costliest_mistake=next(map(str, grade.mistakes(1)), None),
        )
        verdict = _verdict(grade)
        if grade.rules.goal in self.reading.repeated:
            verdict += f" {self.name} has different tables for this goal, and the last counts."
        slips = tuple(slip.name for slip in grade.slips)
        share = self.assignment.marking.share(grade)
        self.marked[grade.rules.goal] = Marked(
            row, share, policy.hold.tobytes(), verdict, slips, grade.report()
        )

    def why_not(self, goals: Sequence[int]) -> str:
        if not self.goals or self.goals & set(goals):
            return self.error or f"{self.name} has no answer in it."
        if self.reading.answers and len(goals) == 1:
            rules = load_rules(self.assignment.rules, goals[0])
            return f"{self.name}: {wrong_goal(self.reading, rules)}"
        own = listing(sorted(self.goals), "and")
        return f"{self.name} is for the wrong goal: {own}, not {listing(goals)}."


def _verdict(grade: Grade) -> str:
    wrong = [cell for cell in grade.cells if not cell.tie]
    words = ["Every cell is right."]
    if wrong:
        worst = max(wrong, key=lambda cell: abs(cell.roll - cell.hold))
        words = [
            f"Wrong cells: {len(wrong):,} of {grade.rules.goal**2:,}. At score {worst.score} "
            f"against {worst.opponent}, you hold at {worst.given}, and should at {worst.right}."
        ]
    if grade.values:
        words.append(" ".join(str(grade.values).split("\n")))
    lead = "Likely slip: " if len(grade.slips) == 1 else "Possible slip: "
    return " ".join([*words, *(f"{lead}{slip}" for slip in grade.slips)])


def sum_up(
    work: Work, files: Sequence[File], goals: Sequence[int], marking: Marking
) -> tuple[Student, list[Submission]]:
    """At each goal, the best of the student's answers counts."""
    best, feedback, missing = [], [], []
    for goal in goals:
        graded = [file for file in files if goal in file.marked]
        # A README may quote the assignment's own example.
        graded = [file for file in graded if not is_a_readme(file.hand_in.name)] or graded
        answers = sorted((file.marked[goal] for file in graded), key=lambda answer: -answer.share)
        if not answers:
            missing.append(goal)
            continue
        best.append(answers[0])
        feedback.append(f"Goal {goal}: " * (len(goals) > 1) + answers[0].verdict)
        if len({answer.choices for answer in answers}) > 1 or answers[0].share > answers[-1].share:
            each = (f"{a.row.file} gets {a.share:.0%}" for a in answers)
            feedback.append(f"Your files disagree: {listing(each, 'and')}. The best counts.")
    error = None
    if missing:
        likeliest = sorted(files, key=lambda file: (not file.goals, is_a_readme(file.hand_in.name)))
        reasons = [file.why_not(goals) for file in likeliest if not file.marked.keys() & set(goals)]
        error = " ".join(
            [f"There is no answer for goal {listing(missing)}."] * bool(best) + reasons[:3]
        )
        feedback.append(error)
    student = Student(
        student=work.owner.student,
        id=work.owner.id,
        file="; ".join(dict.fromkeys(answer.row.file for answer in best)) or None,
        loss=max((answer.row.loss or 0.0 for answer in best), default=None),
        wrong_cells=sum(answer.row.wrong_cells or 0 for answer in best) if best else None,
        points=_rounded(marking.points, sum(answer.share for answer in best) / len(goals)),
        feedback=" ".join(feedback),
        error=error,
        late=work.late,
        slips=tuple(dict.fromkeys(slip for answer in best for slip in answer.slips)),
        system=work.owner.system,
        reports=tuple(answer.report for answer in best),
    )
    rows = []
    for file in files:
        rows += [answer.row for answer in file.marked.values()]
        if not file.marked:
            reason = file.why_not(goals)
            fault, note = (reason, None) if missing else (None, reason)
            rows.append(Submission(file=file.name, error=fault, note=note))
    return student, rows


def _rounded(points: float, share: float) -> float:
    """Only a right answer gets full marks."""
    return (
        points if share == 1 else max(0.0, min(round(points * share, 2), round(points - 0.01, 2)))
    )
