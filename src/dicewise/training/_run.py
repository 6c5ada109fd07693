"""A training run in a folder: its checkpoint, its curves and its weights."""

import csv
import io
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dicewise._support.errors import InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath, check_writable, write_text
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise.michigan import RULE_SETS
from dicewise.training._plan import CurvePoint, Plan

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS = 25
_CHECKPOINT_SECONDS = 60
_TABLE_SPEED = 10
"""About so many of a heads-up policy's steps take as long as one of a network's."""


@dataclass(frozen=True, slots=True)
class TrainingRun:
    """A finished run. `weights` is the file to give to `ChampionAgent`."""

    plan: Plan
    seed: int
    weights: Path
    core_hours: float
    curves: tuple[CurvePoint, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"weights": str(self.weights)}

    def to_csv(self) -> str:
        text, names = io.StringIO(), [field.name for field in fields(CurvePoint)]
        writer = csv.DictWriter(text, names, lineterminator="\n")
        writer.writeheader()
        writer.writerows(map(asdict, self.curves))
        return text.getvalue()

    def chart(self) -> "Figure":
        from dicewise._support.figures import drawing

        titles = {
            "win_rate": "Share of games won against odds",
            "entropy": "Entropy of the policy (nats)",
            "value_loss": "Value loss",
            "belief_loss": "Belief loss",
        }
        steps = [point.steps / 1e6 for point in self.curves]
        with drawing(width=9, height=6) as figure:
            for place, (name, title) in enumerate(titles.items(), 1):
                axes = figure.add_subplot(2, 2, place, title=title, xlabel="Steps (millions)")
                axes.plot(steps, [getattr(point, name) for point in self.curves], marker=".")
                axes.grid()
        return figure

    def __str__(self) -> str:
        lines = [f"Trained with seed {self.seed} in {self.core_hours:.3f} core-hours."]
        if self.curves:
            steps, won = self.curves[-1].steps, self.curves[-1].win_rate
            lines.append(f"After {steps:,} steps it wins about {won:.0%} heads-up against odds.")
        return "\n".join([*lines, f"To play it, name the agent champion:{self.weights}"])


def train(
    folder: StrPath,
    plan: Plan | None = None,
    *,
    seed: int | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> TrainingRun:
    """Train a player, and keep its checkpoint, weights and curves in `folder`.

    If the folder holds an unfinished run of the same plan, it resumes, and ends on the weights
    that it would have reached unbroken. `progress` is called with the steps done and the total.
    """
    require_extra("train", "jax", "optax")
    from dicewise._support.figures import save_figure
    from dicewise.champion import Weights, load_weights
    from dicewise.champion.tabular import SelfPlay
    from dicewise.training._checkpoint import (
        Learner,
        Run,
        read_checkpoint,
        restore,
        write_checkpoint,
    )
    from dicewise.training._ppo import PPO
    from dicewise.training._selfplay import champion_policy, odds_policy, win_rate

    plan, folder, began = plan or Plan(), Path(folder), time.process_time()
    checkpoint, rules = folder / "checkpoint.npz", RULE_SETS[plan.guard_rules]
    run, stored = Run(asdict(plan), draw_seed() if seed is None else seed), None
    if checkpoint.exists():
        run, stored = read_checkpoint(checkpoint, run.settings, seed)
    start, table = None, None
    if plan.start is not None:
        start = load_weights(None if plan.start == "champion" else plan.start)
    if plan.guard_steps:
        table = SelfPlay(rules, plan.guard_steps, derive_seed(run.seed, "guard"))
    ppo = PPO(plan, run.seed, start)
    learners: list[Learner] = [ppo, table] if table else [ppo]
    if stored:
        restore(checkpoint, stored, *learners)
    _prepare(folder)

    def weights() -> Weights:
        heads_up = dict(start.heads_up if start else {})
        if table and (policy := table.policy()):
            heads_up[rules.name] = policy
        return replace(ppo.weights(), heads_up=heads_up)

    def save() -> TrainingRun:
        seconds = run.seconds + time.process_time() - began
        write_checkpoint(checkpoint, replace(run, seconds=seconds), *learners)
        so_far = TrainingRun(
            plan, run.seed, folder / "weights.npz", seconds / 3600, tuple(run.curves)
        )
        weights().save(so_far.weights)
        write_text(folder / "curves.csv", so_far.to_csv())
        return so_far

    def work() -> Iterator[int]:
        """The player learns, then the heads-up policy, then the critic. Yields the steps done."""
        while (before := ppo.state.steps) < plan.steps:
            losses, now = ppo.improve_player(), ppo.state
            if now.steps * _POINTS // plan.steps > before * _POINTS // plan.steps:
                dice = derive_seed(run.seed, "test", now.rounds)
                won = win_rate(champion_policy(ppo.weights()), odds_policy, plan.tables // 4, dice)
                run.curves.append(CurvePoint(now.steps, won, **losses))
            yield min(now.steps, plan.steps)
        while table and table.steps < plan.guard_steps:
            table.advance()
            yield plan.steps + min(table.steps, plan.guard_steps) // _TABLE_SPEED
        finished = champion_policy(weights(), daring=0)
        while ppo.state.critic_steps < plan.critic_steps:
            ppo.improve_critic(finished)
            yield total - max(plan.critic_steps - ppo.state.critic_steps, 0)

    total = plan.steps + plan.guard_steps // _TABLE_SPEED + plan.critic_steps
    # A heads-up policy makes the checkpoint large, and slow to write.
    saved, interval = time.monotonic(), _CHECKPOINT_SECONDS * (5 if table else 1)
    for done in work():
        if time.monotonic() - saved >= interval:
            save()
            saved = time.monotonic()
        if progress:
            progress(done, total)
    finished = save()
    save_figure(finished.chart(), folder / "curves.png")
    return finished


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"Cannot train in {folder}: it is a file, not a folder.") from None
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    if (folder / "weights.npz").exists() and not (folder / "checkpoint.npz").exists():
        raise InputError(f"{folder} already holds weights, which this would replace. Name another.")
    for name in ("checkpoint.npz", "weights.npz", "curves.csv", "curves.png"):
        check_writable(folder / name)
