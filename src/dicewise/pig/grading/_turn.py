"""One turn: how it ends under a given policy, and the best way to play it.

Chances are kept as pairs (win, lose), each a sum of positive terms. Taking one from 1 to get the
other would round a chance of 1e-18 to nothing.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from dicewise.pig._rules import Rules

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]

WIN, LOSE = 0, 1
# Two choices whose chances are relatively closer than this are tied, and a tie holds.
TIE = 1e-13


class Dice(NamedTuple):
    """The odds of one roll."""

    points: Ints
    chances: Floats
    bust: float
    wipe: float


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


def dice_of(rules: Rules) -> Dice:
    points = np.array([min(points, rules.goal) for points, _ in rules.gains], dtype=np.int64)
    chances = np.array([float(chance) for _, chance in rules.gains])
    return Dice(points, chances, float(rules.bust), float(rules.wipe))


@njit(cache=True)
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


@njit(cache=True)
def turns_of(decisions: Bools, dice: Dice) -> Turns:
    goal = len(decisions)
    wins, rolls = np.zeros((goal, goal)), np.zeros((goal, goal))
    first = np.zeros(goal * goal + 1, dtype=np.int64)
    banked, chances = [], []
    for i in range(goal):
        reach = reach_in_turn(decisions[i], goal - i, dice)
        for j in range(goal):
            wins[i, j] = reach[j, goal - i]
            for k in range(goal - i):
                if decisions[i, j, k]:
                    rolls[i, j] += reach[j, k]
                elif reach[j, k]:
                    banked.append(i + k)
                    chances.append(reach[j, k])
            first[i * goal + j + 1] = len(banked)
    busts, wipes = rolls * dice.bust, rolls * dice.wipe
    return Turns(wins, busts, wipes, first, np.array(banked), np.array(chances))


@njit(cache=True)
def best_turn(i: int, j: int, theirs: Floats, dice: Dice, rolls: Bools, chances: Floats) -> None:
    """Fill in the best choice, and its chances, at each turn total from scores (i, j).

    `theirs[j, i]` are the opponent's chances as they start a turn with j points against i.
    """
    room = len(theirs) - i
    chances[room, WIN], chances[room, LOSE] = 1, 0
    win_anyway = dice.bust * theirs[j, i, LOSE] + dice.wipe * theirs[j, 0, LOSE]
    lose_at_once = dice.bust * theirs[j, i, WIN] + dice.wipe * theirs[j, 0, WIN]
    for k in range(room - 1, -1, -1):
        win, lose = win_anyway, lose_at_once
        for n in range(len(dice.points)):
            total = min(k + dice.points[n], room)
            win += dice.chances[n] * chances[total, WIN]
            lose += dice.chances[n] * chances[total, LOSE]
        held_win, held_lose = theirs[j, i + k, LOSE], theirs[j, i + k, WIN]
        better = win > held_win * (1 + TIE) if win < lose else lose < held_lose * (1 - TIE)
        rolls[k] = better or k == 0
        chances[k, WIN], chances[k, LOSE] = (win, lose) if rolls[k] else (held_win, held_lose)


@njit(cache=True)
def best_turns(theirs: Floats, dice: Dice) -> tuple[Bools, Floats]:
    """`best_turn` from every pair of scores: the decisions, and the chances as each turn starts."""
    goal = len(theirs)
    decisions = np.zeros((goal, goal, goal), dtype=np.bool_)
    mine, chances = np.empty_like(theirs), np.empty((goal + 1, 2))
    for i in range(goal):
        for j in range(goal):
            best_turn(i, j, theirs, dice, decisions[i, j], chances)
            mine[i, j, WIN], mine[i, j, LOSE] = chances[0, WIN], chances[0, LOSE]
    return decisions, mine
