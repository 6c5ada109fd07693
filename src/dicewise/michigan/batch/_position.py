"""One game as plain numbers, and the rules over them.

Nothing here imports Numba. Each function runs as Python on a `Position`, and is compiled by
`_compiled` to run on a row of `POSITION`, which has the same fields.

A *tally* holds a number for each face in one integer, a byte a face, so that adding two tallies
pools their dice. A set of seats is an integer with a bit a seat.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dicewise.michigan import Bid, View
from dicewise.michigan._rules import MAX_PLAYERS

NOBODY = -1
LOG = 32
"""How many of a round's moves are remembered. Move n is at place n % LOG."""
NOTES = 11


@dataclass(slots=True)
class Position:
    cups: list[int]
    pushed: list[int]
    said: list[int]
    """For each seat, a tally of the highest count that it has bid on each face this round."""
    dice: list[int]
    hidden: list[int]
    log_seat: list[int]
    log_count: list[int]
    log_face: list[int]
    """Zero for a pass."""
    log_push: list[int]
    moves: int
    passed: int
    exact_used: int
    had_one_die: int
    players: int
    starting_dice: int
    pass_again: int
    special_rounds: int
    players_in: int
    dice_in_play: int
    turn: int
    """Between rounds, the seat that opens the next. At the end, the winner."""
    special: int
    count: int
    face: int
    """With `count`, the standing bid. Both are zero before the first."""
    bidder: int
    notes: list[int]
    """Room for a learner to keep `NOTES` numbers on each seat. The rules never read them."""
    stream: int = 0
    """The state of this game's random generator."""


_BYTES = "players starting_dice pass_again special_rounds players_in dice_in_play turn special"
POSITION = np.dtype(
    [
        ("stream", np.uint64),
        *((name, np.int16) for name in ("moves", "passed", "exact_used", "had_one_die")),
        *((name, np.int8) for name in (*_BYTES.split(), "count", "face", "bidder")),
        *((name, np.int8, MAX_PLAYERS) for name in ("dice", "hidden")),
        *((name, np.int64, MAX_PLAYERS) for name in ("cups", "pushed", "said")),
        *((f"log_{name}", np.int8, LOG) for name in ("seat", "count", "face", "push")),
        ("notes", np.int16, MAX_PLAYERS * NOTES),
    ],
    align=True,
)


def tally_of(dice: Iterable[int]) -> int:
    return sum(single(face) for face in dice)


def faces_of(tally: int) -> tuple[int, ...]:
    return tuple(face for face in range(1, 7) for _ in range(showing(tally, face)))


def position_of(view: View) -> Position:
    """What a view shows. Every other cup is empty."""
    seats = range(view.players)
    said = [0] * view.players
    log = [(0, 0, 0, 0)] * LOG
    for number, action in enumerate(view.history):
        seat, move = action.seat, action.move
        log[number % LOG] = seat, 0, 0, 0
        if isinstance(move, Bid):
            log[number % LOG] = seat, move.count, move.face, len(move.push)
            said[seat] += (move.count - showing(said[seat], move.face)) * single(move.face)
    log_seat, log_count, log_face, log_push = map(list, zip(*log, strict=True))
    standing, bidder = view.bid, view.bidder
    return Position(
        cups=[tally_of(view.cup) if seat == view.seat else 0 for seat in seats],
        pushed=[tally_of(dice) for dice in view.pushed],
        said=said,
        dice=list(view.dice),
        hidden=[view.hidden(seat) for seat in seats],
        log_seat=log_seat,
        log_count=log_count,
        log_face=log_face,
        log_push=log_push,
        moves=len(view.history),
        passed=sum(1 << seat for seat in view.passed),
        exact_used=sum(1 << seat for seat in view.exact_used),
        had_one_die=sum(1 << seat for seat in view.had_one_die),
        players=view.players,
        starting_dice=view.starting_dice,
        pass_again=view.rules.pass_again,
        special_rounds=view.rules.special_rounds,
        players_in=len(view.seats_in),
        dice_in_play=view.dice_in_play,
        turn=view.opener if view.turn is None else view.turn,
        special=view.special,
        count=standing.count if standing else 0,
        face=standing.face if standing else 0,
        bidder=NOBODY if bidder is None else bidder,
        notes=[0] * view.players * NOTES,
    )


def single(face: int) -> int:
    """The tally of one die."""
    return 1 << 8 * (face - 1)


def showing(tally: int, face: int) -> int:
    return tally >> 8 * (face - 1) & 255


def size(tally: int) -> int:
    """How many dice a tally holds."""
    halves = (tally & 0xFFFFFF) + (tally >> 24)
    return halves * 0x010101 >> 16 & 255


def has(seats: int, seat: int) -> int:
    return seats >> seat & 1


def matching(game: Position, tally: int, face: int) -> int:
    """How many of these dice count towards a bid on `face`."""
    return showing(tally, face) + showing(tally, 1) * ((face != 1) & (game.special == 0))


