"""Each student's agent, from the folder or zip that a course's system gives its teacher."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.hand_ins import own_copy, unpacked
from dicewise._support.owners import Work, students_of
from dicewise._support.text import listing
from dicewise.agents import parse_agent

_MAIN = re.compile(r"(?i)(my)?[-_ ]?(agent|main|dice|player|load)\b")


@dataclass(frozen=True, slots=True)
class Entry:
    """A student's agent as `spec`, in a copy of their work at `folder`; or else the `error`."""

    student: str
    spec: str = ""
    folder: Path | None = None
    error: str | None = None


@contextmanager
def class_entries(source: Path, try_out: Callable[[str], object]) -> Iterator[list[Entry]]:
    """`try_out(spec)` raises `InputError` unless the agent loads. The copies last for the block."""
    with unpacked(source) as found, ExitStack() as copies:
        works = students_of(found.files, found.repositories)
        if not works:
            raise InputError(f"There are no agents in {source}.")
        yield [_entry(work, copies, try_out) for work in works]


def _entry(work: Work, copies: ExitStack, try_out: Callable[[str], object]) -> Entry:
    student, folder = work.owner.student, None
    try:
        file = next((file for file in work.files if file.path), None)
        if file is None:
            raise InputError(" ".join(f"{name} {file.fault}." for file, name in work.files.items()))
        # A warning gives the agent's path, which then tells whose it is.
        copy = copies.enter_context(own_copy(work.files, file, re.sub(r"\W+", "-", student)[:40]))
        folder = copy.parents[len(work.files[file].parts) - 1]
        spec = _agent_in(folder)
        try_out(spec := f"{spec},write=0" if spec.startswith("soar:") else spec)
    except InputError as error:
        return Entry(student, error=str(error).replace(f"{folder}/", ""))
    return Entry(student, spec, folder)


def _agent_in(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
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
        if part != path.resolve()
    }
    found = [
        (path, spec) for path, own in specs.items() if path.resolve() not in parts for spec in own
    ]
    if len(found) > 1:
        found = [(path, spec) for path, spec in found if _MAIN.match(path.stem)] or found
    if len(found) > 1:
        names = listing((spec.removeprefix("soar:") for _, spec in found[:5]), "and")
        raise InputError(f"There are several agents: {names}. Keep one, or name its file agent.")
    if not found:
        raise InputError(" ".join(faults) or "There is no .soar file, and no class with act(view).")
    return found[0][1]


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
