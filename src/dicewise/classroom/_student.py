"""One student, in three steps: find every candidate answer, decide which counts, and grade it."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dicewise._support.errors import InputError
from dicewise._support.text import listing
from dicewise.classroom._download import HandIn
from dicewise.classroom._layouts import Work
from dicewise.classroom._points import Marking
from dicewise.classroom._rows import Candidate, Student, Submission
from dicewise.classroom._settled import Ruling
from dicewise.pig import Reading, Standing, read_file, standing_of
from dicewise.pig.grading import Grade
from dicewise.pig.policies import MAX_TABLE_GOAL, Decision, Option, Policy, Program, Running, decide

_NO_IMPORT = re.compile("ImportError|ModuleNotFoundError")
_NOT_RUN = re.compile(
    r"(?i)(.*/)?(tests?/.*|test_.*|.*_test\.py|conftest\.py|setup\.py|__init__\.py)"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment:
    """How each answer is marked. If `is_open`, the class's answers decided its goals."""

    goals: Sequence[int]
    is_open: bool
    opponent: Callable[[int], Policy]
    tolerance: float | None
    marking: Marking


@dataclass(frozen=True, slots=True)
class _Marked:
    """All that is kept of a grade, which is itself large."""

    row: Submission
    share: float
    verdict: str
    slips: tuple[str, ...]
    report: str


class Findings:
    """The candidates in a student's files. The `shared` files are the same as other students'."""

    def __init__(self, work: Work, running: Running, shared: Collection[HandIn]) -> None:
        self.work, self._shared, self._read, self._programs = work, shared, {}, {}
        for file, name in work.files.items():
            if file.path is None:
                self._read[file] = Reading.unread(
                    f"it {file.fault}.", slight="empty" in str(file.fault)
                )
            elif name.suffix.lower() != ".py":
                reading = read_file(file.path, name, MAX_TABLE_GOAL)
                self._read[file] = (
                    reading.within(standing=Standing.QUOTED) if file in shared else reading
                )
            elif len(work.files) == 1 or not _NOT_RUN.fullmatch(str(name)):
                self._programs[file] = Program(work.paths | {name: file.path}, name, running)

    def goals(self) -> set[int]:
        """Those that it answers without being told one."""
        readings = [*self._read.values()]
        readings += [own.read(None) for own in self._programs.values() if not own.needs_a_goal]
        return {goal for reading in readings for goal in reading.goals}

    def in_file(self, file: HandIn, goal: int) -> Reading:
        reading = self._read.get(file, Reading())
        if program := self._programs.get(file):
            name = self.work.files[file]
            # One that others have too may be the teacher's, and never stands in for their own.
            standing = Standing.README if file in self._shared else Standing.HANDED_IN
            reading = program.read(goal).within(standing=max(standing, standing_of(name)))
            others = (own for own in self._programs.values() if own is not program)
            if any(name.stem in other.outline.imports for other in others):
                # A module's variables are there for its importer, and so may its imports be.
                reading = Reading(
                    [c for c in reading.candidates if c.standing < Standing.LEFT_OVER],
                    [d for d in reading.doubts if not (d.slight or _NO_IMPORT.search(d.reason))],
                )
        return reading.named(str(file.name))

    def in_all(self, goal: int) -> Reading:
        return sum((self.in_file(file, goal) for file in self.work.files), Reading())