def all_alike(tally: int) -> bool:
    most = 0
    for face in range(1, 7):
        most = max(most, showing(tally, face))
    return most == size(tally)


def all_dice(game: Position) -> int:
    tally = 0
    for seat in range(game.players):
        tally += game.cups[seat] + game.pushed[seat]
    return tally


def seat_after(game: Position, seat: int) -> int:
    """The next seat that still has dice."""
    while True:
        seat = seat + 1 if seat + 1 < game.players else 0
        if game.dice[seat]:
            return seat


def count_to_beat(count: int, face: int, new_face: int) -> int:
    """The lowest count of `new_face` that beats a bid, or no bid if `count` is zero."""
    if new_face == 1:
        return count + 1 if face <= 1 else (count + 1) >> 1
    return 2 * count + 1 if face <= 1 else count + (new_face <= face)


def lowest_count(game: Position, face: int) -> int:
    """The lowest legal count of a face. If none is legal, more than the dice in play."""
    if game.special and game.count and game.dice[game.turn] > 1 and face != game.face:
        return game.dice_in_play + 1
    return count_to_beat(game.count, game.face, face)


def can_pass(game: Position) -> bool:
    return (game.dice[game.turn] > 1) & (has(game.passed, game.turn) == 0)


def can_exact(game: Position) -> bool:
    return (game.count > 0) & (game.bidder != game.turn) & (has(game.exact_used, game.turn) == 0)


def logged(game: Position, back: int) -> int:
    """The place in the log of the last move (`back` 0), the one before it (1), and so on."""
    return (game.moves - 1 - back) & (LOG - 1)


def can_challenge(game: Position, back: int) -> bool:
    """Whether the last move (`back` 0) or the one before it (1) may be challenged."""
    in_reach = (back == 0) | (game.log_face[logged(game, 0)] == 0)
    return (game.moves > back) & in_reach & (game.log_seat[logged(game, back)] != game.turn)


def claim_holds(game: Position, back: int) -> bool:
    """Whether a move that may be challenged is true."""
    place = logged(game, back)
    if game.log_face[place]:
        return matching(game, all_dice(game), game.face) >= game.count
    seat = game.log_seat[place]
    return all_alike(game.cups[seat] + game.pushed[seat])


def make_bid(game: Position, count: int, face: int, push: int) -> None:
    """Bid, and push a tally of dice. After a push the cup is empty, until it is rolled."""
    seat = game.turn
    game.count, game.face, game.bidder = count, face, seat
    game.said[seat] += (count - showing(game.said[seat], face)) * single(face)
    if push:
        game.pushed[seat] += push
        game.hidden[seat] -= size(push)
        game.cups[seat] = 0
        game.passed &= ~(game.pass_again << seat)
    end_turn(game, count, face, size(push))


def make_pass(game: Position) -> None:
    game.passed |= 1 << game.turn
    end_turn(game, 0, 0, 0)


def end_turn(game: Position, count: int, face: int, pushed: int) -> None:
    place = game.moves & (LOG - 1)
    game.log_seat[place] = game.turn
    game.log_count[place] = count
    game.log_face[place] = face
    game.log_push[place] = pushed
    game.moves += 1
    game.turn = seat_after(game, game.turn)


def settle_challenge(game: Position, back: int, holds: bool) -> None:
    lose_die(game, game.turn if holds else game.log_seat[logged(game, back)])


def settle_exact(game: Position, right: bool) -> None:
    caller = game.turn
    game.exact_used |= 1 << caller
    if not right:
        lose_die(game, caller)
    elif game.dice[caller] < game.starting_dice:
        game.dice[caller] += 1
        game.dice_in_play += 1


def lose_die(game: Position, loser: int) -> None:
    """End the round, and give the turn to whoever opens the next."""
    game.dice[loser] -= 1
    game.dice_in_play -= 1
    if game.dice[loser]:
        game.turn = loser
        return
    game.players_in -= 1
    if loser == game.turn:
        game.turn = seat_after(game, loser)


def clear_table(game: Position) -> None:
    """Begin a round, all but the rolling."""
    one_die = 0
    for seat in range(game.players):
        game.pushed[seat] = game.said[seat] = 0
        game.hidden[seat] = game.dice[seat]
        one_die |= (game.dice[seat] == 1) << seat
    newly_short = (one_die & ~game.had_one_die) != 0
    game.special = game.special_rounds & newly_short & (game.players_in > 2)
    game.had_one_die |= one_die
    game.moves = game.passed = game.count = game.face = 0
    game.bidder = NOBODY


RULES = (
    single, showing, size, has, matching, all_alike, all_dice, seat_after, count_to_beat,
    lowest_count, can_pass, can_exact, logged, can_challenge, claim_holds, make_bid, make_pass,
    end_turn, settle_challenge, settle_exact, lose_die, clear_table,
)  # fmt: skip
"""The functions that compiled code may call."""
