"""A table of logits while it learns. It gains rows as keys recur."""

from typing import NamedTuple

import numpy as np

from dicewise._support.archive import Arrays
from dicewise._support.lanes import LANES, Lanes, fetch, load, over_root, store
from dicewise.champion.network import Floats
from dicewise.champion.tabular._hashing import MOST_ROWS, SLOTS, look_up, slot_for
from dicewise.champion.tabular._keys import GROUPS, KEYS, Keys
from dicewise.champion.tabular._policy import TABLE_FUNCTIONS, TabularPolicy
from dicewise.michigan.batch.compiled import compiled

_STEPS_AN_ADMISSION = 250_000
"""A run of so many steps admits new keys in every round, and fills about a third of the table."""
_FIRST_SQUARES = 5.0
"""Keeps the first steps of a row small: a few turns say little, and their noise would stay."""

for _function in TABLE_FUNCTIONS:
    compiled(_function)


class LearningTable(NamedTuple):
    slots: Keys
    rows: Floats
    """Each row's logits, then the sums of their squared slopes."""
    used: Keys
    """One number: the rows in use."""

    def finished(self, logits: Floats) -> TabularPolicy | None:
        """Its keys, if it has any, with these logits in place of its own."""
        keys, rows = np.divmod(self.slots[self.slots > 0], MOST_ROWS)
        return TabularPolicy.of(keys, logits[rows]) if len(keys) else None


def blank_table() -> LearningTable:
    # A row's two halves should each fill one line of the processor's cache.
    spare = np.zeros((2 * MOST_ROWS + 2) * LANES, np.float32)
    start = -spare.ctypes.data % (8 * LANES) // 4
    rows = spare[start : start + 2 * MOST_ROWS * LANES].reshape(MOST_ROWS, 2, LANES)
    rows[:, 1] = _FIRST_SQUARES
    return LearningTable(np.zeros(SLOTS, np.int64), rows, np.ones(1, np.int64))


def restore(own: Arrays, stored: Arrays, *tables: LearningTable) -> None:
    """Fill a learner's arrays, which include those of these tables, from a checkpoint."""
    for name, array in own.items():
        array[...] = stored[name]
    # Compiled code takes these on trust.
    if not all(np.count_nonzero(table.slots) < table.used[0] <= MOST_ROWS for table in tables):
        raise ValueError("The table has more keys than rows.")


def admission_for(steps: int) -> int:
    """A run of so many steps admits new keys one time in this many."""
    return steps // _STEPS_AN_ADMISSION + 1


@compiled
def find_rows(table: LearningTable, keys: Keys, rows: Keys, admit: bool) -> None:
    """The row of each key, or 0 if it has none. With `admit`, such keys are given rows."""
    look_up(table.slots, keys, rows)
    for group in range(GROUPS):
        for n in range(KEYS):
            if admit and not rows[group, n]:
                slot = slot_for(table.slots, keys[group, n])
                if not table.slots[slot] and table.used[0] < MOST_ROWS:
                    table.slots[slot] = keys[group, n] * MOST_ROWS + table.used[0]
                    table.used[0] += 1
                rows[group, n] = table.slots[slot] & (MOST_ROWS - 1)
            fetch(table.rows, 2 * rows[group, n])


@compiled
def logits_of(table: LearningTable, rows: Keys, group: int) -> Lanes:
    logits = load(table.rows, 2 * rows[group, 0])
    for n in range(1, KEYS):
        logits = logits + load(table.rows, 2 * rows[group, n])
    return logits


@compiled
def fetch_squares(table: LearningTable, rows: Keys) -> None:
    for group in range(GROUPS):
        for n in range(KEYS):
            fetch(table.rows, 2 * rows[group, n] + 1)


@compiled
def adagrad_step(table: LearningTable, rows: Keys, group: int, slope: Lanes, rate: float) -> None:
    """For each row of a group."""
    step, square = slope * rate, slope * slope
    for n in range(KEYS):
        at = 2 * rows[group, n]
        if at:
            squares = load(table.rows, at + 1) + square
            store(table.rows, at + 1, squares)
            store(table.rows, at, load(table.rows, at) + step * over_root(squares))