class Marker:
    """Grades what was found, and sums it up."""

    def __init__(self, findings: Findings, assignment: Assignment) -> None:
        self._findings, self._work, self._assignment = findings, findings.work, assignment
        self._marked: dict[tuple[str, str], _Marked] = {}
        self._decisions = {g: self._decide(findings.in_all(g), g) for g in assignment.goals}

    def _decide(self, reading: Reading, goal: int) -> Decision:
        try:
            return decide(reading, self._assignment.opponent(goal).rules)
        except InputError as error:
            return Decision([], None, str(error))

    def _grade(self, option: Option) -> _Marked:
        if (key := (option.file, option.digest)) not in self._marked:
            assignment, goal = self._assignment, option.policy.rules.goal
            grade = Grade(option.policy, assignment.opponent(goal), tolerance=assignment.tolerance)
            row = Submission(
                file=option.file,
                goal=goal,
                first=grade.first,
                second=grade.second,
                best_response_first=grade.best_response.first,
                best_response_second=grade.best_response.second,
                loss=grade.loss,
                wrong_cells=grade.wrong_cells,
                costliest_mistake=next(map(str, grade.mistakes(1)), None),
            )
            slips = tuple(slip.name for slip in grade.slips)
            share = assignment.marking.share(grade)
            self._marked[key] = _Marked(row, share, _verdict(grade), slips, grade.report())
        return self._marked[key]

    def student(self, ruling: Ruling | None, numbers: Sequence[int]) -> Student:
        """The candidates with these `numbers` are added to the teacher's `ruling`."""
        work, marking, goals = self._work, self._assignment.marking, len(self._decisions)
        options = [option for decision in self._decisions.values() for option in decision.options]
        for number in numbers:
            if not (ruling and 1 <= number <= len(options)):
                raise InputError(f"{work.label} has no candidate {number}. --mark gives any mark.")
            ruling.picks[str(options[number - 1].policy.rules.goal)] = options[number - 1].digest
        counted, reasons, missing = {}, {}, []
        for goal, decision in self._decisions.items():
            pick = ruling and ruling.picks.get(str(goal))
            if chosen := next((o for o in decision.options if o.digest == pick), decision.chosen):
                counted[goal] = self._grade(chosen)
            elif not decision.options and (
                pick is None and self._has_only_these_goals(decision, ruling)
            ):
                missing.append(goal)
            else:
                reasons[goal] = str(decision.reason)
        row = Student(student=work.student, label=work.label, id=work.id, late=work.late)
        if ruling and ruling.share is not None:
            points = round(ruling.share * marking.points, 2)
            return replace(row, points=points, feedback="Marked by the teacher.")
        if reasons:
            check = " ".join(dict.fromkeys(reasons.values()))
            candidates = tuple(
                self._candidate(number, option)
                for number, option in enumerate(options, start=1)
                if option.policy.rules.goal in reasons
            )
            return replace(
                row, check=check, candidates=candidates, error=None if candidates else check
            )
        error = f"There is no answer for goal {listing(missing)}." if missing else None
        feedback = [f"Goal {g}: " * (goals > 1) + marked.verdict for g, marked in counted.items()]
        marks = counted.values()
        return replace(
            row,
            file="; ".join(dict.fromkeys(marked.row.file for marked in marks)),
            loss=max(marked.row.loss or 0.0 for marked in marks),
            wrong_cells=sum(marked.row.wrong_cells or 0 for marked in marks),
            points=marking.points_for(sum(marked.share for marked in marks) / goals),
            feedback=" ".join([*feedback, *filter(None, [error])]),
            error=error,
            slips=tuple(dict.fromkeys(slip for marked in marks for slip in marked.slips)),
            reports=tuple(marked.report for marked in marks),
        )

    def _has_only_these_goals(self, blank: Decision, ruling: Ruling | None) -> bool:
        """Whether a goal with no answer was plainly left out, and so gets no points."""
        if not any(decision.options for decision in self._decisions.values()):
            return False
        found = {own for goal in self._decisions for own in self._findings.in_all(goal).goals}
        return bool(ruling) or (blank.is_blank and found <= self._decisions.keys())

    def _candidate(self, number: int, option: Option) -> Candidate:
        marked = self._grade(option)
        return Candidate(
            number=number,
            place=str(option),
            goal=option.policy.rules.goal,
            wrong_cells=marked.row.wrong_cells or 0,
            points=self._assignment.marking.points_for(marked.share / len(self._decisions)),
            hold=tuple(map(tuple, option.policy.hold.tolist())),
        )

    def rows(self, student: Student) -> list[Submission]:
        """Each file by itself."""
        rows = [
            Submission(file=str(f.name), note="A later file replaces it.")
            for f in self._work.replaced
        ]
        for file in self._work.files:
            readings = {goal: self._findings.in_file(file, goal) for goal in self._decisions}
            decisions = [self._decide(reading, goal) for goal, reading in readings.items()]
            reading = readings[max(readings)]
            reason = next((d.reason for d in decisions if d.options), decisions[0].reason)
            if self._assignment.is_open and reading.goals and not any(d.options for d in decisions):
                with suppress(InputError):  # It gets no points, but its row says how good it is.
                    decisions = [self._decide(reading, reading.goals[-1])]
            if chosen := [self._grade(d.chosen).row for d in decisions if d.chosen]:
                rows += chosen
            elif not (reading.candidates or reading.doubts):
                rows.append(Submission(file=str(file.name), note="It is not an answer by itself."))
            else:
                fault, note = (reason, None) if student.check or student.error else (None, reason)
                rows.append(Submission(file=str(file.name), error=fault, note=note))
        return rows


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
