"""Finding the files that a Soar agent is made of, without running it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dicewise._support.files import read_text
from dicewise.soar._setup import FILE_MEGABYTES

_FILE_COMMAND = re.compile(
    r"""(?:^|;)[ \t]*(source|load[ \t]+file|pushd|popd|cd)\b(?:[ \t]+-\S+)*
        [ \t]*(?:"([^"\n]*)"|\{([^}\n]*)\}|([^\s;\#]*))""",
    re.MULTILINE | re.VERBOSE,
)


def files_sourced(files: Iterable[Path], commands: Iterable[str]) -> list[Path]:
    """These files, and all that they and the commands source."""
    found: dict[Path, None] = {}
    waiting = [*files, *_sourced("\n".join(commands), Path.cwd())]
    for path in waiting:
        if is_file(path) and (path := path.resolve()) not in found:
            found[path] = None
            waiting += _sourced(read_text(path, FILE_MEGABYTES), path.parent)
    return list(found)


def is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # Too long a name, say.
        return False


def _sourced(text: str, folder: Path) -> Iterator[Path]:
    folders = [folder]
    for match in _FILE_COMMAND.finditer(text):
        target = folders[-1] / (match[2] or match[3] or match[4] or "").replace("\\", "/")
        if match[1] == "pushd":
            folders.append(target)
        elif match[1] == "cd":
            folders[-1] = target
        elif match[1] != "popd":
            yield target
        elif len(folders) > 1:
            folders.pop()
