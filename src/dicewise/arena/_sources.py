"""What players are made from: the files that they need, and whether anything has changed."""

import ast
import hashlib
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from dicewise._errors import DicewiseError, InputError
from dicewise._files import StrPath, user_path
from dicewise._usercode import split_spec
from dicewise.arena._contest import Contest
from dicewise.arena._entrants import Entrant


class Files:
    """The files on which a run depends, as they were when it began."""

    def __init__(
        self, contest: Contest, entrants: Sequence[Entrant], extra: Iterable[StrPath]
    ) -> None:
        specs = (entrant.source for entrant in entrants if isinstance(entrant.source, str))
        paths = [path for spec in specs for path in contest.files(spec)]
        paths += [path for given in extra for path in _files_under(user_path(given))]
        self._stamps = {path: _stamp(path) for path in paths}
        self._digests = {path: _digest(path) for path in paths}

    @property
    def paths(self) -> list[Path]:
        return list(self._digests)

    def fingerprints(self) -> list[list[str]]:
        """Each file's name and digest. Moving the whole folder changes neither."""
        return sorted([path.name, digest] for path, digest in self._digests.items())

    def check_unchanged(self) -> None:
        """Players are loaded again and again, so an edit would mix two agents in one result."""
        for path, stamp in self._stamps.items():
            if (now := _stamp(path)) != stamp:
                if now is None or _digest(path) != self._digests[path]:
                    raise DicewiseError(
                        f"{path} changed during the run, which has stopped so as not to mix two "
                        "versions. Enter a copy of any file that you mean to edit meanwhile."
                    )
                self._stamps[path] = now


def relocate_code(spec: str, move: Callable[[Path], Path]) -> str:
    file, name = split_spec(spec)
    return f"{move(file.resolve())}:{name}"


def code_files(spec: str) -> list[Path]:
    """The file of FILE.py:NAME, and those beside it that it imports, however late."""
    files = [split_spec(spec)[0].resolve()]
    folder = files[0].parent
    for file in files:
        for module in _imported_by(file, folder):
            for path in (module.parent / f"{module.name}.py", module / "__init__.py"):
                if path not in files and path.is_file():
                    files.append(path)
    return files


def _imported_by(file: Path, folder: Path) -> Iterator[Path]:
    """Where each module that a file names would be, if it were in `folder`."""
    try:
        nodes = ast.walk(ast.parse(file.read_bytes()))
    except (OSError, SyntaxError, ValueError):
        return  # The agent has loaded, so it does not need this one yet.
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
            start = file.parents[min(level, len(file.parents)) - 1] if level else folder
            for alias in node.names:
                parts = f"{module}.{alias.name}".strip(".").split(".")
                if parts[0] != "dicewise":
                    yield from (start.joinpath(*parts[: n + 1]) for n in range(len(parts)))


def _files_under(path: Path) -> list[Path]:
    path = Path(os.path.abspath(path))  # noqa: PTH100 - A link keeps the name that agents know.
    if path.is_dir():
        inside = (file for file in path.rglob("*") if "__pycache__" not in file.parts)
        return sorted(file for file in inside if file.is_file())
    if not path.is_file():
        raise InputError(f"There is no file or folder {path}.")
    return [path]


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def fingerprint(source: object) -> str:
    """A spec itself, or else a digest of as much of an object's own code as Python can show."""
    if isinstance(source, str):
        return source
    if isinstance(source, partial):
        given = sorted(source.keywords.items())
        return fingerprint(source.func) + repr(_plain([*source.args, *(v for _, v in given)]))
    kind = source if isinstance(source, type) else type(source)
    members = [source] if inspect.isfunction(source) else list(vars(kind).values())
    parts = _plain([*members, *getattr(source, "__dict__", {}).values()])
    for member in filter(inspect.isfunction, members):
        with suppress(OSError):
            parts.append(inspect.getsource(member))
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _plain(values: Iterable[object]) -> list[object]:
    """The values that read the same in every process."""
    return [value for value in values if isinstance(value, int | float | str)]
