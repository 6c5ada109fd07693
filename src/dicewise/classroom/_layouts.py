"""Whose each file is. The layout is recognised once, and every name in the download must fit it."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dicewise._support.errors import InputError
from dicewise._support.text import listing, plural, quoted
from dicewise.classroom._download import HandIn, Name

LAYOUTS = {
    "canvas": "a Canvas assignment",
    "canvas-anonymous": "an anonymous Canvas assignment, which has no ids",
    "canvas-quiz": "a Canvas quiz",
    "moodle": "a Moodle assignment, with a folder for each participant",
    "moodle-groups": "a Moodle assignment for groups, which has no ids",
    "github": "GitHub Classroom",
    "plain": "a file, a folder or a zip for each student, with no ids",
    "one": "one student's work",
}

_UPLOAD = r"(?:(?P<upload>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_MOODLE = r"_assignsubmission_[a-z]+_?(?P<file>.*)"
# In the order in which they are tried.
_PATTERNS = {
    "moodle": re.compile(rf"(?P<name>.+)_(?P<id>\d+){_MOODLE}"),
    "moodle-groups": re.compile(rf"(?P<name>.+?)(?:_(?P<group>\d+))?{_MOODLE}"),
    "canvas-anonymous": re.compile(rf"(?P<late>LATE_)?anon_(?P<name>[^\W_]+)_{_UPLOAD}"),
    "canvas-quiz": re.compile(rf"(?P<name>.*?)(?P<id>\d+)_question_\d+_{_UPLOAD}"),
    "canvas": re.compile(rf"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>[1-9]\d*)_{_UPLOAD}"),
}
_DATE = re.compile(
    r"\D+_((19|20)\d\d_\d\d?_\d\d?|\d\d?_\d\d?_(19|20)\d\d|20\d\d[01]\d[0-3]\d)(?!\d)"
)
_GROUP = re.compile(r"(?i)\b(team|group|groupe|grupo|gruppe|gruppo|groep|[eé]quipe|equipo)\b")
# Canvas numbers a file that has the name of one that was handed in before.
_AGAIN = re.compile(r"-([1-9]\d?)(?=\.\w+$)")
_GOAL = re.compile(r"(?i)[-_ ]*goal[-_ ]?\d+")
_SECTION = re.compile(r"(?i:section|class|period|cohort)([-_ ]?(\d+|[A-Z])|[-_ ][a-z])?")
_COURSE = re.compile(
    r"(?i)\d+|hw|homework|assignment|lab|project|pig|piglet|dice|cs|class|course|students?"
    r"|submissions|downloads?|spring|summer|fall|autumn|winter"
)
_PROJECT = re.compile(
    r"(?i)[a-z]|\d+|(src|source|code|data|test|doc|lib|bin|out|output|result|table|figure|image|plot"
    r"|main|helper|util|pig|piglet|policy|solve|solver|solution|answer|report|value|hold|part|goal"
    r"|agent|soar|rule|dice|my|note|final|extra|credit|iteration|vi|learn|learner|learned|writeup"
    r"|hw|homework|run|bot|player|game|program)s?"
)


class _Entry(NamedTuple):
    """A file, a folder or a zip that is one student's, or part of their work."""

    name: Name
    files: list[HandIn]

    @property
    def is_a_file(self) -> bool:
        return any(file.name == self.name for file in self.files)

    @property
    def stem(self) -> str:
        has_an_ending = self.name.suffix.lower() == ".zip" or (
            self.is_a_file and self.files[0].path
        )
        return self.name.stem if has_an_ending else self.name.name


@dataclass(slots=True)
class Work:
    """One student's files, each with the name that they gave it.

    `label` tells them from another of the same name. A later submission has `replaced` some files.
    """

    student: str
    id: str | None = None
    label: str = ""
    late: bool = False
    files: dict[HandIn, Name] = field(default_factory=dict)
    replaced: list[HandIn] = field(default_factory=list)
    aliases: dict[Name, HandIn] = field(default_factory=dict)

    @property
    def paths(self) -> dict[Name, Path]:
        """What a program of theirs finds beside it."""
        named = self.aliases | {name: file for file, name in self.files.items()}
        return {name: file.path for name, file in named.items() if file.path}


