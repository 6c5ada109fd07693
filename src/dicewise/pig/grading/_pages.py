"""Feedback as web pages: one for each student, about them alone, and one for the class."""

import re
from collections.abc import Iterable
from html import escape
from itertools import count
from pathlib import Path

from dicewise._support.files import write_text, writing_to
from dicewise._support.text import printable
from dicewise.pig.grading._points import Marking
from dicewise.pig.grading._rows import Student

SUMMARY = "class-summary.html"

_STYLE = """
:root { color-scheme: light dark; }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
pre { font-size: 0.85rem; padding: 1rem; background: #8881; white-space: pre-wrap; }
table { border-collapse: collapse; }
tr { border-top: 1px solid #8884; text-align: left; vertical-align: top; }
th, td { padding: 0.3rem 0.7rem; }
"""


def write_pages(students: Iterable[Student], marking: Marking, summary: str, folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    taken, rows = {SUMMARY}, []
    for student in students:
        stem = (
            "-".join(re.findall(r"\w+", f"{student.student[:50]} {student.id or ''}"[:70].lower()))
            or "student"
        )
        names = (f"{stem}{f'-{n}' * (n > 1)}.html" for n in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        write_text(folder / name, _page(student.student, _feedback(student, marking)))
        cells = student.id, student.points, student.wrong_cells, student.error or student.feedback
        rows.append(
            f'<tr><td><a href="{name}">{_text(student.student)}</a>'
            + "".join(f"<td>{_text(cell)}" for cell in cells)
        )
    head = "<tr><th>student<th>id<th>points<th>wrong cells<th>feedback"
    body = "".join(f"<p>{_text(line)}</p>" for line in summary.split("\n"))
    write_text(folder / SUMMARY, _page("The class", f"{body}<table>{head}{''.join(rows)}</table>"))


def _feedback(student: Student, marking: Marking) -> str:
    mark = (
        "Not graded"
        if student.points is None
        else f"{student.points:g} of {marking.points:g} points"
    )
    lines = student.feedback, student.error, f"Marks: {marking}"
    return (
        f"<h2>{mark}</h2>"
        + "".join(f"<p>{_text(line)}</p>" for line in dict.fromkeys(lines) if line)
        + "".join(f"<pre>{_text(report)}</pre>" for report in student.reports)
    )


def _text(value: object) -> str:
    text = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
    return escape(printable(text, keep="\n"))


def _page(title: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{_text(title)}</title><style>{_STYLE}</style><h1>{_text(title)}</h1>{body}</html>\n"
    )
