"""One game as plain numbers, and the rules over them.

Nothing here imports Numba. Each function runs as Python on a `Position`, and is compiled by
`compiled` to run on a row of `POSITION`, which has the same fields.

A *tally* holds a number for each face in one integer, a byte a face, so that adding two tallies
pools their dice. A set of seats is an integer with a bit a seat.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.michigan._faces import FACES, MAX_DICE, MAX_PLAYERS
from dicewise.michigan._moves import Bid
from dicewise.michigan._options import OPTIONS
from dicewise.michigan._rules import ONES_RANKS, Rules
from dicewise.michigan._view import View

__all__ = [
    "ABOVE_PLAYERS", "CALZA", "DIFFERENCE", "LOG", "NOBODY", "NO_PASS", "ONCE", "PASS_AGAIN",
    "PLAIN", "POSITION", "SPOT_ON", "UNTIL_BID", "WINNER", "Position", "all_alike", "all_dice",
    "can_challenge", "can_exact", "can_pass", "count_of", "count_to_beat", "faces_of", "has",
    "logged", "lose_die", "lowest_counts", "make_bid", "make_pass", "matching", "options_of",
    "position_of", "push_number", "remaining", "row_of", "seat_after", "settle_challenge",
    "settle_exact", "showing", "single", "size", "surplus", "take", "tally_of",
]  # fmt: skip

NOBODY = -1
LOG = 32
"""How many of a round's moves are remembered. Move n is at place n % LOG."""

# An option that is true or false is 1 or 0. Any other is the place of its choice in `OPTIONS`.
_PLACES: dict[str, dict[object, int]] = {
    o.field: {choice: n for n, choice in enumerate(o.choices)} for o in OPTIONS
}
LOWEST = _PLACES["ones_rank"]["lowest"]
PASS_AGAIN, NO_PASS = (_PLACES["passing"][choice] for choice in ("again", "never"))
ONCE, CALZA, SPOT_ON = (_PLACES["exact"][choice] for choice in ("once", "calza", "spot-on"))
PLAIN, PALIFICO = (_PLACES["last_die"][choice] for choice in ("plain", "palifico"))
DIFFERENCE, WINNER = _PLACES["penalty"]["difference"], _PLACES["opener"]["winner"]
UNTIL_BID, ABOVE_PLAYERS = _PLACES["wild_ones"]["until-bid"], _PLACES["least_opening"]["players"]

EACH_DIE = sum(1 << 8 * place for place in range(6))
"""A tally times this has, for each face, the dice of that face or lower."""
EACH_FACE = sum(1 << 10 * place for place in range(6))
"""Counts of bids have ten bits a face, and not a tally's eight: there can be 360 bids."""
_BARRED = 127 * EACH_FACE
"""More of each face than there are dice."""


@dataclass(slots=True)
class Position:
    cups: list[int]
    pushed: list[int]
    said: list[int]
    """For each seat, a tally of the highest count that it has bid on each face this round."""
    dice: list[int]
    hidden: list[int]
    lives_left: list[int]
    """All zero, unless the rules have `lives`."""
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
    short: list[int]
    """How many fewer than `starting_dice` each seat starts with."""
    wild_ones: int
    ones_rank: int
    open_on_ones: int
    push: int
    passing: int
    exact: int
    last_die: int
    penalty: int
    opener: int
    least_opening: int
    lives: int
    out_of_turn: int
    players_in: int
    dice_in_play: int
    turn: int
    """Between rounds, the seat that opens the next. At the end, the winner."""
    special: int
    wild: int
    order: int
    """With `wild`, how ones are treated now."""
    count: int
    face: int
    """With `count`, the standing bid. Both are zero before the first."""
    bidder: int
    stream: int = 0
    """The state of this game's random generator."""


_BYTES = "players starting_dice players_in dice_in_play turn special wild order count face bidder"
POSITION = np.dtype(
    [
        ("stream", np.uint64),
        *((name, np.int16) for name in ("moves", "passed", "exact_used", "had_one_die")),
        *((name, np.int8) for name in (*_BYTES.split(), *_PLACES)),
        *((name, np.int8, MAX_PLAYERS) for name in ("dice", "hidden", "short", "lives_left")),
        *((name, np.int64, MAX_PLAYERS) for name in ("cups", "pushed", "said")),
        *((f"log_{name}", np.int8, LOG) for name in ("seat", "count", "face", "push")),
    ],
    align=True,
)


