"""A class's folder or zip, as a list of its files."""

import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE
from dicewise._support.working_copy import MAX_MEGABYTES

MAX_FILES = 10_000
MAX_INNER_FILES = 2000
MAX_DEPTH = 30
MAX_NESTING = 3
MAX_UNPACKED_MEGABYTES = 2000

# What systems and tools leave behind, which nobody handed in.
_CLUTTER = {
    "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini", ".DS_Store", ".git", ".github",
    ".gitattributes", ".gitignore", ".idea", ".ipynb_checkpoints", ".venv", ".vscode", "venv",
    "node_modules", "site-packages",
}  # fmt: skip

Name = PurePosixPath
"""A place within the class, where a zip counts as a folder."""


def is_a_class(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())


@dataclass(frozen=True, slots=True)
class HandIn:
    """A file that can be read at `path`. With a `fault` instead, it cannot be graded."""

    name: Name
    path: Path | None = None
    fault: str | None = None


class Unpacked:
    """The `files` of a class in order of name, and the folders that are git `repositories`.

    What is in a zip is written to `scratch` under a number, so no name in one decides where.
    """

    def __init__(self, source: Path, scratch: Path) -> None:
        if not is_a_class(source):
            raise InputError(f"There is no folder or zip {source}.")
        self.title = source.resolve().name if source.is_dir() else source.stem
        self.files: list[HandIn] = []
        self.repositories: set[Name] = set()
        self._source, self._scratch = source, scratch
        self._room, self._written = MAX_UNPACKED_MEGABYTES * MEGABYTE, 0
        if source.is_dir():
            self._walk(source, Name(), ())
        else:
            self._unzip(source, Name(), 0)
        if faults := [file.fault for file in self.files if not file.name.parts]:
            raise InputError(f"{source} {faults[0]}.")

    def _add(self, name: Name, path: Path | None = None, fault: str | None = None) -> None:
        if len(self.files) >= MAX_FILES:
            raise InputError(f"{self._source} has more than the limit of {MAX_FILES:,} files.")
        self.files.append(HandIn(name, path, fault))

    def _file(self, path: Path, name: Name, nesting: int) -> None:
        if name.suffix.lower() != ".zip":
            self._add(name, path)
        elif nesting > MAX_NESTING:
            self._add(name, fault=f"is inside more than {MAX_NESTING} other zips")
        else:
            self._unzip(path, name, nesting)

    def _walk(self, path: Path, name: Name, above: tuple[Path, ...]) -> None:
        try:
            if len(above) > 1 and not Path(os.path.realpath(path)).is_relative_to(above[1]):
                self._add(name, fault="is a link to something outside its folder")
            elif path.is_file():
                self._file(path, name, 1)
            elif not path.is_dir():
                self._add(name, fault="is not an ordinary file, or is a link to nothing")
            elif (real := path.resolve()) in above or len(above) > MAX_DEPTH:
                self._add(name, fault=f"is inside itself, or more than {MAX_DEPTH} folders deep")
            else:
                inside = [n for n in sorted(os.listdir(path)) if self._counts(name, (n,))]  # noqa: PTH208
                if above and not inside:
                    self._add(name, fault="is an empty folder")
                for entry in inside:
                    self._walk(path / entry, name / entry, (*above, real))
        except OSError as error:
            self._add(name, fault=f"cannot be read: {error.strerror}")

    def _counts(self, folder: Name, parts: tuple[str, ...]) -> bool:
        if ".git" in parts:
            self.repositories.add(folder.joinpath(*parts[: parts.index(".git")]))
        return not any(part in _CLUTTER or part.startswith("._") for part in parts)

    def _unzip(self, path: Path, name: Name, nesting: int) -> None:
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            self._add(name, fault="is not a zip, or is cut short")
            return
        with archive:
            named = ((_parts(entry), entry) for entry in archive.infolist())
            entries = {
                parts: entry for parts, entry in named if parts and self._counts(name, parts)
            }
            full = {parts[:n] for parts in entries for n in range(min(len(parts), MAX_DEPTH + 1))}
            entries = {p: e for p, e in entries.items() if not (e.is_dir() and p in full)}
            size = sum(entry.file_size for entry in entries.values())
            most = min(self._room, MAX_MEGABYTES * MEGABYTE) if nesting else self._room
            most_files = MAX_INNER_FILES if nesting else MAX_FILES
            if len(entries) > most_files:
                self._add(name, fault=f"has more than the limit of {most_files:,} files")
            elif size > most:
                self._add(name, fault=f"unpacks to more than the limit of {most // MEGABYTE:,} MB")
            elif not entries:
                self._add(name, fault="is an empty zip")
            else:
                self._room -= size  # zipfile reads no more than an entry says that it has.
                for parts in sorted(entries):
                    self._extract(archive, entries[parts], name.joinpath(*parts), nesting)

    def _extract(
        self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: Name, nesting: int
    ) -> None:
        if len(name.parts) > MAX_DEPTH:
            self._add(name, fault=f"is more than {MAX_DEPTH} folders deep")
        elif entry.is_dir():
            self._add(name, fault="is an empty folder")
        else:
            self._written += 1
            ending = name.suffix if name.suffix[1:].isalnum() and len(name.suffix) < 10 else ""
            path = self._scratch / f"{self._written}{ending}"
            try:
                with archive.open(entry) as packed, path.open("wb") as file:
                    shutil.copyfileobj(packed, file)
            except Exception:  # Each way of compressing has errors of its own.
                self._add(name, fault="cannot be unpacked: the zip is damaged, or has a password")
            else:
                self._file(path, name, nesting + 1)


def _parts(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    parts = entry.filename.replace("\\", "/").split("/")
    return tuple(part.replace(":", "_") for part in parts if part.strip(". "))


@contextmanager
def unpacked(source: Path) -> Iterator[Unpacked]:
    with TemporaryDirectory(prefix="dicewise-", ignore_cleanup_errors=True) as scratch:
        yield Unpacked(source, Path(scratch))
