"""A student's program, in the process that runs it. That may be another Python, with no NumPy."""

import argparse
import inspect
import io
import os
import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from enum import Enum
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE
from dicewise._support.seeds import seed_globals
from dicewise._support.usercode import describe_error
from dicewise.pig.policies._function import Interview

_MOST_PRINTED = 30
_MOST_QUESTIONS = 20
_GOAL = re.compile(r"(?i)goal|target|to[ _]win|winning[ _]score")
_MAY_BE_THE_GOAL = re.compile(r"(?i)[ng]|size|.*score|.*points")
# What value iteration needs for the right answer. A learner's "epsilon" is another matter.
_SETTINGS = {
    r"(?i)eps|\btol|thresh|precision|theta|delta": "1e-9",
    r"(?i)discount|gamma": "1",
    r"(?i)sweeps|iterations": "1000",
}


class Ran(NamedTuple):
    printed: str
    complaints: str
    """What it printed to standard error."""
    failure: str | None
    asked: bool
    guessed: bool
    """It was given the goal in reply to a question that did not name it."""


class _Output(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() > _MOST_PRINTED * MEGABYTE:
            raise OSError(f"it has printed more than the limit of {_MOST_PRINTED} MB")
        return super().write(data)

    def close(self) -> None:
        """It is read after the program has done with it."""


class Script(io.TextIOBase):
    """It also stands for the keyboard. With `guess`, a first question is taken for the goal."""

    def __init__(self, path: str, goal: int | None, guess: bool) -> None:
        self._path, self._goal, self._guess = Path(path), goal, guess
        self._source = self._path.read_bytes()
        self._printed, self._read_to, self._questions = _Output(), 0, 0
        self._guessed = False
        self._module = sys.modules["__main__"] = ModuleType("__main__")
        self._module.__file__ = path

    def run(self) -> Ran:
        sys.path.append(str(self._path.parent))
        os.environ["MPLBACKEND"] = "Agg"  # A plot must not wait for its window to be closed.
        sys.argv, sys.stdin = [str(self._path)], self
        if b"argv" in self._source and b"argparse" not in self._source:
            sys.argv += filter(None, [self._reply("")])
        self._answer_argparse()
        if b"numpy" in self._source and b"random" in self._source:
            __import__("numpy")  # So that it is seeded.
        seed_globals(0)
        outputs, failure = (self._printed, _Output()), None
        out, err = (io.TextIOWrapper(own, "utf-8", write_through=True) for own in outputs)
        with redirect_stdout(out), redirect_stderr(err):
            try:
                exec(compile(self._source, str(self._path), "exec"), vars(self._module))
            except (Exception, SystemExit) as error:
                if not isinstance(error, SystemExit) or error.code:
                    failure = f"it raised {describe_error(error)}."
                if isinstance(error, ModuleNotFoundError):
                    failure = f"{failure} --python names a Python that has it."
        printed, complaints = (own.getvalue().decode(errors="replace") for own in outputs)
        return Ran(printed, complaints, failure, self._questions > 0, self._guessed)

    def _reply(self, question: str) -> str:
        self._questions += 1
        for words, setting in _SETTINGS.items():
            if re.search(words, question) and not _GOAL.search(question):
                return "" if b"random" in self._source else setting
        if self._goal and _GOAL.search(question):
            return str(self._goal)
        if self._goal and self._guess and self._questions == 1:
            self._guessed = True
            return str(self._goal)
        return ""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        if self._questions >= _MOST_QUESTIONS:
            return ""
        prompt = self._printed.getvalue()[self._read_to :].decode(errors="replace").strip()
        reply = self._reply(prompt.rpartition("\n")[2]) + "\n"
        self._printed.write(reply.encode())  # As a terminal does, so the next line starts afresh.
        self._read_to = self._printed.tell()
        return reply

    def read(self, size: int | None = -1, /) -> str:
        return self.readline()

    def _answer_argparse(self) -> None:
        parse = argparse.ArgumentParser.parse_known_args

        def answered(
            parser: argparse.ArgumentParser, args: Any = None, namespace: Any = None
        ) -> Any:
            given = []
            for action in parser._actions if args is None else ():
                is_goal = _GOAL.search(action.dest) or _MAY_BE_THE_GOAL.fullmatch(action.dest)
                if action.nargs != 0 and (action.required or is_goal):
                    reply = self._reply(action.dest)
                    given += [*action.option_strings[:1], reply] if reply else []
            return parse(parser, given if args is None else args, namespace)

        argparse.ArgumentParser.parse_known_args = answered  # type: ignore[assignment]

    def choices(self, name: str, goal: int | None, most: int) -> tuple[int, bytearray, bool] | None:
        """The function's, in every state at the program's own goal or else at this one.

        The last is whether it answers in numbers.
        """
        names = vars(self._module)
        function = names.get(name)
        if not callable(function):
            raise InputError(f"it has no function called {name}.")
        own = next((v for n, v in names.items() if n.lower() == "goal" and type(v) is int), None)
        parameters = list(inspect.signature(function).parameters)
        takes_a_goal = "goal" in parameters[3:]
        if re.match(r"(?i)opp|(\w+ )?(turn|heads|k\b)", " ".join(parameters)):
            raise InputError(f"its function {name} does not take (score, opponent, turn_total).")
        if not (goal := (goal or own) if takes_a_goal else (own or goal)):
            return None
        if not 1 <= goal <= most:
            raise InputError(f"its goal is {goal:,}, and goals run from 1 to {most:,}.")
        choices = Interview(f"its function {name}", function, goal).ask_all(goal)
        first = function(0, 0, 1, **{"goal": goal} if takes_a_goal else {}) if goal > 1 else None
        return goal, choices, type(first) is int

    def variables(self, names: str) -> dict[str, Any]:
        """Those with such names that could hold an answer, as lists and dicts."""
        found = {}
        for name, value in vars(self._module).items():
            is_data = isinstance(value, Mapping | list | tuple) or hasattr(value, "ndim")
            if re.fullmatch(names, name) and is_data and not isinstance(value, type):
                try:
                    found[name] = value.to_csv() if hasattr(value, "to_csv") else _plain(value)
                except (TypeError, ValueError, RecursionError):
                    continue
        return found


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.name
    if value is None or type(value) in (int, float, bool, str):
        return value
    if isinstance(value, Mapping):
        return {_plain(key): _plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    return _plain(value.tolist()) if hasattr(value, "tolist") else float(value)
