"""What the teacher has settled, kept in a file so that the next run does not ask again.

{"format": 1, "students": {"ann": {"work": DIGEST, "picks": {"10": DIGEST}, "share": null}}}
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.files import check_writable, read_text, write_text
from dicewise._support.text import listing, quoted, suggestion
from dicewise.classroom._layouts import Work

FORMAT = 1


@dataclass(slots=True)
class Ruling:
    """The answer that counts at each goal, or a `share` of full marks, for just this `work`."""

    work: str
    picks: dict[str, str] = field(default_factory=dict)
    share: float | None = None


class Settled:
    """The rulings in `path`, with the new `marks`. New `picks` stay `numbers` until graded."""

    def __init__(
        self,
        path: Path,
        works: Sequence[Work],
        picks: Mapping[str, int | Iterable[int]],
        marks: Mapping[str, float],
        full: float,
    ) -> None:
        self._path, self._is_changed = path, bool(picks or marks)
        self._rulings = _read(path) if path.exists() else {}
        self.numbers: dict[str, list[int]] = {}
        if self._is_changed:
            check_writable(path)
        for name, numbers in picks.items():
            work = _find(name, works)
            self.numbers[work.label] = list(numbers) if isinstance(numbers, Iterable) else [numbers]
            if self.numbers[work.label]:
                old = self.ruling(work)
                self._rulings[work.label] = Ruling(_digest(work), old.picks if old else {})
            else:
                self._rulings.pop(work.label, None)
        for name, points in marks.items():
            if not 0 <= points <= full:
                raise InputError(f"A mark runs from 0 to {full:g}, and {name}'s is {points:g}.")
            work = _find(name, works)
            self._rulings[work.label] = Ruling(_digest(work), share=points / full)

    def ruling(self, work: Work) -> Ruling | None:
        ruling = self._rulings.get(work.label)
        return ruling if ruling and ruling.work == _digest(work) else None

    def save(self) -> None:
        if self._is_changed:
            students = {label: asdict(ruling) for label, ruling in self._rulings.items()}
            write_text(self._path, json.dumps({"format": FORMAT, "students": students}, indent=1))


def _read(path: Path) -> dict[str, Ruling]:
    text = read_text(path, megabytes=30)
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        document = json.loads(text)
        rulings = {name: Ruling(**own) for name, own in document["students"].items()}
        are_sound = (0 <= (r.share or 0) <= 1 and type(r.picks) is dict for r in rulings.values())
        if document["format"] == FORMAT and all(are_sound):
            return rulings
    raise InputError(
        f"{path} does not hold settled marks in format {FORMAT}. It is damaged, or from a newer "
        "dicewise. Name another file with --settled."
    )


def _digest(work: Work) -> str:
    digest = hashlib.sha256()
    for file, name in work.files.items():
        digest.update(ascii(str(name)).encode())
        if file.path:
            with suppress(OSError), file.path.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:16]


def _find(name: str, works: Sequence[Work]) -> Work:
    wanted = name.strip().casefold()
    found = [w for w in works if wanted in (w.label.casefold(), w.student.casefold(), w.id)]
    if len(found) > 1:
        raise InputError(f"{quoted(name)} may be {listing(quoted(work.label) for work in found)}.")
    if not found:
        labels = [work.label for work in works]
        raise InputError(f"There is no student {quoted(name)}.{suggestion(name, labels)}")
    return found[0]
