"""Whose each file is, from the way that Canvas, Moodle or GitHub Classroom lays a class out."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from dicewise._support.hand_ins import HandIn, Name

System = Literal["canvas", "moodle"]

_PATTERNS: list[tuple[System, re.Pattern[str]]] = [
    ("moodle", re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")),
    (
        "canvas",
        re.compile(
            r"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
        ),
    ),
    ("canvas", re.compile(r"(?P<late>LATE_)?anon_(?P<name>[^\W_]+)_(?:\d+_)?(?P<file>.+)")),
]
# Canvas numbers a file that has the name of one that was handed in before.
_AGAIN = re.compile(r"-\d+(?=\.\w+$)")
_GOAL = re.compile(r"(?i)[-_ ]*goal[-_ ]?\d+")
_SEVERAL_STUDENTS = re.compile(r"(?i)(section|class|period|cohort)[-_ ]?(\d*|[a-z])|.*submissions")
_PART_OF_A_PROJECT = re.compile(
    r"(?i)(src|source|code|data|tests?|docs?|lib|bin|out|outputs?|results?|tables?|figures|images"
    r"|plots|main|helpers?|utils?|pig|piglet|policy|solver|solution|answers?|report|values|hold"
    r"|part|goal|agents?|soar|rules|dice)([-_ ]?\d+)?"
)


@dataclass(frozen=True, slots=True)
class Owner:
    student: str
    id: str | None = None
    system: System | None = None


@dataclass(slots=True)
class Work:
    """One student's files, each with the name that they gave it."""

    owner: Owner
    files: dict[HandIn, Name] = field(default_factory=dict)
    late: bool = False


def is_a_readme(name: Name) -> bool:
    return name.stem.lower() in ("readme", "license", "licence")


def students_of(files: Sequence[HandIn], repositories: Collection[Name]) -> list[Work]:
    """A file that is in none of them belongs to the whole class, as its README does."""
    students: dict[object, Work] = {}
    for folder, owner, late, own in _group(files, Name(), repositories):
        key = (
            (owner.system, owner.id)
            if owner.system and owner.id
            else (folder, owner.student.casefold())
        )
        work = students.setdefault(key, Work(owner))
        work.files |= own
        work.late |= late
    return list(students.values())


def _children(files: Sequence[HandIn], folder: Name) -> dict[Name, list[HandIn]]:
    children = defaultdict(list)
    for file in files:
        children[folder / file.name.parts[len(folder.parts)]].append(file)
    return children


def _is_a_file(child: Name, inside: Sequence[HandIn]) -> bool:
    return any(file.name == child for file in inside)


def _named_by_a_system(name: str) -> tuple[System, dict[str, str | None]] | None:
    found = ((system, pattern.fullmatch(name)) for system, pattern in _PATTERNS)
    return next(((system, match.groupdict()) for system, match in found if match), None)


def _group(
    files: Sequence[HandIn], folder: Name, repositories: Collection[Name]
) -> Iterator[tuple[Name, Owner, bool, dict[HandIn, Name]]]:
    """The students in a folder that holds several."""
    children = _children(files, folder)
    if len(children) > 1:
        children = {child: inside for child, inside in children.items() if not is_a_readme(child)}
    folders = [child.name for child, inside in children.items() if not _is_a_file(child, inside)]
    # GitHub Classroom names each repository ASSIGNMENT-LOGIN.
    shared = os.path.commonprefix(folders) if len(folders) > 1 else ""  # noqa: RUF071
    assignment = shared.rpartition("-")[0]
    for child, inside in children.items():
        is_a_file = _is_a_file(child, inside)
        own = {
            file: Name(child.name) if is_a_file else file.name.relative_to(child) for file in inside
        }
        if named := _named_by_a_system(child.name):
            system, parts = named
            if is_a_file:
                name = parts["file"] or child.name
                own = dict.fromkeys(
                    inside, Name(_AGAIN.sub("", name) if system == "canvas" else name)
                )
            yield (
                folder,
                Owner(str(parts["name"]), parts.get("id"), system),
                bool(parts.get("late")),
                own,
            )
        elif not is_a_file and _holds_students(child, inside, len(children) == 1, repositories):
            yield from _group(inside, child, repositories)
        else:
            name = (
                child.stem
                if child.suffix.lower() == ".zip" or (is_a_file and inside[0].path)
                else child.name
            )
            login = name.removeprefix(assignment + "-") if assignment and not is_a_file else None
            yield folder, Owner(_GOAL.sub("", name) or folder.name or "goals", login), False, own


def _holds_students(
    folder: Name, files: Sequence[HandIn], is_alone: bool, repositories: Collection[Name]
) -> bool:
    """Or else it is one student's."""
    children = _children(files, folder)
    ids = {
        named[1].get("id") or named[1]["name"]
        for c in children
        if (named := _named_by_a_system(c.name))
    }
    if sum(child in repositories for child in children) > 1 or _SEVERAL_STUDENTS.fullmatch(
        folder.stem
    ):
        return True
    if len(ids) > (0 if is_alone else 1) and all(
        _named_by_a_system(c.name) or is_a_readme(c) for c in children
    ):
        return True
    if not is_alone:
        return False
    folders = [child for child, inside in children.items() if not _is_a_file(child, inside)]
    if folders:
        return not all(_PART_OF_A_PROJECT.fullmatch(child.stem) for child in folders)
    names = [child.stem for child in children if not is_a_readme(child)]
    return len(names) > max(1, 2 * sum(bool(_PART_OF_A_PROJECT.fullmatch(n)) for n in names))
