"""Grading a class, each student on their own, into one gradebook."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from dicewise._support.errors import InputError, Interrupted
from dicewise._support.files import StrPath
from dicewise._support.hand_ins import HandIn, unpacked
from dicewise._support.owners import is_a_readme, students_of
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.grading._gradebook import Gradebook, is_a_gradebook
from dicewise.pig.grading._measures import check_goal, check_tolerance
from dicewise.pig.grading._points import Marking
from dicewise.pig.grading._rows import Student, Submission
from dicewise.pig.grading._student import Assignment, File, sum_up
from dicewise.pig.policies import Policy
from dicewise.pig.policies._function import TIME_LIMIT
from dicewise.pig.policies._load import PolicySpec, load_policies, table_goal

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
    function: str = "policy",
    time_limit: float = TIME_LIMIT,
    skip: Iterable[StrPath] = (),
    progress: Callable[[float, float], None] | None = None,
) -> Gradebook:
    """Grade each file and each student in a folder or a zip, but for the files to `skip`.

    Without a `goal`, or several, the class's goals are those that most of its students answered.
    A Python file is run, with the user's rights, in a copy of its student's work alone. A file that
    fails gets a row with the reason. On Ctrl-C, `Interrupted` has the gradebook so far.
    """
    marking = Marking(points, rule)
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
    is_open = not goals
    assignment = Assignment(
        rules=rules, function=function, time_limit=time_limit, tolerance=tolerance, marking=marking
    )
    skipped = {os.path.realpath(path) for path in skip}
    with unpacked(Path(folder)) as found:
        listed = [f for f in found.files if not (f.path and os.path.realpath(f.path) in skipped)]
        works = students_of([f for f in listed if _is_work(f)], found.repositories)
        if not works:
            raise InputError(f"There are no files to grade in {folder}.")
        everyone = [[File(hand_in, work, assignment) for hand_in in work.files] for work in works]
        students: list[Student] = []
        rows: list[Submission] = []

        def book() -> Gradebook:
            owned = {hand_in for work in works for hand_in in work.files}
            others = (
                Submission(file=str(f.name), note="It is no student's work.")
                for f in listed
                if f not in owned
            )
            order = {str(hand_in.name): number for number, hand_in in enumerate(listed)}
            in_order = sorted([*rows, *others], key=lambda row: order[row.file])
            return Gradebook(
                tuple(in_order), tuple(students), rules.name, tuple(goals or [rules.goal]), marking
            )

        try:
            for done, files in enumerate(everyone, start=1):
                for file in files:
                    file.read()
                if progress:
                    progress(done * _READING, len(everyone))
            _drop_shared_readmes(everyone)
            goals = goals or _goals_of_the_class(everyone, rules)
            for work, files in zip(works, everyone, strict=True):
                for file in files:
                    _mark(file, goals, opponent, is_open)
                student, own = sum_up(work, files, goals, marking)
                students.append(student)
                rows += own
                files.clear()
                if progress:
                    progress(len(works) * _READING + len(students) * (1 - _READING), len(works))
        except KeyboardInterrupt:
            for work in works[len(students) :]:
                stopped = "Grading was stopped before {}.".format
                owner = work.owner
                students.append(
                    Student(student=owner.student, id=owner.id, error=stopped(owner.student))
                )
                rows += [Submission(file=str(f.name), error=stopped(f.name)) for f in work.files]
            raise Interrupted(book()) from None
        return book()


def _is_work(file: HandIn) -> bool:
    return not (file.path and is_a_gradebook(file.path))


def work_in(source: Path) -> list[Path]:
    """The files that no output may replace."""
    if not source.is_dir():
        return [source]
    paths = (Path(folder, name) for folder, _, names in os.walk(source) for name in names)
    return [path for path in paths if path.is_file() and not is_a_gradebook(path)]


def _mark(
    file: File, goals: Sequence[int], opponent: Callable[[int], Policy], is_open: bool
) -> None:
    for goal in goals:
        file.mark(opponent(goal))
    if is_open and file.goals and not file.marked and not file.error:
        with suppress(InputError):  # It gets no points, but its row says how good it is.
            file.mark(opponent(max(file.goals)))


def _drop_shared_readmes(everyone: Sequence[Sequence[File]]) -> None:
    """A README that several students have word for word is the teacher's."""
    readmes = [
        (file, file.hand_in.path.read_bytes())
        for files in everyone
        for file in files
        if file.hand_in.path and file.reading.answers and is_a_readme(file.hand_in.name)
    ]
    copies = Counter(text for _, text in readmes)
    for file, text in readmes:
        if copies[text] > 1:
            file.reading.answers.clear()
            file.error = f"{file.name} is the same as other students'."


def _goals_of_the_class(everyone: Sequence[Sequence[File]], rules: Rules) -> list[int]:
    """Those that most students answered, or else the commonest. A lone "1" says nothing."""
    for file in (file for files in everyone for file in files):
        if file.program and not (file.program.function or file.program.asks_for_a_goal):
            file.run(rules.goal)
    votes = [{goal for file in files for goal in file.goals} - {1} for files in everyone]
    counts, voters = Counter(goal for own in votes for goal in own), sum(map(bool, votes))
    commonest = max(counts, key=lambda goal: (counts[goal], goal), default=rules.goal)
    goals = sorted(goal for goal in counts if 2 * counts[goal] > voters) or [commonest]
    for goal in goals:
        check_goal(load_rules(rules, goal))
    return goals
