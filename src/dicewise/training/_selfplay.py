"""Playing rounds and games on the batch engine, with policies that choose from the menu."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise._support.seeds import derive_seed
from dicewise.champion import Weights
from dicewise.champion.batch import BatchChampion, choose, in_parts, noted_games
from dicewise.champion.network import (
    CHOICES,
    SEAT_FEATURES,
    Floats,
    Layers,
    Sight,
    mix,
    softmax,
    think,
)
from dicewise.michigan import MAX_PLAYERS, MICHIGAN
from dicewise.michigan.batch.compiled import Flags, Games, Numbers
from dicewise.michigan.batch.position import NOBODY, take
from dicewise.training import _kernels
from dicewise.training._sparring import odds_style, random_styles

Policy = Callable[[Sight, Games], tuple[Floats, Floats | float]]
"""For each game, the chance of each choice of the menu, and the value if the policy learns."""


@dataclass(frozen=True, slots=True)
class Decisions:
    """Every decision of one round of each game, in the order of play."""

    game: Numbers
    position: Games
    """The game just before the decision."""
    choice: Numbers
    chance: Floats
    """The chance that the policy gave to its choice."""
    slipped: Flags
    """Whether a random move was played in place of the choice."""
    value: Floats
    weight: Floats
    """Zero if this move or a later one slipped. The rest count as all would have without slips."""


class Rivals(NamedTuple):
    """The players who do not learn."""

    seats: Numbers
    """For each game and seat, which of them sits there, or NOBODY."""
    chances: Callable[[Sight, Games, Numbers], Floats]


def against_first_seat(policy: Policy, games: int) -> Rivals:
    seats = np.zeros((games, MAX_PLAYERS), np.int64)
    seats[:, 0] = NOBODY
    return Rivals(seats, lambda sight, position, _: policy(sight, position)[0])


def sparring_partners(games: int, share: float, seed: int) -> Rivals:
    """At this share of the tables, most seats but the first go to styles drawn at random."""
    rng = np.random.default_rng(derive_seed(seed, "sparring"))
    seats = rng.integers(games, size=(games, MAX_PLAYERS))
    learns = rng.random(seats.shape) < 0.2
    learns[:, :2] = True, False
    learns[rng.random(games) >= share] = True
    styles = random_styles(games, rng)
    return Rivals(np.where(learns, NOBODY, seats), lambda sight, _, n: styles.chances(sight, n))


def network_policy(layers: Layers) -> Policy:
    def policy(sight: Sight, games: Games) -> tuple[Floats, Floats]:
        thought = think(layers, sight)
        return softmax(thought.logits), thought.value

    return policy


def finished_policy(layers: Layers) -> Policy:
    """A network as `ChampionAgent` plays it."""
    return lambda sight, _: (mix(layers, sight), 0.0)


def champion_policy(weights: Weights, daring: float | None = None) -> Policy:
    """The whole champion, but for its solved rounds."""
    champion = BatchChampion(weights, daring)
    return lambda sight, games: (champion.chances(sight, games), 0.0)


def odds_policy(sight: Sight, games: Games) -> tuple[Floats, float]:
    return odds_style().chances(sight, np.zeros(len(games), np.int64)), 0.0


def standings(games: Games) -> Floats:
    """What the critic is shown between rounds."""
    seats = np.zeros((len(games), MAX_PLAYERS, SEAT_FEATURES), np.float32)
    _kernels.size_up_all(games, seats)
    return seats


def play_round(
    games: Games,
    policy: Policy,
    rivals: Rivals | None = None,
    *,
    slips: float = 0,
    rng: np.random.Generator | None = None,
) -> Decisions:
    """Play each game to the end of its round, with `policy` in every seat that has no rival.

    `slips` is the share of the moves that `rng` picks to be replaced by random ones.
    """
    parts: list[Sequence[NDArray[np.generic]]] = []
    rows = np.arange(len(games))
    while len(rows):
        position = take(games, rows)
        chances = np.empty((len(rows), CHOICES), np.float32)
        value = np.empty(len(rows), np.float32)
        turn = position["turn"]
        rival = rivals.seats[rows, turn] if rivals else np.full(len(rows), NOBODY)
        for some, sight, seen in in_parts(position, np.flatnonzero(rival == NOBODY)):
            chances[some], value[some] = policy(sight, seen)
        for some, sight, seen in in_parts(position, np.flatnonzero(rival != NOBODY)):
            assert rivals is not None
            chances[some], value[some] = rivals.chances(sight, seen, rival[some]), 0
        slipped = rng.random(len(rows)) < slips if rng else np.zeros(len(rows), np.bool_)
        choice, ended = np.empty_like(rows), np.empty_like(slipped)
        choose(games, rows, chances, choice)
        _kernels.make_choices(games, rows, choice, slipped, ended)
        chance = chances[np.arange(len(rows)), choice]
        parts.append((rows, position.view(np.uint8), choice, chance, slipped, value))
        rows = rows[~ended]
    game, packed, choice, chance, slipped, value = map(np.concatenate, zip(*parts, strict=True))
    position = packed.view(games.dtype)
    number = position["moves"]
    last_slip = np.full(len(games), -1)
    np.maximum.at(last_slip, game[slipped], number[slipped])
    moves_left = np.bincount(game)[game] - number
    weight = ((number > last_slip[game]) / (1 - slips) ** moves_left).astype(np.float32)
    return Decisions(game, position, choice, chance, slipped, value, weight)


def play_out(games: Games, first: Policy, others: Policy | None = None) -> Numbers:
    """Play to the end, and return the winners. Seat 0 plays `first`, and by default all do."""
    winners, rows = np.empty(len(games), np.int64), np.arange(len(games))
    while len(rows):
        play_round(games, first, others and against_first_seat(others, len(games)))
        winners[rows] = games["turn"]
        going = np.flatnonzero(games["players_in"] > 1)
        games, rows = take(games, going), rows[going]
        _kernels.deal_all(games)
    return winners


def win_rate(first: Policy, others: Policy, games: int, seed: int, players: int = 2) -> float:
    """The share of five-dice games that `first` wins."""
    winners = play_out(noted_games(games, players, 5, MICHIGAN, seed), first, others)
    return float(np.mean(winners == 0))
