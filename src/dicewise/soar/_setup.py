"""What it takes to build a Soar agent, or to build it again after a crash."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, open_text, user_path
from dicewise._support.text import listing, quoted, suggestion

BUNDLED = Path(__file__).with_name("rules") / "agent.soar"
PARTS = ("heuristics", "probabilities", "model")
CYCLES = 20_000
MAX_CYCLES = 1_000_000_000
FILE_MEGABYTES = 200


class Address(NamedTuple):
    host: str
    port: int


@dataclass(frozen=True, slots=True)
class Setup:
    """The kernel sources `files`, then the text of `learned`, and then runs `commands`."""

    files: tuple[Path, ...]
    commands: tuple[str, ...]
    cycles: int
    learned: str = ""
    address: Address | None = None
    """Where to listen for the debugger."""

    @classmethod
    def of(
        cls,
        file: StrPath | None = None,
        *,
        off: Iterable[str] = (),
        load: Iterable[StrPath] = (),
        commands: Iterable[str] = (),
        cycles: int = CYCLES,
    ) -> "Setup":
        """The arguments of `SoarAgent`, checked."""
        if not 1 <= cycles <= MAX_CYCLES:
            raise InputError(f"The limit on cycles runs from 1 to {MAX_CYCLES:,}, not {cycles}.")
        paths = [BUNDLED if file is None else file, *as_list(load)]
        switches = [_switch_off(part) for part in as_list(off)]
        return cls(tuple(map(_readable, paths)), (*switches, *as_list(commands)), cycles)


def as_list(values: StrPath | Iterable[StrPath]) -> list[str]:
    """A lone string is one value, not a run of letters."""
    return [os.fspath(v) for v in ([values] if isinstance(values, str | os.PathLike) else values)]


def _readable(file: StrPath) -> Path:
    path = user_path(file)
    with open_text(path):
        return path.absolute()


def _switch_off(part: str) -> str:
    if part not in PARTS:
        raise InputError(
            f"The bundled agent has no part called {quoted(part)}.{suggestion(part, PARTS)} "
            f"Its parts are {listing(PARTS, 'and')}."
        )
    return f"production excise use*{part}"
