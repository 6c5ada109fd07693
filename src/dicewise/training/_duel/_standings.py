"""The chance of winning between two rounds, for every way that two players can stand."""

import numpy as np

from dicewise.michigan._rules import MAX_DICE
from dicewise.michigan.batch._compiled import Games, compiled, draw, kernel
from dicewise.michigan.batch._kernels import Flags
from dicewise.michigan.batch._position import Position, clear_table, has
from dicewise.training._duel._mix import Doubles

SHAPE = 2, MAX_DICE + 1, MAX_DICE + 1, MAX_DICE + 1, 4, 2
"""Pass-again or not, the starting dice, each seat's dice, the exacts used, and the opener."""

_STARTING_DICE = np.array([0, 0.01, 0.02, 0.02, 0.03, 0.87, 0.05])
_PASS_AGAIN = 0.15
_LEAST_STAKE, _MOST_STAKES = 0.002, 4.0


def first_guesses() -> Doubles:
    """Seat 0's chance, roughly, from the dice alone."""
    _, _, mine, theirs, _, _ = np.indices(SHAPE)
    return np.asarray(mine**2.4 / np.maximum(mine**2.4 + theirs**2.4, 1))


def practice_shares() -> Doubles:
    """How much practice each standing gets, as running totals. Usual and close ones get most."""
    again, start, mine, theirs, used, opener = np.indices(SHAPE)
    shares = ((mine > 0) & (theirs > 0) & (np.maximum(mine, theirs) <= start)).astype(float)
    shares /= (1 + abs(mine - theirs)) ** 1.2
    shares *= np.where(mine + theirs > 3, 1, 0.3)
    shares *= np.where((mine > theirs) == (opener == 0), 1, 1 + (mine != theirs))
    spent = np.clip(0.05 + 0.07 * (2 * start - mine - theirs), 0, 0.5)
    for seat in range(2):
        shares *= np.where(used >> seat & 1, spent, 1 - spent)
    shares /= np.maximum(shares.sum((2, 3, 4, 5), keepdims=True), 1e-9)
    shares *= _STARTING_DICE[start] * np.where(again, _PASS_AGAIN, 1 - _PASS_AGAIN)
    return np.asarray(np.cumsum(shares) / shares.sum())


@compiled
def uniform(game: Position) -> float:
    return (draw(game, 1 << 16) + (draw(game, 1 << 16) + 0.5) / (1 << 16)) / (1 << 16)


@compiled
def begin_round(game: Position, shares: Doubles) -> None:
    """Set the table for a standing drawn at random."""
    rest = int(np.searchsorted(shares, uniform(game)))
    rest, game.turn = divmod(rest, 2)
    rest, game.exact_used = divmod(rest, 4)
    rest, game.dice[1] = divmod(rest, MAX_DICE + 1)
    rest, game.dice[0] = divmod(rest, MAX_DICE + 1)
    game.pass_again, game.starting_dice = divmod(rest, MAX_DICE + 1)
    game.dice_in_play = game.dice[0] + game.dice[1]
    clear_table(game)


@compiled
def _chance_after(game: Position, chances: Doubles, seat: int, gain: int, used: int) -> float:
    """Seat 0's chance, once a seat has gained or lost a die and is to open."""
    mine = min(game.dice[0] + gain * (seat == 0), game.starting_dice)
    theirs = min(game.dice[1] + gain * (seat == 1), game.starting_dice)
    chance: float = chances[game.pass_again, game.starting_dice, mine, theirs, used, seat]
    return chance


@compiled
def _middle_and_stake(game: Position, chances: Doubles) -> tuple[float, float]:
    lost = _chance_after(game, chances, 0, -1, game.exact_used)
    won = _chance_after(game, chances, 1, -1, game.exact_used)
    return (won + lost) / 2, max((won - lost) / 2, _LEAST_STAKE)


@compiled
def exact_worths(game: Position, chances: Doubles) -> tuple[float, float]:
    """What a right exact and a wrong one are worth to the caller, if a challenge is 1 or -1."""
    middle, stake = _middle_and_stake(game, chances)
    seat, used = game.turn, game.exact_used | 1 << game.turn
    stake *= 1 - 2 * seat
    right = (_chance_after(game, chances, seat, 1, used) - middle) / stake
    wrong = (_chance_after(game, chances, seat, -1, used) - middle) / stake
    return min(max(right, -1.0), _MOST_STAKES), max(min(wrong, -1.0), -_MOST_STAKES)


@compiled
def _note_opening(
    game: Position, worth: float, chances: Doubles, visits: Doubles, equals: bool
) -> None:
    """Move a standing's chance towards what its opener has just been found to get."""
    middle, stake = _middle_and_stake(game, chances)
    found = middle + stake * worth * (1 - 2 * game.turn)
    again, start, used = game.pass_again, game.starting_dice, game.exact_used
    mine, theirs = game.dice[0], game.dice[1]
    at = again, start, mine, theirs, np.int64(used), np.int64(game.turn)
    visits[at] += 1
    # A mean over about the last tenth of the visits, since play improves.
    chances[at] += (found - chances[at]) / (10 + visits[at] / 10)
    if equals:
        swapped = np.int64(has(used, 1) + 2 * has(used, 0))
        mirror = again, start, theirs, mine, swapped, np.int64(1 - game.turn)
        chances[mirror], visits[mirror] = 1 - chances[at], visits[at]


@kernel
def note_openings(
    games: Games, worths: Doubles, noted: Flags, equals: bool, chances: Doubles, visits: Doubles
) -> None:
    for row in range(len(games)):
        if noted[row] and games[row].moves == 0:
            _note_opening(games[row], worths[row], chances, visits, equals)
