"""dicewise grade"""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dicewise._common.outputs import check_outputs
from dicewise._support.errors import InputError
from dicewise.cli._options import Json, MemoryLimit, PigGame
from dicewise.cli._output import print_json, progress, say
from dicewise.cli._results import FileToSave, deliver, so_far
from dicewise.pig.policies import TIME_LIMIT

_option = partial(typer.Option, rich_help_panel="A class")


def command(
    game: PigGame,
    policy: Annotated[
        str,
        typer.Argument(
            metavar="POLICY",
            help="A file with a hold table, a policy or values; FILE.py or FILE.py:NAME; optimal, "
            "hold-at-N or keep-pace; or a class, as a folder or a zip.",
        ),
    ],
    against: Annotated[str, typer.Option(metavar="POLICY", help="The opponent.")] = "optimal",
    goal: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="The goal to grade at. May be repeated."),
    ] = None,
    mistakes: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many mistakes to list.")
    ] = 10,
    tolerance: Annotated[
        float | None,
        typer.Option(metavar="X", help="How far a value may be off: 0.001, or its rounding."),
    ] = None,
    pick: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[STUDENT=]N", help="The candidate that counts, where the answer is in doubt."
        ),
    ] = None,
    mark: Annotated[
        list[str] | None, _option(metavar="STUDENT=POINTS", help="Give a mark yourself.")
    ] = None,
    settled: Annotated[
        Path | None,
        _option(metavar="FILE", help="Where picks and marks are kept: CLASS.settled.json."),
    ] = None,
    layout: Annotated[
        str | None,
        _option(
            metavar="NAME",
            help="How the files are named: canvas, canvas-anonymous, canvas-quiz, moodle, "
            "moodle-groups, github, plain or one.",
        ),
    ] = None,
    gradebook: Annotated[
        Path | None, _option(metavar="FILE", help="Save a row for each student: .csv or .xlsx.")
    ] = None,
    upload: Annotated[
        Path | None, _option(metavar="FILE", help="Save the CSV that Canvas or Moodle imports.")
    ] = None,
    sheet: Annotated[
        Path | None,
        _option(metavar="FILE", help="Your export from Canvas or Moodle, for --upload to fill in."),
    ] = None,
    assignment: Annotated[
        str | None, _option(metavar="NAME", help="The assignment's name in Canvas, for --upload.")
    ] = None,
    feedback: Annotated[
        Path | None,
        _option(metavar="FOLDER", help="Save a page for each student, and one for the class."),
    ] = None,
    out: Annotated[
        Path | None, _option("--out", "--csv", metavar="FILE", help="Save a row for each file.")
    ] = None,
    points: Annotated[float, _option(metavar="N", help="Full marks.")] = 100,
    rule: Annotated[
        str, _option(metavar="NAME", help="What earns points: cells, exact, loss or loss:LIMIT.")
    ] = "cells",
    function: Annotated[
        str, typer.Option(metavar="NAME", help="The function to take from Python files.")
    ] = "policy",
    python: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The Python that runs programs, with their packages."),
    ] = None,
    time_limit: Annotated[
        float,
        typer.Option(
            min=0.001,
            max=86_400,
            metavar="S",
            help="Seconds for a Python program to run, or a function to answer for all states.",
        ),
    ] = TIME_LIMIT,
    memory_limit: MemoryLimit = None,
    as_json: Json = False,
) -> None:
    """Grade an answer or a whole class: the exact chances, the wrong cells and the likely slip.

    Without --goal, a hold table's size is the goal. A Python file runs with your rights.
    """
    from dicewise import classroom
    from dicewise.pig import grading

    if policy == "optimal" or not policy or not classroom.is_a_class(Path(policy)):
        outputs = {
            "--out": out,
            "--gradebook": gradebook,
            "--upload": upload,
            "--feedback": feedback,
        }
        others = {"--mark": mark, "--settled": settled, "--layout": layout, "--sheet": sheet}
        for option in (option for option, given in (outputs | others).items() if given):
            raise InputError(
                f"{option} is for the grades of a folder or a zip, and {policy} is not one."
            )
        if pick and not (len(pick) == 1 and re.fullmatch(r"\d{1,9}", pick[0])):
            raise InputError("For one file, --pick takes one candidate's number.")
        with progress("Grading") as report:
            one = partial(
                grading.grade,
                against=against,
                tolerance=tolerance,
                pick=int(pick[0]) if pick else None,
                function=function,
                python=python,
                time_limit=time_limit,
            )
            goals = list(dict.fromkeys(goal)) if goal else [None]
            grades = [one(game, policy, goal=own, progress=report) for own in goals]
            results = [(g.to_json if as_json else g.report)(mistakes=mistakes) for g in grades]
        if as_json:
            print_json(results[0] if len(results) == 1 else {"grades": results})
        else:
            print(*results, sep="\n\n")
        return
    files = [path for path in (out, gradebook, upload) if path]
    if files:
        work_in = classroom.work_in(Path(policy))
        check_outputs(files, [game, against, settled, sheet if sheet != upload else None, *work_in])
    if gradebook:
        classroom.check_gradebook_path(gradebook)
    if upload:
        classroom.Sheet.to_fill(upload, sheet, assignment)  # A fault in it is told before the work.
    elif sheet:
        raise InputError("--sheet is filled in and saved as the file that --upload names.")
    picks: dict[str, list[int]] = {}
    for name, numbers in _by_student("--pick", pick, r"\d{1,9}(,\d{1,9})*|none", "ann=2"):
        picks.setdefault(name, []).extend(map(int, re.findall(r"\d+", numbers)))
    marks = _by_student("--mark", mark, r"\d{1,9}(\.\d+)?", "ann=85")
    if feedback:
        _check_feedback(feedback, Path(policy))
    with progress("Grading") as report:
        work = partial(
            classroom.grade_folder,
            game,
            policy,
            goal=goal,
            against=against,
            points=points,
            rule=rule,
            tolerance=tolerance,
            layout=layout,
            pick=picks,
            mark={name: float(points) for name, points in marks},
            settled=settled,
            function=function,
            python=python,
            time_limit=time_limit,
            skip=[*files, *filter(None, [sheet])],
            progress=report,
        )
        book, stopped = so_far(work)

    notes: list[str] = []

    def show(is_saved: bool) -> None:
        if as_json:
            print_json(book.to_json())
        elif not (files and is_saved):
            print(book)
        say(book.summary() if stopped else f"{book.roll_call()}\n\n{book.summary()}")
        for note in notes:
            say(f"{upload}: {note}")

    saves: list[FileToSave] = [
        (out, book.save),
        (gradebook, book.save_students),
        (upload, lambda path: notes.extend(book.save_upload(path, assignment, sheet))),
        (None if stopped else feedback, book.save_feedback),
    ]
    deliver(saves, show, stopped)


def _by_student(
    option: str, given: list[str] | None, pattern: str, example: str
) -> list[tuple[str, str]]:
    parts = [text.rpartition("=") for text in given or ()]
    if not all(name and re.fullmatch(pattern, value.strip()) for name, _, value in parts):
        raise InputError(f"For a class, {option} takes a student and a number: {option} {example}")
    return [(name, value) for name, _, value in parts]


def _check_feedback(folder: Path, students: Path) -> None:
    if folder.resolve().is_relative_to(students.resolve()):
        raise InputError(
            f"In {folder}, the pages would be taken for students' work. "
            f"Name a folder outside {students}."
        )
    if not (folder if folder.exists() else folder.parent).is_dir():
        raise InputError(f"Cannot write pages in {folder}: it is a file, or is in no folder.")
