"""Piglet, Pig and their family: the rules, and optimal play."""

from typing import TYPE_CHECKING

from dicewise._lazy import lazy_names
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
    __getattr__, __dir__ = lazy_names(__name__, _LAZY)
