"""The loop of training: play a round at every table, then learn from it.

The player learns first, then the guard, and last the critic, which watches them both. The critic's
values between rounds are the player's rewards, so those learn all along.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dicewise._support.seeds import derive_seed
from dicewise.champion import Weights, load_weights, network_size
from dicewise.champion.batch import noted_games
from dicewise.champion.network import (
    Floats,
    Layers,
    equity,
    equity_shapes,
    inherited,
    round_value_shapes,
    thinker_shapes,
)
from dicewise.michigan import MICHIGAN, RULE_SETS
from dicewise.michigan.batch.compiled import Bytes, Flags, Games
from dicewise.michigan.batch.position import NOBODY, take
from dicewise.training import _kernels
from dicewise.training._guard._course import Courses, guard_of, new_courses, steps_done, study
from dicewise.training._learning import (
    Learner,
    Teach,
    fresh_layers,
    new_learner,
    teach_critic,
    teach_equity,
    teach_player,
    to_numpy,
)
from dicewise.training._lessons import critic_lessons, player_lessons
from dicewise.training._plan import Plan
from dicewise.training._selfplay import (
    Decisions,
    Policy,
    Rivals,
    against_first_seat,
    champion_policy,
    finished_policy,
    network_policy,
    odds_policy,
    play_round,
    sparring_partners,
    standings,
    win_rate,
)
from dicewise.training._tables import mixed_tables

# The share of moves replaced by random ones. The critic must value poor moves, so it sees more.
_PLAYER_SLIPS, _CRITIC_SLIPS = 0.015, 0.13
_CRITIC_RATE = (1e-3, 2e-5)
_AVERAGED = 0.04
"""The running mean looks back over this share of the updates so far."""


class Progress(NamedTuple):
    """All that changes in a run. It is a tree of arrays, so it is its own checkpoint."""

    games: Games
    player: Learner
    critic: Learner
    equity: Learner
    """The part of the critic that values a table between rounds."""
    rounds: int = 0
    steps: int = 0
    critic_steps: int = 0
    guard: Courses = ()

    @property
    def guard_steps(self) -> int:
        return steps_done(self.guard)


class Trainer:
    def __init__(self, plan: Plan, seed: int) -> None:
        self._plan, self._seed = plan, seed
        self._rival = None if plan.against is None else _rival(plan.against)
        self._start = start = None if plan.start is None else _named_weights(plan.start)
        rng = np.random.default_rng(derive_seed(seed, "layers"))
        shapes = thinker_shapes(plan.width, plan.blocks)
        player = start.player if start else fresh_layers(shapes, rng)
        between = start.critic if start else fresh_layers(equity_shapes(), rng)
        games = mixed_tables(plan.tables, seed)
        self._rivals = sparring_partners(plan.tables, plan.sparring, seed)
        if self._rival:
            self._rivals = against_first_seat(self._rival, plan.tables)
            games = noted_games(plan.tables, 2, 5, MICHIGAN, derive_seed(seed, "dice"))
        self.progress = Progress(
            games,
            new_learner(player),
            new_learner(self._first_critic(player)),
            new_learner({name: between[name] for name in equity_shapes()}),
            guard=new_courses(RULE_SETS[plan.guard_rules], seed) if plan.guard_steps else (),
        )

    @property
    def finished(self) -> bool:
        counts = "steps", "guard_steps", "critic_steps"
        return all(getattr(self.progress, name) >= getattr(self._plan, name) for name in counts)

    def advance(self) -> dict[str, float]:
        """Learn a little more. Return the mean losses."""
        now, plan = self.progress, self._plan
        rng = np.random.default_rng(derive_seed(self._seed, "round", now.rounds))
        if now.steps < plan.steps:
            return self._improve_player(now.steps / plan.steps, rng)
        if now.guard_steps < plan.guard_steps:
            self.progress = now._replace(guard=study(now.guard, plan.guard_steps))
            return {}
        return self._improve_critic(now.critic_steps / plan.critic_steps, rng)

    def _improve_player(self, done: float, rng: np.random.Generator) -> dict[str, float]:
        plan, player, steps = self._plan, self.progress.player, self.progress.steps
        rate, slips = _straight(plan.learning_rate, done), 0 if self._rival else _PLAYER_SLIPS
        entropy = plan.entropy[0] * (plan.entropy[1] / plan.entropy[0]) ** done
        policy = network_policy(to_numpy(player.layers))
        decisions, results = self._play(policy, self._rivals, slips, rate, rng)
        mine = self._rivals.seats[decisions.game, decisions.position["turn"]] == NOBODY
        lessons = player_lessons(decisions, results, mine, entropy, self._lesson_size, rng)
        player, losses = self._study(teach_player, player, lessons, rate, steps)
        self.progress = self.progress._replace(player=player, steps=steps + int(mine.sum()))
        return losses

    def _improve_critic(self, done: float, rng: np.random.Generator) -> dict[str, float]:
        critic, steps = self.progress.critic, self.progress.critic_steps
        if not steps:
            critic = new_learner(self._first_critic(to_numpy(self.progress.player.average)))
        rate = _straight(_CRITIC_RATE, done)
        decisions, results = self._play(self._finished_player, None, _CRITIC_SLIPS, rate, rng)
        lessons = critic_lessons(decisions, results, self._lesson_size, rng)
        critic, losses = self._study(teach_critic, critic, lessons, rate, steps)
        steps += len(decisions.game)
        self.progress = self.progress._replace(critic=critic, critic_steps=steps)
        return losses

    def _play(
        self,
        policy: Policy,
        rivals: Rivals | None,
        slips: float,
        rate: float,
        rng: np.random.Generator,
    ) -> tuple[Decisions, Floats]:
        """A round at every table, and each seat's result: the change in its equity, in stakes."""
        now = self.progress
        games = take(now.games, np.arange(len(now.games)))
        seats, layers = standings(games), to_numpy(now.equity.layers)
        decisions = play_round(games, policy, rivals, slips=slips, rng=rng)
        before, stakes = _equity_by_size(layers, seats, games["players"])
        after, _ = _equity_by_size(layers, standings(games), games["players"])
        weight = decisions.weight[: len(games)] * self._among_equals(rivals)
        blend = min(1.0, 1 / (_AVERAGED * (now.rounds + 1)))
        learner, _ = teach_equity(now.equity, rate, blend, (seats, after, weight))
        _kernels.deal_all(games)
        self.progress = now._replace(games=games, equity=learner, rounds=now.rounds + 1)
        return decisions, (after - before) / stakes

    def _study(
        self, teach: Teach, learner: Learner, lessons: Iterable[Any], rate: float, steps: int
    ) -> tuple[Learner, dict[str, float]]:
        blend = min(1.0, self._lesson_size / (_AVERAGED * steps + 1))
        marks = []
        for lesson in lessons:
            learner, losses = teach(learner, rate, blend, lesson)
            marks.append(losses)
        return learner, {name: float(np.mean([m[name] for m in marks])) for name in marks[0]}

    def weights(self) -> Weights:
        now, start = self.progress, self._start
        critic = to_numpy(now.equity.average)
        if now.critic_steps or (start and start.values_moves and not self._plan.steps):
            critic |= to_numpy(now.critic.average)
        guards = dict(start.guards if start and not self._rival else {})
        if guard := guard_of(now.guard):
            guards[self._plan.guard_rules] = guard
        return Weights(to_numpy(now.player.average), critic, guards)

    def win_rate(self) -> float:
        """The player's share of some heads-up games against its rival, or else against `odds`."""
        player = finished_policy(to_numpy(self.progress.player.average))
        seed = derive_seed(self._seed, "test", self.progress.rounds)
        return win_rate(player, self._rival or odds_policy, self._plan.tables // 4, seed)

    def _first_critic(self, player: Layers) -> Layers:
        """That of the starting weights, or else what the player knows of a round's value."""
        shapes = round_value_shapes(*network_size(player))
        if self._start and self._start.values_moves:
            return {name: self._start.critic[name] for name in shapes}
        return {name: inherited(player, name, shape) for name, shape in shapes.items()}

    def _among_equals(self, rivals: Rivals | None) -> Flags | bool:
        """Equity supposes that the players are equals, so it ignores the sparring tables."""
        return True if rivals is None or self._rival else rivals.seats[:, 1] == NOBODY

    @cached_property
    def _finished_player(self) -> Policy:
        return champion_policy(self.weights(), daring=0)

    @property
    def _lesson_size(self) -> int:
        return self._plan.tables // 4


def _named_weights(name: str) -> Weights:
    return load_weights(None if name == "champion" else name)


def _rival(name: str) -> Policy:
    return odds_policy if name == "odds" else champion_policy(_named_weights(name))


def _straight(ends: tuple[float, float], done: float) -> float:
    return ends[0] + done * (ends[1] - ends[0])


def _equity_by_size(layers: Layers, seats: Floats, players: Bytes) -> tuple[Floats, Floats]:
    """For a mix of tables, without the work of their empty seats."""
    chances, stakes = np.zeros(seats.shape[:2], np.float32), np.ones(seats.shape[:2], np.float32)
    for size in np.unique(players):
        rows = players == size
        chances[rows, :size], stakes[rows, :size] = equity(layers, seats[rows, :size])
    return chances, stakes
