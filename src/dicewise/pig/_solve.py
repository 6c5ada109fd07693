"""Solving a game."""

from collections.abc import Callable

import numpy as np

from dicewise._files import StrPath
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig._solution import Solution


def solve(
    game: StrPath | Rules,
    goal: int | None = None,
    *,
    exact: bool = False,
    progress: Callable[[float, float], None] | None = None,
) -> Solution:
    """Optimal play."""
    rules = load_rules(game, goal)
    goal, bust, wipe = rules.goal, float(rules.bust), float(rules.wipe)
    gains = [(r, float(p)) for r, p in rules.gains]
    wins = np.full((goal, goal), 0.5)
    while True:
        before = wins.copy()
        for total in range(2 * goal - 2, -1, -1):
            i = np.arange(max(0, total - goal + 1), min(total, goal - 1) + 1)
            j = total - i
            for _ in range(50):
                old = wins[j, i]
                lost = bust * (1 - old) + wipe * (1 - wins[j, 0])
                v = np.zeros((goal + 1, 2, len(i)))
                v[:, 0] = 1
                for k in range(goal - i[0] - 1, -1, -1):
                    roll = sum(p * v[min(k + r, goal)] for r, p in gains) + np.zeros((2, 1))
                    roll[0] += lost
                    roll[1] += bust
                    hold = np.where(i + k < goal, 1 - wins[j, np.minimum(i + k, goal - 1)], 2)
                    holds = (hold >= roll[0]) & (k > 0)
                    v[k, 0] = np.where(holds, np.minimum(hold, 1), roll[0])
                    v[k, 1] = np.where(holds, 0, roll[1])
                b = v[0, 1]
                a = v[0, 0] + b * old
                wins[i, j] = (a - b * a[::-1]) / (1 - b * b[::-1])
                if np.abs(wins[j, i] - old).max() < 1e-14:
                    break
        if not wipe or np.abs(wins - before).max() < 1e-12:
            return Solution(rules, wins)
