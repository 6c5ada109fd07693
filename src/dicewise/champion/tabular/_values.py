"""What a learner finds heads-up positions to be worth: between rounds, and after each choice.

These are the values of its own play against its own opponent, so it cannot borrow the champion's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network import NotedPosition, caution_level, lowest_count, note_caution
from dicewise.champion.tabular._keys import Keys, clip, hashed
from dicewise.michigan import MAX_DICE
from dicewise.michigan.batch import EXACT, FORFEIT
from dicewise.michigan.batch.compiled import Games, compiled, play
from dicewise.michigan.batch.position import (
    NOBODY,
    WINNER,
    all_alike,
    all_dice,
    has,
    matching,
    remaining,
)

WinRates = NDArray[np.float64]
"""The opener's chance of winning, and the rounds behind that figure.

It is indexed by the starting dice, the opener's dice or lives, the other's, and their spent exacts.
"""

CRITIC_ROWS = 1 << 16
_LEAST_STAKE = 0.002
_MOST_STAKES = 6.0
_RECENT = 8
"""The newest rounds weigh most: about the last eighth of them set a chance."""


def first_win_rates(lives: int) -> WinRates:
    dice = np.arange(max(MAX_DICE, lives) + 1)
    win_rates = np.zeros((len(dice), len(dice), len(dice), 2, 2, 2))
    guess = 1 / (1 + np.exp(np.subtract.outer(dice, dice) * -0.9))
    guess[0], guess[1:, 0] = 0, 1
    win_rates[..., 0], win_rates[..., 1] = guess[:, :, None, None], 100
    return win_rates


class Values(NamedTuple):
    """The chance of winning between two rounds."""

    win_rates: WinRates
    """With one more index in front: one set if the seats are alike, or one for each opener."""
    by_caution: WinRates
    """What each caution level of seat 0 adds to its log-odds. Empty if nobody minds it."""
    scratch: Games
    """One game, on which to try a call."""


class Scale(NamedTuple):
    """Seat 0's chance after it loses a die this round, and after the other seat does."""

    lost: float
    won: float


@compiled
def entry_of(values: Values, game: NotedPosition, opener: int, loser: int) -> WinRates:
    """That of the round to come, once any `loser` has given up one more die."""
    spent, other_spent = has(game.exact_used, opener), has(game.exact_used, 1 - opener)
    own = remaining(game, opener) - (loser == opener)
    other = remaining(game, 1 - opener) - (loser == 1 - opener)
    win_rates = values.win_rates[opener % len(values.win_rates)]
    entry: WinRates = win_rates[game.starting_dice, own, other, spent, other_spent]
    return entry


@compiled
def chance_of(values: Values, game: NotedPosition, opener: int, loser: int) -> float:
    """Seat 0's chance as that round begins."""
    for seat in range(2):
        if remaining(game, seat) == (loser == seat):
            return 1.0 * seat
    chance: float = entry_of(values, game, opener, loser)[0]
    chance = 1 - chance if opener else chance
    if len(values.by_caution):
        chance += values.by_caution[caution_level(game, 0)] * chance * (1 - chance)
    return chance


@compiled
def scale_of(values: Values, game: NotedPosition) -> Scale:
    opener = int(game.opener == WINNER)  # If seat 0 loses.
    return Scale(chance_of(values, game, opener, 0), chance_of(values, game, 1 - opener, 1))


@compiled
def stake_of(scale: Scale) -> float:
    return max((scale.won - scale.lost) / 2, _LEAST_STAKE)


@compiled
def chance_for(scale: Scale, worth: float) -> float:
    """Seat 0's chance, if the round is worth so many stakes to it."""
    return (scale.won + scale.lost) / 2 + worth * stake_of(scale)


@compiled
def worth_of_call(values: Values, scale: Scale, game: NotedPosition, call: int) -> float:
    """To seat 0, in stakes. One die is worth just one, however rough the win rates are."""
    values.scratch[0] = game
    after = values.scratch[0]
    if len(values.by_caution) and call != FORFEIT:
        note_caution(after, call != EXACT)
    play(after, call, 0)
    die = int(remaining(after, 1) < remaining(game, 1))
    die -= remaining(after, 0) < remaining(game, 0)
    usual = (scale.won * (1 + die) + scale.lost * (1 - die)) / 2
    beyond = (chance_of(values, after, after.turn, NOBODY) - usual) / stake_of(scale)
    return min(max(die + beyond, -_MOST_STAKES), _MOST_STAKES)


@compiled
def revise(entry: WinRates, chance: float) -> None:
    entry[1] += 1
    entry[0] += (chance - entry[0]) * _RECENT / entry[1]


@compiled
def find_critics(game: NotedPosition, rows: Keys) -> None:
    """For each group, the critic's row. It sees both cups, and so takes luck out of results."""
    me, other, dice = game.turn, 1 - game.turn, all_dice(game)
    cups = hashed(0, game.hidden[me], game.hidden[other])
    best = 0
    for face in range(1, 7):
        best = max(best, matching(game, dice - game.cups[me], face))
    for face in range(1, 7):
        true, held = matching(game, dice, face), matching(game, game.cups[me], face)
        slack = clip(true - lowest_count(game, game.count, game.face, face), -4, 5)
        theirs, lead = matching(game, game.cups[other], face), min(best - true + held, 2)
        rows[face] = hashed(cups, slack, held, theirs, lead, face == 1) & (CRITIC_ROWS - 1)
    slack = clip(matching(game, dice, max(game.face, 1)) - game.count, -2, 3)
    alike, fits = all_alike(game.cups[me] + game.pushed[me]), all_alike(game.pushed[me])
    rows[0] = hashed(cups, 9, slack, alike, fits, game.count > 0) & (CRITIC_ROWS - 1)
