"""The compiled steps of self-play: the champion's features and menu, over the batch engine."""

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.guard import KEY_FUNCTIONS, SCOUT_FUNCTIONS, scout_round
from dicewise.champion.network import (
    COUNTS,
    FEATURE_FUNCTIONS,
    HABIT_FUNCTIONS,
    MENU_FUNCTIONS,
    NOTED,
    PER_FACE,
    PUSHES,
    Floats,
    NotedPosition,
    Sight,
    at_least,
    bid_for,
    look,
    note_round,
    on_show,
    push_for,
    run_start,
    size_up,
)
from dicewise.michigan import Rules
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import (
    Flags,
    Games,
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
from dicewise.michigan.batch.position import (
    all_alike,
    all_dice,
    can_challenge,
    count_to_beat,
    matching,
    seat_after,
    size,
    surplus,
)

_NETWORK_FUNCTIONS = *MENU_FUNCTIONS, *HABIT_FUNCTIONS, *FEATURE_FUNCTIONS
for _function in (*_NETWORK_FUNCTIONS, *KEY_FUNCTIONS, *SCOUT_FUNCTIONS):
    compiled(_function)


@kernel
def look_at(games: Games, seats: NDArray[np.int8], sight: Sight) -> None:
    for row in range(len(games)):
        look(games[row], np.int64(seats[row]), sight, row)  # type: ignore[arg-type]


@kernel
def size_up_all(games: Games, seats: Floats) -> None:
    for row in range(len(games)):
        size_up(games[row], seats[row])


@kernel
def lift_cups(games: Games, seats: NDArray[np.int8], truth: Floats) -> None:
    """The chance that each choice's claim is right, to one who sees every cup."""
    for row in range(len(games)):
        game = games[row]
        cup, dice, shown = game.cups[seats[row]], all_dice(game), on_show(game)
        for back in range(2):
            truth[row, back] = can_challenge(game, back) and surplus(game, back) < 0
        truth[row, PASS] = all_alike(cup + game.pushed[seats[row]])
        truth[row, EXACT] = game.count > 0 and matching(game, dice, game.face) == game.count
        for face in range(1, 7):
            lowest, start = (
                count_to_beat(game, game.count, game.face, face),
                run_start(game, shown, face),
            )
            for kind in range(PUSHES):
                push = push_for(game, cup, face, kind)
                thrown = cup - push if push else 0
                sure = matching(game, dice - thrown, face)
                for step in range(COUNTS):
                    count = start + step - 1 if step else lowest
                    choice = FIRST_BID + (face - 1) * PER_FACE + step * PUSHES + kind
                    truth[row, choice] = at_least(game, face, count - sure, size(thrown))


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
def slip(game: NotedPosition, move: int) -> tuple[int, int]:
    """A move that the policy may never make, so that the networks learn to answer such moves."""
    kind = draw(game, 4)
    if kind == 0:
        move = random_move(game)
    elif kind > 1:
        # A low bid, unless the rules leave none.
        move = random_move(game)
        for _ in range(game.dice_in_play // kind):
            other = random_move(game)
            move = other if FIRST_BID <= other < move else move
    return move, random_push(game) if move >= FIRST_BID and (kind == 1 or draw(game, 2)) else 0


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


@kernel
def make_choices(games: Games, rows: Numbers, choices: Numbers, slips: Flags, ended: Flags) -> None:
    for n in range(len(rows)):
        game = games[rows[n]]
        move, push = move_for(game, choices[n])
        if slips[n]:
            move, push = slip(game, move)
        ended[n] = play_noted(game, move, push)


@kernel
def look_ahead(
    games: Numbers, seats: NDArray[np.int8], values: Floats, results: Floats, patience: float
) -> Floats:
    """The TD(lambda) return of each decision, over the same seat's later decisions."""
    returns, ahead = np.empty_like(values), results.copy()
    for n in range(len(games) - 1, -1, -1):
        returns[n] = ahead[games[n], seats[n]]
        ahead[games[n], seats[n]] = patience * returns[n] + (1 - patience) * values[n]
    return returns


@kernel
def deal_all(games: Games) -> None:
    for game in games:
        carry_on(game)


@kernel
def pick_onlookers(games: Games, seats: NDArray[np.int8]) -> None:
    """A seat in each game: most often the one that has just moved, and seldom the mover."""
    for row in range(len(games)):
        game = games[row]
        others, seat = game.players_in - 1, game.turn
        for _ in range(others if draw(game, 2) else 1 + draw(game, others)):
            seat = seat_after(game, seat)
        seats[row] = seat if draw(game, 4) else game.turn


def noted_games(count: int, players: int, dice: int, rules: Rules, seed: int) -> Games:
    return new_games(count, players, dice, rules, seed, NOTED)
