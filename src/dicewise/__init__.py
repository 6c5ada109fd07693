"""Play, solve and study dice games of bluff and risk."""

from dicewise._errors import (
    DicewiseError,
    IllegalMoveError,
    InputError,
    MissingExtraError,
    UnreadableMoveError,
)
from dicewise._roster import load_agent

__all__ = [
    "DicewiseError",
    "IllegalMoveError",
    "InputError",
    "MissingExtraError",
    "UnreadableMoveError",
    "__version__",
    "load_agent",
]

__version__ = "0.1.0"
