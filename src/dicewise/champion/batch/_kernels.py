"""The champion's features, menu and notes, compiled for the batch engine's games."""

from collections.abc import Iterator

import numpy as np

from dicewise.champion.guard import KEY_FUNCTIONS, SCOUT_FUNCTIONS, scout_round
from dicewise.champion.network import (
    FEATURE_FUNCTIONS,
    HABIT_FUNCTIONS,
    MENU_FUNCTIONS,
    NOTED,
    Floats,
    NotedPosition,
    Sight,
    bid_for,
    blank_sight,
    look,
    note_round,
)
from dicewise.michigan import Rules
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import (
    Bytes,
    Games,
    Numbers,
    compiled,
    draw,
    kernel,
    new_games,
    play,
)
from dicewise.michigan.batch.position import take

_ROWS_IN_CACHE = 384

_NETWORK_FUNCTIONS = *MENU_FUNCTIONS, *HABIT_FUNCTIONS, *FEATURE_FUNCTIONS
for _function in (*_NETWORK_FUNCTIONS, *KEY_FUNCTIONS, *SCOUT_FUNCTIONS):
    compiled(_function)


def noted_games(count: int, players: int, dice: int, rules: Rules, seed: int) -> Games:
    return new_games(count, players, dice, rules, seed, NOTED)


def sight_of(games: Games, seats: Bytes) -> Sight:
    sight = blank_sight(len(games))
    _look_at(games, np.ascontiguousarray(seats), sight)
    return sight


def in_parts(games: Games, rows: Numbers) -> Iterator[tuple[Numbers, Sight, Games]]:
    """These rows, few enough at a time for the processor's cache, with what each mover sees."""
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        some = rows[start : start + _ROWS_IN_CACHE]
        position = take(games, some)
        yield some, sight_of(position, position["turn"]), position


@kernel
def _look_at(games: Games, seats: Bytes, sight: Sight) -> None:
    for row in range(len(games)):
        look(games[row], np.int64(seats[row]), sight, row)  # type: ignore[arg-type]


@kernel
def choose(games: Games, rows: Numbers, chances: Floats, choices: Numbers) -> None:
    """Draw a choice for each of these games."""
    for n in range(len(rows)):
        left = (draw(games[rows[n]], 1 << 16) + 0.5) / (1 << 16)
        for choice in range(chances.shape[1]):
            if chances[n, choice] > 0 and left > 0:
                choices[n] = choice
                left -= chances[n, choice]


@compiled
def move_for(game: NotedPosition, choice: int) -> tuple[int, int]:
    """The batch engine's move and push, for a choice of the menu."""
    if choice < FIRST_BID:
        return choice, 0
    count, face, push = bid_for(game, choice)
    return FIRST_BID + 6 * (count - 1) + face - 1, push


@kernel
def moves_for(games: Games, choices: Numbers, moves: Numbers) -> None:
    for row in range(len(games)):
        moves[row, 0], moves[row, 1] = move_for(games[row], choices[row])


@compiled
def play_noted(game: NotedPosition, move: int, push: int) -> bool:
    """`play`, with notes taken of a showdown. They are wiped once the game is won."""
    if 0 <= move < PASS or move == EXACT:
        note_round(game, move != EXACT)
        scout_round(game, move != EXACT)
    ended = play(game, move, push)
    if game.players_in == 1:
        for note in range(len(game.notes)):
            game.notes[note] = 0
    return ended


@kernel
def play_calls(games: Games, calls: Numbers) -> None:
    for row in range(len(games)):
        play_noted(games[row], calls[row], 0)
