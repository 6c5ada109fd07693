"""Grading a class, each student on their own, into one gradebook."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from dicewise._support.errors import InputError, Interrupted
from dicewise._support.files import MEGABYTE, StrPath
from dicewise.classroom._download import HandIn, unpacked
from dicewise.classroom._gradebook import Gradebook, is_a_gradebook
from dicewise.classroom._layouts import Work, roster_of
from dicewise.classroom._points import Marking
from dicewise.classroom._rows import Student, Submission
from dicewise.classroom._settled import Settled
from dicewise.classroom._student import Assignment, Findings, Marker
from dicewise.pig import Rules, Standing, standing_of
from dicewise.pig.grading import check_goal, check_tolerance
from dicewise.pig.policies import (
    TIME_LIMIT,
    Policy,
    PolicySpec,
    Running,
    find_python,
    load_policies,
    table_goal,
)

_READING = 0.25  # Its share of the progress bar.


def grade_folder(
    game: StrPath | Rules,
    folder: StrPath,
    *,
    goal: int | Iterable[int] | None = None,
    against: PolicySpec = "optimal",
    points: float = 100,
    rule: str = "cells",
    tolerance: float | None = None,
    layout: str | None = None,
    pick: Mapping[str, int | Iterable[int]] | None = None,
    mark: Mapping[str, float] | None = None,
    settled: StrPath | None = None,
    function: str = "policy",
    python: str | None = None,
    time_limit: float = TIME_LIMIT,
    skip: Iterable[StrPath] = (),
    progress: Callable[[float, float], None] | None = None,
) -> Gradebook:
    """Grade each file and each student in a folder or a zip, but for the files to `skip`.

    Without a `goal`, or several, the class's goals are those that most of its students answered.
    A student has points, or a reason to check. To settle one, `pick` a candidate's number or give a
    `mark`, by their name or id. That is kept in the file `settled`, by default beside the class.
    A Python file is run, with the user's rights, in a copy of its student's work alone. On Ctrl-C,
    `Interrupted` has the gradebook so far.
    """
    marking, source = Marking(points, rule), Path(folder)
    running = Running(function=function, seconds=time_limit, python=find_python(python))
    check_tolerance(tolerance)
    goals = sorted(set(goal)) if isinstance(goal, Iterable) else [] if goal is None else [goal]

    @cache
    def opponent(goal: int | None) -> Policy:
        (policy,) = load_policies([against], game, goal, time_limit)
        check_goal(policy.rules)
        policy.rolls_on(0)  # A user's function fails here, if it is going to.
        return policy

    # A fault in the game or the opponent is the teacher's, and must not be laid on every student.
    rules = [opponent(goal) for goal in goals][-1].rules if goals else opponent(None).rules
    if not goals and (isinstance(game, Rules) or table_goal(against)):
        goals = [rules.goal]
    is_open, kept_in = not goals, Path(settled or f"{source.resolve()}.settled.json")
    skipped = {os.path.realpath(path) for path in (*skip, kept_in)}
    with unpacked(source) as found:
        listed = [f for f in found.files if not (f.path and os.path.realpath(f.path) in skipped)]
        handed_in = [f for f in listed if not (f.path and is_a_gradebook(f.path))]
        if not handed_in:
            raise InputError(f"There are no files to grade in {folder}.")
        roster = roster_of(handed_in, found.repositories, found.title, layout)
        works, shared = roster.works, _shared(roster.works)
        rulings = Settled(kept_in, works, pick or {}, mark or {}, points)
        students: list[Student] = []
        rows: list[Submission] = []

        def gradebook() -> Gradebook:
            order = {str(hand_in.name): number for number, hand_in in enumerate(listed)}
            others = order.keys() - {row.file for row in rows}
            every = [*rows, *(Submission(file=f, note="It is no student's work.") for f in others)]
            return Gradebook(
                tuple(sorted(every, key=lambda row: order[row.file])),
                tuple(students),
                rules.name,
                tuple(goals or [rules.goal]),
                marking,
                roster.layout,
                str(roster),
            )

        try:
            everyone, votes = [], []
            for work in works:
                everyone.append(Findings(work, running, shared))
                votes += [everyone[-1].goals() - {1}] if is_open else []  # A lone "1" says nothing.
                if progress:
                    progress(len(everyone) * _READING, len(works))
            goals = goals or _goals_of_the_class(votes, rules.goal)
            for own in goals:
                opponent(own)
            assignment = Assignment(
                goals=goals,
                is_open=is_open,
                opponent=opponent,
                tolerance=tolerance,
                marking=marking,
            )
            for work in works:
                marker = Marker(everyone.pop(0), assignment)
                student = marker.student(rulings.ruling(work), rulings.numbers.get(work.label, ()))
                rows += marker.rows(student)
                students.append(student)
                if progress:
                    progress(len(works) * _READING + len(students) * (1 - _READING), len(works))
        except KeyboardInterrupt:
            for work in works[len(students) :]:
                why = f"Grading was stopped before {work.label}."
                students.append(
                    Student(
                        student=work.student, label=work.label, id=work.id, error=why, check=why
                    )
                )
                rows += [
                    Submission(file=str(f.name), error=why) for f in [*work.files, *work.replaced]
                ]
            raise Interrupted(gradebook()) from None
        rulings.save()
        return gradebook()


def work_in(source: Path) -> list[Path]:
    """The files that no output may replace."""
    if not source.is_dir():
        return [source]
    paths = (Path(folder, name) for folder, _, names in os.walk(source) for name in names)
    return [path for path in paths if path.is_file() and not is_a_gradebook(path)]


def _shared(works: Sequence[Work]) -> set[HandIn]:
    """The READMEs and programs that several students have word for word."""
    copies = defaultdict(list)
    for file, name in (own for work in works for own in work.files.items()):
        if file.path and (name.suffix.lower() == ".py" or standing_of(name) == Standing.README):
            with suppress(OSError), file.path.open("rb") as content:
                copies[content.read(MEGABYTE)].append(file)
    return {file for files in copies.values() if len(files) > 1 for file in files}


def _goals_of_the_class(votes: Sequence[set[int]], usual: int) -> list[int]:
    """Those that most students answered, or else the commonest."""
    counts, voters = Counter(goal for own in votes for goal in own), sum(map(bool, votes))
    commonest = max(counts, key=lambda goal: (counts[goal], goal), default=usual)
    return sorted(goal for goal in counts if 2 * counts[goal] > voters) or [commonest]
