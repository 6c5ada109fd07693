"""Compiling a kernel, and caching it for exactly the source that it was built from.

Numba's own cache watches the kernel's file, but not those of the functions and constants that it
uses. So here the key is a digest of the whole package.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache

from dicewise._support import PACKAGE

_F = TypeVar("_F", bound=Callable[..., Any])


def jit(**options: Any) -> Callable[[_F], _F]:
    """`numba.njit`, with the cache."""

    def decorate(function: _F) -> _F:
        kernel = numba.njit(**options)(function)
        # With nowhere to write, in the package or the user's home, each process compiles afresh.
        with suppress(RuntimeError):
            kernel._cache = _Cache(function)
        return cast(_F, kernel)

    return decorate


@cache
def _source_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class _Naming(CompileResultCacheImpl):
    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        checks = "-checked" if vars(numba.config)["BOUNDSCHECK"] else ""
        base = CompileResultCacheImpl.get_filename_base(self, fullname, abiflags)
        return f"{base}{checks}-{_source_digest()}"


class _Cache(FunctionCache):
    _impl_class: Any = _Naming

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs only the time to compile again.
            for path in Path(self.cache_path).glob("*.nb[ic]"):
                is_own = path.name.startswith(self._impl.filename_base.partition("-")[0] + "-")
                if is_own and _source_digest() not in path.name:
                    path.unlink(missing_ok=True)
            FunctionCache.save_overload(self, sig, data)
