"""A digest of all that a user's code remembers, to tell whether playing has changed it."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Collection
from types import CellType, FunctionType, ModuleType
from typing import Any


def snapshot(value: object, modules: Collection[str] = (), *, generators: bool = False) -> bytes:
    """It covers the value, and the globals, classes and closures of the named modules.

    The state of random generators counts only with `generators`.
    """
    digest = _Digest()
    try:
        _Pickler(digest, modules, generators).dump([value, *map(sys.modules.get, sorted(modules))])
    except Exception:  # What cannot be read, such as a very deep tree, is taken to have changed.
        return os.urandom(16)
    return digest.hash.digest()


class _Digest:
    def __init__(self) -> None:
        self.hash = hashlib.blake2b()
        self.write: Callable[[Any], None] = self.hash.update


def _stand_in(name: str) -> None:
    """Takes the place, in a pickle that nobody loads, of what has no contents worth seeing."""


class _Pickler(pickle.Pickler):
    """Pickling reaches into arrays and tensors, as no walk over attributes could."""

    def __init__(self, file: _Digest, modules: Collection[str], generators: bool) -> None:
        super().__init__(file, protocol=5)
        self._modules, self._generators = modules, generators

    def reducer_override(self, value: Any) -> Any:
        if value is _stand_in:
            return NotImplemented
        kind = type(value)
        if isinstance(value, ModuleType | type | FunctionType):
            home = value.__name__ if isinstance(value, ModuleType) else value.__module__
            contents = _contents(value) if home in self._modules else None
            return _stand_in, (value.__name__,), contents
        is_generator = kind.__module__.startswith(("random", "numpy.random"))
        try:
            if isinstance(value, CellType):
                return _stand_in, ("cell",), [value.cell_contents]
            if self._generators or not is_generator:
                reduced = value.__reduce_ex__(4)
                if not isinstance(reduced, str):
                    return reduced
        except Exception:  # Such as a lock or an open file, whose attributes are all that shows.
            return _stand_in, (kind.__name__,), _contents(value)
        return _stand_in, (kind.__name__,)


def _contents(value: Any) -> list[object]:
    named = getattr(value, "__dict__", {}).items()
    contents: list[object] = [item for item in named if not str(item[0]).startswith("__")]
    if isinstance(value, FunctionType):
        contents += [value.__defaults__, value.__kwdefaults__, value.__closure__]
    return contents
