"""Reading a hold table as people, spreadsheets, NumPy, pandas and `print` write one.

The text is cut into rows of cells. Without its captions and labels, it must be a square of whole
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
    header_axis,
    is_numbering,
    name_axes,
)
from dicewise.pig._rules import MAX_GOAL

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.\w+\(([^()]*)\)")
_INNERMOST_LIST = re.compile(r"\[([^\[\]]*)\]")
# A whole cell such as 2,0 between semicolons or tabs.
_DECIMAL_COMMA = re.compile(r'(?<![^;\t"])(\d+),(\d+(?:[eE][+-]?\d+)?)(?![^;\t"])')
# Decoration: quotes, brackets, the sign in "i=0" or "0: 2 2", and `learn`'s mark on a wrong cell.
_NOISE = re.compile(r"""["'\[\]()*=]|:(?!\d)""")
_SEPARATOR = re.compile(r"\s*[;,|│┃]\s*|\s+")
_LABEL_AND_COLON = re.compile(r"^\s*(\d+)\s*:(?!\d)")
_REMARK = re.compile(r"([^#]*?[\d\])],?)\s*(?:#|//|<-+)(.*)")
_ELLIPSES = {"..", "...", "…"}


class Row(NamedTuple):
    cells: list[str]
    line: int | None = None


def parse_table(text: str) -> list[list[Any]]:
    """The hold table in `text`, or else its table of chances, as floats.

    A refusal's message reads on from the name of the file.
    """
    lines = _with_comments_as_labels(without_numpy(text).split("\n"))
    text = "\n".join(lines)
    rows = _bracketed_rows(text) or _join_wrapped(_drop_captions(_plain_rows(lines)), lines)
    for row in rows:
        if _ELLIPSES.intersection(row.cells):
            raise InputError(
                f'line {row.line} has "..." where cells were left out in printing. '
                "Save the table with numpy.savetxt or DataFrame.to_csv instead."
            )
    body = _drop_header(rows)
    start = (body[0].line or 1) if body else 1
    above = [line for line in lines[: start - 1] if any(map(str.isalnum, line))]
    header = rows[0].cells if body is not rows else []
    if not header and above and (found := header_axis(above[-1], len(body))):
        header = list(map(str, found[1].labels))  # Such as R's V1, V2, V3.
    cells, down = _split_row_labels(body, header)
    table: list[list[Any]] = _chances(cells) or check_table(cells)
    return arrange(table, *_axes(above, down, len(table)))


def without_numpy(text: str) -> str:
    """`np.int64(3)` as 3."""
    return _NUMPY_SCALAR.sub(r"\1", text)


def is_row(line: str) -> bool:
    """Whether a line could be one of a table's."""
    cells = _split(line.partition("#")[0])
    return not _is_caption(cells) and _is_number(cells[-1])


def width_of(line: str) -> int:
    return len(_split(line.partition("#")[0]))


def _with_comments_as_labels(lines: list[str]) -> list[str]:
    """Comments after the rows are dropped, unless they number them: `1 3 3  # score 0`."""
    remarks = {n: m for n, line in enumerate(lines) if (m := _REMARK.fullmatch(line))}
    labels = axis_of([found[2] for found in remarks.values()]).labels
    are_labels = len(labels) > 1 and is_numbering(labels, 0)
    for number, found in remarks.items():
        is_bare = len(_split(found[1])) == len(labels)
        label = "_" + "_".join(_split(found[2])) if are_labels and is_bare else ""
        lines[number] = f"{label} {found[1]}"
    return lines


def _chances(rows: Sequence[Row]) -> list[list[Any]]:
    """The cells of a square of numbers from −1 to 1, most of them not whole."""
    cells = [cell for row in rows for cell in row.cells]
    if len(rows) < 2 or {len(row.cells) for row in rows} != {len(rows)}:
        return []
    if not all(_is_number(cell) and abs(float(cell)) <= 1 for cell in cells):
        return []
    is_whole = 2 * sum(float(cell).is_integer() for cell in cells) > len(cells)
    return [] if is_whole else [list(map(float, row.cells)) for row in rows]


def _axes(above: list[str], rows: Axis, size: int) -> tuple[Axis, Axis]:
    """The header is the last line above the table, unless pandas has put the rows' name there."""
    corner, columns = "", Axis()
    for place in range(len(above))[:-3:-1]:
        line, below = above[place], "".join(above[place + 1 :])
        found = None if re.search(r"\d", below) else header_axis(line, size)
        if found and (0 in found[1].labels or not line.lstrip().startswith("#")):
            corner, columns = found
            rows = Axis(rows.labels, f"{rows.name} {below}")
            break
    return name_axes(rows, columns, corner, "\n".join(above))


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
    """Each [1, 3, 3] as a row, however the lines are broken, after its label if all have one."""
    rows, labels, line, done = [], [], 1, 0
    for found in _INNERMOST_LIST.finditer(text):
        before = text[done : found.start()]
        line += before.count("\n")
        rows.append(Row(_split(found[1]), line))
        labels.append(_split(before.rpartition("\n")[2]))
        line, done = line + found[1].count("\n"), found.end()
    label_of = dict(zip(map(id, rows), labels, strict=True))
    rows = _drop_captions(rows)
    # Brackets round one number, as in "[0] 1 3 3", are a label.
    if not any(len(row.cells) > 1 for row in rows):
        return []
    if axis_of([" ".join(label_of[id(row)]) for row in rows]).labels:
        # As one word, so that it cannot be taken for a cell.
        return [Row(["_" + "_".join(label_of[id(r)]), *r.cells], r.line) for r in rows]
    return rows


def _plain_rows(lines: list[str]) -> list[Row]:
    """Each line as a row, but for comments, blank lines and ruled lines."""
    return [
        Row(_split(_LABEL_AND_COLON.sub(r"_\1 ", line)), number)
        for number, line in enumerate(lines, start=1)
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


def _join_wrapped(rows: list[Row], lines: list[str]) -> list[Row]:
    """pandas prints a wide table in blocks, and ends each header but the last with a backslash.

    The whole header takes the place of the first in `lines`.
    """
    blocks = 1 + sum(row.cells[-1:] == ["\\"] for row in rows)
    if blocks == 1 or len(rows) % blocks:
        return rows
    height = len(rows) // blocks
    header = [cell for row in rows[::height] for cell in row.cells if _is_number(cell)]
    body = [
        Row(row.cells[:1] + [c for part in rows[index::height] for c in part.cells[1:]], row.line)
        for index, row in enumerate(rows[1:height], start=1)
    ]
    corner = [cell for cell in rows[0].cells[:-1] if not _is_number(cell)]
    lines[(rows[0].line or 1) - 1] = " ".join([*corner, *header])
    return [Row(header, rows[0].line), *body]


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
    labels, body = (
        _whole([cell for cell in rows[0].cells if _is_number(cell)]),
        _drop_captions(rows[1:]),
    )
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
