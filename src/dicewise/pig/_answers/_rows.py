"""Putting each row of a table on a line of its own, however it was printed."""

import re
from collections.abc import Iterator, Sequence

from dicewise.pig._answers._reading import Line
from dicewise.pig._answers._table_text import shape_of, split

BREAK = "\f"
"""A line that no table goes on past."""

_ROW = r"[\[({][^\[\](){}]*[\])}]"
_OPEN_ROW = re.compile(r"[\[({][-+\d.,e\s]*$")
_NESTED = re.compile(rf"[\[({{](?:[\s,]*+(?:\d++\s*+:\s*+)?{_ROW}){{2,}}+[\s,]*+[\])}}]")
_IN_NESTED = re.compile(rf"(?:\d+\s*:\s*)?{_ROW}")


def row_by_row(lines: Sequence[Line]) -> list[Line]:
    return list(_unwrapped(list(_unnested(list(_closed(lines))))))


def _closed(lines: Sequence[Line]) -> Iterator[Line]:
    """A row in brackets may run over several lines."""
    held: list[Line] = []
    for line in lines:
        if held and not re.match(r"[-+\d.,e\s]*(?:[\])}]|$)", line.text):
            yield from held
            held = []
        held.append(line)
        is_open = len(held) > 1 and not re.search(r"[\])}]", line.text)
        if not (is_open or _OPEN_ROW.search(line.text[-10_000:])):
            # One pair of brackets may be round a whole table, as in MATLAB.
            widths = [shape[0] for own in held if held[1:] and (shape := shape_of(own.text))]
            if len(widths) > 1 and set(widths) == {len(widths)}:
                yield from held
            else:
                yield Line(held[0].number, " ".join(own.text for own in held))
            held = []
    yield from held


def _unnested(lines: Sequence[Line]) -> Iterator[Line]:
    """A list of lists stands apart from the words on its lines."""
    text, done, index = "\n".join(line.text for line in lines), 0, 0

    def take(end: int) -> Iterator[Line]:
        nonlocal done, index
        for offset, part in enumerate(parts := text[done:end].split("\n")):
            yield Line(lines[index + offset].number, part)
        done, index = end, index + len(parts) - 1

    for nested in _NESTED.finditer(text):
        yield from take(nested.start())
        yield Line(lines[index].number, BREAK)
        for row in _IN_NESTED.finditer(text, nested.start() + 1, nested.end()):
            index, done = index + text.count("\n", done, row.start()), row.start()
            yield Line(lines[index].number, row[0].replace("\n", " "))
        index, done = index + text.count("\n", done, nested.end()), nested.end()
        yield Line(lines[index].number, BREAK)
    yield from take(len(text)) if lines else ()


def _unwrapped(lines: list[Line]) -> Iterator[Line]:
    """pandas prints a wide table in blocks, and ends each header but the last with a backslash."""
    start = 0
    while start < len(lines):
        block, start = [lines[start]], start + 1
        if re.search(r"\d +\\$", block[0].text):
            while start < len(lines) and lines[start].text.strip():
                block, start = [*block, lines[start]], start + 1
        while block[0].text.endswith(" \\") and len(lines) > start + len(block):
            header, *rows = lines[start + 1 : (start := start + 1 + len(block))]
            more = [re.sub(r"^\D*", "", header.text), *(" ".join(split(r.text)[1:]) for r in rows)]
            block = [
                Line(number, f"{text.removesuffix(' ' + chr(92))} {cells}")
                for (number, text), cells in zip(block, more, strict=True)
            ]
        yield from block
