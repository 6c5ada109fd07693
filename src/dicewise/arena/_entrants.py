"""Who takes part, and under which names."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.arena._sources import fingerprint

MAX_ENTRANTS = 100

Lineup = Iterable[object] | Mapping[str, object]
"""Specs, classes, factories or ready-made players, in a list or by name."""


@dataclass(frozen=True, slots=True)
class Entrant:
    """`label` is the name, numbered if another entrant has it too. `learns` is what it says."""

    name: str
    label: str
    source: object
    learns: bool | None = False
    folder: Path | None = None
    """For a student's agent, the copy of their work, which is elsewhere in each run."""

    @property
    def fingerprint(self) -> str:
        text = fingerprint(self.source)
        return text.replace(str(self.folder), "") if self.folder else text


def named_in(lineup: Lineup) -> list[Entrant]:
    """Each as it was given. In a list, `NAME=AGENT` names one."""
    if isinstance(lineup, os.PathLike):
        lineup = [lineup]
    if isinstance(lineup, str) or not isinstance(lineup, Iterable):
        raise InputError(f'Give the agents as a list, like ["odds", "random"]: {quoted(lineup)}.')
    if isinstance(lineup, Mapping):
        named = [(str(name), source) for name, source in lineup.items()]
    else:
        named = [_with_name(source) for source in lineup]
    return [
        own
        if isinstance(own, Entrant)
        else Entrant(
            name, name, os.fspath(own).strip() if isinstance(own, str | os.PathLike) else own
        )
        for name, own in named
    ]


def _with_name(source: object) -> tuple[str, object]:
    given = re.fullmatch(r"([^=:,/\\]+)=(.+)", source) if isinstance(source, str) else None
    # A file may be called alpha=0.3.soar.
    if given and given[1].strip() and not os.path.lexists(re.split(r"[:,]", given[0])[0]):
        return given[1].strip(), given[2]
    return _name_of(source), source


def enter(named: Sequence[Entrant]) -> tuple[Entrant, ...]:
    if not 2 <= len(named) <= MAX_ENTRANTS:
        raise InputError(f"It takes 2 to {MAX_ENTRANTS} agents, not {len(named)}.")
    times, seen = Counter(entrant.name for entrant in named), Counter[str]()
    entrants = []
    for entrant in named:
        seen[name := entrant.name] += 1
        entrants.append(
            replace(entrant, label=f"{name} #{seen[name]}" if times[name] > 1 else name)
        )
    return tuple(entrants)


def _name_of(source: object) -> str:
    if isinstance(source, str | os.PathLike):
        return str(os.fspath(source))
    if isinstance(source, partial):
        return _name_of(source.func)
    name = getattr(source, "__name__", None) or getattr(source, "name", None)
    return name if isinstance(name, str) else type(source).__name__
