"""dicewise grade"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.errors import InputError
from dicewise._support.hand_ins import is_a_class
from dicewise._support.outputs import check_outputs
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
    gradebook: Annotated[
        Path | None, _option(metavar="FILE", help="Save a row for each student: .csv or .xlsx.")
    ] = None,
    upload: Annotated[
        Path | None, _option(metavar="FILE", help="Save the CSV that Canvas or Moodle imports.")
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
        str, _option(metavar="NAME", help="The function to take from Python files.")
    ] = "policy",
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
    from dicewise.pig import grading
    from dicewise.pig.grading import check_gradebook_path, work_in

    outputs = {"--out": out, "--gradebook": gradebook, "--upload": upload, "--feedback": feedback}
    if policy == "optimal" or not policy or not is_a_class(Path(policy)):
        for option, path in outputs.items():
            if path:
                raise InputError(
                    f"{option} saves the grades of a folder or a zip, and {policy} is not one."
                )
        with progress("Grading") as report:
            one = partial(
                grading.grade, against=against, tolerance=tolerance, time_limit=time_limit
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
        check_outputs(files, [game, against, *work_in(Path(policy))])
    if gradebook:
        check_gradebook_path(gradebook)
    if feedback:
        _check_feedback(feedback, Path(policy))
    with progress("Grading") as report:
        work = partial(
            grading.grade_folder,
            game,
            policy,
            goal=goal,
            against=against,
            points=points,
            rule=rule,
            tolerance=tolerance,
            function=function,
            time_limit=time_limit,
            skip=files,
            progress=report,
        )
        book, stopped = so_far(work)

    def show(is_saved: bool) -> None:
        if as_json:
            print_json(book.to_json())
        elif not (files and is_saved):
            print(book)
        say(book.summary() if stopped else f"{book.roll_call()}\n\n{book.summary()}")

    saves: list[FileToSave] = [
        (out, book.save),
        (gradebook, book.save_students),
        (upload, partial(book.save_upload, assignment=assignment)),
        (None if stopped else feedback, book.save_feedback),
    ]
    deliver(saves, show, stopped)


def _check_feedback(folder: Path, students: Path) -> None:
    if folder.resolve().is_relative_to(students.resolve()):
        raise InputError(
            f"In {folder}, the pages would be taken for students' work. "
            f"Name a folder outside {students}."
        )
    if not (folder if folder.exists() else folder.parent).is_dir():
        raise InputError(f"Cannot write pages in {folder}: it is a file, or is in no folder.")
