"""Players of the Michigan game: the `Agent` protocol, and the built-in ladder."""

from dicewise.agents._agent import Agent, BaseAgent
from dicewise.agents._odds import OddsAgent
from dicewise.agents._random import RandomAgent
from dicewise.agents._referee import play_game

__all__ = ["Agent", "BaseAgent", "OddsAgent", "RandomAgent", "play_game"]
