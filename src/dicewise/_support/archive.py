"""Arrays in a file: a NumPy .npz archive with a format number, and no pickle."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE, StrPath, replacing

MAX_MEGABYTES = 500

Arrays = Mapping[str, NDArray[Any]]


def write_archive(path: StrPath, version: int, arrays: Arrays) -> None:
    """Write the arrays, compressed. The same arrays always make the same bytes."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in {"format": np.array(version), **arrays}.items():
            member = io.BytesIO()
            np.lib.format.write_array(member, array, allow_pickle=False)
            entry = zipfile.ZipInfo(f"{name}.npy")
            archive.writestr(entry, member.getvalue(), zipfile.ZIP_DEFLATED)


def read_archive(path: StrPath, version: int, what: str, prefix: str = "") -> Arrays:
    """The arrays whose names start with `prefix`, by the rest of their names."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MEGABYTES * MEGABYTE:
                raise InputError(f"{path} holds more than the limit of {MAX_MEGABYTES} MB.")
            found = int(np.lib.format.read_array(archive.open("format.npy")))
            if found > version:
                raise InputError(
                    f"{path} is in format {found}, from a newer dicewise. Please upgrade."
                )
            return {
                name[len(prefix) : -len(".npy")]: np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
                if name.startswith(prefix) and name != "format.npy"
            }
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except Exception:  # NumPy parses a header as Python, and lets any of its errors through.
        raise damaged(path, what) from None


def damaged(path: StrPath, what: str) -> InputError:
    return InputError(f"{path} does not hold {what}, or is damaged.")
