"""Loops over many games, on all cores."""

import numpy as np
from numba import prange
from numpy.typing import NDArray

from dicewise.michigan._rules import MAX_DICE
from dicewise.michigan.batch._compiled import (
    Games,
    carry_on,
    compiled,
    draw,
    kernel,
    parallel_kernel,
    play,
)
from dicewise.michigan.batch._numbering import (
    CHALLENGE,
    CHALLENGE_EARLIER,
    EXACT,
    FIRST_BID,
    FORFEIT,
    PASS,
)
from dicewise.michigan.batch._position import (
    NOBODY,
    Position,
    can_challenge,
    can_exact,
    can_pass,
    has,
    logged,
    lowest_count,
    showing,
    single,
)

Bytes = NDArray[np.int8]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.int64]

RECENT_MOVES = 4
TABLE_FIELDS, MOVE_FIELDS, SEAT_FIELDS = 10, 4, 17
FIRST_SEAT = TABLE_FIELDS + RECENT_MOVES * MOVE_FIELDS

# A push is a set of places in the sorted cup. Among equal dice it takes the first, so that each
# push has one number. Which sets those are depends only on where a new face starts in the cup.
_PLACES = np.arange(1 << MAX_DICE)
_IN_ORDER = _PLACES & ~(_PLACES[:, None] | _PLACES << 1) == 0


@compiled
def _face_starts(cup: int) -> int:
    starts = place = 0
    for face in range(1, 7):
        starts |= (showing(cup, face) > 0) << place
        place += showing(cup, face)
    return starts


@compiled
def _pushed_dice(cup: int, push: int) -> int:
    """The tally of the dice at these places of a cup."""
    tally = 0
    for face in range(1, 7):
        alike = showing(cup, face)
        tally += _BITS[push & (1 << alike) - 1] * single(face)
        push >>= alike
    return tally


_BITS = np.bitwise_count(_PLACES).astype(np.int64)


@compiled
def _push_limit(game: Position) -> int:
    """Legal pushes are below this number, which would push the whole cup."""
    return (1 << game.hidden[game.turn]) - 1


@compiled
def _is_legal(game: Position, move: int, push: int) -> bool:
    if move >= FIRST_BID:
        count, face = (move - FIRST_BID) // 6 + 1, (move - FIRST_BID) % 6 + 1
        if not (lowest_count(game, face) <= count <= game.dice_in_play):
            return False
        starts = _face_starts(game.cups[game.turn])
        return 0 <= push < _push_limit(game) and bool(_IN_ORDER[starts, push])
    if move == PASS:
        return can_pass(game)
    if move == EXACT:
        return can_exact(game)
    return move == FORFEIT or (move >= 0 and can_challenge(game, move))


@compiled
def _observe(game: Position, me: int, out: Bytes, row: int) -> None:
    """Write what a seat sees. docs/batch-engine.md lists the fields."""
    players = game.players
    for face in range(1, 7):
        out[row, face - 1] = showing(game.cups[me], face)
    out[row, 6], out[row, 7], out[row, 8] = game.count, game.face, game.special
    out[row, 9] = game.turn - me + players * (game.turn < me)
    for back in range(RECENT_MOVES):
        at, place, made = TABLE_FIELDS + back * MOVE_FIELDS, logged(game, back), back < game.moves
        seat = game.log_seat[place]
        out[row, at] = made * (1 + seat - me + players * (seat < me))
        out[row, at + 1] = made * game.log_count[place]
        out[row, at + 2] = made * game.log_face[place]
        out[row, at + 3] = made * game.log_push[place]
    for offset in range(players):
        seat = me + offset - players * (me + offset >= players)
        at = FIRST_SEAT + offset * SEAT_FIELDS
        out[row, at] = game.dice[seat]
        out[row, at + 1] = game.bidder == seat
        out[row, at + 2] = has(game.passed, seat)
        out[row, at + 3] = has(game.exact_used, seat)
        out[row, at + 4] = has(game.had_one_die, seat)
        pushed, said = game.pushed[seat], game.said[seat]
        for face in range(1, 7):
            out[row, at + 4 + face] = showing(pushed, face)
            out[row, at + 10 + face] = showing(said, face)


