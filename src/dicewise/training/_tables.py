"""The tables at which the networks train: their sizes, and their rules."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np

from dicewise._support.seeds import derive_seed
from dicewise.champion.batch import noted_games
from dicewise.michigan import MICHIGAN, OPTIONS, RULE_SETS, Rules
from dicewise.michigan.batch.compiled import Games, start_games
from dicewise.michigan.batch.position import options_of

# The share of the tables with each number of players, and with each number of starting dice.
_PLAYERS = {2: 0.5, 3: 0.12, 4: 0.28, 5: 0.04, 6: 0.02, 7: 0.01, 8: 0.01, 9: 0.01, 10: 0.01}
_DICE = {1: 0.01, 2: 0.02, 3: 0.03, 4: 0.03, 5: 0.85, 6: 0.06}
_RULES = {"michigan": 0.32, "michigan-full": 0.05, "perudo": 0.14, "liars-dice": 0.19, "dudo": 0.14}
"""The other tables have house rules."""


def mixed_tables(count: int, seed: int) -> Games:
    """Games of every size under any rules, most of them of the usual kinds."""
    rng = np.random.default_rng(derive_seed(seed, "tables"))
    games = noted_games(count, 2, 5, MICHIGAN, derive_seed(seed, "dice"))
    for field, shares in (("players", _PLAYERS), ("starting_dice", _DICE)):
        games[field] = rng.choice(list(shares), count, p=list(shares.values()))
    house = [rules for rules in house_mixtures() if not is_held_out(rules)]
    odds = [*_RULES.values(), *[(1 - sum(_RULES.values())) / len(house)] * len(house)]
    every = [*(RULE_SETS[name] for name in _RULES), *house]
    for game, drawn in zip(games, rng.choice(len(every), count, p=odds), strict=True):
        for field, choice in options_of(every[drawn]).items():
            game[field] = choice
    games["dice"] = 0
    start_games(games)
    return games


def house_mixtures() -> list[Rules]:
    """Every choice of the options."""
    fields = [option.field for option in OPTIONS]
    every: Iterable[tuple[Any, ...]] = product(*(option.choices for option in OPTIONS))
    return [Rules("house", **dict(zip(fields, choices, strict=True))) for choices in every]


def is_held_out(rules: Rules) -> bool:
    """Half the mixtures are never drawn as house rules, so that they can test what was learned."""
    return sum(options_of(rules).values()) % 2 == 1
