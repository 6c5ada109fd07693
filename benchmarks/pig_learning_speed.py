"""Steps a second of compiled Q-learning, against the same learner in plain Python.

python benchmarks/pig_learning_speed.py
"""

import random
import time
from collections.abc import Callable
from statistics import median

from dicewise.pig import Rules, load_rules
from dicewise.pig.learning import Settings, learn

COMPILED_STEPS = 100_000_000
PLAIN_STEPS = 1_000_000
REPEATS = 3


def plain_learner(rules: Rules, settings: Settings) -> Callable[[], object]:
    """Lists, local names and `random.random`: Python at its quickest. Tables are built untimed."""
    goal, scores = rules.goal, range(rules.goal)
    exploration, starts, decay = settings.exploration, settings.starts, settings.decay
    faces = [outcome.points for outcome in rules.outcomes]
    # For each move, hold and roll: its value, its visits, and the total of its values.
    table = [
        [[[[0.5, 0, 0.0], [0.5, 0, 0.0]] for _ in range(goal - i)] for _ in scores] for i in scores
    ]

    def play() -> None:
        luck, sides = random.Random(1).random, len(faces)
        i = j = k = 0
        rolls = True
        cell = table[0][0][0][1]
        for _ in range(PLAIN_STEPS):
            made = cell
            points = faces[int(luck() * sides)] if rolls else 0
            if points:
                k += points
            else:
                i, j, k = j, i if rolls else i + k, 0
            if i + k >= goal:
                target, i, j, k = 1.0, 0, 0, 0
                if luck() < starts:
                    i, j, k = int(luck() * goal), int(luck() * goal), int(luck() * (goal + 1))
                    if i + k >= goal:
                        i, k = goal - 1 - i, goal - k
                rolls = k == 0 or luck() < 0.5
                cell = table[i][j][k][rolls]
            else:
                hold, roll = table[i][j][k]
                better = k == 0 or roll[0] > hold[0]
                target = (roll[0] if better else hold[0]) if k else 1 - roll[0]
                chance = luck()
                rolls = k == 0 or (2 * chance < exploration if chance < exploration else better)
                cell = roll if rolls else hold
            made[1] += 1
            made[0] += made[1] ** -decay * (target - made[0])
            made[2] += made[0]

    return play


def seconds_of(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def compare(rules: Rules) -> None:
    """The compiled side is the whole of `learn`, less the exact grading of its learning curve."""
    settings = learn(rules, steps=1, seed=1).settings
    assert settings is not None
    plain = plain_learner(rules, settings)
    rates = []
    for _ in range(REPEATS):
        short, long = (
            seconds_of(lambda n=n: learn(rules, steps=n, seed=1))  # type: ignore[misc]
            for n in (COMPILED_STEPS // 100, COMPILED_STEPS)
        )
        rates.append((0.99 * COMPILED_STEPS / (long - short), PLAIN_STEPS / seconds_of(plain)))
    compiled, python = (median(column) for column in zip(*rates, strict=True))
    print(
        f"{rules}: compiled {compiled / 1e6:.0f} million steps a second, "
        f"plain Python {python / 1e6:.2f} million: {compiled / python:.0f} times as fast"
    )


if __name__ == "__main__":
    for game in "piglet", "pig":
        compare(load_rules(game))
