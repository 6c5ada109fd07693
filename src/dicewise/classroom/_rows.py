"""The rows of a gradebook: one for each file, and one for each student."""

from dataclasses import asdict, dataclass, field

STUDENT_COLUMNS = (
    "student", "id", "file", "loss", "wrong_cells", "points", "feedback", "error", "late", "check",
)  # fmt: skip


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    """One file at one goal: its figures, or else the `error` that kept it from being graded.

    A file that is no answer, beside one that is, has a `note` instead.
    """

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
    note: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """An answer that the teacher may pick by its `number`, and the `points` for its goal."""

    number: int
    place: str
    goal: int
    wrong_cells: int
    points: float
    hold: tuple[tuple[int, ...], ...] = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Student:
    """Over all the class's goals: the largest `loss`, and the sum of `wrong_cells`.

    A student has `points`, or else the reason to `check`, and any `candidates`. `label` tells them
    from another of the same name. `reports` are the whole grades of the answers that counted.
    """

    student: str
    label: str
    id: str | None = None
    file: str | None = None
    loss: float | None = None
    wrong_cells: int | None = None
    points: float | None = None
    feedback: str = ""
    error: str | None = None
    late: bool = False
    check: str | None = None
    candidates: tuple[Candidate, ...] = ()
    slips: tuple[str, ...] = ()
    reports: tuple[str, ...] = field(default=(), repr=False)

    def to_json(self) -> dict[str, object]:
        row = {name: getattr(self, name) for name in (*STUDENT_COLUMNS, "slips")}
        return row | {"candidates": [asdict(candidate) for candidate in self.candidates]}
