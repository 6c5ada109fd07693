"""A learning curve, and its CSV file."""

import csv
import math
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, read_text, write_text
from dicewise._support.text import quoted

MAX_MEGABYTES = 5


class CurvePoint(NamedTuple):
    """The exact loss of the greedy policy after so many steps."""

    steps: int
    loss: float
    wrong_cells: int | None = None


def curve_from(data: Any) -> tuple[CurvePoint, ...]:
    """A user's own: a file, pairs of steps and loss, a dict of them, or the losses alone."""
    if isinstance(data, str | os.PathLike):
        return read_curve(data)
    try:
        rows = list(data.items() if isinstance(data, Mapping) else getattr(data, "values", data))
        if all(isinstance(row, Real) for row in rows):
            rows = list(enumerate(rows, start=1))
        curve = tuple(CurvePoint(int(row[0]), float(row[1])) for row in rows)
    except (TypeError, ValueError, LookupError, OverflowError):
        curve = ()
    if not curve:
        raise InputError("A learning curve is a list of (steps, loss), or a list of losses.")
    return curve


def write_curve(path: StrPath, curve: Iterable[CurvePoint]) -> None:
    rows = [CurvePoint._fields, *curve]
    write_text(path, "".join(",".join(map(str, row)) + "\n" for row in rows))


def read_curve(path: StrPath) -> tuple[CurvePoint, ...]:
    """The columns `steps` and `loss` of a CSV file, in order of steps."""
    lines = read_text(path, MAX_MEGABYTES).split("\n")
    try:
        start, delimiter, columns = _find_header(path, lines)
        rows = list(csv.reader(lines[start:], delimiter=delimiter))
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}.") from None
    curve = []
    for number, row in enumerate(rows, start=start + 1):
        if not any(map(str.strip, row)):
            continue
        try:
            # Beside semicolons or tabs, a comma is a decimal point.
            cells = [row[n] if delimiter == "," else row[n].replace(",", ".") for n in columns]
            steps, loss = map(float, cells)
        except (IndexError, ValueError):
            steps = loss = math.nan
        if not (steps >= 0 and steps.is_integer() and -1e-9 <= loss <= 1):
            raise InputError(
                f"{path}, line {number}: {quoted(delimiter.join(row))} does not have a whole "
                "number of steps and a loss from 0 to 1."
            )
        curve.append(CurvePoint(int(steps), max(loss, 0)))
    if not curve:
        raise InputError(f"{path} has no rows below its header.")
    return tuple(sorted(curve, key=lambda point: point.steps))


def _find_header(path: StrPath, lines: list[str]) -> tuple[int, str, list[int]]:
    for number, line in enumerate(lines, start=1):
        for delimiter in ",;\t" if "steps" in line.lower() else "":
            names = [name.strip().lower() for name in next(csv.reader([line], delimiter=delimiter))]
            if "steps" in names and "loss" in names:
                return number, delimiter, [names.index("steps"), names.index("loss")]
    raise InputError(f"{path} is not a learning curve: it has no columns called steps and loss.")
