"""The kernel, compiled. Importing this module loads Numba."""

import inspect
from contextlib import suppress
from typing import Any

import numba
from numba.extending import register_jitable

from dicewise.pig import _kernel

# The kernel allocates nothing, so it can do without Numba's reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}

for _, _function in inspect.getmembers(_kernel, inspect.isfunction):
    if _function.__module__ == _kernel.__name__:
        register_jitable(forceinline=True, **_OPTIONS)(_function)

solve_scores = numba.njit(_kernel.solve_scores, nogil=True, **_OPTIONS)
# With nowhere to write a cache, in the package or the user's home, each process compiles afresh.
with suppress(RuntimeError):
    solve_scores.enable_caching()
