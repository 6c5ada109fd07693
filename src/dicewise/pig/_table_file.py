"""A hold table as text."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, check_writable, write_text

# In place of a cell that is too close to call.
OPEN = "?"

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_OTHER_FORMATS = {".json", ".npy", ".ods", ".pdf", ".png", ".svg", ".toml", ".xls", ".xlsx"}


def table_text(table: NDArray[np.int64], separator: str = " ") -> str:
    """Plain rows of numbers. With spaces between them, the columns line up."""
    widths = [len(str(n)) if separator == " " else 1 for n in np.ma.filled(table, 0).max(axis=0)]
    pattern = separator.join(f"%{width}s" for width in widths)
    return "\n".join(pattern % _cells(row) for row in table)


def _cells(row: NDArray[np.int64]) -> tuple[int | str, ...]:
    return tuple(cell or OPEN for cell in row.tolist())


def sampled_text(table: NDArray[np.int64], columns: int = 80) -> str:
    """The table with labels, for as many round scores as fit in this many columns."""
    width = len(str(len(table)))
    most = max(3, (columns - 1) // (width + 1) - 1)
    step = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if n * most >= len(table))
    scores = range(0, len(table), step)
    lines = ["The turn total to hold at, by score (down) and opponent's score (across):"]
    lines.append(" " * width + " |" + "".join(f" {j:{width}}" for j in scores))
    lines.append("-" * (width + 1) + "+" + "-" * (width + 1) * len(scores))
    for i in scores:
        lines.append(f"{i:{width}} |" + "".join(f" {n:>{width}}" for n in _cells(table[i, ::step])))
    return "\n".join(lines)


def check_table_path(path: StrPath) -> None:
    suffix = Path(path).suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"A hold table is saved as .txt, .csv or .tsv, not as {suffix}.")
    check_writable(path)


def write_table(path: StrPath, table: NDArray[np.int64]) -> None:
    check_table_path(path)
    write_text(path, table_text(table, _SEPARATORS.get(Path(path).suffix.lower(), " ")) + "\n")
