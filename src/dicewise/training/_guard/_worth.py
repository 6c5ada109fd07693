"""What a heads-up position is worth: between rounds, and after each choice to one who sees all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.guard import Keys, blend, clip, reputation, scout_round
from dicewise.champion.network import NotedPosition
from dicewise.michigan import MAX_DICE
from dicewise.michigan.batch import EXACT, FORFEIT
from dicewise.michigan.batch.compiled import Games, compiled, play
from dicewise.michigan.batch.position import (
    WINNER,
    all_alike,
    all_dice,
    count_to_beat,
    has,
    matching,
)

Standings = NDArray[np.float64]
"""The opener's chance of winning, and the rounds behind that figure.

It is indexed by the starting dice, the opener's dice, the other's, and their spent exacts.
"""

CRITIC_ROWS = 1 << 16
_LEAST_STAKE = 0.002
_MOST_STAKES = 6.0
_RECENT = 8
"""The newest rounds weigh most: about the last eighth of them set a chance."""


def first_standings() -> Standings:
    dice = np.arange(MAX_DICE + 1)
    standings = np.zeros((MAX_DICE + 1, MAX_DICE + 1, MAX_DICE + 1, 2, 2, 2))
    guess = 1 / (1 + np.exp(np.subtract.outer(dice, dice) * -0.9))
    guess[0], guess[1:, 0] = 0, 1
    standings[..., 0], standings[..., 1] = guess[:, :, None, None], 100
    return standings


class Equity(NamedTuple):
    """Match equity: the chance of winning between two rounds."""

    standings: Standings
    """With one more index in front: one set if the seats are alike, or one for each opener."""
    regard: Standings
    """What each reputation of seat 0 adds to its log-odds. Empty if nobody minds it."""
    scratch: Games
    """One game, on which to try a call."""


class Scale(NamedTuple):
    """Seat 0's chance after it loses a die this round, and after the other seat does."""

    lost: float
    won: float


@compiled
def entry_of(equity: Equity, game: NotedPosition, opener: int) -> Standings:
    spent, other_spent = has(game.exact_used, opener), has(game.exact_used, 1 - opener)
    own, other = game.dice[opener], game.dice[1 - opener]
    standings = equity.standings[opener % len(equity.standings)]
    entry: Standings = standings[game.starting_dice, own, other, spent, other_spent]
    return entry


@compiled
def chance_of(equity: Equity, game: NotedPosition, opener: int) -> float:
    """Seat 0's chance as a round begins."""
    if game.players_in == 1:
        return 1.0 * (game.dice[0] > 0)
    chance: float = entry_of(equity, game, opener)[0]
    chance = 1 - chance if opener else chance
    if len(equity.regard):
        chance += equity.regard[reputation(game, 0)] * chance * (1 - chance)
    return chance


@compiled
def _after_losing(equity: Equity, game: NotedPosition, seat: int) -> float:
    game.dice[seat] -= 1
    chance = 1.0 * seat
    if game.dice[seat]:
        chance = chance_of(equity, game, 1 - seat if game.opener == WINNER else seat)
    game.dice[seat] += 1
    return chance


@compiled
def scale_of(equity: Equity, game: NotedPosition) -> Scale:
    return Scale(_after_losing(equity, game, 0), _after_losing(equity, game, 1))


@compiled
def stake_of(scale: Scale) -> float:
    return max((scale.won - scale.lost) / 2, _LEAST_STAKE)


@compiled
def chance_for(scale: Scale, worth: float) -> float:
    """Seat 0's chance, if the round is worth so many stakes to it."""
    return (scale.won + scale.lost) / 2 + worth * stake_of(scale)


@compiled
def worth_of_call(equity: Equity, scale: Scale, game: NotedPosition, call: int) -> float:
    """To seat 0, in stakes. One die is worth just one, however rough the standings are."""
    equity.scratch[0] = game
    after = equity.scratch[0]
    if len(equity.regard) and call != FORFEIT:
        scout_round(after, call != EXACT)
    play(after, call, 0)
    die = int(after.dice[1] < game.dice[1]) - int(after.dice[0] < game.dice[0])
    usual = (scale.won * (1 + die) + scale.lost * (1 - die)) / 2
    beyond = (chance_of(equity, after, after.turn) - usual) / stake_of(scale)
    return min(max(die + beyond, -_MOST_STAKES), _MOST_STAKES)


@compiled
def revise(entry: Standings, chance: float) -> None:
    entry[1] += 1
    entry[0] += (chance - entry[0]) * _RECENT / entry[1]


@compiled
def find_critics(game: NotedPosition, rows: Keys) -> None:
    """For each group, the critic's row. It sees both cups, and so takes luck out of results."""
    me, other, dice = game.turn, 1 - game.turn, all_dice(game)
    cups = blend(0, game.hidden[me], game.hidden[other])
    best = 0
    for face in range(1, 7):
        best = max(best, matching(game, dice - game.cups[me], face))
    for face in range(1, 7):
        true, held = matching(game, dice, face), matching(game, game.cups[me], face)
        slack = clip(true - count_to_beat(game, game.count, game.face, face), -4, 5)
        theirs, lead = matching(game, game.cups[other], face), min(best - true + held, 2)
        rows[face] = blend(cups, slack, held, theirs, lead, face == 1) & (CRITIC_ROWS - 1)
    slack = clip(matching(game, dice, max(game.face, 1)) - game.count, -2, 3)
    alike, fits = all_alike(game.cups[me] + game.pushed[me]), all_alike(game.pushed[me])
    rows[0] = blend(cups, 9, slack, alike, fits, game.count > 0) & (CRITIC_ROWS - 1)
