"""The guided game: its first moves and dice, scripted so that each lesson has its moment."""

from functools import lru_cache

from dicewise import games, pig
from dicewise.web._guide._michigan import michigan_script
from dicewise.web._guide._pig import pig_script
from dicewise.web._guide._script import Lesson, Script
from dicewise.web._seats import Setup

__all__ = ["Lesson", "Script", "script"]


def script(setup: Setup) -> Script:
    return _script(setup.load_rules())


@lru_cache(maxsize=64)
def _script(rules: games.Rules) -> Script:
    return pig_script(rules) if isinstance(rules, pig.Rules) else michigan_script(rules)
