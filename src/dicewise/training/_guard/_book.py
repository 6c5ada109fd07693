"""The guard's tables while they learn: a hash table of rows, which grows as keys recur."""

from typing import NamedTuple

import numpy as np

from dicewise._support.lanes import LANES, Lanes, fetch, load, over_root, store
from dicewise.champion.guard import ANGLES, GROUPS, MOST_ROWS, Keys, Tables
from dicewise.champion.network import Floats
from dicewise.michigan.batch.compiled import compiled

SLOTS = 2 * MOST_ROWS
_STEPS_AN_ADMISSION = 250_000
"""A run of so many steps admits new keys in every round. It fills the book in about a third."""
_FIRST_SQUARES = 5.0
"""Keeps the first steps of a row small: a few turns say little, and their noise would stay."""


class Book(NamedTuple):
    slots: Keys
    """Open addressing. A slot is zero, or a key times `MOST_ROWS` plus its row."""
    rows: Floats
    """Each row's logits, then the sums of their squared slopes. Row 0 stays blank."""
    used: Keys
    """One number: the rows in use."""


def blank_book() -> Book:
    # A row's two halves should each fill one line of the processor's cache.
    spare = np.zeros((2 * MOST_ROWS + 2) * LANES, np.float32)
    start = -spare.ctypes.data % (8 * LANES) // 4
    rows = spare[start : start + 2 * MOST_ROWS * LANES].reshape(MOST_ROWS, 2, LANES)
    rows[:, 1] = _FIRST_SQUARES
    return Book(np.zeros(SLOTS, np.int64), rows, np.ones(1, np.int64))


def admission_for(steps: int) -> int:
    """A run of so many steps admits new keys one time in this many."""
    return steps // _STEPS_AN_ADMISSION + 1


def tables_of(book: Book, logits: Floats) -> Tables:
    """The book's keys, with these logits in place of its own."""
    keys, rows = np.divmod(book.slots[book.slots > 0], MOST_ROWS)
    return Tables.of(keys, logits[rows])


@compiled
def _slot_for(slots: Keys, key: int) -> int:
    slot = key & (SLOTS - 1)
    while slots[slot] and slots[slot] // MOST_ROWS != key:
        slot = (slot + 1) & (SLOTS - 1)
    return slot


@compiled
def find_rows(book: Book, keys: Keys, rows: Keys, admit: bool) -> None:
    """The row of each key, or 0 if it has none. With `admit`, such keys are given rows."""
    slots = book.slots
    # Reading every first slot before testing any lets the memory fetch them all at once.
    for group in range(GROUPS):
        for angle in range(ANGLES):
            rows[group, angle] = slots[keys[group, angle] & (SLOTS - 1)]
    for group in range(GROUPS):
        for angle in range(ANGLES):
            key, found = keys[group, angle], rows[group, angle]
            if found // MOST_ROWS != key:
                slot = _slot_for(slots, key)
                if admit and not slots[slot] and book.used[0] < MOST_ROWS:
                    slots[slot] = key * MOST_ROWS + book.used[0]
                    book.used[0] += 1
                found = slots[slot]
            row = rows[group, angle] = found & (MOST_ROWS - 1)
            fetch(book.rows, 2 * row)


@compiled
def logits_of(book: Book, rows: Keys, group: int) -> Lanes:
    logits = load(book.rows, 2 * rows[group, 0])
    for angle in range(1, ANGLES):
        logits = logits + load(book.rows, 2 * rows[group, angle])
    return logits


@compiled
def fetch_squares(book: Book, rows: Keys) -> None:
    for group in range(GROUPS):
        for angle in range(ANGLES):
            fetch(book.rows, 2 * rows[group, angle] + 1)


@compiled
def nudge(book: Book, rows: Keys, group: int, slope: Lanes, rate: float) -> None:
    """One step of Adagrad, for each row of a group."""
    step, square = slope * rate, slope * slope
    for angle in range(ANGLES):
        at = 2 * rows[group, angle]
        if at:
            squares = load(book.rows, at + 1) + square
            store(book.rows, at + 1, squares)
            store(book.rows, at, load(book.rows, at) + step * over_root(squares))
