"""A class's grades: a row for each file, a row for each student, and the files that hold them."""

import re
import statistics
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath, check_writable, open_text, replacing
from dicewise._support.tables import text_table
from dicewise._support.text import listing, plural, printable, shorten
from dicewise.classroom._checks import check_text
from dicewise.classroom._pages import write_pages
from dicewise.classroom._points import Marking
from dicewise.classroom._rows import STUDENT_COLUMNS, Student, Submission
from dicewise.classroom._upload import Rows, Sheet, csv_text, new_sheet, write_csv


@dataclass(frozen=True, slots=True)
class Gradebook:
    """A class's files and students, in order of name. It prints as the CSV of its files."""

    submissions: tuple[Submission, ...]
    students: tuple[Student, ...]
    game: str
    goals: tuple[int, ...]
    marking: Marking
    layout: str
    layout_in_words: str

    def __str__(self) -> str:
        columns = [column.name for column in fields(Submission)]
        return csv_text(columns, map(astuple, self.submissions)).removesuffix("\n")

    def save(self, path: StrPath) -> None:
        """A row for each file."""
        write_csv(path, f"{self}\n")

    def save_students(self, path: StrPath) -> None:
        """A row for each student: in Excel's format if the name ends in .xlsx, or else as CSV."""
        check_gradebook_path(path)
        rows = [[getattr(row, name) for name in STUDENT_COLUMNS] for row in self.students]
        if Path(path).suffix.lower() == ".xlsx":
            _write_excel(path, STUDENT_COLUMNS, rows)
        else:
            write_csv(path, csv_text(STUDENT_COLUMNS, rows))

    def save_upload(
        self, path: StrPath, assignment: str | None = None, sheet: StrPath | None = None
    ) -> list[str]:
        """The CSV that Canvas or Moodle imports, without the students who are to be checked.

        It is the teacher's exported `sheet` filled in, or the one at `path`, or else a new one.
        What comes back is anything that the teacher should know of it.
        """
        marked, full = [row for row in self.students if not row.check], self.marking.points
        if exported := Sheet.to_fill(path, sheet, assignment):
            text, notes = exported.fill(self.layout, marked, full)
        elif new := new_sheet(self.layout, marked, assignment or self.game.capitalize(), full):
            unknown = listing([row.label for row in marked if not row.id], "and")
            text, notes = new, [f"It leaves out {unknown}, for lack of an id."] * bool(unknown)
        else:
            how = " Give Moodle's worksheet with --sheet." * (self.layout == "moodle-groups")
            raise InputError(
                f"{path} is not written: no marked student has an id from Canvas or Moodle.{how}"
            )
        write_csv(path, text)
        return notes

    def save_feedback(self, folder: StrPath) -> None:
        """A web page for each student, and `class-summary.html`."""
        write_pages(self.students, self.marking, self.summary(), Path(folder))

    def summary(self) -> str:
        """The class as a whole."""
        marks = [row.points for row in self.students if row.points is not None]
        goals = f"goal{'s' * (len(self.goals) > 1)} {listing(self.goals, 'and')}"
        lines = [
            self.layout_in_words,
            f"Graded {len(marks):,} of {plural(len(self.students), 'student')} at "
            f"{printable(self.game)}, {goals}."
            + f" To be checked: {len(self.students) - len(marks):,}."
            * (len(marks) < len(self.students)),
            f"Marks: {self.marking}",
        ]
        if marks:
            lines.append(
                f"Mean {statistics.mean(marks):.1f}, median {statistics.median(marks):g}. "
                f"Full marks: {marks.count(self.marking.points):,}."
            )
        if slips := Counter(slip for row in self.students for slip in row.slips):
            counts = (f"{name.replace('-', ' ')} ({count})" for name, count in slips.most_common())
            lines.append(f"Slips that fit: {', '.join(counts)}.")
        return "\n".join(lines)

    def roll_call(self) -> str:
        """The students who are to be checked, and then a line for each of the rest."""
        checks = [check_text(row) for row in self.students if row.check]
        rows = [
            (shorten(printable(r.label), 30), f"{r.points:g}", r.error or shorten(r.feedback, 200))
            for r in self.students
            if not r.check
        ]
        marks = [text_table(rows, left={0, 2})] if rows else []
        return "\n\n".join(
            ["To be checked:", *checks, *["Marked:"] * bool(rows)] * bool(checks) + marks
        )

    def to_json(self) -> dict[str, object]:
        return {
            "goals": self.goals,
            "layout": self.layout,
            "rule": str(self.marking),
            "submissions": [asdict(submission) for submission in self.submissions],
            "students": [student.to_json() for student in self.students],
        }


def check_gradebook_path(path: StrPath) -> None:
    ending = Path(path).suffix.lower()
    if ending == ".xlsx":
        require_extra("documents", "openpyxl")
    elif ending not in (".csv", ".txt", ""):
        raise InputError(f"A gradebook is saved as .csv or .xlsx, not as {ending}.")
    check_writable(path)


def is_a_gradebook(path: Path) -> bool:
    """One of these, saved in the class's folder, is nobody's work."""
    with suppress(InputError, OSError, KeyError, zipfile.BadZipFile):
        if path.suffix.lower() == ".xlsx":
            with zipfile.ZipFile(path) as workbook, workbook.open("docProps/core.xml") as about:
                return b">dicewise<" in about.read(2000)
        with open_text(path) as file:
            words = " ".join(re.findall(r"\w+", file.readline(1000)))
        return words.startswith(
            (
                "file goal first second",
                "student id file loss",
                "Student ID SIS",
                "LastName FirstName ID",
                "Identifier Full name",
            )
        )
    return False


def _write_excel(path: StrPath, columns: Sequence[str], rows: Rows) -> None:
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.properties.creator = "dicewise"
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Grades", "B2"
    for row in columns, *rows:
        sheet.append([printable(cell) if isinstance(cell, str) else cell for cell in row])
    for letter, cells in zip("ABCDEFGHIJ", sheet.columns, strict=True):
        sheet.column_dimensions[letter].width = min(60, max(len(str(c.value)) for c in cells) + 2)
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # Or one that starts with "=" would be a formula.
    with replacing(path) as file:
        workbook.save(file)
