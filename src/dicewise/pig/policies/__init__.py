"""Ways to play a Pig game: built-in rules of thumb, hold tables, saved policies and functions."""

from dicewise.pig.policies._load import load_policy, table_goal
from dicewise.pig.policies._policy import Policy

__all__ = ["Policy", "load_policy", "table_goal"]
