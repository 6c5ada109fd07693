"""The loop of training: play a round at every table, then learn from it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dicewise._support.seeds import derive_seed
from dicewise.champion import Weights, load_weights
from dicewise.champion.network import CHOICES, Floats, forecast, forecaster_shapes, thinker_shapes
from dicewise.michigan import MICHIGAN, RULE_SETS
from dicewise.michigan.batch.compiled import Bytes, Flags, Games, Numbers
from dicewise.michigan.batch.position import LOG, NOBODY
from dicewise.training import _kernels
from dicewise.training._guard._course import Courses, guard_of, new_courses, steps_done, study
from dicewise.training._guard._policy import champion_policy
from dicewise.training._kernels import noted_games
from dicewise.training._learning import (
    Learner,
    Lesson,
    fresh_layers,
    new_learner,
    teach_forecaster,
    teach_thinker,
    to_numpy,
)
from dicewise.training._plan import Plan
from dicewise.training._selfplay import (
    Decisions,
    Policy,
    against_first_seat,
    finished_policy,
    mixed_tables,
    network_policy,
    odds_policy,
    play_round,
    sight_of,
    sparring_partners,
    standings,
    take,
    win_rate,
)

# The share of moves replaced by random ones. The judge must value poor moves, so it sees more.
_PLAYER_SLIPS, _JUDGE_SLIPS = 0.015, 0.1
_JUDGE_RATE = (1e-3, 3e-5)
_LAMBDA = 0.5
_AVERAGED = 0.04
"""The running mean looks back over this share of the updates so far."""


class Progress(NamedTuple):
    """All that changes in a run. It is a tree of arrays, so it is its own checkpoint."""

    games: Games
    player: Learner
    judge: Learner
    forecaster: Learner
    rounds: int = 0
    steps: int = 0
    judge_steps: int = 0
    guard: Courses = ()

    @property
    def guard_steps(self) -> int:
        return steps_done(self.guard)


class Trainer:
    def __init__(self, plan: Plan, seed: int) -> None:
        self._plan, self._seed = plan, seed
        self._rival = None if plan.against is None else _rival(plan.against)
        start = None if plan.start is None else _named_weights(plan.start)
        rng = np.random.default_rng(derive_seed(seed, "layers"))
        shapes = thinker_shapes(plan.width, plan.blocks)
        player = new_learner(start.player if start else fresh_layers(shapes, rng))
        forecaster = start.forecaster if start else fresh_layers(forecaster_shapes(), rng)
        games = mixed_tables(plan.tables, seed)
        self._rivals = sparring_partners(plan.tables, plan.sparring, seed)
        if self._rival:
            self._rivals = against_first_seat(self._rival, plan.tables)
            games = noted_games(plan.tables, 2, 5, MICHIGAN, derive_seed(seed, "dice"))
        self._old_guards = start.guards if start and not self._rival else {}
        # The judge watches the Michigan game, whose play a guard of other rules leaves as it was.
        is_same_player = not plan.steps and plan.guard_rules != MICHIGAN.name
        self._old_judge = start.judge if start and is_same_player else {}
        guard = new_courses(RULE_SETS[plan.guard_rules], seed) if plan.guard_steps else ()
        self.progress = Progress(games, player, player, new_learner(forecaster), guard=guard)

    @property
    def finished(self) -> bool:
        return self.judging and self.progress.judge_steps >= self._plan.judge_steps

    @property
    def judging(self) -> bool:
        now, plan = self.progress, self._plan
        return now.steps >= plan.steps and now.guard_steps >= plan.guard_steps

    def weights(self) -> Weights:
        now = self.progress
        judge = to_numpy(now.judge.average) if now.judge_steps else self._old_judge
        guards = dict(self._old_guards)
        if guard := guard_of(now.guard):
            guards[self._plan.guard_rules] = guard
        return Weights(
            to_numpy(now.player.average), to_numpy(now.forecaster.average), judge, guards
        )

    def win_rate(self) -> float:
        """The player's share of some heads-up games against its rival, or else against `odds`."""
        player = finished_policy(to_numpy(self.progress.player.average))
        seed = derive_seed(self._seed, "test", self.progress.rounds)
        return win_rate(player, self._rival or odds_policy, self._plan.tables // 4, seed)

    def advance(self) -> dict[str, float]:
        """Play and learn from one round at every table. Return the mean losses.

        The player learns first, then the guard, and last the judge, who watches them both.
        """
        now, plan = self.progress, self._plan
        if now.guard and now.steps >= plan.steps and not self.judging:
            self.progress = now._replace(guard=study(now.guard, plan.guard_steps))
            return {}
        rng = np.random.default_rng(derive_seed(self._seed, "round", now.rounds))
        if self.judging:
            done, slips = now.judge_steps / plan.judge_steps, _JUDGE_SLIPS
            rate, acting = _straight(_JUDGE_RATE, done), self._watched
        else:
            done, slips = now.steps / plan.steps, 0 if self._rival else _PLAYER_SLIPS
            rate = _straight(plan.learning_rate, done)
            acting = network_policy(to_numpy(now.player.layers))
        games = take(now.games, np.arange(len(now.games)))
        seats = standings(games)
        decisions = play_round(
            games,
            acting,
            None if self.judging else self._rivals,
            slip=lambda count: rng.random(count) < slips,
        )
        # Weighted so that the rounds without a slip count as all rounds would have.
        weight = (decisions.clean / (1 - slips) ** decisions.moves_left).astype(np.float32)
        # The forecaster supposes that the players are equals, so it ignores the sparring tables.
        equals = (self._rivals.seats[:, 1] == NOBODY) | self.judging | bool(self._rival)
        forecaster, results = self._settle(games, seats, weight[: len(games)] * equals, rate)
        _kernels.deal_all(games)
        now = now._replace(games=games, forecaster=forecaster, rounds=now.rounds + 1)
        if self.judging:
            lessons = self._judge_lessons(decisions, results, weight, rng)
            judge = now.judge if now.judge_steps else new_learner(now.player.average)
            judge, figures = self._study(judge, lessons, rate, now.judge_steps)
            now = now._replace(judge=judge, judge_steps=now.judge_steps + len(weight))
        else:
            mine = self._rivals.seats[decisions.game, decisions.position["turn"]] == NOBODY
            lessons = self._player_lessons(decisions, results, mine, rng)
            first, last = plan.entropy
            entropy = first * (last / first) ** done
            player, figures = self._study(now.player, lessons, rate, now.steps, entropy)
            now = now._replace(player=player, steps=now.steps + int(mine.sum()))
        self.progress = now
        return figures

    @cached_property
    def _watched(self) -> Policy:
        """The finished player, for the judge to learn from."""
        weights = self.weights()
        return champion_policy(weights) if weights.guards else network_policy(weights.player)

    def _settle(
        self, games: Games, seats: Floats, weight: Floats, rate: float
    ) -> tuple[Learner, Floats]:
        """Each seat's result in the round just played, and the forecaster after seeing it."""
        learner = self.progress.forecaster
        layers = to_numpy(learner.layers)
        before, stakes = _forecast_by_size(layers, seats, games["players"])
        after, _ = _forecast_by_size(layers, standings(games), games["players"])
        blend = min(1.0, 1 / (_AVERAGED * (self.progress.rounds + 1)))
        learner, _ = teach_forecaster(learner, rate, blend, seats, after, weight)
        return learner, (after - before) / stakes

    def _study(
        self,
        learner: Learner,
        lessons: Iterator[Lesson],
        rate: float,
        steps: int,
        entropy: float | None = None,
    ) -> tuple[Learner, dict[str, float]]:
        blend = min(1.0, self._lesson_size / (_AVERAGED * steps + 1))
        marks = []
        for lesson in lessons:
            learner, figures = teach_thinker(learner, rate, blend, lesson, entropy)
            marks.append({name: float(value) for name, value in figures.items()})
        return learner, {name: float(np.mean([m[name] for m in marks])) for name in marks[0]}

    @property
    def _lesson_size(self) -> int:
        return self._plan.tables // 4

    def _batches(self, wanted: Flags, rng: np.random.Generator) -> Numbers:
        rows = rng.permutation(np.flatnonzero(wanted))
        return np.resize(rows, (max(1, len(rows) // self._lesson_size), self._lesson_size))

    def _player_lessons(
        self, decisions: Decisions, results: Floats, mine: Flags, rng: np.random.Generator
    ) -> Iterator[Lesson]:
        turns = decisions.position["turn"].copy()
        returns = _kernels.look_ahead(decisions.game, turns, decisions.value, results, _LAMBDA)
        for rows in self._batches(mine & ~decisions.slipped, rng):
            position = take(decisions.position, rows)
            seats = turns[rows]
            yield Lesson(
                sight=sight_of(position, seats),
                truth=_truth(position, seats),
                choice=decisions.choice[rows],
                chance=decisions.chance[rows],
                result=returns[rows],
                weight=np.float32(1),
            )

    def _judge_lessons(
        self, decisions: Decisions, results: Floats, weight: Floats, rng: np.random.Generator
    ) -> Iterator[Lesson]:
        for rows in self._batches(decisions.clean, rng):
            position, seats = take(decisions.position, rows), np.empty(len(rows), np.int8)
            position["stream"] = rng.bit_generator.random_raw(len(rows))
            _kernels.pick_onlookers(position, seats)
            truth = _truth(position, seats)
            # A push is judged before its re-roll is seen, so the judge must meet empty cups.
            last = np.arange(len(rows)), (position["moves"] - 1) % LOG
            pushed = (position["log_seat"][last] == seats) & (position["log_push"][last] > 0)
            unseen = pushed & (position["moves"] > 0) & (rng.random(len(rows)) < 0.7)
            position["cups"][unseen, seats[unseen]] = 0
            zeros = np.zeros_like(rows)
            result = results[decisions.game[rows], seats]
            yield Lesson(sight_of(position, seats), truth, zeros, zeros, result, weight[rows])


def _named_weights(name: str) -> Weights:
    return load_weights(None if name == "champion" else name)


def _rival(name: str) -> Policy:
    return odds_policy if name == "odds" else champion_policy(_named_weights(name))


def _straight(ends: tuple[float, float], done: float) -> float:
    return ends[0] + done * (ends[1] - ends[0])


def _truth(games: Games, seats: Bytes) -> Floats:
    truth = np.empty((len(games), CHOICES), np.float32)
    _kernels.lift_cups(games, seats, truth)
    return truth


def _forecast_by_size(layers: Any, seats: Floats, players: Bytes) -> tuple[Floats, Floats]:
    """Forecasts for a mix of tables, without the work of their empty seats."""
    chances, stakes = np.zeros(seats.shape[:2], np.float32), np.ones(seats.shape[:2], np.float32)
    for size in np.unique(players):
        rows = players == size
        chances[rows, :size], stakes[rows, :size] = forecast(layers, seats[rows, :size])
    return chances, stakes
