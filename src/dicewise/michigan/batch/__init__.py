"""Thousands of Michigan games at once, compiled with Numba, as arrays."""

from typing import TYPE_CHECKING

from dicewise._lazy import lazy_names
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
_LAZY = {"Batch": "_batch", "Turns": "_batch", "Encoding": "_encoding"}

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, _LAZY)
