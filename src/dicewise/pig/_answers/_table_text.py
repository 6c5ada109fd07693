"""Reading a hold table as people, spreadsheets, NumPy, pandas and `print` write one.

The lines are cut into cells. Without its labels, it must be a square of whole
numbers. Unless the labels say otherwise, a row is the player's score and a column the opponent's,
both from 0 up.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from dicewise._support.errors import InputError
from dicewise._support.text import plural, quoted
from dicewise.pig._answers._labels import (
    Axis,
    arrange,
    axis_of,
    check_captions,
    header_axis,
    is_numbering,
    name_axes,
    player_of,
)
from dicewise.pig._answers._reading import NO_TABLE, Line
from dicewise.pig._rules import MAX_GOAL

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.\w+\(([^()]*)\)")
# A whole cell such as 2,0 between semicolons or tabs.
_DECIMAL_COMMA = re.compile(r'(?<![^;\t"])(\d+),(\d+(?:[eE][+-]?\d+)?)(?![^;\t"])')
# Decoration: quotes, brackets, the sign in "i=0" or "0: 2 2", and `learn`'s mark on a wrong cell.
_NOISE = re.compile(r"""["'\[\](){}*=\ufffd]|:(?!\d)""")
_SEPARATOR = re.compile(r"\s*[;,|│┃]\s*|\s+")
_LABEL_AND_COLON = re.compile(r"^\s*(\d+)\s*:(?!\d)")
_REMARK = re.compile(r"([^#]*?[\d\])],?)\s*(?:#|//|<-+|←)(.*)")
_WORDS_AFTER = re.compile(r"((?:\W*+\d++){2,}+[\])]?)\W+([^\W\d].*)")
_ELLIPSES = {"..", "...", "…"}


class Row(NamedTuple):
    cells: list[str]
    line: int | None = None


def parse_table(above: Sequence[str], lines: Sequence[Line], under: str) -> list[list[Any]]:
    """The hold table in these lines, or else their table of chances, as floats.

    `above` are the lines before them, and `under` the next. A refusal's message reads on from the
    name of the file.
    """
    rows, beside = _without_side_label(_rows(lines))
    for row in rows:
        if _ELLIPSES.intersection(row.cells):
            raise InputError(
                f'line {row.line} has "..." where cells were left out in printing. '
                "Save the table with numpy.savetxt or DataFrame.to_csv instead."
            )
    body = _drop_header(rows)
    header = rows[0].cells if body is not rows else []
    above = [*above, lines[0].text] if header else list(above)
    found = header_axis(above[-1], len(body)) if above and not header else None
    if found and _is_a_header(above[-1], found[1]):
        header = list(map(str, found[1].labels))  # Such as R's V1, V2, V3.
    cells, down = _split_row_labels(body, header)
    table: list[list[Any]] = _chances(cells) or check_table(cells)
    axes = _axes(above, Axis(down.labels, f"{down.name} {beside}"), len(table))
    check_captions(*axes, "".join(above[-2:-1]) if header else "", under)
    return arrange(table, *axes)


def without_numpy(text: str) -> str:
    """`np.int64(3)` as 3."""
    return _NUMPY_SCALAR.sub(r"\1", text)


def shape_of(line: str) -> tuple[int, str, bool] | None:
    """What a table's rows share: how many numbers, which words, and whether any has a fraction.

    It is None if the line cannot be a row.
    """
    cells = split(_remark(line)[0])
    numbers = [cell for cell in cells if _is_number(cell)]
    words = [cell for cell in cells if cell and cell not in _ELLIPSES and not _is_number(cell)]
    ends_in_numbers = all(map(_is_number, cells[-3:]))
    if len(numbers) < 2 and len(cells) > 3 and _ELLIPSES.issuperset(cells):
        return 0, "", False  # Rows were left out.
    if len(numbers) < 2 or line.lstrip().startswith("#"):
        return None
    if len(numbers) <= len(words) and not ends_in_numbers:
        return None
    return len(numbers), re.sub(r"\d", "", "".join(words)), not _whole(numbers)


def _remark(line: str) -> tuple[str, str]:
    """A line's cells, and the comment or the words after them."""
    found = _REMARK.fullmatch(line) or _WORDS_AFTER.fullmatch(line)
    return (found[1], found[2]) if found and len(split(found[2])) < 9 else (line, "")


def _rows(lines: Sequence[Line]) -> list[Row]:
    """Remarks after the rows are dropped, unless they number them: `1 3 3  # score 0`."""
    parts = [_remark(line.text) for line in lines]
    labels = axis_of([remark for _, remark in parts if remark]).labels
    are_labels = len(labels) > 1 and is_numbering(labels, 0)
    rows = []
    for line, (text, remark) in zip(lines, parts, strict=True):
        cells = split(_LABEL_AND_COLON.sub(r"_\1 ", text))
        if remark and are_labels and len(cells) == len(labels):
            cells.insert(0, "_".join(["", *split(remark)]))  # One word, so that it is no cell.
        elif player_of(remark) and not labels:
            cells.insert(0, "_".join(["", *split(remark)]))
        rows.append(Row(cells, line.number))
    return rows


