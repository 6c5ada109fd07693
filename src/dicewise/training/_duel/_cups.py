"""Every cup of up to six dice, numbered, with its plans.

A *holding* is all that one face's entries ask about a cup. Many cups share each holding, so sums
over plans are made once for the holding.
"""

import math
from itertools import accumulate, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from dicewise.agents._duel._features import SCENE_FUNCTIONS
from dicewise.agents._duel._sheet import RUNS, SHEET_FUNCTIONS, held_by, plans_of, run_entry
from dicewise.michigan._rules import FACES, MAX_DICE
from dicewise.michigan.batch._compiled import compiled
from dicewise.michigan.batch._position import Position, matching, tally_of
from dicewise.training import _kernels  # noqa: F401  It compiles what the features call.

for _function in (*SHEET_FUNCTIONS, *SCENE_FUNCTIONS):
    compiled(_function)

_BY_SIZE = [list(combinations_with_replacement(FACES, n)) for n in range(MAX_DICE + 1)]
_DICE = [dice for cups in _BY_SIZE for dice in cups]


def _starts(lengths: list[int]) -> NDArray[np.uint32]:
    return np.array([0, *accumulate(lengths)], np.uint32)


def _chance_of(dice: tuple[int, ...]) -> float:
    repeats = math.prod(math.factorial(dice.count(face)) for face in FACES)
    return float(math.factorial(len(dice)) / repeats / 6 ** len(dice))


MOST_CUPS = len(_BY_SIZE[-1])
FIRST_CUP = _starts([len(cups) for cups in _BY_SIZE]).astype(np.int64)
"""Where the cups of each size start."""
TALLY = np.array([tally_of(dice) for dice in _DICE])
PRIOR = np.array([_chance_of(dice) for dice in _DICE])

ALL_RUNS = 6 * RUNS
RUN_ENTRY = np.array([run_entry(face, run) for face in FACES for run in range(RUNS)], np.uint16)
"""From here on, the runs of all six faces are numbered together."""

_holdings: dict[tuple[int, int, tuple[tuple[int, int], ...]], int] = {}
HOLDINGS = np.empty((len(_DICE), 6), np.uint16)
MOST_PLANS = 5
PUSHED = np.zeros((len(_DICE), 6, MOST_PLANS), np.int64)
"""For each cup and face, the tally that each plan of its holding pushes. The first pushes none."""
for _cup, _dice in enumerate(_DICE):
    _all = list(plans_of(tally_of(_dice)))
    for _face, _held in enumerate(held_by(tally_of(_dice))):
        _own = [plan for plan in _all if plan.face == _face + 1]
        _key = len(_dice), _held, tuple((_face * RUNS + plan.run, plan.ones) for plan in _own)
        HOLDINGS[_cup, _face] = _holdings.setdefault(_key, len(_holdings))
        PUSHED[_cup, _face, : len(_own)] = [plan.push for plan in _own]

FIRST_HOLDING = _starts(np.bincount([dice for dice, _, _ in _holdings]).tolist())
HELD = np.array([held for _, held, _ in _holdings], np.uint16)
FIRST_PLAN = _starts([len(plans) for _, _, plans in _holdings])
RUN, ONES = np.array([p for _, _, plans in _holdings for p in plans], np.uint16).T.copy()


@compiled
def cups_of(game: Position, seat: int) -> tuple[int, int]:
    """The range of the cups that a seat may hold."""
    return FIRST_CUP[game.hidden[seat]], FIRST_CUP[game.hidden[seat] + 1]


@compiled
def holdings_of(game: Position) -> range:
    return range(FIRST_HOLDING[game.hidden[game.turn]], FIRST_HOLDING[game.hidden[game.turn] + 1])


@compiled
def matches_in(game: Position, cup: int) -> int:
    """How many of a cup's dice count towards the standing bid."""
    return matching(game, TALLY[cup], game.face) if game.count else 0
