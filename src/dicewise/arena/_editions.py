"""Which edition of each built-in player a run has seated, so that it never mixes two.

An edition is the revision of a player's code, and a digest of the data that ships for it.
"""

import hashlib
import inspect
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from dicewise._support import PACKAGE
from dicewise._support.usercode import code_files, names_code
from dicewise.agents import BUILT_IN, parse_agent

REVISIONS = {"soar": 2, "soar:FILE": 2}
"""Raise a player's, from 1, whenever a change of code changes its play."""

_SOLVED = "equilibrium/**/*.npz"
_DATA = {
    **dict.fromkeys(("random", "expectation", "odds", "reader", "soar:FILE"), ()),
    "soar": ("soar/rules/*.soar",),
    "champion": ("champion/**/*.npz", _SOLVED),
    "champion:FILE": (_SOLVED,),
    "cheat-sheet": ("equilibrium/cheat_sheets.json",),
    "equilibrium": (_SOLVED,),
    "equilibrium:FILE": (_SOLVED,),
}
_ANY_DATA = ("**/*.npz",)

_UNCHANGED = dict.fromkeys(("random", "expectation", "odds", "reader"), "1")
RELEASED = {
    "0.1.0": _UNCHANGED,
    "0.2.0": _UNCHANGED
    | {
        "champion": "1-c334c4f49367df42",
        "champion:FILE": "1-4aedff6ca3c35a7d",
        "soar": "2-4777b50f6b81faa7",
        "soar:FILE": "2",
    },
}
"""The editions in the releases whose runs did not name them."""


def editions(sources: Iterable[object]) -> dict[str, str]:
    """Of the built-in players that these entrants are, or may be built on."""
    names = {name for source in sources for name in _built_in(source)}
    return {name: edition(name) for name in sorted(names)}


@cache
def edition(name: str) -> str:
    files = sorted(file for pattern in _DATA.get(name, _ANY_DATA) for file in PACKAGE.glob(pattern))
    digest = hashlib.sha256(repr([_contents(file) for file in files]).encode()).hexdigest()
    return f"{REVISIONS.get(name, 1)}{f'-{digest[:16]}' if files else ''}"


def _contents(file: Path) -> object:
    if file.suffix != ".npz":
        return file.read_text(encoding="utf-8")
    with zipfile.ZipFile(file) as archive:  # Its own checksums take no time to read.
        return sorted((array.filename, array.CRC) for array in archive.infolist())


def _built_in(source: object) -> list[str]:
    if not isinstance(source, str):
        code = _code_of(source)
    elif names_code(source):
        code = "".join(file.read_text(errors="replace") for file in code_files(source))
    else:
        return [_named(source)]
    # What a user's code is built on cannot be seen for sure, so any that it names counts.
    return [name for name in BUILT_IN if name in code.lower()]


def _named(spec: str) -> str:
    """A built-in player's name, with ":FILE" if a user's file stands in for its own."""
    text, label = spec.strip().lower(), parse_agent(spec).label
    name = text.partition(":")[0]
    if name not in BUILT_IN:
        name = next(name for name, kind in BUILT_IN.items() if kind.suffix and kind.suffix in text)
    return name if name in label.split() else f"{name}:FILE"


def _code_of(source: object) -> str:
    if isinstance(source, partial):
        return _code_of(source.func) + repr([a for a in source.args if isinstance(a, str)])
    kind = source if isinstance(source, type) else type(source)
    held = map(type, getattr(source, "__dict__", {}).values())
    code = [part.__name__ for part in (*kind.__mro__, *held)]
    for member in [source] if inspect.isfunction(source) else vars(kind).values():
        if inspect.isfunction(member) and not str(member.__module__).startswith("dicewise."):
            code += member.__code__.co_names
            with suppress(OSError):
                code.append(inspect.getsource(member))
    return " ".join(code)
