"""How the solver's kernels are compiled, and what they do with a row of cups."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import register_jitable

from dicewise._support.jit import jit
from dicewise._support.lanes import LANES, filled, load, store, total
from dicewise.equilibrium._layout import Layout, Player, Singles

_F = TypeVar("_F", bound=Callable[..., Any])

# The kernels allocate nothing, so they can do without Numba's reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
kernel = jit(nogil=True, **_OPTIONS)

# Numba compiles a function again for each constant that it is given. These make one a plain value.
as_int: Any = np.int64
as_bool: Any = np.bool_

lowest_bit: Any = trailing_zeros


def inlined(function: _F) -> _F:
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


@inlined
def is_taken(me: Player, slot: int) -> bool:
    cups = np.uint64(0)
    for word in range(me.support.shape[1]):
        cups |= me.support[slot, word]
    return cups != 0  # type: ignore[no-any-return]


@inlined
def mean_of(game: Layout, rows: Singles, row: int, node: int) -> Any:
    """A row's mean over the cups that the walker may have rolled, as they are at a node."""
    blocks, summed = rows.shape[1] // LANES, filled(0)
    start = game.hidden[node, game.side] * game.fair.shape[1] // LANES
    for block in range(blocks):
        summed += load(rows, row * blocks + block) * load(game.fair, start + block)
    return total(summed)


@inlined
def copy_row(onto: Singles, place: int, rows: Singles, row: int, blocks: int) -> None:
    for block in range(blocks):
        store(onto, place * blocks + block, load(rows, row * blocks + block))


@inlined
def add_row(onto: Singles, place: int, rows: Singles, row: int, times: float, blocks: int) -> None:
    for block in range(blocks):
        at = place * blocks + block
        store(onto, at, load(onto, at) + times * load(rows, row * blocks + block))
