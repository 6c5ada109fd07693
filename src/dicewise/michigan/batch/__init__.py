"""Thousands of Michigan games at once, compiled with Numba, as arrays."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicewise.michigan.batch._numbering import (
    CHALLENGE,
    CHALLENGE_EARLIER,
    EXACT,
    FIRST_BID,
    FORFEIT,
    PASS,
)

if TYPE_CHECKING:
    from dicewise.michigan.batch._batch import Batch, Turns
    from dicewise.michigan.batch._encoding import Encoding

__all__ = [
    "CHALLENGE",
    "CHALLENGE_EARLIER",
    "EXACT",
    "FIRST_BID",
    "FORFEIT",
    "PASS",
    "Batch",
    "Encoding",
    "Turns",
]

# Loaded on first use: the champion reads `_position`, and must not wait for Numba.
_HOMES = {"Batch": "_batch", "Turns": "_batch", "Encoding": "_encoding"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
