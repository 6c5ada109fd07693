"""Players of the Michigan game: the `Agent` protocol, and the built-in ladder."""

from typing import TYPE_CHECKING

from dicewise._lazy import lazy_names
from dicewise.agents._agent import Agent, BaseAgent
from dicewise.agents._odds import OddsAgent
from dicewise.agents._random import RandomAgent
from dicewise.agents._referee import play_game

if TYPE_CHECKING:
    from dicewise.agents._belief import Belief
    from dicewise.agents._champion import Assessment, ChampionAgent, Option
    from dicewise.agents._expectation import ExpectationAgent
    from dicewise.agents._reader import ReaderAgent

__all__ = [
    "Agent",
    "Assessment",
    "BaseAgent",
    "Belief",
    "ChampionAgent",
    "ExpectationAgent",
    "OddsAgent",
    "Option",
    "RandomAgent",
    "ReaderAgent",
    "play_game",
]

# Loaded on first use, so that a command which doesn't need NumPy doesn't wait for it.
_LAZY = {
    "Assessment": "_champion",
    "Belief": "_belief",
    "ChampionAgent": "_champion",
    "ExpectationAgent": "_expectation",
    "Option": "_champion",
    "ReaderAgent": "_reader",
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, _LAZY)
