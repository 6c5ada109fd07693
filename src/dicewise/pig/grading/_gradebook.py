"""A class's grades: a row for each file, a row for each student, and the files that hold them."""

import csv
import io
import re
import statistics
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields
from datetime import datetime
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath, check_writable, open_text, replacing, write_text
from dicewise._support.tables import text_table
from dicewise._support.text import listing, plural, printable, shorten, spreadsheet_text
from dicewise.pig.grading._pages import write_pages
from dicewise.pig.grading._points import Marking
from dicewise.pig.grading._rows import STUDENT_COLUMNS, Student, Submission

Rows = Iterable[Sequence[object]]

_CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_MOODLE_COLUMNS = ("Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments")


@dataclass(frozen=True, slots=True)
class Gradebook:
    """A class's files and students, in order of name. It prints as the CSV of its files."""

    submissions: tuple[Submission, ...]
    students: tuple[Student, ...]
    game: str
    goals: tuple[int, ...]
    marking: Marking

    def __str__(self) -> str:
        columns = [column.name for column in fields(Submission)]
        return _csv(columns, map(astuple, self.submissions)).removesuffix("\n")

    def save(self, path: StrPath) -> None:
        """A row for each file."""
        _write_csv(path, f"{self}\n")

    def save_students(self, path: StrPath) -> None:
        """A row for each student: in Excel's format if the name ends in .xlsx, or else as CSV."""
        check_gradebook_path(path)
        rows = [[getattr(row, name) for name in STUDENT_COLUMNS] for row in self.students]
        if Path(path).suffix.lower() == ".xlsx":
            _write_excel(path, STUDENT_COLUMNS, rows)
        else:
            _write_csv(path, _csv(STUDENT_COLUMNS, rows))

    def save_upload(self, path: StrPath, assignment: str | None = None) -> None:
        """The CSV that Canvas's gradebook imports, or Moodle's grading worksheet.

        A student with nothing that could be graded is left for the teacher, and not given 0.
        """
        known = [row for row in self.students if row.id and row.file]
        if canvas := [row for row in known if row.system == "canvas"]:
            title = spreadsheet_text(assignment or self.game.capitalize())
            rows = [(row.student, row.id, "", "", "", row.points) for row in canvas]
            possible = ("Points Possible", "", "", "", "", self.marking.points)
            _write_csv(path, _csv([*_CANVAS_COLUMNS, title], [possible, *rows]))
        elif moodle := [row for row in known if row.system == "moodle"]:
            # Moodle leaves alone a grade that was changed after this time.
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            sheet = [(f"Participant {r.id}", r.student, r.points, now, r.feedback) for r in moodle]
            _write_csv(path, _csv(_MOODLE_COLUMNS, sheet))
        else:
            raise InputError(
                f"{path} is not written: no graded file has an id from Canvas or Moodle."
            )

    def save_feedback(self, folder: StrPath) -> None:
        """A web page for each student, and `class-summary.html`."""
        write_pages(self.students, self.marking, self.summary(), Path(folder))

    def summary(self) -> str:
        """The class as a whole."""
        marks = [row.points for row in self.students if row.file and row.points is not None]
        goals = f"goal{'s' * (len(self.goals) > 1)} {listing(self.goals, 'and')}"
        lines = [
            f"Graded {len(marks):,} of {plural(len(self.students), 'student')} at "
            f"{printable(self.game)}, {goals}.",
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
        """A line for each student."""
        rows = (
            (
                shorten(printable(r.student), 30),
                "" if r.points is None else f"{r.points:g}",
                r.error or shorten(r.feedback, 200),
            )
            for r in self.students
        )
        return text_table(rows, left={0, 2})

    def to_json(self) -> dict[str, object]:
        return {
            "goals": self.goals,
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
                "Identifier Full name",
            )
        )
    return False


def _csv(columns: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(columns)
    # Quoted text stays in one cell even where a spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(
        [spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in rows
    )
    return text.getvalue()


def _write_csv(path: StrPath, text: str) -> None:
    # Excel needs the byte-order mark to read accents, and some scripts trip over it.
    write_text(path, text if text.isascii() else "\ufeff" + text)


def _write_excel(path: StrPath, columns: Sequence[str], rows: Rows) -> None:
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.properties.creator = "dicewise"
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Grades", "B2"
    for row in columns, *rows:
        sheet.append([printable(cell) if isinstance(cell, str) else cell for cell in row])
    for letter, cells in zip("ABCDEFGHI", sheet.columns, strict=True):
        sheet.column_dimensions[letter].width = min(60, max(len(str(c.value)) for c in cells) + 2)
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # Or one that starts with "=" would be a formula.
    with replacing(path) as file:
        workbook.save(file)
