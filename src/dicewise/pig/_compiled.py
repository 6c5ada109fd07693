"""The kernel, compiled. Importing this module loads Numba."""

import inspect
from typing import Any

from numba.extending import register_jitable

from dicewise._support.jit import jit
from dicewise.pig import _kernel

# The kernel allocates nothing, so it can do without Numba's reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}

for _, _function in inspect.getmembers(_kernel, inspect.isfunction):
    if _function.__module__ == _kernel.__name__:
        register_jitable(forceinline=True, **_OPTIONS)(_function)

solve_scores = jit(nogil=True, **_OPTIONS)(_kernel.solve_scores)
