"""Two fixed policies, as a Markov chain over the starts of turns, solved directly.

Without wipes no score falls, so the pairs of scores are solved one at a time. In a pair the only
cycle is that of both players busting. With x the chance that a turn ends any other way,

    1 − bust_a · bust_b  =  x_a + bust_a · x_b

and the right side keeps its precision when a policy almost never scores.

A wipe leads to one of 2 · goal states, in which the player to move faces a score of 0. The chain
from one such state to the next is solved by Grassmann, Taksar and Heyman's elimination, which
subtracts nothing either. Their values then make the rest a game without wipes.
"""

from functools import cached_property

import numpy as np

from dicewise._support.errors import InputError
from dicewise._support.jit import jit
from dicewise.pig.grading._turn import LOSE, WIN, Floats, Turns

_LEAST_PROGRESS = 1e-280


class Duel:
    """Arrays are indexed [player to move, their score, the other's score]. Player 0 is `a`."""

    def __init__(self, a: Turns, b: Turns) -> None:
        self._players = a, b
        self._goal = len(a.wins)
        a_exits, b_exits = _exits(a), _exits(b).T
        self._progress = a_exits + a.busts * b_exits
        _check_progress(self._progress.min())
        self._wipes = bool(a.wipes.any())

    @cached_property
    def chances(self) -> Floats:
        """The mover's chances (win, lose) as a turn starts."""
        after_wipe = np.zeros((2, self._goal, 2))
        if self._wipes:
            winners, _ = self._between_wipes
            after_wipe[0], after_wipe[1] = winners[: self._goal], winners[self._goal :, ::-1]
        chances: Floats = _work_back(self._players, self._progress, after_wipe)
        return chances

    @cached_property
    def visits(self) -> Floats:
        """How many turns start in each state in a game, when a coin decides who is first."""
        arrivals = np.zeros((2, self._goal))
        arrivals[:, 0] = 0.5
        if self._wipes:
            arrivals = (arrivals.ravel() @ self._between_wipes[1]).reshape(2, -1)
        return self._until_wipe(arrivals)

    def _until_wipe(self, arrivals: Floats) -> Floats:
        visits: Floats = _work_forward(self._players, self._progress, arrivals)
        return visits

    @cached_property
    def _between_wipes(self) -> tuple[Floats, Floats]:
        """From each state after a wipe: each player's chance, and the visits to all such states."""
        size = 2 * self._goal
        wipes = np.stack([turns.wipes for turns in self._players])
        wins = np.stack([turns.wins for turns in self._players])
        chain = np.hstack([np.zeros((size, size + 2)), np.eye(size)])
        for row, start in zip(chain, np.eye(size), strict=True):
            visits = self._until_wipe(start.reshape(2, -1))
            row[:size] = np.einsum("pij,pij->pj", visits, wipes)[::-1].ravel()
            row[size : size + 2] = np.einsum("pij,pij->p", visits, wins)
        for state, row in enumerate(chain):
            row[state] = 0
            row /= _check_progress(row[: size + 2].sum())
            chain += np.outer(chain[:, state], row)
            chain[:, state] = 0
        return chain[:, size : size + 2], chain[:, size + 2 :]


def _exits(turns: Turns) -> Floats:
    """The chance that a turn does not end in a bust."""
    pairs = np.repeat(np.arange(turns.wins.size), np.diff(turns.first))
    holds = np.bincount(pairs, turns.chances, minlength=turns.wins.size)
    return turns.wins + turns.wipes + holds.reshape(turns.wins.shape)


def _check_progress(chance: float) -> float:
    if not chance > _LEAST_PROGRESS:
        raise InputError(
            "A game between these policies can go on for more than 1e280 turns, "
            "which is too long to work out who wins."
        )
    return chance


@jit(inline="always")
def _without_bust(
    turns: Turns, i: int, j: int, theirs: Floats, after_wipe: Floats
) -> tuple[float, float]:
    """The chances that a turn ends in something other than a bust, and the game is won; or lost."""
    win = turns.wins[i, j] + turns.wipes[i, j] * after_wipe[j, LOSE]
    lose = turns.wipes[i, j] * after_wipe[j, WIN]
    pair = i * len(theirs) + j
    for n in range(turns.first[pair], turns.first[pair + 1]):
        win += turns.chances[n] * theirs[j, turns.banked[n], LOSE]
        lose += turns.chances[n] * theirs[j, turns.banked[n], WIN]
    return win, lose


@jit()
def _work_back(players: tuple[Turns, Turns], progress: Floats, after_wipe: Floats) -> Floats:
    a, b = players
    goal = len(progress)
    chances = np.empty((2, goal, goal, 2))
    for i in range(goal - 1, -1, -1):
        for j in range(goal - 1, -1, -1):
            a_win, a_lose = _without_bust(a, i, j, chances[1], after_wipe[1])
            b_win, b_lose = _without_bust(b, j, i, chances[0], after_wipe[0])
            chances[0, i, j, WIN] = (a_win + a.busts[i, j] * b_lose) / progress[i, j]
            chances[0, i, j, LOSE] = (a_lose + a.busts[i, j] * b_win) / progress[i, j]
            chances[1, j, i, WIN] = (b_win + b.busts[j, i] * a_lose) / progress[i, j]
            chances[1, j, i, LOSE] = (b_lose + b.busts[j, i] * a_win) / progress[i, j]
    return chances


@jit()
def _work_forward(players: tuple[Turns, Turns], progress: Floats, arrivals: Floats) -> Floats:
    """Visits until the next wipe, given the `arrivals` of each mover at each score against 0."""
    a, b = players
    goal = len(progress)
    visits = np.zeros((2, goal, goal))
    for score in range(goal):
        visits[0, score, 0], visits[1, score, 0] = arrivals[0, score], arrivals[1, score]
    for i in range(goal):
        for j in range(goal):
            to_a, to_b = visits[0, i, j], visits[1, j, i]
            if not to_a and not to_b:
                continue
            visits[0, i, j] = a_turns = (to_a + b.busts[j, i] * to_b) / progress[i, j]
            visits[1, j, i] = b_turns = (to_b + a.busts[i, j] * to_a) / progress[i, j]
            for n in range(a.first[i * goal + j], a.first[i * goal + j + 1]):
                visits[1, j, a.banked[n]] += a_turns * a.chances[n]
            for n in range(b.first[j * goal + i], b.first[j * goal + i + 1]):
                visits[0, i, b.banked[n]] += b_turns * b.chances[n]
    return visits
