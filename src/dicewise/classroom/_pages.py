"""Feedback as web pages: one for each student, about them alone, and one for the class."""

import re
from collections.abc import Iterable
from html import escape
from itertools import count
from pathlib import Path

from dicewise._support.files import write_text, writing_to
from dicewise._support.text import printable
from dicewise.classroom._checks import STARS, caption, how_to_settle, tables
from dicewise.classroom._points import Marking
from dicewise.classroom._rows import Student

SUMMARY = "class-summary.html"

_STYLE = """
:root { color-scheme: light dark; }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
pre { font-size: 0.85rem; padding: 1rem; background: #8881; white-space: pre-wrap; }
table { border-collapse: collapse; }
tr { border-top: 1px solid #8884; text-align: left; vertical-align: top; }
th, td { padding: 0.3rem 0.7rem; }
section { border-left: 4px solid #d97706; padding-left: 1rem; margin: 1.5rem 0; }
section div { display: flex; flex-wrap: wrap; gap: 1rem; }
figure { margin: 0; flex: 0 1 min-content; min-width: 14rem; overflow-wrap: anywhere; }
figure pre { white-space: pre; margin: 0 0 0.3rem; }
"""


def write_pages(students: Iterable[Student], marking: Marking, summary: str, folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    taken, rows, checks = {SUMMARY}, [], []
    for student in students:
        stem = (
            "-".join(re.findall(r"\w+", f"{student.student[:50]} {student.id or ''}"[:70].lower()))
            or "student"
        )
        names = (f"{stem}{f'-{n}' * (n > 1)}.html" for n in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        write_text(folder / name, _page(student.student, _feedback(student, marking)))
        link = f'<a href="{name}">{_text(student.label)}</a>'
        cells = student.id, student.points, student.wrong_cells, student.feedback
        if student.check:
            checks.append(f"<section><h3>{link}</h3>{_check(student)}</section>")
        else:
            rows.append(f"<tr><td>{link}" + "".join(f"<td>{_text(cell)}" for cell in cells))
    head = "<tr><th>student<th>id<th>points<th>wrong cells<th>feedback"
    body = "".join(f"<p>{_text(line)}</p>" for line in summary.split("\n"))
    body += f"<h2>To be checked</h2>{''.join(checks)}" * bool(checks)
    body += f"<h2>Marked</h2><table>{head}{''.join(rows)}</table>" * bool(rows)
    write_text(folder / SUMMARY, _page("The class", body))


def _check(student: Student) -> str:
    figures = (
        "<figure><pre>{}</pre><figcaption>{}</figcaption></figure>".format(
            "\n".join(rows), _text(caption(candidate))
        )
        for candidate, rows in zip(student.candidates, tables(student), strict=True)
    )
    how = f"{STARS} " * (len(student.candidates) > 1) + _text(how_to_settle(student))
    return f"<p>{_text(student.check)}</p><div>{''.join(figures)}</div><p>{how}</p>"


def _feedback(student: Student, marking: Marking) -> str:
    mark = (
        "To be checked by your teacher"
        if student.points is None
        else f"{student.points:g} of {marking.points:g} points"
    )
    lines = student.feedback, student.check, f"Marks: {marking}"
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
