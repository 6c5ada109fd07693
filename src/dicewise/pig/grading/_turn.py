"""One turn: how it ends under a given policy, and the best way to play it.

Chances are kept as pairs (win, lose), each a sum of positive terms. Taking one from 1 to get the
other would round a chance of 1e-18 to nothing.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise._support.jit import jit
from dicewise.pig._dice import Dice

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]

WIN, LOSE = 0, 1
# Two choices whose chances are relatively closer than this are tied, and a tie holds.
TIE = 1e-13


class Turns(NamedTuple):
    """How a policy's turn ends from each [score, opponent].

    Its holds are `banked[n]`, with the chance `chances[n]`, for n from `first[pair]` up to
    `first[pair + 1]`, where pair = score · goal + opponent.
    """

    wins: Floats
    busts: Floats
    wipes: Floats
    first: Ints
    banked: Ints
    chances: Floats


@jit()
def reach_in_turn(rolls: Bools, room: int, dice: Dice) -> Floats:
    """[opponent, k]: the chance that a turn gets to total k. The last, k = `room`, is a win."""
    reach = np.zeros((len(rolls), room + 1))
    for j in range(len(rolls)):
        reach[j, 0] = 1
        for k in range(room):
            if reach[j, k] and rolls[j, k]:
                for n in range(len(dice.points)):
                    reach[j, min(k + dice.points[n], room)] += reach[j, k] * dice.chances[n]
    return reach


def turns_of(rows: Iterable[Bools], dice: Dice) -> Turns:
    """From a policy's `rows`."""
    ends = [_turns_on(score, rolls, dice) for score, rolls in enumerate(rows)]
    wins, rolls, holds, banked, chances = map(np.concatenate, zip(*ends, strict=True))
    wins, rolls = wins.reshape(len(ends), -1), rolls.reshape(len(ends), -1)
    first = np.concatenate([[0], np.cumsum(holds)])
    return Turns(wins, rolls * dice.bust, rolls * dice.wipe, first, banked, chances)


@jit()
def _turns_on(i: int, decisions: Bools, dice: Dice) -> tuple[Floats, Floats, Ints, Ints, Floats]:
    """Against each score: the chance of winning, the rolls expected, and how many holds follow."""
    goal = len(decisions)
    reach = reach_in_turn(decisions, goal - i, dice)
    rolls, holds = np.zeros(goal), np.zeros(goal, dtype=np.int64)
    banked, chances = [], []
    for j in range(goal):
        for k in range(goal - i):
            if decisions[j, k]:
                rolls[j] += reach[j, k]
            elif reach[j, k]:
                holds[j] += 1
                banked.append(i + k)
                chances.append(reach[j, k])
    return reach[:, goal - i].copy(), rolls, holds, np.array(banked), np.array(chances)


@jit()
def best_turns_on(i: int, theirs: Floats, dice: Dice) -> tuple[Floats, Floats]:
    """The best turn from score i against each score.

    `theirs[j, i]` are the opponent's chances as they start a turn with j points against i. It
    gives the chances [WIN or LOSE, k, j], and the advantage [k, j] of rolling over holding, which
    is 0 for a tie. Opponents' scores come last, so that the processor can take several at once
    if `theirs` is in Fortran's order.
    """
    goal = len(theirs)
    room = goal - i
    chances, advantage = np.empty((2, room + 1, goal)), np.empty((room, goal))
    wins, losses = chances[WIN], chances[LOSE]
    win_anyway, lose_at_once = np.empty(goal), np.empty(goal)
    win, lose = np.empty(goal), np.empty(goal)
    for j in range(goal):
        wins[room, j], losses[room, j] = 1, 0
        win_anyway[j] = dice.bust * theirs[j, i, LOSE] + dice.wipe * theirs[j, 0, LOSE]
        lose_at_once[j] = dice.bust * theirs[j, i, WIN] + dice.wipe * theirs[j, 0, WIN]
    for k in range(room - 1, -1, -1):
        for j in range(goal):
            win[j], lose[j] = win_anyway[j], lose_at_once[j]
        for n in range(len(dice.points)):
            chance, total = dice.chances[n], min(k + dice.points[n], room)
            for j in range(goal):
                win[j] += chance * wins[total, j]
                lose[j] += chance * losses[total, j]
        for j in range(goal):
            held_win, held_lose = theirs[j, i + k, LOSE], theirs[j, i + k, WIN]
            gain = win[j] - held_win if win[j] < lose[j] else held_lose - lose[j]
            advantage[k, j] = gain if abs(gain) > TIE * min(held_win, held_lose) else 0
            holds = k > 0 and advantage[k, j] <= 0
            wins[k, j], losses[k, j] = (held_win, held_lose) if holds else (win[j], lose[j])
    return chances, advantage


def best_turns(theirs: Floats, dice: Dice) -> Iterator[tuple[Bools, Floats]]:
    """For each score, the best decisions [opponent, k], and the chances as each turn starts."""
    goal, theirs = len(theirs), np.asfortranarray(theirs)
    for score in range(goal):
        chances, advantage = best_turns_on(score, theirs, dice)
        rolls = np.zeros((goal, goal), np.bool_)
        rolls[:, : goal - score] = (advantage > 0).T
        rolls[:, 0] = True
        yield rolls, chances[:, 0].T.copy()
