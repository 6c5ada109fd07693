"""The candidate answers in a file of any kind but a program."""

import re
from pathlib import Path, PurePosixPath
from typing import Any

from dicewise._support.errors import InputError, MissingExtraError
from dicewise._support.files import MEGABYTE
from dicewise.pig._answers._data import read_data
from dicewise.pig._answers._documents import KINDS, Part, parts_of, text_in
from dicewise.pig._answers._reading import NO_TABLE, Doubt, Reading
from dicewise.pig._answers._text import read_answers
from dicewise.pig._answers._titles import is_a_readme, sifted, standing_of

_ARRAY_MEGABYTES = 200
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".heic", ".bmp", ".webp", ".tif", ".tiff")
_OF_AN_ANSWER = re.compile(r"(?i)answer|solution|output|screen|scan|photo|img|^(my|hold)?.?table$")
# Each with whether it is seldom the answer, when there is another.
_OTHER_KINDS = {
    ("a picture. Hand in the table as text", True): _PICTURES,
    ("a pickle, which could run any code. Use numpy.save, or print it", True): (".pkl", ".pickle"),
    ("an archive that is not a zip", False): (".rar", ".7z", ".tar", ".gz", ".tgz"),
    ("in a format that is not read. Save it as .xlsx, .docx or .pdf", False): (
        ".xls", ".ods", ".doc", ".odt", ".rtf", ".pages", ".numbers",
    ),
    ("a program that is not Python. Hand in what it prints", True): (
        ".java", ".class", ".jar", ".c", ".cc", ".cpp", ".h", ".cs", ".js", ".ts", ".r", ".m",
        ".rs", ".go", ".jl", ".kt", ".sh", ".exe", ".o", ".pyc", ".iml",
    ),
}  # fmt: skip


def read_file(path: Path, name: PurePosixPath, most: int) -> Reading:
    """`name` is what its author called it. What cannot be read is a doubt, and no error."""
    ending = path.suffix.lower()
    for (kind, slight), endings in _OTHER_KINDS.items():
        if ending in endings:
            is_named = ending in _PICTURES and _OF_AN_ANSWER.search(name.stem)
            return Reading.unread(f"it is {kind}.", slight=slight and not is_named)
    try:
        if ending == ".npy":
            reading = read_data(_array(path, most))
        else:
            reading = read_parts(parts_of(path) if ending in KINDS else [Part(text_in(path))], most)
    except MissingExtraError:
        raise  # That is for the teacher to mend, and no student should wait for it.
    except InputError as error:
        # A file with no ending that is not text is a compiled program.
        is_aside = ending == ".npy" or (not ending and "not a text file" in str(error))
        reading = Reading.unread(str(error).replace(str(path), "it"), slight=is_aside)
    reading = sifted(reading, name.stem)
    if not (reading.candidates or is_a_readme(name) or name.stem.lower() == "requirements"):
        reading.doubts.append(Doubt(NO_TABLE, slight=True))
    return reading.within(standing=standing_of(name))


def read_parts(parts: list[Part | Doubt], most: int) -> Reading:
    reading = Reading()
    for part in parts:
        if isinstance(part, Doubt):
            reading.doubts.append(part)
            continue
        try:
            own = read_answers(re.sub(r"\r\n?", "\n", part.text), most)
        except InputError as error:
            # JSON that has no answer in it is most often a file of settings.
            is_data = part.text.lstrip().startswith("{") and len(part.text) < 1000
            own = Reading(
                doubts=[Doubt.about(str(error), [part.text]) if is_data else Doubt(str(error))]
            )
        reading += own.within(*part[1:])
    return reading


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
