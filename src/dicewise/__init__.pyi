from ._support.errors import (
    ChangedPlayerError as ChangedPlayerError,
    DicewiseError as DicewiseError,
    IllegalMoveError as IllegalMoveError,
    InputError as InputError,
    Interrupted as Interrupted,
    MissingExtraError as MissingExtraError,
    UnreadableMoveError as UnreadableMoveError,
)
from .agents import load_agent as load_agent

__version__: str
