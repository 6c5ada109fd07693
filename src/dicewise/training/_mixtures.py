"""The tables at which the networks train: their sizes, and their rules."""

from itertools import product

import numpy as np

from dicewise._support.seeds import derive_seed
from dicewise.champion.network import noted_games, trained_choices
from dicewise.michigan import MICHIGAN, RULE_SETS, Rules
from dicewise.michigan.batch.compiled import Games, start_games
from dicewise.michigan.batch.position import options_of

# The share of the tables with each number of players, and with each number of starting dice.
_PLAYERS = {2: 0.5, 3: 0.12, 4: 0.28, 5: 0.04, 6: 0.02, 7: 0.01, 8: 0.01, 9: 0.01, 10: 0.01}
_DICE = {1: 0.01, 2: 0.02, 3: 0.03, 4: 0.03, 5: 0.85, 6: 0.06}
TRAINED_SETS = {
    "michigan": 0.32,
    "michigan-full": 0.05,
    "perudo": 0.14,
    "liars-dice": 0.19,
    "dudo": 0.14,
}
"""The share of the tables under each named set. The others have house rules."""


def mixed_tables(count: int, seed: int) -> Games:
    """Games of every size under any rules, most of them of the usual kinds."""
    rng = np.random.default_rng(derive_seed(seed, "tables"))
    games = noted_games(count, 2, 5, MICHIGAN, derive_seed(seed, "dice"))
    for field, shares in (("players", _PLAYERS), ("starting_dice", _DICE)):
        games[field] = rng.choice(list(shares), count, p=list(shares.values()))
    house = [rules for rules in house_mixtures() if not is_held_out(rules)]
    odds = [*TRAINED_SETS.values(), *[(1 - sum(TRAINED_SETS.values())) / len(house)] * len(house)]
    every = [*(RULE_SETS[name] for name in TRAINED_SETS), *house]
    for game, drawn in zip(games, rng.choice(len(every), count, p=odds), strict=True):
        for field, choice in options_of(every[drawn]).items():
            game[field] = choice
    games["dice"] = 0
    start_games(games)
    return games


def house_mixtures() -> list[Rules]:
    """Every mixture of the choices that the networks have inputs for."""
    choices = trained_choices()
    every = product(*choices.values())
    return [Rules("house", **dict(zip(choices, mixture, strict=True))) for mixture in every]


def is_held_out(rules: Rules) -> bool:
    """Half the mixtures are never drawn as house rules, so that they can test what was learned."""
    return sum(options_of(rules).values()) % 2 == 1
