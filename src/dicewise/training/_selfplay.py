"""Playing rounds and games on the batch engine, with policies that choose from the menu."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise._support.seeds import derive_seed
from dicewise.champion.network import (
    CHOICES,
    SEAT_FEATURES,
    Floats,
    Layers,
    Sight,
    blank_sight,
    mix,
    softmax,
    think,
)
from dicewise.michigan import MAX_PLAYERS, MICHIGAN, MICHIGAN_FULL
from dicewise.michigan.batch.compiled import Flags, Games, Numbers, start_games
from dicewise.michigan.batch.position import NOBODY, options_of
from dicewise.training import _kernels
from dicewise.training._kernels import noted_games
from dicewise.training._sparring import odds_style, random_styles

Policy = Callable[[Sight, Games], tuple[Floats, Floats | float]]
"""For each game, the chance of each choice of the menu, and the value if the policy learns."""

# The share of the tables with each number of players, and with each number of starting dice.
_PLAYERS = {2: 0.82, 3: 0.03, 4: 0.11, 5: 0.01, 6: 0.01, 7: 0.005, 8: 0.005, 9: 0.005, 10: 0.005}
_DICE = {1: 0.01, 2: 0.02, 3: 0.03, 4: 0.03, 5: 0.85, 6: 0.06}
_FULL_RULES = 0.2
_ROWS_IN_CACHE = 384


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
    moves_left: Numbers
    """How many decisions, this one included, were still to come in the round."""
    clean: Flags
    """Whether none of those slipped."""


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


def odds_policy(sight: Sight, games: Games) -> tuple[Floats, float]:
    return odds_style().chances(sight, np.zeros(len(games), np.int64)), 0.0


def mixed_tables(count: int, seed: int) -> Games:
    """Games of every size under both rule sets, most of them of the usual kinds."""
    rng = np.random.default_rng(derive_seed(seed, "tables"))
    games = noted_games(count, 2, 5, MICHIGAN, derive_seed(seed, "dice"))
    for field, shares in (("players", _PLAYERS), ("starting_dice", _DICE)):
        games[field] = rng.choice(list(shares), count, p=list(shares.values()))
    full = rng.random(count) < _FULL_RULES
    for field, choice in options_of(MICHIGAN_FULL).items():
        games[field][full] = choice
    games["dice"] = 0
    start_games(games)
    return games


def sight_of(games: Games, seats: NDArray[np.int8]) -> Sight:
    sight = blank_sight(len(games))
    _kernels.look_at(games, np.ascontiguousarray(seats), sight)
    return sight


def standings(games: Games) -> Floats:
    """The forecaster's input."""
    seats = np.zeros((len(games), MAX_PLAYERS, SEAT_FEATURES), np.float32)
    _kernels.size_up_all(games, seats)
    return seats


def take(games: Games, rows: Numbers) -> Games:
    """A copy of these games. NumPy copies records field by field, but bytes all at once."""
    return games.view(np.uint8).reshape(len(games), -1)[rows].view(games.dtype)[:, 0]


def play_round(
    games: Games,
    policy: Policy,
    rivals: Rivals | None = None,
    *,
    slip: Callable[[int], Flags] = lambda count: np.zeros(count, np.bool_),
) -> Decisions:
    """Play each game to the end of its round, with `policy` in every seat that has no rival."""
    parts: list[Sequence[NDArray[np.generic]]] = []
    rows = np.arange(len(games))
    while len(rows):
        position = take(games, rows)
        chances = np.empty((len(rows), CHOICES), np.float32)
        value = np.empty(len(rows), np.float32)
        turn = position["turn"]
        rival = rivals.seats[rows, turn] if rivals else np.full(len(rows), NOBODY)
        for some, sight, seen in _sights(position, np.flatnonzero(rival == NOBODY)):
            chances[some], value[some] = policy(sight, seen)
        for some, sight, seen in _sights(position, np.flatnonzero(rival != NOBODY)):
            assert rivals is not None
            chances[some], value[some] = rivals.chances(sight, seen, rival[some]), 0
        choice, slipped = np.empty_like(rows), slip(len(rows))
        ended = np.empty_like(slipped)
        _kernels.choose(games, rows, chances, choice)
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
    clean = number > last_slip[game]
    return Decisions(game, position, choice, chance, slipped, value, moves_left, clean)


def _sights(games: Games, rows: Numbers) -> Iterator[tuple[Numbers, Sight, Games]]:
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        some = rows[start : start + _ROWS_IN_CACHE]
        position = take(games, some)
        yield some, sight_of(position, position["turn"]), position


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
