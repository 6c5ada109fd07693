"""The kernel, compiled. Importing this module loads Numba."""

import inspect
from contextlib import suppress

import numba
from numba.extending import register_jitable

from dicewise.pig import _kernel

# The kernel allocates nothing, so it can do without Numba's reference counting.
for _, _function in inspect.getmembers(_kernel, inspect.isfunction):
    if _function.__module__ == _kernel.__name__:
        register_jitable(_nrt=False)(_function)

solve_leads = numba.njit(_kernel.solve_leads, _nrt=False, nogil=True)
# With nowhere to write a cache, in the package or the user's home, each process compiles afresh.
with suppress(RuntimeError):
    solve_leads.enable_caching()
