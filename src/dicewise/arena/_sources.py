"""A digest of what a player is made from."""

import hashlib
import inspect
from collections.abc import Iterable
from contextlib import suppress
from functools import partial


def fingerprint(source: object) -> str:
    """A spec itself, or else a digest of as much of an object's own code as Python can show."""
    if isinstance(source, str):
        return source
    if isinstance(source, partial):
        given = sorted(source.keywords.items())
        return fingerprint(source.func) + repr(_plain([*source.args, *(v for _, v in given)]))
    kind = source if isinstance(source, type) else type(source)
    members = [source] if inspect.isfunction(source) else list(vars(kind).values())
    parts = _plain([*members, *getattr(source, "__dict__", {}).values()])
    for member in filter(inspect.isfunction, members):
        with suppress(OSError):
            parts.append(inspect.getsource(member))
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _plain(values: Iterable[object]) -> list[object]:
    """The values that read the same in every process."""
    return [value for value in values if isinstance(value, int | float | str)]
