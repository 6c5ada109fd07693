"""What a heads-up position is worth: between rounds, and after each choice to one who sees all."""

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.guard import Keys, blend, clip
from dicewise.champion.network import NotedPosition
from dicewise.michigan import MAX_DICE
from dicewise.michigan.batch.compiled import compiled
from dicewise.michigan.batch.position import all_alike, all_dice, count_to_beat, has, matching

Standings = NDArray[np.float64]
"""The opener's chance of winning, and the rounds behind that figure.

It is indexed by the starting dice, the opener's dice, the other's, and their spent exacts.
"""

CRITIC_ROWS = 1 << 16
_LEAST_STAKE = 0.002
_RECENT = 8
"""The newest rounds weigh most: about the last eighth of them set a chance."""


def first_standings() -> Standings:
    dice = np.arange(MAX_DICE + 1)
    standings = np.zeros((MAX_DICE + 1, MAX_DICE + 1, MAX_DICE + 1, 2, 2, 2))
    guess = 1 / (1 + np.exp(np.subtract.outer(dice, dice) * -0.9))
    guess[0], guess[1:, 0] = 0, 1
    standings[..., 0], standings[..., 1] = guess[:, :, None, None], 100
    return standings


@compiled
def standing(game: NotedPosition, seat: int) -> tuple[int, int, int, int, int]:
    """The place in the standings of this round, which a seat opens."""
    spent, other_spent = has(game.exact_used, seat), has(game.exact_used, 1 - seat)
    return game.starting_dice, game.dice[seat], game.dice[1 - seat], spent, other_spent


@compiled
def chance_after(
    standings: Standings, game: NotedPosition, seat: int, gain: int, exact: int
) -> float:
    """A seat's chance once it has gained or lost a die, and so opens, perhaps after its exact."""
    dice = min(game.dice[seat] + gain, game.starting_dice)
    spent, other_spent = has(game.exact_used, seat) | exact, has(game.exact_used, 1 - seat)
    return float(standings[game.starting_dice, dice, game.dice[1 - seat], spent, other_spent, 0])


@compiled
def scale_of(standings: Standings, game: NotedPosition) -> tuple[float, float]:
    """Seat 0's chance midway between a won and a lost challenge, and half the gap: the stake."""
    won = 1 - chance_after(standings, game, 1, -1, 0)
    lost = chance_after(standings, game, 0, -1, 0)
    return (won + lost) / 2, max((won - lost) / 2, _LEAST_STAKE)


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
