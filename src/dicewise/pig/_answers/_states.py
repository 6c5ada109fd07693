"""Choices or values that are listed state by state, in a dict or as lines of text.

    0 1 2 flip          P(0, 1, 2) = 7/11          (0, 1, 2): {'flip': 0.64, 'hold': 0.6}

A line may instead give two scores, and where the choice changes: `41 49 roll 22 hold 27 roll`, or
`0 1 flip at 0, hold at 1`. A state may end in whose turn it is: `V(0, 1, 2, B) = 0.2`.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from dicewise._support.errors import InputError
from dicewise.pig._answers._answer import HOLD_WORDS, ROLL_WORDS, Answer, choice_in
from dicewise.pig._answers._arrays import HOLD, ROLL, answer_of, check_size, with_waiting
from dicewise.pig._answers._columns import cells_of
from dicewise.pig._answers._labels import check_bounds, names_the_opponent_first, player_of
from dicewise.pig._answers._reading import Line, Listed

Token = int | float | bool | str
"""A score or a turn total; a value; a choice, which is true to roll; or whose turn: A or B."""

_WORDS = "|".join(sorted(ROLL_WORDS | HOLD_WORDS | {"yes", "no"}, key=len, reverse=True))
_TOKEN = re.compile(
    r"(?<![\w./])(?:(\d{1,9})(?![\w./%])|(-?\d{1,300}/[1-9]\d{0,299})|(-?\d*\.?\d+(?:e[-+]?\d+)?)(%?)"
    rf"|(nan|none|null|-?inf)\b|({_WORDS})(?:s|ing|ping)?\b"
    r"|([a-z]\w{,9})(?=['\"]?\)|(?<=\b[ab])[,;\t ]))",
    re.IGNORECASE,
)
_KEY = re.compile(r"""([("']{1,3}\d+, ?\d+, ?\d+[,)"'])""")
_FIRST = re.compile(
    r"^[^\d\n]*(?:\d+[^\w\n]+)?0[^\d\n.]+0[^\d\n.]+(?:\d|roll|flip|hold)", re.I | re.M
)
_TURNS = {"a": "A", "b": "B", "max": "A", "min": "B", "own": "A", "opponent": "B"}
_VALUE = re.compile(r"win|val|prob|chance|^[pv]$", re.IGNORECASE)


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for whole, fraction, number, percent, nothing, word, turn in _TOKEN.findall(text):
        if whole:
            found.append(int(whole))
        elif fraction:
            above, below = map(int, fraction.split("/"))
            found.append(above / below)
        elif turn:
            found += _turn(turn) if len(found) == 3 else []
        elif word:
            found.append(word.lower() in ROLL_WORDS or word.lower() == "yes")
        else:
            found.append(math.nan if nothing else float(number) / (100 if percent else 1))
    return found


def from_mapping(states: Mapping[Any, Any]) -> Answer:
    return _answer([_key(key) + _flat(value) for key, value in states.items()], [])


def _turn(word: str) -> list[Token]:
    """Whose turn the word says that it is, if it says so."""
    turn = _TURNS.get(player_of(word) or word.lower())
    return [turn] if turn else []


def _key(key: Any) -> list[Token]:
    words = [part for part in key if isinstance(part, str)] if isinstance(key, tuple) else []
    return _flat(key) + (_turn(words[0]) if len(words) == 1 else [])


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


def lists_of_states(lines: Sequence[Line]) -> Iterator[Listed]:
    if not _FIRST.search("\n".join(line.text for line in lines)):
        return
    lines = [
        Line(number, part)
        for number, text in lines
        for part in (_KEY.sub(r"\n\1", text) if ":" in text else text).split("\n")
    ]
    for heading, own, rows in _lists(lines):
        if _is_a_list(rows := _without_index(rows)):
            yield own, partial(_listed, own[0].text, rows, [n for n in cells_of(heading) if n])


def _listed(first: str, rows: list[list[Token]], columns: list[str]) -> Answer:
    check_bounds(first)
    if names_the_opponent_first(first):
        rows = [[j, i, *rest] for i, j, *rest in rows]
    return _answer(rows, columns)


def _lists(lines: Sequence[Line]) -> Iterable[tuple[str, Sequence[Line], list[list[Token]]]]:
    """Each run of lines that start with two scores, under its heading."""
    rows: list[list[Token]] = []
    heading, start = "", 0
    for number, (_, line) in enumerate([*lines, Line(0, "end")]):
        row = tokens(re.sub(r"(?<=\d),(?=\d)", ".", line) if ";" in line else line)
        if len(row) > 2 and type(row[0]) is type(row[1]) is int:
            # A list may come straight after a table, or after another list.
            if row[:3] == [0, 0, 0] and len(rows) > 1 and _starts_anew(row, rows):
                yield heading, lines[start:number], rows
                heading, rows = "", []
            start = start if rows else number
            rows.append(row)
        elif any(map(str.isalnum, line)) or not (len(rows) == 1 or _is_a_list(rows[:50])):
            if rows:
                yield heading, lines[start:number], rows
            heading, rows = line if line.strip() else heading, []


def _starts_anew(row: list[Token], rows: list[list[Token]]) -> bool:
    is_a_table = all(len(own) == len(rows) and own[:2] != [0, 0] for own in rows[:2])
    return is_a_table or (len(row) < 7 and row == rows[0] != rows[1])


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
    if {"A", "B"} <= {row[3] for row in rows if row[3:]}:
        moving = _answer([[*row[:3], *row[4:]] for row in rows if row[3:4] == ["A"]], [])
        others = [[row[1], row[0], row[2], *row[4:]] for row in rows if row[3:4] == ["B"]]
        return with_waiting(moving, _answer(others, []))
    rows = [[token for token in row if type(token) is not str] for row in rows]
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
    if not twice:
        rows = _with_choices_as_words(rows, named)
    is_in_order, seen = True, dict[tuple[Token, ...], list[Token]]()
    for (i, j, k), row in zip(states.tolist(), rows, strict=True):
        if (
            old := seen.setdefault(tuple(row[: 3 + (twice and len(row) > 4)]), row)
        ) is not row and old != row:
            raise InputError(f"it has different entries for the state {i}, {j}, {k}.")
        if k >= size:
            continue
        words = [t for t in row[3:] if type(t) is bool]
        numbers = [t for t in row[3:] if type(t) is not bool]
        if len(words) > max(1, len(numbers) + (len(numbers) > 1)):
            raise InputError(f"it is not clear which is the choice at {i}, {j}, {k}.")
        if not numbers:
            rolls[i, j, k] = row[3]
        elif len(words) >= 2 and len(numbers) >= 2:
            q[i, j, k, [ROLL if word else HOLD for word in words[:2]]] = numbers[:2]
            rolls[i, j, k] = words[2] if words[2:] else np.nan
        elif twice and len(words + numbers) == 2 and (words or numbers[0] in (0, 1)):
            is_in_order &= bool(words)
            q[i, j, k, (ROLL if words[0] else HOLD) if words else int(numbers[0])] = numbers[-1]
        elif len(named) == len(row) - 3 and set(named) != {None}:
            for name, action, cell in zip(columns[3:], named, row[3:], strict=True):
                if type(cell) is bool:
                    rolls[i, j, k] = cell
                elif action is not None:
                    q[i, j, k, ROLL if action else HOLD] = cell
                elif (_VALUE.search(name) or len(numbers) == 1) and math.isnan(values[i, j, k]):
                    values[i, j, k] = cell
        else:
            rolls[i, j, k] = words[0] if words else np.nan
            if twice or len(numbers) > 2:
                raise InputError(f"it is not clear which number is the value of {i}, {j}, {k}.")
            if len(numbers) == 2:
                q[i, j, k], is_in_order = numbers, False
            else:
                values[i, j, k] = numbers[0]
    given = {"rolls": rolls, "values": values, "q": q}
    found = {name: array for name, array in given.items() if not np.isnan(array).all()}
    if not found:
        raise InputError("it lists states, with no choice or value for any.")
    return answer_of(**found, is_in_order=is_in_order)


def _with_choices_as_words(rows: list[list[Token]], named: list[bool | None]) -> list[list[Token]]:
    """A column of just 0 and 1, or of true and false, has choices. Its name says which is which."""
    rows = [row.copy() for row in rows]
    for n in range(3, min(map(len, rows)) - 1):  # As in "hold: false".
        if len({row[n] for row in rows}) == 1 and all(
            type(r[n]) is type(r[n + 1]) is bool for r in rows
        ):
            return [[*row[:n], row[n] == row[n + 1], *row[n + 2 :]] for row in rows]
    for n in range(3, min(map(len, rows))):
        if all(type(row[n]) in (int, bool) for row in rows) or {row[n] for row in rows} == {0, 1}:
            means_to_hold = named[n - 3 : n - 2] == [False]
            for row in rows:
                row[n] = bool(row[n]) != means_to_hold
    return rows


def _action_in(name: str) -> str:
    """None in "roll or hold"."""
    actions = re.findall(r"(?i)roll|flip|hold", name)
    return actions[0] if len(actions) == 1 else ""


def _spelt_out(changes: list[list[Token]]) -> Iterable[list[Token]]:
    check_size(goal := 1 + max(int(score) for row in changes for score in row[:2]))
    for score, opponent, rolls, *later in changes:
        if len(later) % 2:  # Each choice comes before its turn total.
            pairs = zip(later[::2], [rolls, *later[1::2]], strict=True)
            rolls, later = True, [token for pair in pairs for token in pair]
        if any(type(choice) is not bool for choice in later[1::2]):
            raise InputError(
                f"at score {score} against {opponent}, each change is a turn total and a choice."
            )
        at = dict(zip(later[::2], later[1::2], strict=True))
        for total in range(goal - int(score)):
            yield [score, opponent, total, rolls := at.get(total, rolls)]
