"""Loops over many games, on all cores."""

import numpy as np
from numba import prange
from numpy.typing import NDArray

from dicewise.michigan._faces import MAX_DICE
from dicewise.michigan.batch._numbering import (
    CHALLENGE,
    CHALLENGE_EARLIER,
    EXACT,
    FIRST_BID,
    FORFEIT,
    PASS,
)
from dicewise.michigan.batch.compiled import (
    Bytes,
    Flags,
    Games,
    Numbers,
    carry_on,
    compiled,
    kernel,
    parallel_kernel,
    play,
    random_move,
    random_push,
)
from dicewise.michigan.batch.position import (
    EACH_DIE,
    EACH_FACE,
    NOBODY,
    Position,
    can_challenge,
    can_exact,
    can_pass,
    count_of,
    has,
    logged,
    lowest_counts,
    may_interrupt,
    push_number,
    showing,
    single,
)

_BLOCK = 32
RECENT_MOVES = 4
TABLE_FIELDS, MOVE_FIELDS, SEAT_FIELDS = 10, 4, 17
FIRST_SEAT = TABLE_FIELDS + RECENT_MOVES * MOVE_FIELDS

# A push is a set of places in the sorted cup. Among equal dice it takes the first, so that each
# push has one number. Which sets those are depends only on where a new face starts in the cup.
_PLACES = np.arange(1 << MAX_DICE)
_IN_ORDER = _PLACES & ~(_PLACES[:, None] | _PLACES << 1) == 0


@compiled
def _face_starts(cup: int) -> int:
    """A bit for each place at which a face starts, and one past the last die."""
    places, starts = cup * EACH_DIE, 1
    for face in range(1, 6):
        starts |= 1 << showing(places, face)
    return starts & (1 << MAX_DICE) - 1


@compiled
def _pushed_dice(cup: int, push: int) -> int:
    """The tally of the dice at these places of a cup."""
    places, up_to = cup * EACH_DIE, 0
    for face in range(1, 7):
        up_to += _BITS[push & (1 << showing(places, face)) - 1 & 63] * single(face)
    return up_to - (up_to << 8) & 255 * EACH_DIE


_BITS = np.bitwise_count(_PLACES).astype(np.int64)


@compiled
def _push_limit(game: Position) -> int:
    """Legal pushes are below this number, which would push the whole cup."""
    return (1 << game.hidden[game.turn]) - 1 if game.push else 1


@compiled
def _is_legal(game: Position, seat: int, move: int, push: int) -> bool:
    if seat != game.turn:
        return move == EXACT and 0 <= seat < game.players and may_interrupt(game, seat)
    if move >= FIRST_BID:
        count, face = (move - FIRST_BID) // 6 + 1, (move - FIRST_BID) % 6 + 1
        if not (count_of(lowest_counts(game), face) <= count <= game.dice_in_play):
            return False
        starts = _face_starts(game.cups[game.turn])
        return 0 <= push < _push_limit(game) and bool(_IN_ORDER[starts, push])
    if move == PASS:
        return can_pass(game)
    if move == EXACT:
        return can_exact(game)
    return move == FORFEIT or (move >= 0 and can_challenge(game, move))


@compiled
def _observe(game: Position, me: int, out: Bytes) -> None:
    """Write what a seat sees. docs/rl.md lists the fields."""
    players = game.players
    for face in range(1, 7):
        out[face - 1] = showing(game.cups[me], face)
    out[6], out[7], out[8] = game.count, game.face, game.special
    out[9] = game.turn - me + players * (game.turn < me)
    for back in range(RECENT_MOVES):
        at, place, made = TABLE_FIELDS + back * MOVE_FIELDS, logged(game, back), back < game.moves
        seat = game.log_seat[place]
        out[at] = made * (1 + seat - me + players * (seat < me))
        out[at + 1] = made * game.log_count[place]
        out[at + 2] = made * game.log_face[place]
        out[at + 3] = made * game.log_push[place]
    for offset in range(players):
        seat = me + offset - players * (me + offset >= players)
        own = out[FIRST_SEAT + offset * SEAT_FIELDS :]
        own[0] = game.dice[seat]
        own[1] = game.bidder == seat
        own[2] = has(game.passed, seat)
        own[3] = has(game.exact_used, seat)
        own[4] = has(game.had_one_die, seat)
        pushed, said = game.pushed[seat], game.said[seat]
        for face in range(1, 7):
            own[4 + face] = showing(pushed, face)
            own[10 + face] = showing(said, face)
        if game.lives:
            out[FIRST_SEAT + players * SEAT_FIELDS + offset] = game.lives_left[seat]


