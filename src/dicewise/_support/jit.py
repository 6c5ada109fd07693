"""Compiling a kernel, and caching it for exactly the source that it was built from.

Numba's own cache watches the kernel's file, but not those of the functions and constants that it
uses. So here the key is a digest of the kernel's file, and of all that it imports from the package.

Processes that want a kernel at the same moment take turns: one compiles it, and the others load it.
"""

import hashlib
import inspect
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache

# Not imported from `_support`, or every kernel would depend on all of that.
_PACKAGE = Path(__file__).parents[1]
_WAIT_SECONDS = 120

_F = TypeVar("_F", bound=Callable[..., Any])
_IMPORT = re.compile(r"^from dicewise([\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_EXPORT = re.compile(r"^from \.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)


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
    """The package's files that a module imports at its top."""
    files: list[Path] = []
    for dotted, names in _IMPORT.findall(module.read_text(encoding="utf-8")):
        path = _PACKAGE.joinpath(*dotted.split("."))
        if path.is_dir():
            files += (file for name in _names(names) for file in _homes(path, name))
        else:
            files.append(path.with_suffix(".py"))
    return files


def _homes(package: Path, name: str) -> list[Path]:
    """Where a name that is taken from a package is written. A subpackage counts whole."""
    path = package.joinpath(*_exports(package).get(name, name).split("."))
    if path.with_suffix(".py").exists():
        return [path.with_suffix(".py")]
    return list((path if path.is_dir() else package).rglob("*.py"))


@cache
def _exports(package: Path) -> dict[str, str]:
    stub = package / "__init__.pyi"
    lines = _EXPORT.findall(stub.read_text(encoding="utf-8")) if stub.exists() else []
    return {name: module for module, names in lines for name in _names(names)}


def _names(imported: str) -> list[str]:
    return re.findall(r"(\w+)(?: as \w+)?", imported)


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

    def __init__(self, function: Callable[..., Any]) -> None:
        FunctionCache.__init__(self, function)
        self._name_in_files = self._impl.filename_base.partition("-")[0]
        self._turn = ExitStack()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """If this finds nothing, Numba compiles the kernel and calls `save_overload`."""
        found = FunctionCache.load_overload(self, sig, target_context)
        if found is None:
            self._wait_for_turn()
            if found := FunctionCache.load_overload(self, sig, target_context):
                self._turn.close()
        return found

    def _wait_for_turn(self) -> None:
        import portalocker

        self._turn.close()
        path = Path(self.cache_path, f"{self._name_in_files}.lock")
        # The process whose turn it is may be suspended, and some file systems have no locks.
        with suppress(OSError, portalocker.LockException):
            self._turn.enter_context(portalocker.Lock(path, timeout=_WAIT_SECONDS))

    def save_overload(self, sig: Any, data: Any) -> None:
        with self._turn, suppress(OSError):  # A full disk costs only the time to compile again.
            for path in Path(self.cache_path).glob("*.nb[ic]"):
                is_own = path.name.startswith(f"{self._name_in_files}-")
                if is_own and self._impl.digest not in path.name:
                    path.unlink(missing_ok=True)
            FunctionCache.save_overload(self, sig, data)
