"""An independent reference: the whole Markov chain of a small game, as one linear system."""

import itertools

import numpy as np
import pytest


def _win_chances(rules, a, b):
    """The chance that `a` beats `b` when moving first, and when moving second."""
    goal, scores = rules.goal, range(rules.goal)
    states = [s for s in itertools.product((0, 1), scores, scores, scores) if s[1] + s[3] < goal]
    number = {state: n for n, state in enumerate(states)}
    system, wins = np.eye(len(states)), np.zeros(len(states))
    total = sum(outcome.weight for outcome in rules.outcomes)
    for (mover, i, j, k), row in number.items():
        if k and not (a, b)[mover](i, j, k):
            system[row, number[1 - mover, j, i + k, 0]] -= 1
            continue
        for outcome in rules.outcomes:
            chance = float(outcome.weight / total)
            if outcome.effect != "points":
                kept = 0 if outcome.effect == "wipe" else i
                system[row, number[1 - mover, j, kept, 0]] -= chance
            elif i + k + outcome.points < goal:
                system[row, number[mover, i, j, k + outcome.points]] -= chance
            elif mover == 0:
                wins[row] += chance
    chances = np.linalg.solve(system, wins)
    return chances[number[0, 0, 0, 0]], chances[number[1, 0, 0, 0]]


@pytest.fixture(scope="session")
def chain():
    return _win_chances
