"""Reading text as people save it, and writing files whole or not at all."""

import io
import math
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from dicewise._support.errors import DicewiseError, InputError

StrPath = str | os.PathLike[str]

MEGABYTE = 1_000_000


def user_path(path: StrPath) -> Path:
    """A path with its ~ expanded, as a shell would not in the middle of an argument."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's raises for an unknown user


def encoding_of(start: bytes) -> str:
    """Of a text that starts so: UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    if len(start) >= MEGABYTE and b"\0" not in start:
        start = start.rstrip(bytes(range(128, 256)))  # Its last character may be cut in two.
    # Left free, or to choose between UTF-16 and the rest, it garbles short texts such as "Müller".
    allowed = ["utf_16", *(["utf_16_le", "utf_16_be"] if b"\0" in start else ["utf_8", "cp1252"])]
    fits = from_bytes(start, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: "utf_8" not in fit.could_be_from_charset, default=None)
    return "utf_8_sig" if best is None or "utf_8" in best.could_be_from_charset else best.encoding


@contextmanager
def open_text(path: StrPath, newline: str | None = None) -> Iterator[TextIO]:
    """Open UTF-8, UTF-16 or Windows-1252 text, with any line ends and byte-order mark."""
    try:
        with io.BufferedReader(io.FileIO(path), buffer_size=MEGABYTE) as raw:
            encoding = encoding_of(raw.peek())
            with io.TextIOWrapper(raw, encoding=encoding, newline=newline) as text:
                yield text
    except UnicodeError:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def read_text(path: StrPath, megabytes: int) -> str:
    """The whole of a text file, unless it is larger than the limit."""
    with open_text(path) as file:
        text = file.read(megabytes * MEGABYTE + 1)
    if len(text) > megabytes * MEGABYTE:
        raise InputError(f"{path} is larger than the limit of {megabytes} MB.")
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return text


def check_writable(path: StrPath) -> None:
    """Refuse a path now, rather than after the work whose result it is to hold."""
    target = Path(os.path.realpath(path))
    try:
        if target.is_dir():
            problem = "it is a folder"
        elif not target.parent.is_dir():
            problem = f"there is no folder {Path(path).parent}"
        elif not os.access(target if target.exists() else target.parent, os.W_OK):
            problem = "permission denied"
        else:
            return
    except OSError as error:
        problem = error.strerror or str(error)
    raise InputError(f"Cannot write {path}: {problem}.")


@contextmanager
def writing_to(path: StrPath) -> Iterator[None]:
    """Name the file in any failure to write, such as a full disk."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DicewiseError(f"Cannot write {path}: {error.strerror or error}.") from None


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once all of it is on disk."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        # A device or a pipe is written to, never replaced.
        with writing_to(path), Path(path).open("wb") as stream:
            yield stream
        return
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".dicewise-{secrets.token_hex(6)}.tmp")
    try:
        with writing_to(path):
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))
