"""Choices or values that are listed state by state, in a dict or as lines of text.

    0 1 2 flip          P(0, 1, 2) = 7/11          (0, 1, 2): {'flip': 0.64, 'hold': 0.6}

A line may instead give two scores, and where the choice changes: `41 49 roll 22 hold 27 roll`.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from dicewise._support.errors import InputError
from dicewise.pig._answers._answer import HOLD_WORDS, ROLL_WORDS, Answer, choice_in
from dicewise.pig._answers._arrays import HOLD, ROLL, answer_of, check_size
from dicewise.pig._answers._columns import cells_of

Token = int | float | bool
"""A score or a turn total; a value; or a choice, which is true to roll."""

MAX_LINES = 1_100_000

_WORDS = "|".join(sorted(ROLL_WORDS | HOLD_WORDS, key=len, reverse=True))
_TOKEN = re.compile(
    r"(?<![\w./])(?:(\d{1,9})(?![\w./%])|(-?\d{1,300}/[1-9]\d{0,299})|(-?\d*\.?\d+(?:e[-+]?\d+)?)(%?)"
    rf"|(nan|none|null|-?inf)\b|({_WORDS})(?:s|ing|ping)?\b)",
    re.IGNORECASE,
)
_KEY = re.compile(r"""(?:\n {0,20})?([("']{1,3}\d+, ?\d+, ?\d+[,)"'])""")
_FIRST = re.compile(
    r"^[^\d\n]*(?:\d+[^\w\n]+)?0[^\d\n.]+0[^\d\n.]+(?:\d|roll|flip|hold)", re.I | re.M
)
# In the same-player form, the values on A's turn are the usual ones.
_OTHER_TURN = re.compile(r"^\w*\(\d+, ?\d+, ?\d+, ?B\).*\n?", re.M)
_VALUE = re.compile(r"win|val|prob|chance|^[pv]$", re.IGNORECASE)


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for whole, fraction, number, percent, nothing, word in _TOKEN.findall(text):
        if whole:
            found.append(int(whole))
        elif fraction:
            above, below = map(int, fraction.split("/"))
            found.append(above / below)
        elif word:
            found.append(word.lower() in ROLL_WORDS)
        else:
            found.append(math.nan if nothing else float(number) / (100 if percent else 1))
    return found


def from_mapping(states: Mapping[Any, Any]) -> Answer:
    return _answer([_flat(key) + _flat(value) for key, value in states.items()], [])


def is_state(key: object) -> bool:
    return len(_flat(key)) >= 3


def _flat(item: Any) -> list[Token]:
    if isinstance(item, Mapping):
        is_named = all(choice_in(key) is not None for key in item)
        pairs = item.items() if is_named else [(item[key],) for key in sorted(item)]
        return [token for pair in pairs for token in _flat(pair)]
    if isinstance(item, tuple | list | np.ndarray):
        return [token for part in item for token in _flat(part)]
    if isinstance(item, str):
        return tokens(item)
    if (choice := choice_in(item)) is not None:
        return [choice]
    return [
        int(item)
        if isinstance(item, int | np.integer)
        else math.nan
        if item is None
        else float(item)
    ]


def take_states(text: str) -> tuple[list[Answer], str]:
    """The lists of states in the text, and the rest of it."""
    text = _OTHER_TURN.sub("", text)
    listed = _KEY.sub(r"\n\1", text) if "{" in text else text
    if not _FIRST.search(listed):
        return [], text
    lines = listed.split("\n")
    if len(lines) > MAX_LINES:
        raise InputError(f"it has more than the limit of {MAX_LINES:,} lines.")
    answers, rest = [], list[str]()
    for heading, own, rows in _lists(lines):
        if rows and _is_a_list(rows := _without_index(rows)):
            answers.append(_answer(rows, [name for name in cells_of(heading) if name]))
        else:
            rest += own
    return (answers, "\n".join(rest)) if answers else ([], text)


def _lists(lines: Sequence[str]) -> Iterable[tuple[str, Sequence[str], list[list[Token]]]]:
    """Each run of lines that start with two scores, under its heading; and each other line."""
    rows: list[list[Token]] = []
    heading, start = "", 0
    for number, line in enumerate([*lines, "end"]):
        row = tokens(re.sub(r"(?<=\d),(?=\d)", ".", line) if ";" in line else line)
        if len(row) > 2 and type(row[0]) is type(row[1]) is int:
            start = start if rows else number
            rows.append(row)
        elif any(map(str.isalnum, line)) or not (len(rows) == 1 or _is_a_list(rows[:50])):
            if rows:
                yield heading, lines[start:number], rows
            yield "", lines[number : number + 1], []
            heading, rows = line if line.strip() else heading, []


def _without_index(rows: list[list[Token]]) -> list[list[Token]]:
    """pandas and R number the lines."""
    numbers = [row[0] for row in rows]
    is_index = len(rows) > 4 and numbers in (list(range(len(rows))), list(range(1, len(rows) + 1)))
    return [row[1:] for row in rows] if is_index else rows


def _is_a_list(rows: list[list[Token]]) -> bool:
    """A hold table's rows also start with numbers, but go on with more of them."""
    if not any(row[:2] == [0, 0] for row in rows):
        return False
    if all(type(row[2]) is bool for row in rows if len(row) > 2):
        return True
    states = Counter(tuple(row[:3]) for row in rows)
    is_a_table = len(rows) == len(rows[0]) and type(rows[0][-1]) is int
    if len(states) < 2 or max(states.values()) > 2 or is_a_table:
        return False
    return sum(map(_is_an_entry, rows)) > 0.8 * len(rows)


def _is_an_entry(row: list[Token]) -> bool:
    is_a_state = len(row) > 3 and all(type(n) is int and n >= 0 for n in row[:3])
    return is_a_state and all(type(token) is not int or token < 2 for token in row[3:])


def _answer(rows: list[list[Token]], columns: list[str]) -> Answer:
    if all(type(row[2]) is bool for row in rows):
        rows = list(_spelt_out(rows))
    for number, row in enumerate(rows, start=1):
        if not _is_an_entry(row):
            start = ", ".join(str(token) for token in row[:3] if type(token) is int)
            raise InputError(
                f"entry {number:,}, which starts {start}, needs a score, an opponent's score, a "
                "turn total, and then flip, roll, hold or a chance."
            )
    states = np.array([row[:3] for row in rows], np.int64)
    check_size(size := int(states[:, :2].max()) + 1)
    rolls, values = np.full((2, size, size, size), np.nan)
    q = np.full((size, size, size, 2), np.nan)
    twice = len(np.unique(states, axis=0)) < 0.9 * len(rows)  # A line for each action.
    named = [choice_in(_action_in(name)) for name in columns[3:]]
    only_0_or_1 = all(len(row) == 4 and type(row[3]) is int for row in rows)
    is_in_order = True
    for (i, j, k), row in zip(states.tolist(), rows, strict=True):
        if i + k >= size:
            continue
        words = [t for t in row[3:] if type(t) is bool]
        numbers = [t for t in row[3:] if type(t) is not bool]
        if only_0_or_1 or not numbers:
            rolls[i, j, k] = row[3] if named[:1] != [False] or not only_0_or_1 else 1 - row[3]
        elif len(words) >= 2 and len(numbers) >= 2:
            q[i, j, k, [ROLL if word else HOLD for word in words[:2]]] = numbers[:2]
            rolls[i, j, k] = words[2] if words[2:] else np.nan
        elif twice and len(words + numbers) == 2 and (words or numbers[0] in (0, 1)):
            is_in_order &= bool(words)
            q[i, j, k, (ROLL if words[0] else HOLD) if words else int(numbers[0])] = numbers[-1]
        elif len(named) == len(row) - 3 and True in named:
            for name, action, cell in zip(columns[3:], named, row[3:], strict=True):
                if type(cell) is bool:
                    rolls[i, j, k] = cell != (action is False)
                elif action is not None:
                    q[i, j, k, ROLL if action else HOLD] = cell
                elif _VALUE.search(name) and math.isnan(values[i, j, k]):
                    values[i, j, k] = cell
        else:
            rolls[i, j, k] = words[0] if words else np.nan
            if len(numbers) == 2:
                q[i, j, k], is_in_order = numbers, False
            else:
                values[i, j, k] = numbers[0]
    given = {"rolls": rolls, "values": values, "q": q}
    found = {name: array for name, array in given.items() if not np.isnan(array).all()}
    if not found:
        raise InputError("it lists states, with no choice or value for any.")
    return answer_of(**found, is_in_order=is_in_order)


def _action_in(name: str) -> str:
    return next(iter(re.findall(r"(?i)roll|flip|hold", name)), "")


def _spelt_out(changes: list[list[Token]]) -> Iterable[list[Token]]:
    check_size(goal := 1 + max(int(score) for row in changes for score in row[:2]))
    for score, opponent, rolls, *later in changes:
        if len(later) % 2 or any(type(choice) is not bool for choice in later[1::2]):
            raise InputError(
                f"at score {score} against {opponent}, each change is a turn total and a choice."
            )
        at = dict(zip(later[::2], later[1::2], strict=True))
        for total in range(goal - int(score)):
            yield [score, opponent, total, rolls := at.get(total, rolls)]