def _lowest_counts() -> NDArray[np.int64]:
    """[order, count, face]: the lowest count of each face that beats that bid."""
    counts = np.arange(2 * MAX_PLAYERS * MAX_DICE + 2)
    table = np.zeros((len(ONES_RANKS), len(counts), 7), np.int64)
    for order in ONES_RANKS:
        ranks = np.array([[Bid(count, face).rank(order) for face in FACES] for count in (0, 1)])
        plus, times = ranks[0], ranks[1] - ranks[0]
        standing = np.pad(np.outer(counts, times) + plus, ((0, 0), (1, 0)))
        lowest = np.maximum((standing[..., np.newaxis] - plus) // times + 1, 1)
        table[_PLACES["ones_rank"][order]] = lowest @ (1 << 10 * np.arange(6))
    return table


LOWEST_COUNTS = _lowest_counts()


def options_of(rules: Rules) -> dict[str, int]:
    """The fields of a position that hold its rules."""
    chosen = {field: getattr(rules, field) for field in _PLACES}
    return {f: int(v) if isinstance(v, bool) else _PLACES[f][v] for f, v in chosen.items()}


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
        lives_left=list(view.lives) or [0] * view.players,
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
        short=[0] * view.players,
        **options_of(view.rules),
        players_in=len(view.seats_in),
        dice_in_play=view.dice_in_play,
        turn=view.opener if view.turn is None else view.turn,
        special=view.special,
        wild=view.wild,
        order=_PLACES["ones_rank"][view.order],
        count=standing.count if standing else 0,
        face=standing.face if standing else 0,
        bidder=NOBODY if bidder is None else bidder,
    )


def row_of(position: Position, kind: np.dtype[Any] = POSITION) -> NDArray[Any]:
    """An array that holds this one game."""
    games = np.zeros(1, kind)
    for name in kind.names or ():
        value = getattr(position, name)
        if isinstance(value, list):
            games[name][0, : len(value)] = value
        else:
            games[name] = value
    return games


