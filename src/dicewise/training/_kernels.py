"""The compiled steps of self-play: slips, and what only training may see."""

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.batch import move_for, play_noted
from dicewise.champion.network import (
    COUNTS,
    FULL_PUSH,
    PER_FACE,
    PUSHES,
    Floats,
    NotedPosition,
    at_least,
    on_show,
    push_for,
    run_start,
    size_up,
)
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import (
    Flags,
    Games,
    Numbers,
    carry_on,
    compiled,
    draw,
    kernel,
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
    if move < FIRST_BID or not (kind == 1 or draw(game, 2)):
        return move, 0
    matches = push_for(game, game.cups[game.turn], (move - FIRST_BID) % 6 + 1, FULL_PUSH)
    return move, matches if matches and draw(game, 2) else random_push(game)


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
    """A seat off turn in each game: most often the one that has just moved."""
    for row in range(len(games)):
        game = games[row]
        others, seat = game.players_in - 1, game.turn
        for _ in range(others if draw(game, 4) else 1 + draw(game, others)):
            seat = seat_after(game, seat)
        seats[row] = seat
