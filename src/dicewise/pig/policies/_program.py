"""The candidate answers of a Python program: its function, what it prints, writes and leaves."""

import re
import shutil
import subprocess
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from dicewise._support.child import START_SECONDS, Child
from dicewise._support.errors import ChildError, InputError, MissingExtraError
from dicewise._support.files import user_path
from dicewise._support.opened import Stamp, stamp_of
from dicewise._support.working_copy import Files, own_copy
from dicewise.pig._answers._answer import Answer
from dicewise.pig._answers._arrays import check_polarity
from dicewise.pig._answers._data import read_data
from dicewise.pig._answers._documents import Part
from dicewise.pig._answers._files import read_file, read_parts
from dicewise.pig._answers._reading import Candidate, Doubt, Reading, Standing
from dicewise.pig._answers._text import read_answers
from dicewise.pig._answers._titles import sifted, standing_of
from dicewise.pig.policies._function import LEAST_TIME_TO_LOAD, TIME_LIMIT
from dicewise.pig.policies._outline import outline
from dicewise.pig.policies._policy import MAX_TABLE_GOAL
from dicewise.pig.policies._script import Ran, Script

_MOST_FILES_WRITTEN = 50
_DECIMAL = re.compile(r"\d(\.\d|e-\d)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Running:
    """How programs are run."""

    function: str = "policy"
    seconds: float = TIME_LIMIT
    python: str | None = None


def find_python(python: str | None) -> str | None:
    """Its full path, which still holds in another folder."""
    if python is None:
        return None
    if found := shutil.which(user_path(python)):
        command = [
            found,
            "-c",
            "import sys; assert sys.version_info >= (3, 11); print(sys.executable)",
        ]
        with suppress(OSError, subprocess.SubprocessError):
            return subprocess.check_output(
                command, stderr=subprocess.DEVNULL, text=True, timeout=START_SECONDS
            ).strip()
    raise InputError(f"{python} is not a Python of version 3.11 or later.")


class Program:
    """One file of some work. Each run has a new copy of that work."""

    def __init__(self, work: Files, name: PurePosixPath, running: Running) -> None:
        self._work, self._name, self._running = work, name, running
        self.outline = outline(work[name], running.function)
        self.needs_a_goal = bool(self.outline.function and not self.outline.goal)
        self._readings: dict[int | None, Reading] = {}

    def read(self, goal: int | None) -> Reading:
        """If it asks for the goal, on its command line or its input, it is told."""
        if self._readings and not self.needs_a_goal:
            return next(iter(self._readings.values()))
        if goal not in self._readings:
            self._readings[goal] = self._told(goal)
        return self._readings[goal]

    def _told(self, goal: int | None) -> Reading:
        reading, ran = self._run(goal, guess=True)
        if not (ran and ran.guessed):
            return reading
        # It may have asked for a count of games. If it was the goal, the answer's size follows it.
        goals = self._run(4 if goal == 3 else 3, guess=True, is_a_probe=True)[0].goals
        if goal not in goals and (goals or not self.outline.function):
            return reading
        return reading if ran.failure else self._run(goal, guess=False)[0]

    def _run(
        self, goal: int | None, guess: bool, is_a_probe: bool = False
    ) -> tuple[Reading, Ran | None]:
        running, function = self._running, None if is_a_probe else self.outline.function
        seconds = max(running.seconds, LEAST_TIME_TO_LOAD * bool(function))
        try:
            with own_copy(self._work) as root:
                path, before = root / self._name, _stamps(root)
                child = Child(
                    Script,
                    str(path),
                    goal,
                    guess,
                    quiet=True,
                    folder=path.parent,
                    python=running.python,
                )
                with closing(child):
                    ran: Ran = child.call("run", seconds=seconds)
                    self.needs_a_goal |= ran.asked
                    shown = _output(ran) + _written(root, before)
                    if function:
                        reading = self._asked(child, function, goal, shown)
                    else:
                        reading = shown + self._variables(child, shown)
        except ChildError as error:
            return Reading.unread(f"it {error}."), None
        except MissingExtraError:
            raise
        except InputError as error:
            return Reading.unread(str(error)), None
        if ran.failure:
            reading.doubts.insert(0, Doubt(ran.failure))
        says_more = sum(map(_may_be_an_answer, ran.printed.split("\n"))) > 2
        if says_more and not any(c.standing < Standing.LEFT_OVER for c in reading.candidates):
            reading.doubts.append(Doubt("no answer could be read in what it prints."))
        elif not reading.candidates:
            nothing = f"it prints no answer, and has no function called {running.function}."
            reading.doubts.append(Doubt(nothing, slight=True))
        return reading, ran

    def _asked(self, child: Child, function: str, goal: int | None, shown: Reading) -> Reading:
        """A function that only has a likely name may be there for something else."""
        is_named = function == self._running.function
        if shown.candidates and not is_named:
            return shown
        try:
            found = child.call(
                "choices", function, goal, MAX_TABLE_GOAL, seconds=self._running.seconds
            )
            if found is None:
                self.needs_a_goal = True
                return shown
            size, choices, are_numbers = found
            rolls = np.frombuffer(choices, np.uint8).reshape(size, size, size)
            if are_numbers or not is_named:
                check_polarity(rolls)
        except InputError as error:
            return shown + Reading.unread(str(error), slight=bool(shown.candidates) or not is_named)
        answer = Answer(size, rolls=rolls)
        return Reading([Candidate(answer, f"function {function}")]) + shown

    def _variables(self, child: Child, shown: Reading) -> Reading:
        """Beside an answer, only values are of use, and only for feedback."""
        reading = Reading()
        names = r"(?i)[vqp]|values?" if shown.candidates else r"[^_].*"
        for name, value in child.call("variables", names, seconds=self._running.seconds).items():
            with suppress(InputError):
                is_text = isinstance(value, str)
                own = read_answers(value, MAX_TABLE_GOAL) if is_text else read_data(value)
                is_typed = name in self.outline.typed
                standing = max(standing_of(PurePosixPath(name)), Standing.LEFT_OVER + is_typed)
                found = sifted(own, name).within(f"variable {name}", "", Standing(standing))
                reading.candidates += [] if name in self.outline.imports else found.candidates
        return reading


def _may_be_an_answer(line: str) -> bool:
    """Or else it is blank, or a line of a log, such as "sweep 3: 0.0142"."""
    is_a_log = any(map(str.isalpha, line)) and len(_DECIMAL.findall(line)) in (1, 2)
    return not (is_a_log or re.fullmatch(r"[-=*_\s]*", line))


def _output(ran: Ran) -> Reading:
    parts: list[Part | Doubt] = [
        Part(ran.printed, "printed"),
        Part(ran.complaints, "standard error"),
    ]
    return sifted(read_parts(parts, MAX_TABLE_GOAL))


def _stamps(root: Path) -> dict[PurePosixPath, Stamp | None]:
    """But for the caches that libraries keep in a program's home."""
    names = (PurePosixPath(*path.relative_to(root).parts) for path in root.rglob("*"))
    return {
        name: stamp_of(root / name)
        for name in names
        if not any(part.startswith((".", "__")) for part in name.parts)
    }


def _written(root: Path, before: dict[PurePosixPath, Stamp | None]) -> Reading:
    reading = Reading()
    names = [name for name, stamp in _stamps(root).items() if stamp and stamp != before.get(name)]
    if len(names) > _MOST_FILES_WRITTEN:
        return Reading.unread(f"it writes more than {_MOST_FILES_WRITTEN} files.")
    for name in sorted(names):
        own = read_file(root / name, name, MAX_TABLE_GOAL)
        own.doubts = [doubt for doubt in own.doubts if doubt.scores is not None]
        reading += own.within(f"written to {name}")
    return reading
