"""Piglet, Pig and their family: the rules, and optimal play."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicewise.pig._games import GAMES, load_rules
from dicewise.pig._record import Record
from dicewise.pig._rules import Outcome, Rules
from dicewise.pig._state import State

if TYPE_CHECKING:
    from dicewise.pig._choices import Advice, Choices
    from dicewise.pig._solution import Solution
    from dicewise.pig._solve import solve

__all__ = [
    "GAMES",
    "Advice",
    "Choices",
    "Outcome",
    "Record",
    "Rules",
    "Solution",
    "State",
    "load_rules",
    "solve",
]

# These need NumPy, which a game in the terminal should not wait for.
_LAZY = {"Advice": "_choices", "Choices": "_choices", "Solution": "_solution", "solve": "_solve"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
