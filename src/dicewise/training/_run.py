"""A training run in a folder: its checkpoint, its curves and its weights."""

import csv
import io
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dicewise._support.errors import InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath, check_writable, write_text
from dicewise._support.seeds import draw_seed
from dicewise.training._mark import Mark
from dicewise.training._plan import Plan

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKS = 25
_CHECKPOINT_SECONDS = 60
_GUARD_SPEED = 10
"""About so many of the guard's steps take as long as one of a network's, and so count as one."""


@dataclass(frozen=True, slots=True)
class TrainingRun:
    """A finished run. `weights` is the file to give to `ChampionAgent`."""

    plan: Plan
    seed: int
    weights: Path
    core_hours: float
    curves: tuple[Mark, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"weights": str(self.weights)}

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, [field.name for field in fields(Mark)], lineterminator="\n")
        writer.writeheader()
        writer.writerows(map(asdict, self.curves))
        return text.getvalue()

    def chart(self) -> "Figure":
        from dicewise._support.figures import drawing, plain_label

        titles = {
            "win_rate": f"Share of games won against {plain_label(self.plan.against or 'odds')}",
            "entropy": "Entropy of the policy (nats)",
            "value_loss": "Value loss",
            "belief_loss": "Belief loss",
        }
        steps = [mark.steps / 1e6 for mark in self.curves]
        with drawing(width=9, height=6) as figure:
            for place, (name, title) in enumerate(titles.items(), 1):
                axes = figure.add_subplot(2, 2, place, title=title, xlabel="Steps (millions)")
                axes.plot(steps, [getattr(mark, name) for mark in self.curves], marker=".")
                axes.grid()
        return figure

    def __str__(self) -> str:
        lines = [f"Trained with seed {self.seed} in {self.core_hours:.3f} core-hours."]
        if self.curves:
            last, rival = self.curves[-1], self.plan.against or "odds"
            lines += [f"After {last.steps:,} steps it wins about {last.win_rate:.0%} "
                      f"heads-up against {rival}."]  # fmt: skip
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
    from dicewise.training._checkpoint import Diary, read_checkpoint, restore, write_checkpoint
    from dicewise.training._trainer import Trainer

    plan, folder, began = plan or Plan(), Path(folder), time.process_time()
    checkpoint = folder / "checkpoint.npz"
    diary, arrays = Diary(draw_seed() if seed is None else seed, 0.0, []), None
    if checkpoint.exists():
        diary, arrays = read_checkpoint(checkpoint, plan, seed)
    trainer = Trainer(plan, diary.seed)
    if arrays is not None:
        trainer.progress = restore(trainer.progress, arrays, checkpoint)
    _prepare(folder)

    def save() -> TrainingRun:
        hours = diary.core_hours + (time.process_time() - began) / 3600
        write_checkpoint(checkpoint, plan, diary._replace(core_hours=hours), trainer.progress)
        run = TrainingRun(plan, diary.seed, folder / "weights.npz", hours, tuple(diary.curves))
        trainer.weights().save(run.weights)
        write_text(folder / "curves.csv", run.to_csv())
        return run

    # A guard makes the checkpoint large, and slow to write.
    saved, interval = time.monotonic(), _CHECKPOINT_SECONDS * (5 if plan.guard_steps else 1)
    while not trainer.finished:
        before = trainer.progress.steps
        losses = trainer.advance()
        now = trainer.progress
        if now.steps > before and now.steps * _MARKS // plan.steps > before * _MARKS // plan.steps:
            diary.curves.append(Mark(now.steps, trainer.win_rate(), **losses))
        if time.monotonic() - saved >= interval:
            save()
            saved = time.monotonic()
        if progress:
            done = min(now.steps, plan.steps) + min(now.critic_steps, plan.critic_steps)
            done += min(now.guard_steps, plan.guard_steps) // _GUARD_SPEED
            progress(done, plan.steps + plan.critic_steps + plan.guard_steps // _GUARD_SPEED)
    run = save()
    save_figure(run.chart(), folder / "curves.png")
    return run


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
