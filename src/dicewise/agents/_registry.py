"""Agents by name: the built-in ones, and the one place that reads an AGENT argument."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted, suggestion
from dicewise._support.usercode import code_files, names_code, relocate_code
from dicewise.agents._agent import MOVE_SECONDS, Agent


class BuiltIn(NamedTuple):
    """Classes go by name, so that each loads only when it plays."""

    agent: str
    blurb: str
    spec: str | None = None
    """The `AgentSpec` that reads what follows its name and a colon."""
    suffix: str | None = None
    """Of the file that may follow."""
    kernel: str | None = None
    """A module that it needs, and runs in a process of its own."""

    @property
    def is_installed(self) -> bool:
        return self.kernel is None or find_spec(self.kernel) is not None


# Weakest first.
BUILT_IN = {
    "random": BuiltIn("agents._random:RandomAgent", "Does anything at all. A gentle start."),
    "expectation": BuiltIn("agents._expectation:ExpectationAgent", "Counts on the average."),
    "odds": BuiltIn("agents._odds:OddsAgent", "Knows the exact odds, and trusts them alone."),
    "cheat-sheet": BuiltIn(
        "equilibrium:CheatSheetAgent", "Follows one printed page. Heads-up, with no pushes."
    ),
    "reader": BuiltIn("agents._reader:ReaderAgent", "Listens to your bids and guesses your cup."),
    "champion": BuiltIn(
        "champion:ChampionAgent", "Taught itself by playing. Bluffs when it pays.",
        spec="champion:ChampionSpec", suffix=".npz",
    ),
    "equilibrium": BuiltIn(
        "equilibrium:EquilibriumAgent", "Near perfect, and proven so. Heads-up, with no pushes.",
        spec="equilibrium:EquilibriumSpec", suffix=".npz",
    ),
    "coach": BuiltIn("coach:CoachAgent", "Sizes you up, and plays each round out in its head."),
    "soar": BuiltIn(
        "soar:SoarAgent", "Thinks in rules, in the Soar architecture.",
        spec="soar:SoarSpec", suffix=".soar", kernel="soar_sml",
    ),
}  # fmt: skip

AGENT_FORMS = listing(
    [*BUILT_IN, *(f"{n}:FILE{b.suffix}" for n, b in BUILT_IN.items() if b.suffix), "FILE.py:NAME"]
)


@dataclass(frozen=True)
class AgentSpec(ABC):
    """An AGENT argument, read."""

    text: str

    @property
    def label(self) -> str:
        """A short name, with no path in it."""
        return self.text

    @property
    def needs_process(self) -> bool:
        return False

    @abstractmethod
    def load(self, move_seconds: float) -> Agent: ...

    def files(self) -> list[Path]:
        """The absolute path of each of the user's files that the agent is made of."""
        return []

    def relocated(self, move: Callable[[Path], Path]) -> str:
        """The argument for a machine that has each file at `move(its path here)`."""
        return self.text


class _Plain(AgentSpec):
    def load(self, move_seconds: float) -> Agent:
        agent: Agent = resolve_name(f"dicewise.{BUILT_IN[self.text].agent}")()
        return agent


class _Code(AgentSpec):
    @property
    def label(self) -> str:
        return self.text.rpartition(":")[2]

    @property
    def needs_process(self) -> bool:
        return True

    def load(self, move_seconds: float) -> Agent:
        from dicewise.agents._subprocess import SubprocessAgent

        return SubprocessAgent(self.text, move_seconds)

    def files(self) -> list[Path]:
        return code_files(self.text)

    def relocated(self, move: Callable[[Path], Path]) -> str:
        return relocate_code(self.text, move)


def parse_agent(text: str) -> AgentSpec:
    """A built-in name with whatever it takes after a colon, its kind of file, or `FILE.py:X`."""
    name, colon, rest = text.strip().partition(":")
    if (kind := BUILT_IN.get(name := name.lower())) and (not colon or (kind.spec and rest.strip())):
        if not (colon or kind.kernel):
            return _Plain(name)
        spec: AgentSpec = resolve_name(f"dicewise.{kind.spec}")(rest)
        return spec
    if names_code(text):
        return _Code(text)
    for owner, kind in BUILT_IN.items():
        if kind.suffix and re.search(rf"(?i){re.escape(kind.suffix)}\s*(,\s*\w+=|$)", text):
            return parse_agent(f"{owner}:{text.strip()}")
    raise InputError(
        f"There is no agent called {quoted(text)}.{suggestion(name, BUILT_IN)} "
        f"Choose {AGENT_FORMS}."
    )


def load_agent(spec: str, *, move_seconds: float = MOVE_SECONDS) -> Agent:
    """A new agent from a built-in name, `soar:FILE.soar`, `champion:FILE.npz` or `FILE.py:NAME`.

    Soar agents and users' classes run in a child process, and forfeit a move that takes more
    than `move_seconds`. Their `close()` ends that process.
    """
    return parse_agent(spec).load(move_seconds)
