"""A run of the compiled loop: its schedule, its averaging, and the policy at each stage."""

from collections.abc import Callable, Iterator

import numpy as np

from dicewise._support.seeds import derive_seed
from dicewise.pig._rules import Rules
from dicewise.pig.grading._turn import Bools, Floats
from dicewise.pig.learning._loop import HOLD, ROLL, new_learner, play
from dicewise.pig.learning._settings import SAMPLING, Settings
from dicewise.pig.learning._thrower import Thrower

CURVE_POINTS = 30

_LONGEST_STRETCH = 1 << 20
_FEWEST_STRETCHES = 100


class SelfPlay:
    def __init__(self, rules: Rules, method: str, settings: Settings) -> None:
        self._settings = settings
        self._dice = Thrower(rules, derive_seed(settings.seed, "dice"))
        self._learner = new_learner(
            SAMPLING.index(method),
            rules.goal,
            step_size=settings.step_size,
            decay=settings.decay,
            starts=settings.starts,
            seed=derive_seed(settings.seed, "exploration"),
        )
        self.steps = 0
        self._visits_before_averaging: Floats | None = None

    def stages(self, report: Callable[[float, float], None]) -> Iterator[int]:
        """Play out the budget, and now and then yield the steps so far."""
        budget, cells = self._settings.steps, self._learner.cells
        average_from = round(budget * (1 - self._settings.average))
        spaced = np.geomspace(max(1, budget / 1e5), budget, CURVE_POINTS)[:-1]
        stages = {*map(int, spaced.round()), budget}
        for stop in sorted({*stages, average_from}):
            while self.steps < stop:
                self.play(min(stop - self.steps, _LONGEST_STRETCH, budget // _FEWEST_STRETCHES + 1))
                report(self.steps, budget)
            if stop in stages:
                yield stop
            if stop == average_from:
                cells["total"], self._visits_before_averaging = 0, cells["visits"].copy()

    def play(self, steps: int) -> None:
        first, last = self._settings.exploration, self._settings.final_exploration
        exploration = first + (last - first) * min(1, 2 * self.steps / self._settings.steps)
        play(self._learner, self._dice.throw(steps), self.steps, exploration)
        self.steps += steps

    def decisions(self) -> Bools:
        """The greedy policy."""
        q = self.q()
        return q[..., ROLL] > q[..., HOLD]

    def q(self) -> Floats:
        """[score, opponent, turn total, hold or roll]; NaN where there is no such move.

        The average is over visits. One over time would be biased: a value that is too low by
        chance is seldom chosen, and so stays too low for longer.
        """
        cells = self._learner.cells
        q = np.array(cells["value"])
        if self._visits_before_averaging is not None:
            visits = cells["visits"] - self._visits_before_averaging
            np.divide(cells["total"], visits, out=q, where=visits > 0)
        q[~self._states()] = q[:, :, 0, HOLD] = np.nan
        return q

    def unvisited(self) -> int:
        """How many states it has never made a move in."""
        return int(np.sum(self._states() & ~self._learner.cells["visits"].any(axis=3)))

    def _states(self) -> Bools:
        score, _, turn_total = np.indices((self._learner.goal,) * 3, sparse=True)
        return np.broadcast_to(score + turn_total < self._learner.goal, (self._learner.goal,) * 3)