@compiled
def _mask(game: Position, moves: Flags, pushes: Flags, row: int) -> None:
    """Mark what is legal."""
    moves[row, CHALLENGE] = can_challenge(game, 0)
    moves[row, CHALLENGE_EARLIER] = can_challenge(game, 1)
    moves[row, PASS] = can_pass(game)
    moves[row, EXACT] = can_exact(game)
    lowest, most = lowest_counts(game), game.dice_in_play
    for count in range(1, game.players * game.starting_dice + 1):
        # A face's top bit is borrowed just where the count is below that face's lowest.
        enough = ((count + 512) * EACH_FACE - lowest) >> 9 & EACH_FACE * (count <= most)
        for face in range(1, 7):
            moves[row, np.uint64(FIRST_BID + 6 * count + face - 7)] = count_of(enough, face)
    starts, limit = np.uint64(_face_starts(game.cups[game.turn])), _push_limit(game)
    for push in range(pushes.shape[1]):
        pushes[row, push] = _IN_ORDER[starts, push] & (push < limit)


@kernel
def describe(games: Games, seats: Bytes, observations: Bytes, moves: Flags, pushes: Flags) -> None:
    """What a given seat sees of each game, and what the seat on turn may do."""
    for row in range(len(games)):
        _observe(games[row], seats[row], observations[row])
        _mask(games[row], moves, pushes, row)


@kernel
def find_interrupters(games: Games, may: Flags) -> None:
    for row in range(len(games)):
        for seat in range(games[row].players):
            may[row, seat] = may_interrupt(games[row], seat)


@parallel_kernel
def first_illegal(games: Games, movers: Numbers, moves: Numbers, pushes: Numbers) -> int:
    """The first game in which the move is not legal or, if there is none, the number of games.

    With no `movers`, each move is that of the seat on turn.
    """
    first = len(games)
    for row in prange(len(games)):
        game = games[row]
        seat = movers[row] if len(movers) else game.turn
        first = min(first, len(games) if _is_legal(game, seat, moves[row], pushes[row]) else row)
    return first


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
        for seat in range(game.players):
            rewards[row, seat] = 0
        push = _pushed_dice(game.cups[game.turn], pushes[row] * (moves[row] >= FIRST_BID))
        if play(game, moves[row], push):
            if game.players_in == 1:
                winners[row] = game.turn
                for seat in range(game.players):
                    rewards[row, seat] = 1 if seat == game.turn else -1 / (game.players - 1)
            carry_on(game)
        seats[row] = game.turn
        _observe(game, game.turn, observations[row])
        _mask(game, move_masks, push_masks, row)


@parallel_kernel
def choose_randomly(games: Games, moves: Numbers, pushes: Numbers) -> None:
    for row in prange(len(games)):
        game = games[row]
        moves[row] = random_move(game)
        tally = random_push(game) if moves[row] >= FIRST_BID else 0
        pushes[row] = push_number(game.cups[game.turn], tally)


@parallel_kernel
def play_randomly(games: Games, decisions: int, wins: Numbers) -> None:
    """A few games at a time, with their bids apart from their calls, so that little is guessed."""
    for block in prange(-(-len(games) // _BLOCK)):
        own = games[block * _BLOCK : (block + 1) * _BLOCK]
        moves, rows = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.uint64)
        for _ in range(decisions):
            bids, calls = 0, len(own)
            for row in range(len(own)):
                moves[row] = random_move(own[row])
                rows[bids] = rows[calls - 1] = row
                bids += moves[row] >= FIRST_BID
                calls -= moves[row] < FIRST_BID
            for n in range(bids):
                game = own[rows[n]]
                play(game, moves[rows[n]], random_push(game))
            for n in range(bids, len(own)):
                game = own[rows[n]]
                if play(game, moves[rows[n]], 0):
                    wins[block, game.turn] += game.players_in == 1
                    carry_on(game)
