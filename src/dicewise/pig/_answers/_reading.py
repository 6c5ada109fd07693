"""All that was found in some work: each candidate answer, and each part that could not be read."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from dicewise.pig._answers._answer import Answer

NO_TABLE = "there is no table of numbers in it."

_NUMBER = re.compile(r"\d+(?:[./]\d+)?(?:e[-+]?\d+)?", re.IGNORECASE)
_WHOLE = re.compile(r"\d{1,9}(?:\.0*(?:e\+0\d)?)?")
_CHOICE = re.compile(r"(?i:\b(?:flip|roll|hold|true|false)\b)|(?<![a-z])[FHR](?![a-z])")


class Line(NamedTuple):
    number: int
    text: str


Listed = tuple[Sequence[Line], Callable[[], Answer]]
"""Lines that look like one answer, and how to read them."""


class Standing(IntEnum):
    """How far a candidate's place shows that it is what the student hands in."""

    HANDED_IN = 0
    README = 1
    """It counts like any other, but never in place of something that could not be read."""
    LEFT_OVER = 2
    """Such as a program's variable. It counts only if there is nothing else, read or unread."""
    QUOTED = 3
    """Such as an expected table, or a hidden sheet. It counts only if it is picked."""


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """An answer, with its `place` in its `file`, and the words above it."""

    answer: Answer
    place: str = ""
    title: str = ""
    standing: Standing = Standing.HANDED_IN
    file: str = ""


@dataclass(frozen=True, slots=True)
class Doubt:
    """A part that gave no answer. The `reason` reads on from the name of the file.

    It stops any mark, or if it is `slight`, only that of a README or a left-over. Of unread text,
    the `scores` in each line and the count of `choices` are kept, and its size decides.
    """

    reason: str
    slight: bool = False
    scores: tuple[tuple[int, ...], ...] | None = None
    keys: frozenset[tuple[int, ...]] = frozenset()
    """The whole numbers of each line that also has a fraction."""
    choices: int = 0
    file: str = ""

    @classmethod
    def about(cls, reason: str, lines: Iterable[str]) -> "Doubt":
        scores, keys, choices = [], set(), 0
        for line in lines:
            # A row may be printed with nothing between its cells.
            numbers = list(line.strip()) if line.strip().isdecimal() else _NUMBER.findall(line)
            whole = tuple(int(float(number)) for number in numbers if _WHOLE.fullmatch(number))
            if len(whole) == len(numbers):
                scores.append(whole)
            elif len(whole) > 1:
                keys.add(whole)
            choices += len(_CHOICE.findall(line))
        return cls(reason, scores=tuple(scores), keys=frozenset(keys), choices=choices)

    def may_hide(self, goal: int) -> bool:
        """Whether it has room for most of an answer. A log of sweeps has few numbers that small."""
        if self.scores is None:
            return not self.slight
        cells = sum(n <= goal + 1 for line in self.scores for n in line)
        cells += sum(sum(n <= goal + 1 for n in key) > 1 for key in self.keys)
        return 3 * max(cells, self.choices) >= 2 * max(goal, 3) ** 2


@dataclass(slots=True)
class Reading:
    candidates: list[Candidate] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def __add__(self, other: "Reading") -> "Reading":
        return Reading(self.candidates + other.candidates, self.doubts + other.doubts)

    @classmethod
    def unread(cls, reason: str, *, slight: bool = False) -> "Reading":
        return cls(doubts=[Doubt(reason, slight)])

    @property
    def goals(self) -> list[int]:
        """Those of the candidates that stand highest."""
        best = max(Standing.README, min((c.standing for c in self.candidates), default=0))
        return sorted({c.answer.goal for c in self.candidates if c.standing <= best})

    def within(
        self, place: str = "", title: str = "", standing: Standing = Standing.HANDED_IN
    ) -> "Reading":
        """As a part of something larger, such as a sheet of a workbook."""
        candidates = [
            replace(
                c,
                place=", ".join(filter(None, [place, c.place])),
                title=c.title or title,
                standing=max(c.standing, standing),
            )
            for c in self.candidates
        ]
        doubts = [
            replace(d, reason=f"{place}: {d.reason}" if place else d.reason)
            for d in self.doubts
            if standing < Standing.QUOTED
        ]
        return Reading(candidates, doubts)

    def named(self, file: str) -> "Reading":
        return Reading(
            [replace(candidate, file=file) for candidate in self.candidates],
            [replace(doubt, file=file) for doubt in self.doubts],
        )
