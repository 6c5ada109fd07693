"""Changing a file in place, while other processes may want to as well."""

import io
import os
from typing import IO

from dicewise._support.files import StrPath


def lock(file: IO[bytes], *, wait: bool = True) -> bool:
    """Keep other commands out until the file is closed. False if one is in, and we may not wait."""
    import portalocker

    flags = portalocker.LockFlags
    try:
        portalocker.lock(file, flags.EXCLUSIVE if wait else flags.EXCLUSIVE | flags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        return False
    except portalocker.LockException:
        pass  # Some network file systems have no locks.
    return True


def open_to_change(path: StrPath) -> io.FileIO:
    """Unbuffered, and made if it is not there."""
    return io.FileIO(
        path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, 0o666)
    )


def write_from(file: io.FileIO, start: int, data: bytes) -> None:
    """Make this the end of the file. If that fails, as on a full disk, put back what was there."""
    file.seek(start)
    old = file.readall()
    try:
        file.seek(start)
        rest = memoryview(data)
        while rest:
            rest = rest[file.write(rest) :]
        file.truncate()
        os.fsync(file.fileno())
    except BaseException:
        file.seek(start)
        file.write(old)
        file.truncate()
        raise
