"""The errors that dicewise raises on purpose. Each message is fit to show to a user."""

from typing import Any


class DicewiseError(Exception):
    """A job could not be done. The command exits with 1."""


class InputError(DicewiseError, ValueError):
    """An argument or a file is at fault. The command exits with 2."""


class UnreadableMoveError(InputError):
    """Text or data that is not a move at all."""


class IllegalMoveError(InputError):
    """A move that the rules forbid here. The message names the rule."""


class MissingExtraError(InputError, ImportError):
    """An optional dependency is not installed."""


class ChangedPlayerError(InputError):
    """A saved run cannot go on, as a player has changed. `result` has the games that it holds."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class ChildError(DicewiseError):
    """A call to a child failed. The message reads on from a subject: "took more than 5 s"."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a long job. `result` is what the job returns, for the work done so far."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result
