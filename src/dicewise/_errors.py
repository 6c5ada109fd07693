"""The errors that dicewise raises on purpose. Each message is fit to show to a user."""

from importlib.util import find_spec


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


def require_extra(extra: str, *modules: str) -> None:
    """Refuse, with the install command, unless each top-level module can be imported."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"This needs the {extra} extra ({module} is not installed). "
                f'In your clone of dicewise, run: pip install ".[{extra}]"'
            )
