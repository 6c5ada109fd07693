"""The one place that turns a GAME argument into rules, of either family."""

import os
from collections.abc import Callable, Mapping
from types import MappingProxyType

from dicewise import michigan, pig
from dicewise._common.rules_file import RulesFile, names_a_file
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import listing, quoted, suggestion

Rules = michigan.Rules | pig.Rules
Record = michigan.Record | pig.Record

GAMES: Mapping[str, Rules] = MappingProxyType({**michigan.RULE_SETS, **pig.GAMES})


def named_game(name: str) -> Rules | None:
    return michigan.named_set(name) or pig.GAMES.get(name.strip().lower())


def load_game(
    game: StrPath | Rules,
    goal: int | None = None,
    *,
    files: bool = True,
    usual_goal: Callable[[], int | None] = lambda: None,
) -> Rules:
    """A game by its name or, if `files` are allowed, by its path.

    A Pig game goes to `goal`, or else to `usual_goal()`, or else to its own.
    """
    rules = game if isinstance(game, Rules) else named_game(game) if isinstance(game, str) else None
    if rules is None:
        if not (files and isinstance(game, str | os.PathLike) and names_a_file(game)):
            raise InputError(
                f"There is no game {'or rules file ' * files}called {quoted(str(game))}."
                f"{suggestion(str(game), GAMES)} "
                f"Choose {listing([*GAMES, *['a rules file'] * files])}."
            )
        file = RulesFile.read(game)
        if file.is_for_pig:
            goal = usual_goal() if goal is None else goal
            return pig.load_rules(pig.rules_in(file, goal), goal)
        rules = michigan.rules_in(file)
    if isinstance(rules, pig.Rules):
        return pig.load_rules(rules, usual_goal() if goal is None else goal)
    if goal is not None:
        raise InputError(f"A goal belongs to the Pig games, and {rules.name} has none.")
    return rules


def record_from_json(data: object) -> Record:
    return (pig.record_from_json if pig.is_pig_record(data) else michigan.record_from_json)(data)
