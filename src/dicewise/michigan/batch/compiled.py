"""The rules of `position`, compiled, and the dice that drive them."""

from collections.abc import Callable
from itertools import product
from typing import Any, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import DTypeLike, NDArray

from dicewise._support.jit import jit
from dicewise.michigan._faces import FACES, MAX_DICE, Start, dice_by_seat
from dicewise.michigan._rules import Rules
from dicewise.michigan.batch._numbering import CHALLENGE_EARLIER, EXACT, FIRST_BID, FORFEIT, PASS
from dicewise.michigan.batch.position import (
    EACH_FACE,
    POSITION,
    RULES,
    Position,
    all_dice,
    can_challenge,
    can_exact,
    can_pass,
    clear_table,
    count_of,
    lose_die,
    lowest_counts,
    make_bid,
    make_pass,
    matching,
    options_of,
    seat_players,
    settle_challenge,
    settle_exact,
    showing,
    single,
    surplus,
    tally_of,
)

__all__ = [
    "Bytes", "Flags", "Games", "Numbers", "carry_on", "compiled", "deal", "draw", "kernel",
    "new_games", "play", "random_move", "random_push", "roll", "start_game", "start_games",
]  # fmt: skip

_F = TypeVar("_F", bound=Callable[..., Any])

Games = NDArray[Any]
"""An array of `POSITION`, or of a type that adds fields to it."""
Bytes = NDArray[np.int8]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.int64]


def compiled(function: _F) -> _F:
    """Let compiled code call a function. From Python, it stays as it was."""
    register_jitable(error_model="numpy", forceinline=True)(function)
    return function


kernel = jit(error_model="numpy", nogil=True)
parallel_kernel = jit(error_model="numpy", parallel=True)

for _rule in RULES:
    compiled(_rule)

# For a cup of n dice, thrown as two lots of up to three: the tally of each lot's 216 throws.
_LOTS = np.array([[tally_of(throw[:n]) for throw in product(FACES, repeat=3)] for n in range(4)])
_THROWS = _LOTS[[(min(n, 3), max(n - 3, 0)) for n in range(MAX_DICE + 1)]]
_HALF_A_WAY = 2**31 // np.arange(2**MAX_DICE + 1).clip(min=1)
assert MAX_DICE <= 6, "roll() throws two lots of three dice"


@compiled
def draw(game: Position, below: int) -> int:
    """A whole number under `below`, from the game's own SplitMix64 generator."""
    bits = np.uint64(game.stream) + np.uint64(0x9E3779B97F4A7C15)
    game.stream = bits  # type: ignore[assignment]
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    # The top 47 bits, scaled: with `below` up to 6**6, uneven by under one part in 10**9.
    return np.int64(bits >> np.uint64(17)) * below >> 47  # type: ignore[return-value]


@compiled
def roll(game: Position, seat: int) -> None:
    dice = game.hidden[seat] & 7
    first, second = divmod(np.uint32(draw(game, 216 * 216)), np.uint32(216))
    game.cups[seat] = _THROWS[dice, 0, first] + _THROWS[dice, 1, second]


@compiled
def deal(game: Position) -> None:
    clear_table(game)
    for seat in range(game.players):
        roll(game, seat)


@compiled
def start_game(game: Position) -> None:
    seat_players(game)
    game.turn = draw(game, game.players)


@compiled
def play(game: Position, move: int, push: int) -> bool:
    """Make a legal move, with a tally of dice to push if it is a bid. True if it ends the round."""
    if move >= FIRST_BID:
        seat = game.turn
        count, face = divmod(np.uint32(move - FIRST_BID), np.uint32(6))
        make_bid(game, np.int64(count) + 1, np.int64(face) + 1, push)  # type: ignore[arg-type]
        if push:
            roll(game, seat)
        return False
    if move == PASS:
        make_pass(game)
        return False
    if move == EXACT:
        settle_exact(game, matching(game, all_dice(game), game.face) == game.count)
    elif move == FORFEIT:
        lose_die(game, game.turn)
    else:
        back = int(move == CHALLENGE_EARLIER)
        settle_challenge(game, back, surplus(game, back))
    return True


@compiled
def carry_on(game: Position) -> None:
    """After a round, deal the next: of a new game, if this one is won."""
    if game.players_in == 1:
        start_game(game)
    deal(game)


@kernel
def start_games(games: Games) -> None:
    for game in games:
        start_game(game)
        deal(game)


def new_games(
    count: int,
    players: int,
    dice: Start,
    rules: Rules,
    seed: int | NDArray[np.uint64],
    kind: DTypeLike = POSITION,
) -> Games:
    """Games with their first round dealt, from one seed or from one each.

    Game i's dice do not depend on how many there are.
    """
    games, start = np.zeros(count, kind), np.array(dice_by_seat(players, dice))
    games["stream"] = np.random.PCG64(seed).random_raw(count) if isinstance(seed, int) else seed
    games["players"], games["starting_dice"] = players, start.max()
    games["short"][:, :players] = start.max() - start
    for field, choice in options_of(rules).items():
        games[field] = choice
    start_games(games)
    return games


@compiled
def random_move(game: Position) -> int:
    """One of the legal moves, each as likely as another."""
    # All six faces at once, with no branch. A face's top bit stays set if it has not gone below 0.
    lowest, tops = lowest_counts(game), 512 * EACH_FACE
    room = (game.dice_in_play + 1) * EACH_FACE + tops - lowest
    totals = (room & 511 * (room >> 9 & EACH_FACE)) * EACH_FACE
    bids = count_of(totals, 6)
    last, earlier, passing = can_challenge(game, 0), can_challenge(game, 1), can_pass(game)
    choice = draw(game, bids + last + earlier + passing + can_exact(game))
    passed_over = (choice * EACH_FACE + tops - totals) >> 9 & EACH_FACE
    face = 1 + count_of(passed_over * EACH_FACE, 5)
    count = game.dice_in_play + 1 - (count_of(totals, face) - choice)
    bid, call = FIRST_BID + 6 * (count - 1) + face - 1, choice - bids
    move = (call >= last) + (call >= last + earlier) + (call >= last + earlier + passing)
    return move + (bid - move) * (call < 0)


@compiled
def random_push(game: Position) -> int:
    """The tally of one of the different pushes, or of none, each as likely as another."""
    if not game.push:
        return 0
    cup, ways = game.cups[game.turn], 1
    for face in range(1, 7):
        ways *= showing(cup, face) + 1
    # In this mixed radix the last number is the whole cup. Its digits come from a fraction of
    # 32 bits, since dividing is slow.
    fraction, tally = (2 * draw(game, ways - 1) + 1) * _HALF_A_WAY[ways], 0
    for face in range(6, 0, -1):
        fraction *= showing(cup, face) + 1
        tally += (fraction >> 32) * single(face)
        fraction &= 0xFFFFFFFF
    return tally
