"""The built-in games, and finding a game by its name or its file."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import combinations_with_replacement
from types import MappingProxyType

from dicewise._common.rules_file import RulesFile, names_a_file
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import listing, quoted, suggestion
from dicewise.pig._rules import Effect, Outcome, Rules
from dicewise.pig._rules_file import rules_in


def _two_dice(result: Callable[[int, int], tuple[Effect, int]]) -> tuple[Outcome, ...]:
    return tuple(
        Outcome(
            1 if low == high else 2, *result(low, high), label=f"{low} and {high}", dice=(low, high)
        )
        for low, high in combinations_with_replacement(range(1, 7), 2)
    )


def _two_dice_pig(low: int, high: int) -> tuple[Effect, int]:
    if low == 1:
        return "wipe" if high == 1 else "bust", 0
    return "points", low + high


def _big_pig(low: int, high: int) -> tuple[Effect, int]:
    if low == 1:
        return ("points", 25) if high == 1 else ("bust", 0)
    return "points", (low + high) * (2 if low == high else 1)


_COIN = (Outcome(1, "points", 1, label="heads"), Outcome(1, "bust", label="tails"))
_DIE = (
    Outcome(1, "bust", label="1", dice=(1,)),
    *(Outcome(1, "points", face, dice=(face,)) for face in range(2, 7)),
)

GAMES: Mapping[str, Rules] = MappingProxyType(
    {
        rules.name: rules
        for rules in (
            Rules(
                "piglet",
                10,
                _COIN,
                verb="flip",
                title="Piglet",
                blurb="A coin: heads scores 1, tails busts.",
            ),
            Rules("pig", 100, _DIE, title="Pig", blurb="One die: a one busts."),
            Rules(
                "two-dice-pig",
                100,
                _two_dice(_two_dice_pig),
                title="Two-dice Pig",
                blurb="Two dice: a one busts, and two ones wipe out your score.",
            ),
            Rules(
                "big-pig",
                100,
                _two_dice(_big_pig),
                title="Big Pig",
                blurb="Two dice: doubles score twice, and two ones score 25.",
            ),
        )
    }
)


def load_rules(game: StrPath | Rules, goal: int | None = None) -> Rules:
    """The rules of a built-in game or of a rules file, played to `goal` if that is given."""
    if isinstance(game, Rules):
        rules = game
    elif isinstance(game, str) and game.strip().lower() in GAMES:
        rules = GAMES[game.strip().lower()]
    elif names_a_file(game):
        rules = rules_in(RulesFile.read(game), goal)
    else:
        raise InputError(
            f"There is no game or rules file called {quoted(str(game))}."
            f"{suggestion(str(game), GAMES)} Choose {listing([*GAMES, 'a TOML file'])}."
        )
    return rules if goal is None else replace(rules, goal=goal)
