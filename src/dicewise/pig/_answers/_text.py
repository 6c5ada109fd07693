"""Finding the answers in a text, which may be a report or a program's whole output."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from dicewise._support.errors import InputError
from dicewise.pig._answers._answer import Answer, Reading
from dicewise.pig._answers._columns import with_state_first
from dicewise.pig._answers._data import read_data
from dicewise.pig._answers._pairs import take_pairs
from dicewise.pig._answers._table_text import is_row, parse_table, width_of, without_numpy

MAX_LINES = 50_000

_TUPLE = re.compile(r"\((\s*[\d.]+(?:\s*,\s*[\d.]+)+\s*,?\s*)\)")
_NESTED = re.compile(r"[\[(]\s*\[[^\[\]]*\](?:[\s,]*\[[^\[\]]*\])*[\s,]*[\])]")
_LATEX = re.compile(r"\\begin\{tabular\}.*|\\\\|\\(?!backslash)[a-z]+|[{}$]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_DEEP = re.compile(r"\[\s*\[\s*\[")
_MAY_LIST_STATES = re.compile(r"(?<![\d.])0[^\d\n.]{1,30}0[^\d\n.]")

Part = list[str]
"""Some lines of the text."""


def read_answers(text: str, most: int) -> Reading:
    """Each table, policy and set of values. A text too large for a goal of `most` is refused."""
    text, reading = without_numpy(_COLOUR.sub("", text)), Reading()
    if r"\begin{tabular}" in text:
        text = _LATEX.sub("", text).replace("&", "\t")
    if re.match(r'\s*\{\s*("|\}|$)', text):
        _check_size(text, most * 3)
        return read_data(_json(text))
    listed = with_state_first(text)
    if _MAY_LIST_STATES.search(listed) and not _DEEP.search(text):
        from dicewise.pig._answers._states import take_states

        reading, listed = take_pairs(listed)
        answers, listed = take_states(listed)
        reading.extend(Reading.of(answers))
        text = listed if reading.answers else text
    while found := _DEEP.search(text):
        nested, end = _nested(text, found.start())
        reading.attempt(read_data, nested)
        text = text[: found.start()] + text[end:]
    _check_size(text, most)
    text = _TUPLE.sub(r"[\1]", text)
    whole = Reading()
    if not whole.attempt(_table, text):
        faults, whole.faults = whole.faults, []
        for part in _parts(text):
            _search(whole, part, (_between_blanks, _by_width))
        whole.faults = whole.faults if whole.answers or reading.answers else faults
    if not (reading.answers and list(whole.answers) == [1]):
        reading.extend(whole)
    return reading.or_refuse()


def _check_size(text: str, most: int) -> None:
    too_large = f"it is too large: the limits are a goal of {most:,}, and {MAX_LINES:,} lines."
    cells = 2 * (most + 2) ** 2 + MAX_LINES * 10
    if len(text.replace(",", " ").replace(";", " ").split(maxsplit=cells)) > cells:
        raise InputError(too_large)
    if text.count("\n") > MAX_LINES and "[" not in text:
        raise InputError(too_large)


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"the JSON is broken at line {error.lineno}: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has a number too long.") from None


def _nested(text: str, start: int) -> tuple[Any, int]:
    """The lists that open at `start`, as Python or NumPy prints them, and where they close."""
    from dicewise.pig._answers._states import tokens

    stack: list[list[Any]] = [[]]
    for found in re.compile(r"[\[\]]|[^\[\]]+").finditer(text, start):
        if found[0] == "[":
            stack.append([])
        elif found[0] == "]":
            stack[-2].append(stack.pop())
        else:
            stack[-1] += tokens(re.sub(r"(?<=\d)\.(?!\d)", ".0", found[0]))
        if len(stack) == 1:
            return stack[0][0], found.end()
        if len(stack) > 5:
            break
    raise InputError("its brackets do not close, or are nested too deeply.")


def _table(text: str) -> Reading:
    table = parse_table(text)
    if isinstance(table[0][0], float):
        return read_data(table)
    return Reading.of([Answer(len(table), table)])


def _parts(text: str) -> Iterator[Part]:
    """Each nested list, and each run of rows with the last few lines of words above it."""
    for number, piece in enumerate(re.split(f"({_NESTED.pattern})", text)):
        if number % 2:
            yield [piece]
            continue
        titles: Part = []
        rows: Part = []
        for line in [*piece.split("\n"), "end"]:
            if is_row(line) or (rows and not any(map(str.isalnum, line))):
                rows.append(line)
            elif line.strip():
                # pandas puts the name of the rows between the header and the first of them.
                if sum(map(is_row, rows)) > 1:
                    yield titles + rows
                    titles, rows = [], []
                titles, rows = [*titles, *rows, line][-3:], []


def _search(reading: Reading, part: Part, cuts: tuple[Callable[[Part], list[Part]], ...]) -> None:
    """Read it as one table or, failing that, cut it up in the first of these ways."""
    own = Reading()
    if own.attempt(_table, "\n".join(part)) or not cuts:
        if list(own.answers) != [1]:  # Amid other text, a lone number is no table.
            reading.extend(own)
        return
    pieces = Reading()
    for piece in cuts[0](part):
        _search(pieces, piece, cuts[1:])
    # Part of a broken table can be square by chance.
    reading.extend(pieces if pieces.answers and not (pieces.faults and len(cuts) == 1) else own)


def _between_blanks(part: Part) -> list[Part]:
    pieces: list[Part] = [[]]
    for line in part:
        if not any(map(str.isalnum, line)) and sum(map(is_row, pieces[-1])) > 1:
            pieces.append([])
        pieces[-1].append(line)
    return [piece for piece in pieces if sum(map(is_row, piece)) > 1]


def _by_width(part: Part) -> list[Part]:
    """Tables with nothing between them, or one with a line of results under it."""
    rows = [number for number, line in enumerate(part) if is_row(line)]
    if len(rows) > 3 and (
        width_of(part[rows[-1]]) != width_of(part[rows[-2]])
        or re.search(r"\d\.\d*[1-9]", part[rows[-1]])
    ):
        return [part[: rows[-1]]]
    runs = [[part[n] for n in run] for _, run in groupby(rows, key=lambda n: width_of(part[n]))]
    return [part[: rows[0]] + runs[0], *runs[1:]] if runs else []  # Its labels stay with it.
