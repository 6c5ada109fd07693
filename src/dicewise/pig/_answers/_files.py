"""The answers in a file of any kind but a program."""

from pathlib import Path
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE, read_text
from dicewise.pig._answers._answer import Reading
from dicewise.pig._answers._data import read_data
from dicewise.pig._answers._documents import KINDS, MAX_MEGABYTES, document_text
from dicewise.pig._answers._text import read_answers

_ARRAY_MEGABYTES = 200
_OTHER_KINDS = {
    "a picture. Hand in the table as text": (".png", ".jpg", ".jpeg", ".gif", ".svg", ".heic"),
    "a pickle, which could run any code. Use numpy.save, or print it": (".pkl", ".pickle"),
    "an archive that is not a zip": (".rar", ".7z", ".tar", ".gz", ".tgz"),
    "in a format that is not read. Save it as .xlsx, .docx or .pdf": (
        ".xls", ".ods", ".doc", ".odt", ".rtf", ".pages", ".numbers",
    ),
    "a program that is not Python. Hand in what it prints": (
        ".java", ".class", ".jar", ".c", ".cc", ".cpp", ".h", ".cs", ".js", ".ts", ".r", ".m",
        ".rs", ".go", ".jl", ".kt", ".sh",
    ),
}  # fmt: skip


def read_file(path: Path, most: int) -> Reading:
    """A refusal's message reads on from the name of the file, unless it starts with it."""
    ending = path.suffix.lower()
    for kind, endings in _OTHER_KINDS.items():
        if ending in endings:
            raise InputError(f"it is {kind}.")
    if ending == ".npy":
        return read_data(_array(path, most))
    text = document_text(path) if ending in KINDS else read_text(path, MAX_MEGABYTES)
    return read_answers(text, most)


def _array(path: Path, most: int) -> Any:
    import numpy as np

    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except Exception:  # NumPy parses the header as Python, and lets any of its errors through.
        raise InputError("it is not an array of numbers saved by numpy.save.") from None
    if array.ndim < 2 or max(array.shape) > most + 1 or array.nbytes > _ARRAY_MEGABYTES * MEGABYTE:
        raise InputError(
            f"the array has shape {array.shape}, which is that of no table, policy or values for "
            f"a goal up to {most:,}."
        )
    return array.tolist() if array.ndim == 2 else array
