"""Playing the menu's choices on the batch engine, with notes taken of each showdown."""

from collections.abc import Iterator

import numpy as np

from dicewise.champion.network._features import Features, features_of
from dicewise.champion.network._habits import HABIT_FUNCTIONS, note_showdown
from dicewise.champion.network._menu import FULL_PUSH, MENU_FUNCTIONS, bid_for, push_for
from dicewise.champion.network._position import NOTED, Floats, Games, NotedPosition
from dicewise.michigan import Rules
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import (
    Numbers,
    carry_on,
    compiled,
    draw,
    kernel,
    new_games,
    play,
    random_move,
    random_push,
)
from dicewise.michigan.batch.position import take

_ROWS_IN_CACHE = 384

for _function in (*MENU_FUNCTIONS, *HABIT_FUNCTIONS):
    compiled(_function)


def noted_games(count: int, players: int, dice: int, rules: Rules, seed: int) -> Games:
    return new_games(count, players, dice, rules, seed, NOTED)


def in_parts(games: Games, rows: Numbers) -> Iterator[tuple[Numbers, Features, Games]]:
    """These rows, few enough at a time for the processor's cache, with what each mover sees."""
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        some = rows[start : start + _ROWS_IN_CACHE]
        position = take(games, some)
        yield some, features_of(position), position


@kernel
def choose(games: Games, rows: Numbers, chances: Floats) -> Numbers:
    """Draw a choice for each of these games."""
    choices = np.zeros(len(rows), np.int64)
    for n in range(len(rows)):
        left = (draw(games[rows[n]], 1 << 16) + 0.5) / (1 << 16)
        for choice in range(chances.shape[1]):
            if chances[n, choice] > 0 and left > 0:
                choices[n] = choice
                left -= chances[n, choice]
    return choices


@compiled
def move_for(game: NotedPosition, choice: int) -> tuple[int, int]:
    """The batch engine's move and push, for a choice of the menu."""
    if choice < FIRST_BID:
        return choice, 0
    count, face, push = bid_for(game, choice)
    return FIRST_BID + 6 * (count - 1) + face - 1, push


@kernel
def moves_for(games: Games, choices: Numbers) -> Numbers:
    moves = np.empty((len(games), 2), np.int64)
    for row in range(len(games)):
        moves[row, 0], moves[row, 1] = move_for(games[row], choices[row])
    return moves


@compiled
def exploring_move(game: NotedPosition, move: int) -> tuple[int, int]:
    """A random move in place of this one, so that training learns to answer any move."""
    kind = draw(game, 4)
    if kind == 0:
        move = random_move(game)
    elif kind > 1:
        # A low bid, unless the rules leave none.
        move = random_move(game)
        for _ in range(game.dice_in_play // kind):
            other = random_move(game)
            move = other if FIRST_BID <= other < move else move
    if move < FIRST_BID or not (kind == 1 or draw(game, 2)):
        return move, 0
    matches = push_for(game, game.cups[game.turn], (move - FIRST_BID) % 6 + 1, FULL_PUSH)
    return move, matches if matches and draw(game, 2) else random_push(game)


@compiled
def play_noted(game: NotedPosition, move: int, push: int) -> bool:
    """`play`, with notes taken of a showdown. They are wiped once the game is won."""
    if 0 <= move < PASS or move == EXACT:
        note_showdown(game, move != EXACT)
    ended = play(game, move, push)
    if game.players_in == 1:
        for note in range(len(game.notes)):
            game.notes[note] = 0
    return ended


@kernel
def play_calls(games: Games, calls: Numbers) -> None:
    for row in range(len(games)):
        play_noted(games[row], calls[row], 0)


@kernel
def deal_all(games: Games) -> None:
    for game in games:
        carry_on(game)