@compiled
def _mask(game: Position, moves: Flags, pushes: Flags, row: int) -> None:
    """Mark what is legal, in rows that start out false."""
    moves[row, CHALLENGE] = can_challenge(game, 0)
    moves[row, CHALLENGE_EARLIER] = can_challenge(game, 1)
    moves[row, PASS] = can_pass(game)
    moves[row, EXACT] = can_exact(game)
    for face in range(1, 7):
        for count in range(lowest_count(game, face), game.dice_in_play + 1):
            moves[row, FIRST_BID + 6 * (count - 1) + face - 1] = True
    starts = _face_starts(game.cups[game.turn])
    for push in range(_push_limit(game)):
        pushes[row, push] = _IN_ORDER[starts, push]


@kernel
def describe(games: Games, seats: Bytes, observations: Bytes, moves: Flags, pushes: Flags) -> None:
    """What a given seat sees of each game, and what the seat on turn may do."""
    for row in range(len(games)):
        _observe(games[row], seats[row], observations, row)
        _mask(games[row], moves, pushes, row)


@kernel
def first_illegal(games: Games, moves: Numbers, pushes: Numbers) -> int:
    for row in range(len(games)):
        if not _is_legal(games[row], moves[row], pushes[row]):
            return row
    return NOBODY


@parallel_kernel
def step(
    games: Games,
    moves: Numbers,
    pushes: Numbers,
    seats: Bytes,
    observations: Bytes,
    move_masks: Flags,
    push_masks: Flags,
    rewards: NDArray[np.float32],
    winners: Bytes,
) -> None:
    for row in prange(len(games)):
        game = games[row]
        winners[row] = NOBODY
        push = _pushed_dice(game.cups[game.turn], pushes[row] * (moves[row] >= FIRST_BID))
        if play(game, moves[row], push):
            if game.players_in == 1:
                winners[row] = game.turn
                for seat in range(game.players):
                    rewards[row, seat] = 1 if seat == game.turn else -1 / (game.players - 1)
            carry_on(game)
        seats[row] = game.turn
        _observe(game, game.turn, observations, row)
        _mask(game, move_masks, push_masks, row)


@compiled
def random_move(game: Position) -> int:
    """One of the legal moves, each as likely as another."""
    bids = 0
    for face in range(1, 7):
        bids += max(0, game.dice_in_play + 1 - lowest_count(game, face))
    last, earlier, passing = can_challenge(game, 0), can_challenge(game, 1), can_pass(game)
    choice = draw(game, bids + last + earlier + passing + can_exact(game))
    if choice >= bids:
        choice -= bids
        return (choice >= last) + (choice >= last + earlier) + (choice >= last + earlier + passing)
    move = 0
    for face in range(1, 7):
        lowest = lowest_count(game, face)
        move = FIRST_BID + 6 * (lowest + choice - 1) + face - 1 if choice >= 0 else move
        choice -= max(0, game.dice_in_play + 1 - lowest)
    return move


@compiled
def random_push(game: Position) -> int:
    """The tally of one of the different pushes, or of none, each as likely as another."""
    cup, ways = game.cups[game.turn], 1
    for face in range(1, 7):
        ways *= showing(cup, face) + 1
    # In this mixed radix the last number is the whole cup.
    choice, tally = np.uint32(draw(game, ways - 1)), 0
    for face in range(1, 7):
        choice, taken = divmod(choice, np.uint32(showing(cup, face) + 1))
        tally += int(taken) * single(face)
    return tally


@parallel_kernel
def choose_randomly(games: Games, moves: Numbers, pushes: Numbers) -> None:
    for row in prange(len(games)):
        game = games[row]
        moves[row] = random_move(game)
        tally = random_push(game) if moves[row] >= FIRST_BID else 0
        push = place = 0
        for face in range(1, 7):
            push |= (1 << showing(tally, face)) - 1 << place
            place += showing(game.cups[game.turn], face)
        pushes[row] = push


@parallel_kernel
def play_randomly(games: Games, decisions: int, wins: Numbers) -> None:
    for row in prange(len(games)):
        game = games[row]
        for _ in range(decisions):
            move = random_move(game)
            if play(game, move, random_push(game) if move >= FIRST_BID else 0):
                wins[row, game.turn] += game.players_in == 1
                carry_on(game)
