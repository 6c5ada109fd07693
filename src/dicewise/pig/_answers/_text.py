"""Finding every candidate answer in a text, which may be a report or a program's whole output.

Each reader takes the lines that it understands. What is left is kept as doubts, since an answer
may be among it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.pig._answers._answer import Answer
from dicewise.pig._answers._columns import with_state_first
from dicewise.pig._answers._data import read_data
from dicewise.pig._answers._pairs import lists_of_pairs
from dicewise.pig._answers._reading import Candidate, Doubt, Line, Reading
from dicewise.pig._answers._rows import BREAK, row_by_row
from dicewise.pig._answers._table_text import parse_table, shape_of, without_numpy

MAX_LINES = 50_000
MAX_LISTED_LINES = 1_100_000

_LATEX = re.compile(r"\\begin\{tabular\}.*|\\\\|\\(?!backslash)[a-z]+|[{}$]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_DEEP = re.compile(r"\[\s*\[\s*\[")
_MAY_LIST_STATES = re.compile(r"(?<![\d.])0[^\d\n.]{1,60}0[^\d\n.]")
_NOT_WORDING = re.compile(r"(?i:flip|roll|hold|true|false|s\b)|[FHR](?![a-z])|[\W\d_]")
_LINES_ABOVE = 5


def read_answers(text: str, most: int) -> Reading:
    """Each table, policy and set of values. A text too large for a goal of `most` is refused."""
    text = without_numpy(_COLOUR.sub("", text)).replace(BREAK, "")
    if r"\begin{tabular}" in text:
        text = _LATEX.sub("", text).replace("&", "\t")
    if re.match(r'\s*\{\s*("|\}|$)', text):
        _check_size(text, most * 3)
        return read_data(_json(text))
    if re.fullmatch(r"\W*\d\W*", text):  # The table for a goal of 1.
        return read_data([[int(re.sub(r"\D", "", text))]])
    if text.count("\n") > MAX_LISTED_LINES:
        raise InputError(f"it has more than the limit of {MAX_LISTED_LINES:,} lines.")
    search = _Search(text)
    search.take_arrays()
    search.take_lists()
    _check_size("\n".join(line.text for line in search.lines if line.text != BREAK), most)
    search.take_tables()
    return search.reading()


class _Search:
    """A line that has been read becomes a `BREAK`."""

    def __init__(self, text: str) -> None:
        self.lines = [Line(*line) for line in enumerate(text.split("\n"), start=1)]
        self._found: list[tuple[int, Candidate]] = []
        self._doubts: list[Doubt] = []

    def _keep(self, answer: Answer, line: int, above: Sequence[str]) -> None:
        # A header such as "opponent 0 1 2" is no title.
        titles = [t for t in above if re.search(r"[^\W\d]{2}|^\W*[VP]\b", t) and not _is_header(t)]
        title = titles[-1].strip(" \t#*:=-[({") if titles else ""
        self._found.append((line, Candidate(answer, f"line {line:,}", title)))

    def _above(self, index: int) -> list[str]:
        """The last few lines before this one, back to what has been read."""
        found: list[str] = []
        for _, text in reversed(self.lines[max(0, index - 4 * _LINES_ABOVE) : index]):
            if text == BREAK and found:
                break
            found += [text] * any(map(str.isalnum, text))
        return found[:_LINES_ABOVE][::-1]

    def _take(self, first: int, last: int, read: Callable[[], Answer], before: str = "") -> None:
        """These lines look like one answer, and are a doubt if they are none."""
        own = self.lines[first - 1 : last]
        try:
            self._keep(read(), first, [*self._above(first - 1), before])
        except InputError as error:
            self._doubts.append(Doubt.about(str(error), (line.text for line in own)))
        self.lines[first - 1 : last] = [Line(line.number, BREAK) for line in own]

    def take_arrays(self) -> None:
        text, end, line = "\n".join(line.text for line in self.lines), 0, 1
        while found := _DEEP.search(text, end):
            first = line + text.count("\n", end, found.start())
            nested, end = _nested(text, found.start())
            line = first + text.count("\n", found.start(), end)
            before = self.lines[first - 1].text.partition("[")[0]
            self._take(first, line, partial(_answer_in, nested), before)

    def take_lists(self) -> None:
        listed = with_state_first("\n".join(line.text for line in self.lines))
        if not _MAY_LIST_STATES.search(listed):
            return
        from dicewise.pig._answers._states import lists_of_states

        for lists in lists_of_pairs, lists_of_states:
            pairs = zip(self.lines, listed.split("\n"), strict=True)
            lines = [Line(n, "read" if old == BREAK else new) for (n, old), new in pairs]
            for own, read in lists(lines):
                first = own[0].number
                before = lines[first - 1].text.partition("{")
                self._take(first, own[-1].number, read, before[0] * bool(before[1]))

    def take_tables(self) -> None:
        runs = groupby(self.lines, lambda line: line.text == BREAK)
        self.lines = row_by_row(
            [line for is_read, run in runs for line in ([next(run)] if is_read else run)]
        )
        self._shapes = [shape_of(line.text) for line in self.lines]
        self._faults: dict[int, str] = {}
        for run in self._runs(lambda n: bool(self._shapes[n])):
            self._table(run)
        # Rows that are alike, apart from the headers and lines of results next to them.
        stretches = list(self._runs(self._shapes.__getitem__))
        for number, rows in enumerate(stretches):
            if self.lines[rows[0]].text != BREAK and not self._table(rows):
                self._in_parts(rows, stretches[number + 1 : number + 30])

    def _runs(self, kind: Callable[[int], object]) -> Iterator[list[int]]:
        """The places of the unread rows of one kind that have only blank lines between them."""
        lines = self.lines
        filled = [n for n, (_, t) in enumerate(lines) if t == BREAK or re.search(r"\w|\.\.", t)]
        for key, run in groupby(filled, lambda n: lines[n].text != BREAK and kind(n)):
            if key:
                yield list(run)

    def _in_parts(self, rows: list[int], later: Sequence[list[int]]) -> None:
        """Several tables with blank lines between them, or one that runs over several pages."""
        parts = [[n for _, n in run] for _, run in groupby(enumerate(rows), lambda p: p[1] - p[0])]
        if len(parts) > 1 and all(self._table(part, keep=False) for part in parts):
            for part in parts:
                self._table(part)
            return
        shape, texts = self._shapes[rows[0]], self.lines
        assert shape
        is_headed = _is_header(texts[rows[0]].text)
        for pages, more in enumerate((m for m in later if self._shapes[m[0]] == shape), start=1):
            between = [line.text for line in texts[rows[-1] + 1 : more[0]] if line.text.strip(" ")]
            if BREAK in between or len(between) > 2 * _LINES_ABOVE or len(rows) > shape[0]:
                return
            rows = (
                rows
                + more[is_headed and texts[more[0]].text.split() == texts[rows[0]].text.split() :]
            )
            if 2 * pages < len(rows) and self._table(rows):
                return

    def _table(self, rows: list[int], keep: bool = True) -> bool:
        if len(rows) < 2:
            return False
        above, lines = self._above(rows[0]), [self.lines[n] for n in rows]
        try:
            after = (line.text for line in self.lines[rows[-1] + 1 : rows[-1] + 5])
            table = parse_table(above, lines, next(filter(str.strip, after), ""))
            answer = _answer_in(table) if type(table[0][0]) is float else Answer(len(table), table)
        except InputError as error:
            for n in rows:
                self._faults.setdefault(n, str(error))
            return False
        if keep and len(table) > 1:
            self._keep(answer, lines[0].number, above)
            for n in rows:
                self.lines[n] = Line(self.lines[n].number, BREAK)
        return len(table) > 1

    def reading(self) -> Reading:
        """Unread lines that are worded alike make one doubt."""
        alike = defaultdict(list)
        for n, line in enumerate(self.lines):
            if any(map(str.isalnum, line.text)):
                alike[self._faults.get(n) or _NOT_WORDING.sub("", line.text)].append(n)
        for places in alike.values():
            first = self.lines[places[0]]
            if len(places) > 1 or self._shapes[places[0]]:
                unread = f"the lines like {quoted(first.text.strip())} could not be read."
                reason = self._faults.get(places[0], unread)
                self._doubts.append(Doubt.about(reason, (self.lines[n].text for n in places)))
        return Reading(
            [found for _, found in sorted(self._found, key=lambda f: f[0])], self._doubts
        )


def _is_header(line: str) -> bool:
    numbers = re.findall(r"\d+", line)
    return len(numbers) > 1 and numbers == list(map(str, range(len(numbers))))


def _answer_in(data: Any) -> Answer:
    return read_data(data).candidates[0].answer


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
