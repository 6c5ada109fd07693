"""Who takes part, and under which names."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from dicewise._support.errors import InputError
from dicewise._support.text import quoted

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


def enter(lineup: Lineup) -> tuple[Entrant, ...]:
    if isinstance(lineup, str) or not isinstance(lineup, Iterable):
        raise InputError(f'Give the agents as a list, like ["odds", "random"]: {quoted(lineup)}.')
    if isinstance(lineup, Mapping):
        named = [(str(name), source) for name, source in lineup.items()]
    else:
        named = [(_name_of(source), source) for source in lineup]
    if not 2 <= len(named) <= MAX_ENTRANTS:
        raise InputError(f"It takes 2 to {MAX_ENTRANTS} agents, not {len(named)}.")
    times, seen = Counter(name for name, _ in named), Counter[str]()
    entrants = []
    for name, source in named:
        seen[name] += 1
        label = f"{name} #{seen[name]}" if times[name] > 1 else name
        spec = os.fspath(source).strip() if isinstance(source, str | os.PathLike) else source
        entrants.append(Entrant(name, label, spec))
    return tuple(entrants)


def _name_of(source: object) -> str:
    if isinstance(source, str | os.PathLike):
        return str(os.fspath(source))
    if isinstance(source, partial):
        return _name_of(source.func)
    name = getattr(source, "__name__", None) or getattr(source, "name", None)
    return name if isinstance(name, str) else type(source).__name__
