"""A copy of the files that a user's program needs, for it to run in."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE
from dicewise._support.usercode import code_files

MAX_MEGABYTES = 500
_MOST_FILES_BESIDE = 2000

Files = Mapping[PurePosixPath, Path]
"""Where each file is, by the name that it has within the work."""


def work_beside(program: Path) -> Files:
    """The program, and what it may need from its folder, which can hold much else.

    That is the modules that it imports, and each file whose name or ending appears in its code, in
    its folder or in a subfolder whose name appears there.
    """
    top, modules = program.parent, code_files(f"{program}:_")
    code = "".join(path.read_text("utf-8", "replace") for path in modules)
    words = set(re.findall(r"[\w-]+|\.\w+(?=['\"])", code)) | set(re.findall(r"\w+", code))
    named, alike = [path for path in modules if path.is_relative_to(top)], []
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name in words]
        for path in (Path(folder, name) for name in names):
            if path.name in code:
                named.append(path)
            elif path.suffix in words or (path.suffix == ".py" and folder != str(top)):
                alike.append(path)
    small = [p for p in alike[:_MOST_FILES_BESIDE] if p.is_file() and p.stat().st_size < MEGABYTE]
    return {PurePosixPath(*p.relative_to(top).parts): p for p in named + small if p.is_file()}


@contextmanager
def own_copy(files: Files, label: str = "dicewise") -> Iterator[Path]:
    """A new folder with these files in it."""
    with TemporaryDirectory(prefix=f"{label}-", ignore_cleanup_errors=True) as root:
        try:
            if sum(path.stat().st_size for path in files.values()) > MAX_MEGABYTES * MEGABYTE:
                raise InputError(f"its work is more than the limit of {MAX_MEGABYTES} MB.")
            for name, path in files.items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path(root, name))
        except OSError as error:
            raise InputError(f"it cannot be copied to be run: {error.strerror}.") from None
        yield Path(root).resolve()
