"""The order of a run: the player, then its judge, and then the heads-up networks."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dicewise._errors import InputError
from dicewise._seeds import derive_seed
from dicewise.agents._neural._network import Layers, forecaster_shapes, thinker_shapes
from dicewise.agents._neural._weights import Weights, load_weights
from dicewise.training._challenger import Challenge, Challenger
from dicewise.training._champion import champion_mover
from dicewise.training._duel._trainer import DuelProgress, DuelTrainer
from dicewise.training._learning import fresh_layers, to_numpy
from dicewise.training._plan import Plan
from dicewise.training._school import School, Schooling
from dicewise.training._selfplay import Mover, mover_of, odds_policy, win_rate
from dicewise.training._sparring import Styles, odds_style


class Progress(NamedTuple):
    """All that changes in a run. It is a tree of arrays, so it is its own checkpoint."""

    schooling: Schooling
    duel: DuelProgress | None = None
    challenge: Challenge | None = None


class Trainer:
    def __init__(self, plan: Plan, seed: int) -> None:
        self._plan, self._seed = plan, seed
        self._rival = None if plan.against is None else _rival(plan.against)
        start = None if plan.start is None else _named_weights(plan.start)
        rng = np.random.default_rng(derive_seed(seed, "layers"))
        shapes = thinker_shapes(plan.width, plan.blocks)
        player = start.player if start else fresh_layers(shapes, rng)
        forecaster = start.forecaster if start else fresh_layers(forecaster_shapes(), rng)
        # A judge is of use only with the player that it watched.
        self._old_judge = start.judge if start and not plan.steps else {}
        self._school, self._challenger = School(plan, seed), Challenger(plan, seed)
        self._duel = DuelTrainer(plan, seed, start.guard if start else {}, _duel_rival(plan))
        challenged = plan.duel_steps and not self._rival
        self.progress = Progress(
            self._school.begin(player, forecaster, heads_up=bool(self._rival)),
            self._duel.begin() if plan.duel_steps else None,
            self._challenger.begin(player, forecaster) if challenged else None,
        )

    @property
    def finished(self) -> bool:
        duel = self.progress.duel
        return self.duelling and (duel is None or self._duel.finished(duel))

    @property
    def duelling(self) -> bool:
        now = self.progress.schooling
        return self._school.judging(now) and now.judge_steps >= self._plan.judge_steps

    def steps_done(self) -> tuple[int, int]:
        """The steps of every kind so far, and in all."""
        (now, duel, _), plan = self.progress, self._plan
        done = min(now.steps, plan.steps) + min(now.judge_steps, plan.judge_steps)
        done += min(duel.steps, self._duel.steps) if duel else 0
        return done, plan.steps + plan.judge_steps + self._duel.steps

    def weights(self) -> Weights:
        now, duel, _ = self.progress
        judge = to_numpy(now.judge.average) if now.judge_steps else self._old_judge
        player, forecaster = to_numpy(now.player.average), to_numpy(now.forecaster.average)
        return Weights(player, forecaster, judge, **(self._duel.networks(duel) if duel else {}))

    def win_rate(self) -> float:
        """The player's share of some heads-up games against its rival, or else against `odds`."""
        weights = self.weights()
        # Of the heads-up networks, the one in training plays alone.
        player = champion_mover(replace(weights, guard=weights.hunter or weights.guard, scout={}))
        seed = derive_seed(self._seed, "test", self.steps_done()[0])
        return win_rate(player, self._rival or _rival("odds"), self._plan.tables // 4, seed)

    def advance(self) -> dict[str, float]:
        """Train the player or its judge for one round. Return the mean losses."""
        schooling, figures = self._school.advance(self.progress.schooling, self._rival)
        self.progress = self.progress._replace(schooling=schooling)
        return figures

    def advance_duel(self) -> float:
        """Train the heads-up networks for a while. Return the error of their worths."""
        now, duel, challenge = self.progress
        assert duel is not None
        if challenge is None:
            duel, error = self._duel.advance(duel, ())
        else:
            if not duel.steps:
                challenge = self._challenger.begin(now.player.average, now.forecaster.average)
            # Each meets the other as it stood, so the result does not depend on their timing.
            with ThreadPoolExecutor(1) as pool:
                later = pool.submit(self._challenger.advance, challenge, duel.latest, duel.steps)
                duel, error = self._duel.advance(duel, challenge.movers())
            challenge = later.result()
        self.progress = Progress(now, duel, challenge)
        return error


def _named_weights(name: str) -> Weights:
    return load_weights(None if name == "champion" else name)


def _rival(name: str) -> Mover:
    return mover_of(odds_policy) if name == "odds" else champion_mover(_named_weights(name))


def _duel_rival(plan: Plan) -> Layers | Styles | None:
    if plan.against is None or not plan.duel_steps:
        return None
    if plan.against == "odds":
        return odds_style()
    if not (guard := _named_weights(plan.against).guard):
        raise InputError(f"Duel steps need an opponent that has had some, unlike {plan.against}.")
    return guard