def _without_side_label(rows: list[Row]) -> tuple[list[Row], str]:
    """Words before just one or two rows, which name them all or were a program's prompt."""
    starts = [next((n for n, c in enumerate(row.cells) if _is_number(c)), 0) for row in rows]
    bare = [Row(row.cells[n:], row.line) for row, n in zip(rows, starts, strict=True)]
    has_header = _drop_header(bare) is not bare
    if all(starts[has_header:]) or len({len(row.cells) for row in bare[has_header:]}) > 1:
        return rows, ""
    pairs = list(zip(rows, starts, strict=True))[has_header:]
    words = " ".join(cell for row, n in pairs for cell in row.cells[:n])
    return rows[:has_header] + bare[has_header:], words


def _chances(rows: Sequence[Row]) -> list[list[Any]]:
    """The cells of a square of numbers from −1 to 1, most of them not whole."""
    cells = [cell for row in rows for cell in row.cells]
    if len(rows) < 2 or {len(row.cells) for row in rows} != {len(rows)}:
        return []
    if not all(_is_number(cell) and abs(float(cell)) <= 1 for cell in cells):
        return []
    is_whole = 2 * sum(float(cell).is_integer() for cell in cells) > len(cells)
    return [] if is_whole else [list(map(float, row.cells)) for row in rows]


def _is_a_header(line: str, columns: Axis) -> bool:
    """Or else it is a title that ends in numbers, or the last row of another table."""
    is_numbered = bool(columns.name) or is_numbering(columns.labels, 1)
    return 0 in columns.labels or (is_numbered and not line.lstrip().startswith("#"))


def _axes(above: list[str], rows: Axis, size: int) -> tuple[Axis, Axis]:
    """The header is the last line above the table, unless pandas has put the rows' name there."""
    corner, columns = "", Axis()
    for place in range(len(above))[:-3:-1]:
        line, below = above[place], "".join(above[place + 1 :])
        found = None if re.search(r"\d", below) else header_axis(line, size)
        if found and _is_a_header(line, found[1]):
            corner, columns = found
            rows = Axis(rows.labels, f"{rows.name} {below}")
            break
    return name_axes(rows, columns, corner, "\n".join(above))


def check_table(rows: Sequence[Row]) -> list[list[int]]:
    """Rows without labels as numbers, if they form a square."""
    if not rows:
        raise InputError(NO_TABLE)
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


def split(line: str) -> list[str]:
    """A line's cells, without the empty ones at either end."""
    if ";" in line or "\t" in line or '"' in line:
        line = _DECIMAL_COMMA.sub(r"\1.\2", line)
    cells = _SEPARATOR.split(_NOISE.sub(" ", line).strip())
    filled = [index for index, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1] if filled else []


def _whole(cells: Sequence[str]) -> list[int]:
    """The cells as numbers, or nothing unless all could be scores."""
    if all(_is_number(cell) and float(cell).is_integer() for cell in cells):
        return [int(float(cell)) for cell in cells]
    return []


def _drop_header(rows: list[Row]) -> list[Row]:
    """A first row of column numbers. No real policy starts 0 1 2, but one may start 1 2 3."""
    first_column = _whole([cell for row in rows for cell in row.cells[:1]])
    if len(rows) < 2 or (len(rows[0].cells) == len(rows) + 1 and is_numbering(first_column, 0)):
        return rows  # The first number labels a row.
    labels, body = _whole([cell for cell in rows[0].cells if _is_number(cell)]), rows[1:]
    numbering = labels[-len(body) :] if len(labels) >= len(body) else []
    corner = labels[: -len(body)]
    has_corner = not _is_number(rows[0].cells[0])
    is_header = (
        labels == list(range(len(labels)))
        or (
            is_numbering(numbering, 0)
            and (has_corner or not corner or (corner == [0] and len(body) > 1))
        )
        or (is_numbering(numbering, 1) and not corner)
    )
    return body if labels and is_header else rows


def _split_row_labels(rows: list[Row], header: list[str]) -> tuple[list[Row], Axis]:
    """Leading columns of words, such as "score" or "i0", and one that numbers the rows."""
    skip, narrowest = 0, min((len(row.cells) for row in rows), default=0)
    while skip < narrowest - 1 and not any(_is_number(row.cells[skip]) for row in rows):
        skip += 1
    if narrowest - skip > 1:
        column = _whole([row.cells[skip] for row in rows])
        one_too_wide = narrowest - skip == len(rows) + 1
        # A small table that lacks a row may start its rows with 1, 2, 3 by chance.
        no_accident = len(rows) > 3 and is_numbering(column, 1)
        is_headed = sum(map(_is_number, header)) - len(rows) in ((0, 1) if 0 in column else (0,))
        is_labelled = skip or is_headed or no_accident or is_numbering(column, 0)
        if column == list(range(len(rows))) or (column and one_too_wide and is_labelled):
            skip += 1
    labels = axis_of([" ".join(row.cells[:skip]) for row in rows])
    return [Row(row.cells[skip:], row.line) for row in rows], labels
