"""Grading a folder of submissions, each on its own, into one table."""

import csv
import io
from collections.abc import Callable, Iterable
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path

from dicewise._errors import DicewiseError, InputError
from dicewise._files import StrPath, write_text
from dicewise._text import spreadsheet_text
from dicewise.pig._rules import Rules
from dicewise.pig.grading._grade import Grade, check_goal
from dicewise.pig.policies._function import TIME_LIMIT
from dicewise.pig.policies._load import PolicySpec, load_policies, table_goal

MAX_SUBMISSIONS = 10_000

_CLUTTER = {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    """One row of a gradebook: its figures, or else the `error` that kept it from being graded."""

    file: str
    goal: int | None = None
    first: float | None = None
    second: float | None = None
    best_response_first: float | None = None
    best_response_second: float | None = None
    loss: float | None = None
    wrong_cells: int | None = None
    costliest_mistake: str | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Gradebook:
    """A folder's submissions, in order of name. It prints as CSV."""

    submissions: tuple[Submission, ...]

    def __str__(self) -> str:
        text = io.StringIO()
        text.write(",".join(column.name for column in fields(Submission)) + "\n")
        # Quoted text stays in one cell even where a spreadsheet splits at semicolons.
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        for row in map(astuple, self.submissions):
            writer.writerow(spreadsheet_text(c) if isinstance(c, str) else c for c in row)
        return text.getvalue().removesuffix("\n")

    def save(self, path: StrPath) -> None:
        text = f"{self}\n"
        # Excel needs the byte-order mark to read accents, and some scripts trip over it.
        write_text(path, text if text.isascii() else "\ufeff" + text)

    def to_json(self) -> dict[str, object]:
        return {"submissions": [asdict(submission) for submission in self.submissions]}


def grade_folder(
    game: StrPath | Rules,
    folder: StrPath,
    *,
    goal: int | None = None,
    against: PolicySpec = "optimal",
    function: str = "policy",
    time_limit: float = TIME_LIMIT,
    skip: Iterable[StrPath] = (),
    progress: Callable[[float, float], None] | None = None,
) -> Gradebook:
    """Grade each file in `folder`, and in the folders directly inside it, but for those to `skip`.

    A Python file is run, with the user's rights, and its `function` is the policy. Any other file
    is read as a table. A submission that fails gets a row with the reason.
    """
    # A fault in the game or the opponent is the teacher's, and must not be laid on every student.
    (opponent,) = load_policies([against], game, goal, time_limit)
    check_goal(opponent.rules)
    opponent.decisions  # noqa: B018 - a user's function fails here, if it is going to
    if goal is not None or isinstance(game, Rules) or table_goal(against):
        game, goal, against = opponent.rules, None, opponent
    files = _files_in(Path(folder), {Path(path).resolve() for path in skip})
    rows = []
    for path in files:
        name = path.relative_to(folder).as_posix()
        spec = f"{path}:{function}" if path.suffix.lower() == ".py" else path
        try:
            rows.append(_row(name, Grade(*load_policies([spec, against], game, None, time_limit))))
        except DicewiseError as error:
            rows.append(Submission(file=name, error=str(error).replace(str(path), name)))
        if progress:
            progress(len(rows), len(files))
    return Gradebook(tuple(rows))


def _files_in(folder: Path, skip: set[Path]) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    files = [
        path
        for path in sorted([*folder.glob("*"), *folder.glob("*/*")])
        if not any(p.startswith(".") or p in _CLUTTER for p in path.relative_to(folder).parts)
        and path.is_file()
        and path.resolve() not in skip
    ]
    if not files:
        raise InputError(f"There are no files to grade in {folder}.")
    if len(files) > MAX_SUBMISSIONS:
        raise InputError(f"{folder} has {len(files):,} files; the limit is {MAX_SUBMISSIONS:,}.")
    return files


def _row(name: str, grade: Grade) -> Submission:
    return Submission(
        file=name,
        goal=grade.rules.goal,
        first=grade.first,
        second=grade.second,
        best_response_first=grade.best_response.first,
        best_response_second=grade.best_response.second,
        loss=grade.loss,
        wrong_cells=grade.wrong_cells,
        costliest_mistake=next(map(str, grade.mistakes(1)), None),
    )
