"""Compiling a kernel, and caching it for exactly the source that it was built from.

Numba's own cache watches the kernel's file, but not those of the functions and constants that it
uses. So here the key is a digest of the kernel's file, and of all that it imports from the package.
"""

import hashlib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache

from dicewise._support import PACKAGE

_F = TypeVar("_F", bound=Callable[..., Any])
_IMPORT = re.compile(r"^(?:from|import) dicewise([\w.]*)", re.MULTILINE)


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
def _source_digest(module: Path) -> str:
    used, waiting = set[Path](), {module}
    while waiting:
        used |= waiting
        waiting = {file for path in waiting for file in _imports(path)} - used
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(used))).hexdigest()[:16]


@cache
def _imports(module: Path) -> list[Path]:
    """The package's files that a module imports at its top. A subpackage counts whole."""
    files: list[Path] = []
    for name in _IMPORT.findall(module.read_text(encoding="utf-8")):
        path = PACKAGE.joinpath(*name.split("."))
        whole = path.glob("*.py") if name else path.rglob("*.py")
        files += whole if path.is_dir() else [path.with_suffix(".py")]
    return files


class _Naming(CompileResultCacheImpl):
    def __init__(self, function: Callable[..., Any]) -> None:
        self.digest = _source_digest(Path(inspect.getfile(function)))
        CompileResultCacheImpl.__init__(self, function)

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        checks = "-checked" if vars(numba.config)["BOUNDSCHECK"] else ""
        base = CompileResultCacheImpl.get_filename_base(self, fullname, abiflags)
        return f"{base}{checks}-{self.digest}"


class _Cache(FunctionCache):
    _impl_class: Any = _Naming

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs only the time to compile again.
            for path in Path(self.cache_path).glob("*.nb[ic]"):
                is_own = path.name.startswith(self._impl.filename_base.partition("-")[0] + "-")
                if is_own and self._impl.digest not in path.name:
                    path.unlink(missing_ok=True)
            FunctionCache.save_overload(self, sig, data)