class Roster(NamedTuple):
    """A file that is in none of the `works` belongs to the whole class, as its README does."""

    layout: str
    works: list[Work]
    misfit: str = ""

    def __str__(self) -> str:
        return f"Layout: {self.layout} ({LAYOUTS[self.layout]}).{self.misfit}"


def roster_of(
    files: Sequence[HandIn], repositories: Collection[Name], title: str, layout: str | None
) -> Roster:
    """`title` is the name of the folder or zip that they came in."""
    if layout not in (None, *LAYOUTS):
        raise InputError(f"There is no layout {quoted(layout)}. Choose {listing(LAYOUTS)}.")
    if layout == "one":
        return Roster(layout, [Work(title, None, title, files={file: file.name for file in files})])
    entries = list(_entries(files, Name(), repositories, title))
    prefix = _assignment(entries, repositories, title, is_told=layout == "github")
    layout = layout or next((own for own in _PATTERNS if _fits(own, entries)), None)
    fits = Counter(own for own in _PATTERNS for entry in entries if _named(own, entry))
    misfit = ""
    if not layout and fits and not any(_DATE.match(entry.name.name) for entry in entries):
        likely = max(fits, key=fits.__getitem__)
        odd = [entry.name for entry in entries if not _named(likely, entry)]
        why = f"{odd[0]} does not" if odd else "two of them share an id"
        misfit = (
            f" {plural(fits[likely], 'name')} of {len(entries):,} would fit {likely}, but {why}. "
            f"So nobody is merged. If it is {LAYOUTS[likely]}, give --layout {likely}."
        )
    layout = layout or ("plain" if prefix is None else "github")
    return Roster(layout, _works(entries, layout, prefix if layout == "github" else None), misfit)


def _named(layout: str, entry: _Entry) -> dict[str, str]:
    found = _PATTERNS[layout].fullmatch(entry.name.name) if layout in _PATTERNS else None
    return {key: part for key, part in found.groupdict().items() if part} if found else {}


def _fits(layout: str, entries: Sequence[_Entry]) -> bool:
    named = [_named(layout, entry) for entry in entries]
    owners = {(parts["id"], parts.get("name")) for parts in named if "id" in parts}
    if not all(named) or len(dict(owners)) < len(owners):
        return False
    if layout == "moodle":  # A group's folder has the group's number in the same place.
        return not any(_GROUP.search(parts["name"]) for parts in named)
    if layout == "moodle-groups":
        return True
    return not all(_DATE.match(entry.name.name) for entry in entries)


