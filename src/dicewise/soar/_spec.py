"""Naming a Soar agent: `soar`, or `soar:` and then a file, options, or both.

soar:my agent.soar,load=learned.soar,do=rl --set learning on,cycles=5000
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dicewise._errors import InputError
from dicewise._files import user_path
from dicewise._text import listing, quoted, suggestion
from dicewise.agents._guest import MOVE_SECONDS
from dicewise.soar._agent import SoarAgent
from dicewise.soar._setup import CYCLES
from dicewise.soar._sources import files_sourced, is_file

_OPTIONS = ("off", "load", "do", "cycles")

_OPTION = re.compile(r"(?:^|,)\s*([A-Za-z]+)=")


@dataclass(frozen=True, slots=True)
class Spec:
    file: str | None = None
    off: tuple[str, ...] = ()
    load: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    cycles: int = CYCLES

    def agent(self, move_seconds: float = MOVE_SECONDS) -> SoarAgent:
        return SoarAgent(
            self.file,
            off=self.off,
            load=self.load,
            commands=self.commands,
            cycles=self.cycles,
            move_seconds=move_seconds,
        )


def agent_from_spec(spec: str, *, move_seconds: float = MOVE_SECONDS) -> SoarAgent:
    return parse_spec(spec).agent(move_seconds)


def parse_spec(spec: str) -> Spec:
    file, options = _split(spec)
    given: dict[str, list[str]] = {key: [] for key in _OPTIONS}
    for key, value in options:
        if key not in given:
            raise InputError(
                f"A Soar agent has no option {quoted(key)}.{suggestion(key, _OPTIONS)} "
                f"The options are {listing(_OPTIONS, 'and')}."
            )
        if not value:
            raise InputError(f"The Soar option {key}= needs a value.")
        given[key].append(value)
    cycles = given["cycles"][-1] if given["cycles"] else str(CYCLES)
    if not re.fullmatch(r"[0-9]{1,18}", cycles):
        raise InputError(f"cycles= takes a whole number, not {quoted(cycles)}.")
    off = dict.fromkeys(part.strip() for v in given["off"] for part in re.split("[+,]", v.lower()))
    return Spec(file or None, tuple(off), tuple(given["load"]), tuple(given["do"]), int(cycles))


def _split(spec: str) -> tuple[str, list[tuple[str, str]]]:
    """The file, which may be empty, and the options."""
    prefix, colon, rest = spec.strip().partition(":")
    if prefix.lower() != "soar" or (colon and not rest.strip()):
        raise InputError(f"Name a Soar agent as soar or soar:FILE.soar, not {quoted(spec)}.")
    file, *pairs = _OPTION.split(rest)
    keys = [key.lower() for key in pairs[::2]]
    if keys and keys[0] not in _OPTIONS and rest.endswith(".soar") and is_file(Path(rest)):
        return rest, []  # A file with a name like alpha=0.3.soar.
    return file.strip(), list(zip(keys, map(str.strip, pairs[1::2]), strict=True))


def files_needed(spec: str) -> list[Path]:
    """Each of the user's files that a spec names, and each that those source in turn."""
    parsed = parse_spec(spec)
    named = [user_path(name) for name in (parsed.file, *parsed.load) if name]
    return files_sourced(named, parsed.commands)


def relocate(spec: str, move: Callable[[Path], Path]) -> str:
    """The same spec, for a machine on which each file is at `move(its absolute path here)`."""

    def moved(name: str) -> str:
        return str(move(user_path(name).resolve()))

    file, options = _split(spec)
    items = [moved(file)] if file else []
    items += [f"{key}={moved(value) if key == 'load' else value}" for key, value in options]
    return f"soar:{','.join(items)}" if items else "soar"
