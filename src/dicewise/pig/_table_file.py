"""A hold table as text."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dicewise._errors import InputError
from dicewise._files import StrPath, check_writable, write_text

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_OTHER_FORMATS = {".json", ".npy", ".ods", ".pdf", ".png", ".svg", ".toml", ".xls", ".xlsx"}


def table_text(table: NDArray[np.int64], separator: str = " ") -> str:
    """Plain rows of numbers. With spaces between them, the columns line up."""
    widths = [len(str(most)) if separator == " " else 1 for most in table.max(axis=0).tolist()]
    pattern = separator.join(f"%{width}d" for width in widths)
    return "\n".join(pattern % tuple(row.tolist()) for row in table)


def sampled_text(table: NDArray[np.int64], columns: int = 80) -> str:
    """The table with labels, for as many round scores as fit in this many columns."""
    width = len(str(len(table)))
    most = max(3, (columns - 1) // (width + 1) - 1)
    step = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if n * most >= len(table))
    scores = range(0, len(table), step)
    lines = ["The turn total to hold at, by score (down) and opponent's score (across):"]
    lines.append(" " * width + " |" + "".join(f" {j:{width}}" for j in scores))
    lines.append("-" * (width + 1) + "+" + "-" * (width + 1) * len(scores))
    lines += [f"{i:{width}} |" + "".join(f" {table[i, j]:{width}}" for j in scores) for i in scores]
    return "\n".join(lines)


def check_table_path(path: StrPath) -> None:
    suffix = Path(path).suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"A hold table is saved as .txt, .csv or .tsv, not as {suffix}.")
    check_writable(path)


def write_table(path: StrPath, table: NDArray[np.int64]) -> None:
    check_table_path(path)
    write_text(path, table_text(table, _SEPARATORS.get(Path(path).suffix.lower(), " ")) + "\n")
