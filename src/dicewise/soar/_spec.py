"""Naming a Soar agent: `soar`, or `soar:` and then a file, options, or both.

soar:my agent.soar,load=learned.soar,do=rl --set learning on,cycles=5000
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.files import user_path
from dicewise._support.text import listing, quoted, suggestion
from dicewise.agents import MOVE_SECONDS, AgentSpec
from dicewise.soar._agent import SoarAgent
from dicewise.soar._setup import CYCLES
from dicewise.soar._sources import files_sourced, is_file

_OPTIONS = ("off", "load", "do", "cycles", "write")
_OPTION = re.compile(r"(?:^|,)\s*([A-Za-z]+)=")


@dataclass(frozen=True)
class SoarSpec(AgentSpec):
    """`text` is what follows the colon. With no `file`, it is the bundled agent."""

    file: str | None = field(init=False)
    options: tuple[tuple[str, str], ...] = field(init=False)

    def __post_init__(self) -> None:
        file, *pairs = _OPTION.split(self.text)
        keys = [key.lower() for key in pairs[::2]]
        if (
            keys
            and keys[0] not in _OPTIONS
            and self.text.endswith(".soar")
            and is_file(Path(self.text))
        ):
            file, keys, pairs = self.text, [], []  # A file with a name like alpha=0.3.soar.
        options = tuple(zip(keys, map(str.strip, pairs[1::2]), strict=True))
        for key, value in options:
            _check_option(key, value)
        object.__setattr__(self, "file", file.strip() or None)
        object.__setattr__(self, "options", options)

    @property
    def label(self) -> str:
        return Path(self.file).stem if self.file else "soar"

    @property
    def needs_process(self) -> bool:
        return True

    def given(self, option: str) -> list[str]:
        return [value for key, value in self.options if key == option]

    def load(self, move_seconds: float = MOVE_SECONDS) -> SoarAgent:
        parts = (
            part.strip() for off in self.given("off") for part in re.split("[+,]", off.lower())
        )
        return SoarAgent(
            self.file,
            off=dict.fromkeys(parts),
            load=self.given("load"),
            commands=self.given("do"),
            cycles=int([str(CYCLES), *self.given("cycles")][-1]),
            move_seconds=move_seconds,
            write=next(
                (math.inf if n == "all" else int(n) for n in self.given("write")[::-1]), None
            ),
        )

    def files(self) -> list[Path]:
        """Each that it names, and each that those source in turn."""
        named = [user_path(name) for name in (self.file, *self.given("load")) if name]
        return files_sourced(named, self.given("do"))

    def relocated(self, move: Callable[[Path], Path]) -> str:
        def moved(name: str) -> str:
            return str(move(user_path(name).resolve()))

        items = [moved(self.file)] if self.file else []
        items += [
            f"{key}={moved(value) if key == 'load' else value}" for key, value in self.options
        ]
        return f"soar:{','.join(items)}" if items else "soar"


def _check_option(key: str, value: str) -> None:
    if key not in _OPTIONS:
        raise InputError(
            f"A Soar agent has no option {quoted(key)}.{suggestion(key, _OPTIONS)} "
            f"The options are {listing(_OPTIONS, 'and')}."
        )
    if not value:
        raise InputError(f"The Soar option {key}= needs a value.")
    if key == "cycles" and not re.fullmatch(r"[0-9]{1,18}", value):
        raise InputError(f"cycles= takes a whole number, not {quoted(value)}.")
    if key == "write" and not re.fullmatch(r"[0-9]{1,18}|all", value):
        raise InputError(f"write= takes a number of lines, or all, not {quoted(value)}.")
