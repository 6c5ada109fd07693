"""Reading a hold table as people, spreadsheets, NumPy, pandas and `print` write one.

The text is cut into rows of cells. Captions and labels are dropped, and what is left must be a
square of whole numbers. A row is the player's score, and a column the opponent's.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dicewise._errors import InputError
from dicewise._text import plural, quoted
from dicewise.pig._rules import MAX_GOAL

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.\w+\(([^()]*)\)")
_INNERMOST_LIST = re.compile(r"\[([^\[\]]*)\]")
# A whole cell such as 2,0 between semicolons or tabs.
_DECIMAL_COMMA = re.compile(r'(?<![^;\t"])(\d+),(\d+(?:[eE][+-]?\d+)?)(?![^;\t"])')
# Decoration: quotes, brackets, the sign in "i=0" or "0: 2 2", and `learn`'s mark on a wrong cell.
_NOISE = re.compile(r"""["'\[\]()*=]|:(?!\d)""")
_SEPARATOR = re.compile(r"\s*[;,|│┃]\s*|\s+")
_ELLIPSES = {"..", "...", "…"}


class Row(NamedTuple):
    cells: list[str]
    line: int | None = None


def parse_table(text: str) -> list[list[int]]:
    """The hold table in `text`. A refusal's message reads on from the name of the file."""
    text = _NUMPY_SCALAR.sub(r"\1", text)
    rows = _bracketed_rows(text) or _join_wrapped(_drop_captions(_plain_rows(text)))
    for row in rows:
        if _ELLIPSES.intersection(row.cells):
            raise InputError(
                f'line {row.line} has "..." where cells were left out in printing. '
                "Save the table with numpy.savetxt or DataFrame.to_csv instead."
            )
    body = _drop_header(rows)
    return check_table(_drop_row_labels(body, header=rows[0].cells if body is not rows else []))


def check_table(rows: Sequence[Row]) -> list[list[int]]:
    """Rows without labels as numbers, if they form a square."""
    if not rows:
        raise InputError("there is no table of numbers in it.")
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width == len(rows)))
    for score, row in enumerate(rows):
        if len(row.cells) != width:
            raise InputError(
                f"{_place(row, score)} has {plural(len(row.cells), 'cell')}, but other rows have "
                f"{width}. It reads {quoted(' '.join(row.cells))}."
            )
    if len(rows) != width:
        raise InputError(
            f"the table has {plural(len(rows), 'row')} of {plural(width, 'cell')}. A hold table "
            "is square, with a row and a column for each score from 0 to the goal less 1."
        )
    return [[_cell(row, i, j) for j in range(width)] for i, row in enumerate(rows)]


def _place(row: Row, score: int) -> str:
    return f"row {score + 1}" + (f" (line {row.line})" if row.line else "")


def _cell(row: Row, score: int, opponent: int) -> int:
    cell = row.cells[opponent]
    if _is_number(cell) and (value := float(cell)) >= 0 and value.is_integer():
        return int(min(value, MAX_GOAL))
    raise InputError(
        f"{_place(row, score)}, column {opponent + 1} is {quoted(cell) if cell else 'empty'}. "
        f"That cell, for score {score} against {opponent}, must be a turn total: a whole number, "
        "not negative."
    )


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _split(line: str) -> list[str]:
    """A line's cells, without the empty ones at either end."""
    if ";" in line or "\t" in line or '"' in line:
        line = _DECIMAL_COMMA.sub(r"\1.\2", line)
    cells = _SEPARATOR.split(_NOISE.sub(" ", line).strip())
    filled = [index for index, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1] if filled else []


def _is_caption(cells: Sequence[str]) -> bool:
    """A title, a footer or a ruled line: no more numbers than words."""
    numbers = sum(map(_is_number, cells))
    return numbers <= sum(1 for cell in cells if cell and cell not in _ELLIPSES) - numbers


