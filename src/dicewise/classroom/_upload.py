"""The CSV that Canvas or Moodle imports: the teacher's own export filled in, or a new one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, read_text, write_text
from dicewise._support.text import listing, quoted, spreadsheet_text
from dicewise.classroom._rows import Student

Rows = Iterable[Sequence[object]]

_CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_MOODLE_COLUMNS = ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"]
_ASSIGNMENT = re.compile(r"(.+) \(\d+\)")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_MARK = re.compile(r"\d{1,9}([.,]\d+)?")
_TIME = re.compile(r"-|.*\d[:h.]\d\d.*")


def csv_text(columns: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(columns)
    # Quoted text stays in one cell even where a spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(
        [spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in rows
    )
    return text.getvalue()


def write_csv(path: StrPath, text: str) -> None:
    # Excel needs the byte-order mark to read accents, and some scripts trip over it.
    write_text(path, text if text.isascii() else "\ufeff" + text)


def new_sheet(layout: str, students: Sequence[Student], title: str, full: float) -> str | None:
    """None if nobody has an id from Canvas or Moodle."""
    known = [row for row in students if row.id]
    if known and layout.startswith("canvas"):
        rows = [(row.student, row.id, "", "", "", row.points) for row in known]
        possible = ("Points Possible", "", "", "", "", full)
        return csv_text([*_CANVAS_COLUMNS, spreadsheet_text(title)], [possible, *rows])
    if known and layout == "moodle":
        # Moodle leaves alone a grade that was changed after this time.
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        sheet = [(f"Participant {r.id}", r.student, r.points, now, r.feedback) for r in known]
        return csv_text(_MOODLE_COLUMNS, sheet)
    return None


class Sheet:
    """Canvas's exported gradebook, or Moodle's grading worksheet in any language."""

    def __init__(self, path: StrPath, assignment: str | None = None) -> None:
        self._path, (self._rows, self._separator) = path, _read(path)
        header, *body = self._rows or [[]]
        self._body = [row for row in body if len(row) == len(header)]
        names = list(map(_letters, header))
        possible = [row for row in self._body if "pointspossible" in map(_letters, row)]
        self._is_canvas = bool(possible) and "id" in names
        if self._is_canvas:
            self._id, self._mark = names.index("id"), self._column_of(assignment)
            self._limit = possible[0][self._mark].strip()
        else:
            self._id, self._mark = 0, self._column_of_grades()
            self._limit = self._body[0][self._mark + 1]
        if not _MARK.fullmatch(self._limit) or not _number(self._limit):
            raise InputError(f"{path} gives no points possible for {quoted(header[self._mark])}.")

    @classmethod
    def to_fill(
        cls, upload: StrPath, sheet: StrPath | None, assignment: str | None
    ) -> "Sheet | None":
        """The `sheet`, or else the `upload` itself, if it is a table that is not dicewise's."""
        if sheet is None and Path(upload).is_file():
            header, *body = _read(upload)[0] or [[]]
            is_new = header[:-1] == _CANVAS_COLUMNS and not _ASSIGNMENT.fullmatch(header[-1])
            if body and len(header) > 2 and not is_new and header != _MOODLE_COLUMNS:
                sheet = upload
        return None if sheet is None else cls(sheet, assignment)

    def _column_of(self, assignment: str | None) -> int:
        header = [cell.strip() for cell in self._rows[0]]
        titles = {n: m[1] for n, cell in enumerate(header) if (m := _ASSIGNMENT.fullmatch(cell))}
        wanted = (assignment or "").strip().casefold()
        found = [n for n in titles if wanted in ("", titles[n].casefold(), header[n].casefold())]
        if len(found) != 1:
            known = listing([quoted(header[n]) for n in found or titles][:30]) or "it has none"
            raise InputError(f"Say which assignment of {self._path} with --assignment: {known}.")
        return found[0]

    def _column_of_grades(self) -> int:
        """The grades come just before the maximum grade, which is the same for everyone."""
        columns = list(zip(*self._body, strict=True))
        found = [
            n
            for n in range(1, len(columns) - 1)
            if all(not cell or _MARK.fullmatch(cell) for cell in columns[n])
            and len(set(columns[n + 1])) == 1
            and _MARK.fullmatch(columns[n + 1][0])
        ]
        if not found or not all(map(_PARTICIPANT.fullmatch, columns[0])):
            raise InputError(
                f"{self._path} is neither a gradebook from Canvas, with an ID column and Points "
                "Possible, nor a grading worksheet from Moodle, with a maximum grade. Give it as "
                "it was exported, with its header first."
            )
        return found[-1]  # A student's own details come before it.

    def fill(self, layout: str, students: Sequence[Student], full: float) -> tuple[str, list[str]]:
        """The CSV with each mark scaled to the sheet's maximum, and what to tell the teacher."""
        if not layout.startswith("canvas" if self._is_canvas else "moodle"):
            system = "Canvas" if self._is_canvas else "Moodle"
            raise InputError(f"{self._path} is from {system}, but the class's layout is {layout}.")
        limit, absent = _number(self._limit), []
        # The last column has the time of marking, unless comments are switched on.
        has_comments = not (self._is_canvas or all(_TIME.fullmatch(r[-1]) for r in self._body))
        has_comments |= "comment" in self._rows[0][-1].lower() and not self._is_canvas
        for student in students:
            assert student.points is not None
            rows = self._rows_of(student)
            absent += [] if rows else [student.label]
            mark = f"{min(limit, round(student.points * limit / full, 2)):.2f}"
            for row in rows:
                row[self._mark] = mark.replace(".", ",") if "," in self._limit else mark
                row[-1] = student.feedback if has_comments else row[-1]
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator, lineterminator="\n").writerows(self._rows)
        notes = [f"The marks in it are scaled to its maximum of {limit:g}."] * (limit != full)
        notes += [f"It has no row for {listing(absent, 'and')}."] * bool(absent)
        return text.getvalue(), notes

    def _rows_of(self, student: Student) -> list[list[str]]:
        if self._is_canvas:
            return [
                row for row in self._body if row[self._id].strip().removesuffix(".0") == student.id
            ]
        name = _letters(student.student)
        # A group's number may be some participant's too, so the name must fit as well.
        own = [
            row
            for row in self._body
            if re.sub(r"\D", "", row[0]) == student.id
            and any(
                cell and cell in name for cell in map(_letters, (re.sub(r"\d", "", row[0]), row[1]))
            )
        ]
        is_unique = student.label == student.student
        group = [row for row in self._body if name in map(_letters, row[2 : self._mark])]
        return own or group * is_unique


def _read(path: StrPath) -> tuple[list[list[str]], str]:
    text = read_text(path, megabytes=30)
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text), delimiter=separator)
    try:
        return list(filter(any, rows)), separator
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as CSV: {error}.") from None


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
