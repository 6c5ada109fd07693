"""Each student's agent, from the folder or zip that a course's system gives its teacher."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dicewise import michigan
from dicewise._common.outputs import FileKind, holding
from dicewise._support.errors import InputError
from dicewise._support.files import user_path
from dicewise._support.text import listing
from dicewise._support.working_copy import own_copy
from dicewise.agents import BUILT_IN, MOVE_SECONDS, check_rules, dismiss, load_agent, parse_agent
from dicewise.arena import Entrant, Lineup, Result, named_in, round_robin
from dicewise.classroom._download import is_a_class, unpacked
from dicewise.classroom._layouts import Work, roster_of
from dicewise.games import load_game

_MAIN = re.compile(r"(?i)(my)?[-_ ]?(agent|main|dice|player|load)")


def tournament(
    agents: Lineup,
    *,
    layout: str | None = None,
    tell: Callable[[str], object] = lambda _: None,
    **options: Any,
) -> Result:
    """A round robin: a match of `games` (200) for every way to choose `seats` (2) of the agents.

    One of `agents` may be a class's folder or zip, whose students each enter under their own name.
    `tell` is told its layout, which `layout` overrides. The other options are those of `match`.
    """

    def try_out(spec: str) -> None:
        agent = load_agent(spec, move_seconds=options.get("move_seconds", MOVE_SECONDS))
        try:
            assert isinstance(rules, michigan.Rules)
            check_rules([agent], rules)
        finally:
            dismiss([agent])

    entrants, set_aside = [], []
    with ExitStack() as copies:
        for entrant in named_in(agents):
            source = entrant.source
            if (
                not isinstance(source, str)
                or source.lower() in BUILT_IN
                or not is_a_class(user_path(source))
            ):
                entrants.append(entrant)
                continue
            rules = load_game(options.get("rules", "michigan"), options.get("goal"))
            if not isinstance(rules, michigan.Rules):
                raise InputError(
                    f"A class's Pig policies are graded exactly: dicewise grade GAME {source}"
                )
            for entry in copies.enter_context(
                class_entries(user_path(source), try_out, layout, tell)
            ):
                if entry.error:
                    set_aside.append((entry.student, entry.error))
                else:
                    entrants.append(
                        Entrant(entry.student, entry.student, entry.spec, folder=entry.folder)
                    )
        if set_aside and len(entrants) < 2:
            errors = " ".join(f"{name}: {error}" for name, error in set_aside[:5])
            raise InputError(f"Fewer than two agents load. {errors}")
        return replace(round_robin(entrants, **options), set_aside=tuple(set_aside))


@dataclass(frozen=True, slots=True)
class Entry:
    """A student's agent as `spec`, in a copy of their work at `folder`; or else the `error`."""

    student: str
    spec: str = ""
    folder: Path | None = None
    error: str | None = None


@contextmanager
def class_entries(
    source: Path,
    try_out: Callable[[str], object],
    layout: str | None = None,
    tell: Callable[[str], object] = lambda _: None,
) -> Iterator[list[Entry]]:
    """`try_out(spec)` raises `InputError` unless the agent loads. The copies last for the block."""
    with unpacked(source) as found, ExitStack() as copies:
        if not found.files:
            raise InputError(f"There are no agents in {source}.")
        roster = roster_of(found.files, found.repositories, found.title, layout)
        tell(str(roster))
        yield [_entry(work, copies, try_out) for work in roster.works]


def _entry(work: Work, copies: ExitStack, try_out: Callable[[str], object]) -> Entry:
    folder = None
    try:
        if not work.paths:
            raise InputError(" ".join(f"{name} {file.fault}." for file, name in work.files.items()))
        # A warning gives the agent's path, which then tells whose it is.
        folder = copies.enter_context(own_copy(work.paths, re.sub(r"\W+", "-", work.label)[:40]))
        try_out(spec := _agent_in(sorted(folder / n for f, n in work.files.items() if f.path)))
    except InputError as error:
        return Entry(work.label, error=str(error).replace(f"{folder}/", ""))
    return Entry(work.label, spec, folder)


def _agent_in(files: Sequence[Path]) -> str:
    specs = {path: [f"soar:{path}"] for path in files if path.suffix.lower() == ".soar"}
    faults = []
    for path in (path for path in files if path.suffix.lower() == ".py"):
        try:
            specs[path] = [f"{path}:{name}" for name in _agent_classes(path)]
        except (SyntaxError, ValueError, RecursionError) as error:
            faults.append(f"{path.name} does not load: {error}.")
    # A file that another sources or imports is a part of that one.
    parts = {
        part
        for path, own in specs.items()
        for spec in own[:1]
        for part in parse_agent(spec).files()
        if part != path
    }
    whole = [path for path in specs if path not in parts]
    learned = [
        p for p in whole if p.name.lower() == "learned.soar" or holding(p) == FileKind.LEARNED
    ]
    found = [(path, spec) for path in whole if path not in learned for spec in specs[path]]
    if len(found) > 1:
        found = [(path, spec) for path, spec in found if _MAIN.fullmatch(path.stem)] or found
    if len(found) > 1:
        names = listing((spec.removeprefix("soar:") for _, spec in found[:5]), "and")
        raise InputError(f"There are several agents: {names}. Keep one, or name its file agent.")
    if not found and learned:
        raise InputError(
            f"{learned[0]} has learned rules, but the agent that learned them is missing."
        )
    if not found:
        raise InputError(" ".join(faults) or "There is no .soar file, and no class with act(view).")
    if not (spec := found[0][1]).startswith("soar:"):
        return spec
    if len(learned) > 1:
        raise InputError(
            f"There are several files of learned rules: {listing(learned, 'and')}. Keep one."
        )
    return ",".join([spec, *(f"load={path}" for path in learned), "write=0"])


def _agent_classes(path: Path) -> list[str]:
    """Those with `act`, their own or inherited, that no other class in the file builds on."""
    acting: dict[str, set[str]] = {}
    for node in ast.parse(path.read_bytes(), path.name).body:
        if isinstance(node, ast.ClassDef):
            bases = {ast.unparse(base).rpartition(".")[2] for base in node.bases}
            has_act = any(getattr(member, "name", "") == "act" for member in node.body)
            if has_act or any(base in acting or base.endswith("Agent") for base in bases):
                acting[node.name] = bases
    return [name for name in acting if not any(name in bases for bases in acting.values())]
