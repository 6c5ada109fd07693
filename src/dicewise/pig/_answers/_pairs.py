"""A table listed a pair of scores at a time: `0 1 3`, `(0, 1): 3`, or a sentence for each."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product

from dicewise._support.errors import InputError
from dicewise.pig._answers._answer import Answer
from dicewise.pig._answers._data import from_rows
from dicewise.pig._answers._labels import Axis, check_bounds, names_the_opponent_first
from dicewise.pig._answers._reading import Line, Listed

_NUMBER = re.compile(r"\d{1,9}(?:\.\d+(?:e-\d+)?)?")
_KEY = re.compile(r"(\(\d+, \d+\):)")
_PLAYER = re.compile(r"(?i)\b(player ?|p)[12]\b(?=\D{1,20}\d)")


def lists_of_pairs(lines: Sequence[Line]) -> Iterator[Listed]:
    parts = (
        (Line(number, part), _NUMBER.findall(_PLAYER.sub("", part)))
        for number, text in lines
        for part in (_KEY.sub(r"\n\1", text).split("\n") if ":" in text else [text])
        if any(map(str.isalnum, part))
    )
    for (count, _), run in groupby(
        parts, lambda p: (len(p[1]), re.split(r"\d", p[0].text)[0].strip(" {"))
    ):
        if count != 3:
            continue
        own, numbers = zip(*run, strict=True)
        cells = {(float(i), float(j)): float(cell) for i, j, cell in numbers}
        scores = range(math.isqrt(len(cells)))
        is_whole = len(own) == len(cells) > 1 and cells.keys() == set(product(scores, scores))
        if is_whole and any(cells.values()):  # Or else they are the states where turns start.
            yield own, partial(_table, own[0].text, [[cells[i, j] for j in scores] for i in scores])


def _table(first: str, rows: list[list[float]]) -> Answer:
    check_bounds(first)
    if re.search(r"(?i)(flip|roll)s?\W+(at|on|to)?\W*\d+\W*$", first):
        raise InputError("it does not say whether it holds at each number, or one after it.")
    return from_rows(rows, Axis(name="opponent" * names_the_opponent_first(first)), Axis())
