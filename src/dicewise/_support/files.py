"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import io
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

# Left free, the detector garbles short texts such as "Müller".
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def user_path(path: StrPath) -> Path:
    """A path with its ~ expanded, as a shell would not in the middle of an argument."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's raises for an unknown user


def encoding_of(start: bytes) -> str:
    """Of a text that starts so: UTF-8, UTF-16 or Windows-1252."""
    import chardet

    found = chardet.detect(start, max_bytes=MEGABYTE, include_encodings=_ENCODINGS)["encoding"]
    name = codecs.lookup(found or "utf-8").name.replace("-", "_")
    return "utf_8_sig" if name in ("ascii", "utf_8") else name


@contextmanager
def open_text(
    path: StrPath, newline: str | None = None, errors: str = "strict"
) -> Iterator[TextIO]:
    """Open UTF-8, UTF-16 or Windows-1252 text, with any line ends and byte-order mark."""
    try:
        with io.BufferedReader(io.FileIO(path), buffer_size=MEGABYTE) as raw:
            encoding = encoding_of(raw.peek())
            with io.TextIOWrapper(raw, encoding, errors, newline) as text:
                yield text
    except UnicodeError:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def read_text(path: StrPath, megabytes: int, errors: str = "strict") -> str:
    """The whole of a text file, unless it is larger than the limit."""
    with open_text(path, errors=errors) as file:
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