def _bracketed_rows(text: str) -> list[Row]:
    """Each [1, 3, 3] as a row, however the lines are broken."""
    rows, line, counted = [], 1, 0
    for found in _INNERMOST_LIST.finditer(text):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        rows.append(Row(_split(found[1]), line))
    rows = _drop_captions(rows)
    # Brackets round one number, as in "[0] 1 3 3", are a label.
    return rows if any(len(row.cells) > 1 for row in rows) else []


def _plain_rows(text: str) -> list[Row]:
    """Each line as a row, but for comments, blank lines and ruled lines."""
    return [
        Row(_split(line), number)
        for number, line in enumerate(text.split("\n"), start=1)
        if (any(map(str.isalnum, line)) or " .. " in line or " ... " in line)
        and not line.lstrip().startswith("#")
    ]


def _drop_captions(rows: list[Row]) -> list[Row]:
    """Only those above and below the table: between its rows, words are a fault to report."""
    widest = max((len(row.cells) for row in rows), default=0)
    table = [
        index
        for index, (cells, _) in enumerate(rows)
        if not _is_caption(cells) and (_is_number(cells[0]) or 2 * len(cells) > widest)
    ]
    return rows[table[0] : table[-1] + 1] if table else []


def _join_wrapped(rows: list[Row]) -> list[Row]:
    """pandas prints a wide table in blocks, and ends each header but the last with a backslash."""
    blocks = 1 + sum(row.cells[-1:] == ["\\"] for row in rows)
    if blocks == 1 or len(rows) % blocks:
        return rows
    height = len(rows) // blocks
    header = [cell for row in rows[::height] for cell in row.cells if _is_number(cell)]
    body = [
        Row(row.cells[:1] + [c for part in rows[index::height] for c in part.cells[1:]], row.line)
        for index, row in enumerate(rows[1:height], start=1)
    ]
    return [Row(header, rows[0].line), *body]


def _counts_from(start: int, cells: Sequence[str]) -> bool:
    return bool(cells) and all(
        _is_number(cell) and float(cell) == number for number, cell in enumerate(cells, start)
    )


def _drop_header(rows: list[Row]) -> list[Row]:
    """A first row that counts the columns. No real policy starts 0 1 2, but one may start 1 2 3."""
    first_column = [cell for row in rows for cell in row.cells[:1]]
    if len(rows) < 2 or (len(rows[0].cells) == len(rows) + 1 and _counts_from(0, first_column)):
        return rows  # The 0 labels a row.
    cells, body = rows[0].cells, _drop_captions(rows[1:])
    labels = [cell for cell in cells if _is_number(cell)]
    after_corner = len(labels) > 2 and labels[0] == "0" and _counts_from(0, labels[1:])
    counts_the_rest = _counts_from(1, labels) and len(labels) == len(body)
    return body if _counts_from(0, labels) or after_corner or counts_the_rest else rows


def _drop_row_labels(rows: list[Row], header: list[str]) -> list[Row]:
    """Leading columns of words, such as "score" or "i0", and one that counts the rows."""
    skip, narrowest = 0, min((len(row.cells) for row in rows), default=0)
    while skip < narrowest - 1 and not any(_is_number(row.cells[skip]) for row in rows):
        numbers = [re.sub(r"\D", "", row.cells[skip]) for row in rows]
        if all(numbers) and not _counts_from(0, numbers) and not _counts_from(1, numbers):
            raise InputError(_OUT_OF_ORDER)
        skip += 1
    if narrowest - skip > 1:
        column = [row.cells[skip] for row in rows]
        one_too_wide = narrowest - skip == len(rows) + 1
        # A small table that lacks a row may start its rows with 1, 2, 3 by chance.
        no_accident = (
            skip or len(rows) > 3 or [cell for cell in header if _is_number(cell)] == column
        )
        labelled_from_one = one_too_wide and no_accident and _counts_from(1, column)
        if _counts_from(0, column) or labelled_from_one:
            skip += 1
        elif one_too_wide and set(column) == {str(score) for score in range(len(rows))}:
            raise InputError(_OUT_OF_ORDER)
    return [Row(row.cells[skip:], row.line) for row in rows]


_OUT_OF_ORDER = "the row labels are out of order. Rows must run from score 0 upwards."
