"""What the critic is shown besides a seat's sight: how all the cups bear on the next move.

In play no other cup is known, so the cups here are drawn from a belief.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network._features import Floats
from dicewise.champion.network._menu import AT_LEAST
from dicewise.michigan import MAX_PLAYERS
from dicewise.michigan.batch.position import LOG, LOWEST_COUNTS

REVEALED_FACE_FEATURES, REVEALED_TABLE_FEATURES = 18, 12

_Numbers = NDArray[np.int64]
_PLACES = np.arange(6)


class Revealed(NamedTuple):
    faces: Floats
    table: Floats


def reveal(games: NDArray[Any]) -> Revealed:
    """A row for each of these positions. A cup that is empty after a push counts as fair dice."""
    rows, cups, pushed = np.arange(len(games)), games["cups"], games["pushed"]
    wild = (games["wild"][:, None] != 0) & (_PLACES > 0)
    mover, dice = games["turn"].astype(np.int64), games["dice_in_play"].astype(np.int64)[:, None]
    later = (mover[:, None] + np.arange(1, MAX_PLAYERS)) % MAX_PLAYERS
    second = later[rows, (games["dice"][rows[:, None], later] > 0).argmax(1)]

    def matching(tally: _Numbers) -> _Numbers:
        counts = _counts(tally)
        return np.asarray(counts + wild * counts[:, :1])

    def odds(count: _Numbers, seen: _Numbers) -> NDArray[np.float64]:
        """Of a bid on each face, to one who sees this tally."""
        unseen, needed = dice - _counts(seen).sum(1, keepdims=True), count - matching(seen)
        return np.asarray(AT_LEAST[wild.astype(np.int64), unseen, np.clip(needed, 0, unseen + 1)])

    def alike(seat: _Numbers) -> NDArray[np.float64]:
        counts = _counts(cups[rows, seat] + pushed[rows, seat])
        unrolled = games["dice"][rows, seat] - np.maximum(counts.sum(1), 1)
        return np.asarray((counts.max(1) == counts.sum(1)) / 6.0**unrolled)

    everything, movers_view = cups.sum(1) + pushed.sum(1), cups[rows, mover] + pushed.sum(1)
    lowest = LOWEST_COUNTS[games["order"], games["count"], games["face"]][:, None] >> 10 * _PLACES
    lowest &= 1023
    held, next_held = matching(cups[rows, mover]), matching(cups[rows, second])
    can_raise = odds(lowest, movers_view)
    faces = [
        held / 2,
        *(held > n for n in range(3)),
        held == held.max(1, keepdims=True),
        _counts(cups[rows, mover]) / 2,
        next_held / 2,
        next_held > 0,
        np.clip(matching(everything) - lowest, -4, 5) / 2,
        *(odds(lowest + more, everything) for more in range(-1, 4)),
        can_raise,
        odds(lowest + 1, movers_view),
        odds(lowest + 1, cups[rows, second] + pushed.sum(1)),
        can_raise * odds(lowest, everything),
    ]

    count, standing = games["count"].astype(np.int64)[:, None], (rows, games["face"] - 1)
    true, spare = (odds(count + more, everything)[standing] for more in (0, 1))
    seems, seems_spare = (odds(count + more, movers_view)[standing] for more in (0, 1))
    surplus = np.clip(matching(everything) - count, -5, 5)[standing]
    of_bid = [true, true - spare, surplus / 2, seems, seems - seems_spare, true * (1 - seems)]
    of_bid += [(1 - true) * (1 - seems), held[standing] / 2]
    table = [feature * (games["count"] > 0) for feature in of_bid]
    for back in range(2):
        place = rows, (games["moves"] - 1 - back) % LOG
        passed = (games["moves"] > back) & (games["log_face"][place] == 0)
        table.append(passed * (2 * alike(games["log_seat"][place].astype(np.int64)) - 1))
    table += [alike(mover), can_raise.max(1)]
    return Revealed(np.stack(faces, 2, dtype=np.float32), np.stack(table, 1, dtype=np.float32))


def _counts(tally: _Numbers) -> _Numbers:
    return tally[:, None] >> 8 * _PLACES & 255
