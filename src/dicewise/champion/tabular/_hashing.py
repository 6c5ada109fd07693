"""From a key to its row: a hash table with linear probing, for stored tables and learning ones.

A slot is zero, or a key times `MOST_ROWS` plus its row. Row 0 is blank, and stands for any key
that has none.
"""

import numpy as np

from dicewise.champion.tabular._keys import GROUPS, KEYS, Keys

MOST_ROWS = 1 << 19
SLOTS = 2 * MOST_ROWS


def slot_for(slots: Keys, key: int) -> int:
    """The slot that holds a key, or the empty one where it would go."""
    slot = key & (SLOTS - 1)
    while slots[slot] and slots[slot] // MOST_ROWS != key:
        slot = (slot + 1) & (SLOTS - 1)
    return slot


def look_up(slots: Keys, keys: Keys, rows: Keys) -> None:
    """Fill in the row of each of a turn's keys."""
    # Reading every first slot before testing any lets the memory fetch them all at once.
    for group in range(GROUPS):
        for n in range(KEYS):
            rows[group, n] = slots[keys[group, n] & (SLOTS - 1)]
    for group in range(GROUPS):
        for n in range(KEYS):
            key, found = keys[group, n], rows[group, n]
            if found // MOST_ROWS != key:
                found = slots[slot_for(slots, key)]
            rows[group, n] = found & (MOST_ROWS - 1)


def slots_for(keys: Keys) -> Keys:
    """The slots that give these keys the rows 1, 2 and so on."""
    places = np.arange(len(keys))
    homes, rows = np.divmod(np.sort((keys & (SLOTS - 1)) * MOST_ROWS + places), MOST_ROWS)
    # In order of their first slots, each goes there or just after the one before.
    places += np.maximum.accumulate(homes - places)
    slots, entries, fits = (
        np.zeros(SLOTS, np.int64),
        keys[rows] * MOST_ROWS + rows + 1,
        places < SLOTS,
    )
    slots[places[fits]] = entries[fits]
    slots[np.flatnonzero(slots == 0)[: np.count_nonzero(~fits)]] = entries[~fits]
    return slots
