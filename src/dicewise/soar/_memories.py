"""An agent's semantic and episodic memory, as comments that can go in a file of Soar rules."""

import base64
import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp

from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE

Command = Callable[[str], str]

MAX_MEGABYTES = 1000
_MEMORY = re.compile(r"^#(smem|epmem) (\S+)", re.MULTILINE)


def memories_of(command: Command, folder: Path) -> str:
    """Each store that is on and open, as its SQLite database, compressed."""
    lines = []
    for store in "smem", "epmem":
        if command(f"{store} --get learning").split()[-1] == "on":
            backup = folder / f"{store}-backup"
            with suppress(InputError):  # The store has not been used yet.
                command(f'{store} --backup "{backup.as_posix()}"')
                packed = base64.b64encode(zlib.compress(backup.read_bytes())).decode()
                lines += [f"#{store} {packed[n : n + 100]}\n" for n in range(0, len(packed), 100)]
                backup.unlink()
    return "".join(lines)


def restore_memories(text: str, command: Command, folder: Path) -> None:
    """Give the agent its own copy of each store in the text, in place of what it has."""
    parts: dict[str, list[str]] = {}
    for store, part in _MEMORY.findall(text):
        parts.setdefault(store, []).append(part)
    for store, packed in parts.items():
        try:
            unpacker = zlib.decompressobj()
            data = unpacker.decompress(base64.b64decode("".join(packed)), MAX_MEGABYTES * MEGABYTE)
        except (ValueError, zlib.error):
            data = b""
        if not (data and unpacker.eof):
            raise InputError(f"The saved {store} is damaged, or is over {MAX_MEGABYTES:,} MB.")
        descriptor, name = mkstemp(dir=folder)
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        settings = "database file", f'path "{Path(name).as_posix()}"', "append on"
        for line in (*(f"--set {setting}" for setting in settings), "--init"):
            command(f"{store} {line}")
