"""The guided game: its first moves and dice, scripted so that each lesson has its moment."""

from functools import lru_cache
from itertools import takewhile
from operator import eq

from dicewise import games, pig
from dicewise.web._guide._michigan import michigan_script
from dicewise.web._guide._pig import pig_script
from dicewise.web._guide._script import Lesson, Script
from dicewise.web._seats import Setup

__all__ = ["Lesson", "Script", "script", "scripted_moves"]


def script(setup: Setup) -> Script:
    return _script(setup.load_rules())


def scripted_moves(setup: Setup, record: games.Record) -> int:
    """How many of a game's first moves were the guide's."""
    if not setup.guided:
        return 0
    if isinstance(record, pig.Record):
        made: list[object] = [*map(bool, record.moves)]
    else:
        made = [step.move for round in record.rounds for step in round.steps]
    return len([*takewhile(bool, map(eq, made, script(setup).moves))])


@lru_cache(maxsize=64)
def _script(rules: games.Rules) -> Script:
    return pig_script(rules) if isinstance(rules, pig.Rules) else michigan_script(rules)
