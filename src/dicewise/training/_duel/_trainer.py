"""The two courses of a run: first the guard's, then the hunter's, which starts from the guard."""

from collections.abc import Sequence
from typing import NamedTuple

from dicewise._seeds import derive_seed
from dicewise.agents._neural._network import Layers
from dicewise.training._duel._course import Course, Duels, fresh_duelist, new_duels, stint
from dicewise.training._duel._scouting import fit_scout
from dicewise.training._learning import to_numpy
from dicewise.training._plan import Plan
from dicewise.training._selfplay import Mover
from dicewise.training._sparring import Styles


class DuelProgress(NamedTuple):
    guard: Duels
    hunter: Duels

    @property
    def steps(self) -> int:
        return self.guard.steps + self.hunter.steps

    @property
    def latest(self) -> Layers:
        """The running mean of the network that is in training."""
        return (self.hunter if self.hunter.lessons else self.guard).learner.average


class DuelTrainer:
    def __init__(self, plan: Plan, seed: int, start: Layers, rival: Layers | Styles | None) -> None:
        """With a `rival`, only a guard is trained, to beat it."""
        self._tables, self._seed = plan.tables // 8, derive_seed(seed, "duel")
        self._start = start or fresh_duelist(plan.duel_width, plan.blocks, self._seed)
        self._guard = Course(plan.duel_steps, (2.5e-3, 2e-5), (0.13, 0.025))
        self._hunter = Course(plan.duel_steps // 6, (1.5e-3, 5e-5), (0.04, 0.015), sparring=0.85)
        if start:
            # A trained guard would forget much of its play at a new one's pace.
            self._guard = Course(plan.duel_steps, (1.5e-3, 2e-5), (0.065, 0.021))
        if rival:
            self._guard = Course(plan.duel_steps, (2e-3, 5e-5), (0.03, 0.004), rival=rival)
            self._hunter = self._hunter._replace(steps=0)
        self._scout: Layers = {}
        self.steps = self._guard.steps + self._hunter.steps

    def begin(self) -> DuelProgress:
        duels = new_duels(self._start, self._tables, self._seed)
        return DuelProgress(duels, duels)

    def finished(self, now: DuelProgress) -> bool:
        return now.guard.steps >= self._guard.steps and now.hunter.steps >= self._hunter.steps

    def networks(self, now: DuelProgress) -> dict[str, Layers]:
        """By name, those that have had a lesson, and at the end the scout."""
        started = {name: duels for name, duels in now._asdict().items() if duels.lessons}
        networks = {name: to_numpy(duels.learner.average) for name, duels in started.items()}
        if now.hunter.lessons and self.finished(now):
            self._scout = self._scout or fit_scout(networks["guard"], 8 * self._tables, self._seed)
        return networks | {"scout": self._scout}

    def advance(
        self, now: DuelProgress, challengers: Sequence[Mover]
    ) -> tuple[DuelProgress, float]:
        guard, hunter = now
        if guard.steps < self._guard.steps:
            guard, error = stint(guard, self._guard, self._seed, challengers)
            return DuelProgress(guard, hunter), error
        if not hunter.lessons:
            hunter = new_duels(guard.learner.average, self._tables, derive_seed(self._seed, "hunt"))
            hunter = hunter._replace(chances=guard.chances, visits=guard.visits)
        hunter, error = stint(hunter, self._hunter, self._seed, challengers)
        return DuelProgress(guard, hunter), error
