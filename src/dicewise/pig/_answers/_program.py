"""A student's Python program: what it defines, what it prints, and what it leaves in variables."""

import ast
import io
import os
import re
import runpy
import sys
from contextlib import closing, redirect_stdout, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dicewise._support.child import Child
from dicewise._support.errors import ChildError, InputError
from dicewise._support.files import MEGABYTE
from dicewise._support.seeds import seed_globals
from dicewise._support.usercode import describe_error
from dicewise.pig._answers._answer import Reading
from dicewise.pig._answers._data import read_data
from dicewise.pig._answers._documents import MAX_MEGABYTES
from dicewise.pig._answers._text import read_answers

_POLICY = re.compile(
    r"(?i)policy|^should_?(flip|roll)$|^(best|get|choose)_?(action|move)$|^decide$"
)
_RESULTS = re.compile(r"(?i)[vqp]|values?|policy|pi|roll|flip|hold|(hold_?)?table")


@dataclass(frozen=True, slots=True)
class Outline:
    """The name of the function that is its policy, and the goal that it sets, if it has them."""

    function: str | None = None
    goal: int | None = None
    asks_for_a_goal: bool = False


def outline(path: Path, function: str) -> Outline:
    """Without running it. The `function` of that name comes first, and then any likely one."""
    try:
        body = ast.parse(source := path.read_bytes()).body
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return Outline(function)  # Loading it will say what is wrong.
    goal, named, takes_a_goal, likely = None, False, False, []
    for node in body:
        if isinstance(node, ast.FunctionDef):
            named |= node.name == function
            if len(node.args.args) >= 3 and _POLICY.search(node.name):
                likely.append(node.name)
                takes_a_goal |= any(a.arg == "goal" for a in node.args.args[3:])
        elif isinstance(node, ast.ImportFrom):
            named |= any((alias.asname or alias.name) == function for alias in node.names)
        elif isinstance(node, ast.Assign):
            for name, value in _assigned(node.targets[0], node.value):
                named |= name == function and isinstance(
                    value, ast.Lambda | ast.Name | ast.Attribute
                )
                if (
                    name.lower() == "goal"
                    and isinstance(value, ast.Constant)
                    and type(value.value) is int
                ):
                    goal = value.value
    return Outline(
        function if named else likely[0] if len(likely) == 1 else None,
        None if takes_a_goal else goal,
        bool(re.search(rb"argv|argparse|input\(|stdin", source)),
    )


def _assigned(target: ast.expr, value: ast.expr) -> list[tuple[str, ast.expr]]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return [
            pair
            for parts in zip(target.elts, value.elts, strict=False)
            for pair in _assigned(*parts)
        ]
    return [(target.id, value)] if isinstance(target, ast.Name) else []


def run_program(path: Path, goal: int | None, most: int, seconds: float, *, alone: bool) -> Reading:
    """Run it as a script, `alone` in its folder or else in the caller's.

    If it asks for the goal, on its command line or its input, it is given `goal`.
    """
    try:
        folder = path.resolve().parent if alone else None
        with closing(Child(_Script, path.resolve(), quiet=True, folder=folder)) as child:
            printed, variables, failure = child.call("run", goal, seconds=seconds)
    except ChildError as error:
        raise InputError(f"it {error}.") from None
    reading = Reading.of(variables.answers.values())
    try:
        reading.extend(shown := read_answers(printed, most))
        for own, answer in shown.answers.items():
            counts = answer.values is not None
            reading.answers[own] = replace(reading.answers[own], values_count=counts)
    except InputError as error:
        nothing = "it prints nothing, and has no function called policy."
        reading.faults.append(
            failure or (f"in what it prints, {error}" if printed.strip() else nothing)
        )
    reading.repeated -= variables.answers.keys()
    return reading.or_refuse()


def _arguments(source: bytes, goal: int) -> list[str]:
    if re.search(rb"""['"]--goal['"]""", source):
        return ["--goal", str(goal)]
    takes_one = rb"""add_argument\(\s*['"]\w""" if b"argparse" in source else rb"argv"
    return [str(goal)] if re.search(takes_one, source) else []


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > MAX_MEGABYTES * MEGABYTE:
            raise OSError(f"it has printed more than the limit of {MAX_MEGABYTES} MB")
        return super().write(text)


class _Script:
    """The child's side."""

    def __init__(self, path: Path) -> None:
        self._path = path
        sys.path.append(str(path.parent))

    def run(self, goal: int | None) -> tuple[str, Reading, str | None]:
        sys.argv = [str(self._path), *(_arguments(self._path.read_bytes(), goal) if goal else [])]
        os.environ["MPLBACKEND"] = "Agg"  # A plot must not wait for its window to be closed.
        sys.stdin = io.StringIO(f"{goal}\n" if goal else "")
        seed_globals(0)
        names, failure = {}, None
        with redirect_stdout(printed := _Output()):
            try:
                names = runpy.run_path(str(self._path), run_name="__main__")
            except (Exception, SystemExit) as error:
                if not isinstance(error, SystemExit) or error.code:
                    failure = f"it raised {describe_error(error)}."
        variables = Reading()
        for name, value in names.items():
            if _RESULTS.fullmatch(name) and not callable(value):
                with suppress(InputError):
                    variables.extend(read_data(value))
        return printed.getvalue(), variables, failure