def take(games: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    """A copy of these games. NumPy copies records field by field, but bytes all at once."""
    return games.view(np.uint8).reshape(len(games), -1)[rows].view(games.dtype)[:, 0]


def single(face: int) -> int:
    """The tally of one die."""
    return 1 << 8 * (face - 1)


def showing(tally: int, face: int) -> int:
    return tally >> 8 * (face - 1) & 255


def size(tally: int) -> int:
    """How many dice a tally holds."""
    halves = (tally & 0xFFFFFF) + (tally >> 24)
    return halves * 0x010101 >> 16 & 255


def push_number(cup: int, push: int) -> int:
    """A tally of dice to push, as a bit for each of their places in the sorted cup."""
    number, starts = 0, cup * EACH_DIE << 8
    for face in range(1, 7):
        number |= (1 << showing(push, face)) - 1 << showing(starts, face)
    return number


def has(seats: int, seat: int) -> int:
    return seats >> seat & 1


def matching(game: Position, tally: int, face: int) -> int:
    """How many of these dice count towards a bid on `face`."""
    return showing(tally, face) + showing(tally, 1) * ((face != 1) & (game.wild != 0))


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


def remaining(game: Position, seat: int) -> int:
    """What a seat has left to lose: its lives or, in a game without them, its dice."""
    return game.lives_left[seat] if game.lives else game.dice[seat]


def seat_after(game: Position, seat: int) -> int:
    """The next seat that still has dice."""
    while True:
        seat = seat + 1 if seat + 1 < game.players else 0
        if game.dice[seat]:
            return seat


def count_of(counts: int, face: int) -> int:
    return counts >> 10 * (face - 1) & 1023


def count_to_beat(game: Position, count: int, face: int, new_face: int) -> int:
    """The lowest count of `new_face` that beats a bid, or no bid if `count` is zero."""
    return count_of(int(LOWEST_COUNTS[game.order, count, face]), new_face)


def lowest_counts(game: Position) -> int:
    """The lowest legal count of each face, for `count_of`. For none, more than the dice in play."""
    lowest = int(LOWEST_COUNTS[game.order & 3, game.count & 63, game.face & 7])  # Never negative.
    if game.least_opening == ABOVE_PLAYERS and not game.count:
        others = min(game.players_in + 1, game.dice_in_play)
        lowest = others * (EACH_FACE - 1) + game.players_in
    if not game.special:
        return lowest | 127 * ((game.count | game.open_on_ones) == 0)
    if game.count and (game.last_die == PALIFICO or game.dice[game.turn] > 1):
        return lowest | _BARRED & ~(127 << 10 * (game.face - 1))
    return lowest


def can_pass(game: Position) -> bool:
    has_one = (game.passing != NO_PASS) & (has(game.passed, game.turn) == 0)
    return has_one & (game.dice[game.turn] > 1)


def can_exact(game: Position) -> bool:
    return may_call_exact(game, game.turn)


def may_interrupt(game: Position, seat: int) -> bool:
    is_waiting = (game.out_of_turn != 0) & (seat != game.turn) & (game.dice[seat] > 0)
    return is_waiting & may_call_exact(game, seat)


def may_call_exact(game: Position, seat: int) -> bool:
    """Whether a seat could make the exact call, if it were on turn."""
    is_palifico = (game.special != 0) & (game.last_die == PALIFICO)
    has_one = (
        (game.exact == ONCE) & (has(game.exact_used, seat) == 0)
        | (game.exact == CALZA) & (game.players_in > 2) & (is_palifico == 0)
        | (game.exact == SPOT_ON)
    )
    return has_one & (game.count > 0) & (game.bidder != seat)


def logged(game: Position, back: int) -> int:
    """The place in the log of the last move (`back` 0), the one before it (1), and so on."""
    return (game.moves - 1 - back) & (LOG - 1)


def can_challenge(game: Position, back: int) -> bool:
    """Whether the last move (`back` 0) or the one before it (1) may be challenged."""
    in_reach = (back == 0) | (game.log_face[logged(game, 0)] == 0)
    return (game.moves > back) & in_reach & (game.log_seat[logged(game, back)] != game.turn)


def surplus(game: Position, back: int) -> int:
    """How many more dice there are than a challenged bid claims. A pass has 1 if true, else -1."""
    place = logged(game, back)
    if game.log_face[place]:
        return matching(game, all_dice(game), game.face) - game.count
    seat = game.log_seat[place]
    return 1 if all_alike(game.cups[seat] + game.pushed[seat]) else -1


def make_bid(game: Position, count: int, face: int, push: int) -> None:
    """Bid, and push a tally of dice. After a push the cup is empty, until it is rolled."""
    seat = game.turn
    game.count, game.face, game.bidder = count, face, seat
    game.said[seat] += (count - showing(game.said[seat], face)) * single(face)
    game.wild &= (face != 1) | (game.wild_ones != UNTIL_BID)
    if push:
        game.pushed[seat] += push
        game.hidden[seat] -= size(push)
        game.cups[seat] = 0
        game.passed &= ~((game.passing == PASS_AGAIN) << seat)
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


def settle_challenge(game: Position, back: int, spare: int) -> None:
    """End the round. `spare` is the `surplus` of the challenged move."""
    challenger, maker = game.turn, game.log_seat[logged(game, back)]
    loser = challenger if spare >= 0 else maker
    if game.penalty != DIFFERENCE:
        take_dice(game, loser, 1)
    elif spare:
        take_dice(game, loser, abs(spare))
    else:
        take_one_each(game, maker)
    give_turn(game, challenger + maker - loser if game.opener == WINNER else loser)


def settle_exact(game: Position, right: bool) -> None:
    """End the round. For a call out of turn, first give the turn to the caller."""
    caller = game.turn
    game.exact_used |= (game.exact == ONCE) << caller
    if not right:
        lose_die(game, caller)
    elif game.exact == SPOT_ON:
        take_one_each(game, caller)
    elif game.lives:
        game.lives_left[caller] = min(game.lives_left[caller] + 1, game.lives)
    elif game.dice[caller] < game.starting_dice:
        game.dice[caller] += 1
        game.dice_in_play += 1


def lose_die(game: Position, loser: int) -> None:
    """End the round at the cost of one die, or one life."""
    take_dice(game, loser, 1)
    give_turn(game, loser)


def take_dice(game: Position, seat: int, count: int) -> None:
    """From a seat that is still in. With lives, take those, and its dice with the last."""
    if game.lives:
        game.lives_left[seat] = max(game.lives_left[seat] - count, 0)
        count = 0 if game.lives_left[seat] else game.dice[seat]
    count = min(count, game.dice[seat])
    game.dice[seat] -= count
    game.dice_in_play -= count
    game.players_in -= game.dice[seat] == 0


def take_one_each(game: Position, but: int) -> None:
    for seat in range(game.players):
        if seat != but and game.dice[seat]:
            take_dice(game, seat, 1)


def give_turn(game: Position, seat: int) -> None:
    """Let a seat open the next round or, if it is out, the caller or the next who is in."""
    if game.dice[seat]:
        game.turn = seat
    elif not game.dice[game.turn]:
        game.turn = seat_after(game, game.turn)


def seat_players(game: Position) -> None:
    """Begin a game, all but the choice of who opens it."""
    game.players_in = game.players
    game.dice_in_play = game.exact_used = game.had_one_die = 0
    for seat in range(game.players):
        game.dice[seat] = game.starting_dice - game.short[seat]
        game.dice_in_play += game.dice[seat]
        game.lives_left[seat] = game.lives
        game.had_one_die |= ((game.dice[seat] == 1) & (game.last_die == PALIFICO)) << seat


def clear_table(game: Position) -> None:
    """Begin a round, all but the rolling."""
    one_die = 0
    for seat in range(game.players):
        game.pushed[seat] = game.said[seat] = 0
        game.hidden[seat] = game.dice[seat]
        one_die |= (game.dice[seat] == 1) << seat
    newly_short = ((one_die & ~game.had_one_die) != 0) & (game.lives == 0)
    game.special = (game.last_die != PLAIN) & newly_short & (game.players_in > 2)
    game.wild = (game.wild_ones != 0) & (game.special == 0)
    game.order = LOWEST if game.special and game.last_die == PALIFICO else game.ones_rank
    game.had_one_die |= one_die
    game.moves = game.passed = game.count = game.face = 0
    game.bidder = NOBODY


RULES = (
    single, showing, size, has, count_of, matching, all_alike, all_dice, seat_after, count_to_beat,
    lowest_counts, can_pass, can_exact, logged, can_challenge, surplus, make_bid, make_pass,
    end_turn, settle_challenge, settle_exact, lose_die, take_dice, take_one_each, give_turn,
    seat_players, clear_table, push_number, may_interrupt, may_call_exact, remaining,
)  # fmt: skip
"""The functions that compiled code may call."""
