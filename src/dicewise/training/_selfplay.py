"""Playing rounds and games on the batch engine, with policies that choose from the menu."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dicewise._support.seeds import derive_seed
from dicewise.champion import Weights, menu_chances
from dicewise.champion.network import (
    CHOICES,
    Features,
    Floats,
    Games,
    choose,
    deal_all,
    exploring_move,
    in_parts,
    move_for,
    noted_games,
    play_noted,
)
from dicewise.michigan import MAX_PLAYERS, MICHIGAN
from dicewise.michigan.batch.compiled import Flags, Numbers, kernel
from dicewise.michigan.batch.position import NOBODY, take
from dicewise.training._sparring import odds_style, random_styles

Policy = Callable[[Features, Games], tuple[Floats, Floats | float]]
"""For each game, the chance of each choice of the menu, and the value if the policy learns."""


class Decisions(NamedTuple):
    """Every decision of one round of each game, in the order of play."""

    game: Numbers
    position: Games
    """The game just before the decision."""
    choice: Numbers
    chance: Floats
    """The chance that the policy gave to its choice."""
    is_random: Flags
    """Whether a random move was played in place of the choice."""
    value: Floats


class Rivals(NamedTuple):
    """The players who do not learn."""

    seats: Numbers
    """For each game and seat, which of them sits there, or NOBODY."""
    chances: Callable[[Features, Games, Numbers], Floats]


def _against_first_seat(policy: Policy, games: int) -> Rivals:
    seats = np.zeros((games, MAX_PLAYERS), np.int64)
    seats[:, 0] = NOBODY
    return Rivals(seats, lambda features, position, _: policy(features, position)[0])


def sparring_partners(games: int, share: float, seed: int) -> Rivals:
    """At this share of the tables, most seats but the first go to styles drawn at random."""
    rng = np.random.default_rng(derive_seed(seed, "sparring"))
    seats = rng.integers(games, size=(games, MAX_PLAYERS))
    learns = rng.random(seats.shape) < 0.2
    learns[:, :2] = True, False
    learns[rng.random(games) >= share] = True
    styles = random_styles(games, rng)
    return Rivals(
        np.where(learns, NOBODY, seats), lambda features, _, n: styles.chances(features, n)
    )


def champion_policy(weights: Weights, daring: float | None = None) -> Policy:
    """The whole champion, but for its solved rounds."""
    return lambda features, games: (menu_chances(weights, daring, features, games), 0.0)


def odds_policy(features: Features, games: Games) -> tuple[Floats, float]:
    return odds_style().chances(features, np.zeros(len(games), np.int64)), 0.0


def play_round(
    games: Games,
    policy: Policy,
    rivals: Rivals | None = None,
    *,
    exploration: float = 0,
    rng: np.random.Generator | None = None,
) -> Decisions:
    """Play each game to the end of its round, with `policy` in every seat that has no rival.

    `exploration` is the share of the moves that `rng` picks to be replaced by random ones.
    """
    parts, rows = [], np.arange(len(games))
    while len(rows):
        position = take(games, rows)
        chances = np.empty((len(rows), CHOICES), np.float32)
        value = np.empty(len(rows), np.float32)
        turn = position["turn"]
        rival = rivals.seats[rows, turn] if rivals else np.full(len(rows), NOBODY)
        for some, features, seen in in_parts(position, np.flatnonzero(rival == NOBODY)):
            chances[some], value[some] = policy(features, seen)
        for some, features, seen in in_parts(position, np.flatnonzero(rival != NOBODY)):
            assert rivals is not None
            chances[some], value[some] = rivals.chances(features, seen, rival[some]), 0
        is_random = rng.random(len(rows)) < exploration if rng else np.zeros(len(rows), np.bool_)
        choice = choose(games, rows, chances)
        ended = _make_choices(games, rows, choice, is_random)
        chance = chances[np.arange(len(rows)), choice]
        parts.append((rows, position.view(np.uint8), choice, chance, is_random, value))
        rows = rows[~ended]
    game, packed, *rest = map(np.concatenate, zip(*parts, strict=True))
    return Decisions(game, packed.view(games.dtype), *rest)


@kernel
def _make_choices(games: Games, rows: Numbers, choices: Numbers, is_random: Flags) -> Flags:
    """Returns whether each ended its round."""
    ended = np.empty(len(rows), np.bool_)
    for n in range(len(rows)):
        game = games[rows[n]]
        move, push = move_for(game, choices[n])
        if is_random[n]:
            move, push = exploring_move(game, move)
        ended[n] = play_noted(game, move, push)
    return ended


def play_out(games: Games, first: Policy, others: Policy | None = None) -> Numbers:
    """Play to the end, and return the winners. Seat 0 plays `first`, and by default all do."""
    winners, rows = np.empty(len(games), np.int64), np.arange(len(games))
    while len(rows):
        play_round(games, first, others and _against_first_seat(others, len(games)))
        winners[rows] = games["turn"]
        going = np.flatnonzero(games["players_in"] > 1)
        games, rows = take(games, going), rows[going]
        deal_all(games)
    return winners


def win_rate(first: Policy, others: Policy, games: int, seed: int) -> float:
    """The share of heads-up Michigan games that `first` wins."""
    winners = play_out(noted_games(games, 2, 5, MICHIGAN, seed), first, others)
    return float(np.mean(winners == 0))
