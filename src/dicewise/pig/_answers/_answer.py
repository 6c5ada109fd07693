"""One answer for one goal, as it was read and before any game is known."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from dicewise._support.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]

FORMAT = 1
"""That of a saved policy."""

ROLL_WORDS = {"roll", "flip", "r", "f", "true", "toss", "continue"}
HOLD_WORDS = {"hold", "h", "false", "bank", "stop", "stay"}


@dataclass(frozen=True, slots=True, eq=False)
class Answer:
    """Choices, as a `table` or as `rolls`, or `values`, or both.

    Arrays are indexed [score, opponent, turn total], with NaN where nothing was given. `rolls` is 1
    to roll, and `advantage` is the value of rolling less that of holding. A saved policy has the
    `runs` in which it rolls again.
    """

    goal: int
    table: list[list[int]] | None = None
    runs: Any = ()
    rolls: "Floats | None" = None
    values: "Floats | None" = None
    advantage: "Floats | None" = None
    values_count: bool = True
    """False if a program only left them in a variable, and printed its choices."""

    @property
    def has_choices(self) -> bool:
        return self.table is not None or self.rolls is not None


@dataclass(slots=True)
class Reading:
    """All the answers in one place, by goal, and the `faults` of what only looked like one."""

    answers: dict[int, Answer] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    repeated: set[int] = field(default_factory=set)
    """Goals that have several different tables, of which the last counts."""

    @classmethod
    def of(cls, answers: Iterable[Answer]) -> "Reading":
        reading = cls()
        for answer in answers:
            reading.add(answer)
        return reading

    def add(self, new: Answer) -> None:
        """A later answer takes the place of an earlier one, but choices and values go together."""
        if old := self.answers.get(new.goal):
            if old.table and new.table and old.table != new.table:
                self.repeated.add(new.goal)
            if new.values is None:
                new = replace(new, values=old.values, advantage=old.advantage)
            elif not new.has_choices:
                new = replace(old, values=new.values, advantage=new.advantage)
        self.answers[new.goal] = new

    def extend(self, other: "Reading") -> None:
        for answer in other.answers.values():
            self.add(answer)
        self.faults += other.faults
        self.repeated |= other.repeated

    def attempt(self, read: Callable[[Any], "Reading"], source: object) -> bool:
        """Add what `read` finds in the source or, if it is refused, the fault."""
        try:
            self.extend(read(source))
        except InputError as error:
            self.faults.append(str(error))
            return False
        return True

    def or_refuse(self) -> "Reading":
        if not self.answers:
            raise InputError(next(iter(self.faults), "there is no table of numbers in it."))
        return self


def choice_in(word: object) -> bool | None:
    """True for a word or value that means to roll, and false for one that means to hold."""
    text = str(getattr(word, "name", word)).strip().lower()
    return True if text in ROLL_WORDS else False if text in HOLD_WORDS else None