def _is_all(words: re.Pattern[str], name: str) -> bool:
    return all(map(words.fullmatch, re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+|\d+", name)))


def _children(files: Sequence[HandIn], folder: Name) -> list[_Entry]:
    inside = defaultdict(list)
    for file in files:
        inside[folder / file.name.parts[len(folder.parts)]].append(file)
    entries = [_Entry(*child) for child in inside.items()]
    own = [e for e in entries if e.name.stem.lower() not in ("readme", "license", "licence")]
    return own or entries


def _entries(
    files: Sequence[HandIn], folder: Name, repositories: Collection[Name], title: str
) -> Iterator[_Entry]:
    """What is in this folder, or in the folders in it that hold several students."""
    children = _children(files, folder)
    for child in children:
        if not child.is_a_file and _holds_students(child, len(children) == 1, repositories, title):
            yield from _entries(child.files, child.name, repositories, title)
        else:
            yield child


def _holds_students(
    folder: _Entry, is_alone: bool, repositories: Collection[Name], title: str
) -> bool:
    if folder.name in repositories or any(_named(layout, folder) for layout in _PATTERNS):
        return False
    inside = _children(folder.files, folder.name)
    if sum(entry.name in repositories for entry in inside) > (not is_alone):
        return True
    for layout in _PATTERNS:
        named = [_named(layout, entry) for entry in inside]
        owners = {(parts.get("id"), parts.get("name")) for parts in named}
        if _fits(layout, inside) and len(owners) > (not is_alone):
            return True
    if _SECTION.fullmatch(folder.stem) or folder.stem.lower().endswith("submissions"):
        return True
    parts = sum(_is_all(_PROJECT, entry.stem) for entry in inside)
    is_a_course = folder.stem == title or _is_all(_COURSE, folder.stem)
    if is_alone and len(inside) == 1 and not inside[0].is_a_file:
        return not parts or _holds_students(inside[0], is_alone, repositories, title)
    if not is_alone or 2 * parts >= len(inside) or (len(inside) == 1 and not is_a_course):
        return False
    return is_a_course or not parts or len(inside) > 3


def _assignment(
    entries: Sequence[_Entry], repositories: Collection[Name], title: str, is_told: bool
) -> str | None:
    """What comes before each login, if these are repositories. It is empty if that is not sure.

    GitHub Classroom clones each ASSIGNMENT-LOGIN into ASSIGNMENT-submissions. An assignment and a
    login may both have hyphens.
    """
    names = [entry.stem for entry in entries if is_told or not entry.is_a_file]
    if not names or len(names) < len(entries):
        return None
    above = entries[0].name.parent.stem or title
    prefix = above.removesuffix("submissions")
    if prefix.endswith("-") and all(name.startswith(prefix) for name in names):
        return prefix
    prefix = "".join(os.path.commonprefix(names).rpartition("-")[:2])  # noqa: RUF071
    are_clones = is_told or all(entry.name in repositories for entry in entries)
    if len(names) > 1 and prefix and (_is_all(_COURSE, prefix) or are_clones):
        return prefix if _is_all(_COURSE, prefix) or prefix.count("-") == 1 else ""
    return "" if are_clones else None


def _works(entries: Sequence[_Entry], layout: str, prefix: str | None) -> list[Work]:
    works: dict[object, Work] = {}
    uploads: dict[HandIn, int] = {}
    for entry in entries:
        if parts := _named(layout, entry):
            student, id_ = parts.get("name", "").rstrip("_") or parts["id"], parts.get("id")
            key: object = id_ or (student, parts.get("group"))
            # A quiz writes the id straight after the name, which may itself end in digits.
            id_ = None if parts.get("name", "_").endswith("_") and layout == "canvas-quiz" else id_
        else:
            student = _GOAL.sub("", entry.stem) or entry.name.parent.name or "goals"
            id_ = entry.stem.removeprefix(prefix) if prefix else None
            key = entry.name.parent, student.casefold()
        tag = id_ or parts.get("group") or entry.name.parent
        work = works.setdefault(key, Work(student, id_, f"{student} ({tag})"))
        work.late |= "late" in parts
        given = Name(parts.get("file", entry.name.name))
        for file in entry.files:
            inside = file.name.relative_to(entry.name)
            is_an_upload = "upload" in parts or entry.is_a_file
            work.files[file] = given / inside if is_an_upload else inside
            uploads[file] = int(parts.get("upload", 0))
    names = Counter(work.student.casefold() for work in works.values())
    for work in works.values():
        work.label = work.label if names[work.student.casefold()] > 1 else work.student
        _keep_the_latest(work, uploads)
    return list(works.values())


def _keep_the_latest(work: Work, uploads: dict[HandIn, int]) -> None:
    """`main-1.py` takes the place of an earlier `main.py`, and its name.

    A student may also have written part-1.py and part-2.py, so those both stay.
    """
    versions: dict[str, dict[int, str]] = defaultdict(dict)
    for file in sorted(filter(uploads.get, work.files), key=uploads.__getitem__):
        given = work.files[file].parts[0]
        versions[_AGAIN.sub("", given)][uploads[file]] = given
    for name, given_as in versions.items():
        numbers = [int(n[1]) if (n := _AGAIN.search(own)) else 0 for own in given_as.values()]
        is_again = len(numbers) == 1 or numbers == list(range(len(numbers))) or not any(numbers)
        for file in [file for file in work.files if uploads[file] in given_as]:
            first, *inside = work.files[file].parts
            if _AGAIN.sub("", first) != name:
                continue
            if uploads[file] == max(given_as):
                work.aliases |= dict.fromkeys([Name(name, *inside), work.files[file]], file)
                work.files[file] = Name(name, *inside) if is_again else work.files[file]
            elif is_again:
                work.replaced.append(file)
                del work.files[file]
