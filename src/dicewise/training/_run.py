"""A training run in a folder: its checkpoint, its curves and its weights."""

import csv
import io
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dicewise._errors import InputError, require_extra
from dicewise._files import StrPath, check_writable, write_text
from dicewise._seeds import draw_seed
from dicewise.training._plan import Plan

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from dicewise.training._checkpoint import Diary
    from dicewise.training._trainer import Trainer

_MARKS = 25
_CHECKPOINT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Mark:
    """A point on the curves."""

    steps: int
    win_rate: float
    """Heads-up against the plan's opponent or, in self-play, against `odds`."""
    entropy: float
    value_loss: float
    belief_loss: float


@dataclass(frozen=True, slots=True)
class DuelMark:
    """A point on the curves of the heads-up networks."""

    network: str
    """`guard` or `hunter`."""
    steps: int
    win_rate: float
    worth_error: float
    """The mean square of the error in its estimate of a move's worth."""


@dataclass(frozen=True, slots=True)
class Run:
    """A finished run. `weights` is the file to give to `ChampionAgent`."""

    plan: Plan
    seed: int
    weights: Path
    core_hours: float
    curves: tuple[Mark, ...]
    duel_curves: tuple[DuelMark, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"weights": str(self.weights)}

    def to_csv(self) -> str:
        return _csv(Mark, self.curves)

    def chart(self) -> "Figure":
        from dicewise._figures import drawing, plain_label

        wins = f"Share of games won against {plain_label(self.plan.against or 'odds')}"
        lines: dict[str, Sequence[Mark | DuelMark]] = {"player": self.curves}
        for network in "guard", "hunter":
            lines[network] = [mark for mark in self.duel_curves if mark.network == network]
        titles = {
            "win_rate": wins,
            "entropy": "Entropy of the policy (nats)",
            "value_loss": "Value loss",
            "belief_loss": "Belief loss",
        }
        duel_titles = {"win_rate": wins, "worth_error": "Squared error of the worths"}
        panels = [
            *(
                (["player"], *panel)
                for panel in titles.items()
                if self.curves or not self.duel_curves
            ),
            *((["guard", "hunter"], *panel) for panel in duel_titles.items() if self.duel_curves),
        ]
        with drawing(width=9, height=1.5 * len(panels)) as figure:
            for place, (networks, name, title) in enumerate(panels, 1):
                axes = figure.add_subplot(len(panels) // 2, 2, place)
                axes.set(title=title, xlabel="Steps (millions)")
                for network in networks:
                    steps = [mark.steps / 1e6 for mark in lines[network]]
                    values = [getattr(mark, name) for mark in lines[network]]
                    axes.plot(steps, values, marker=".", label=network)
                if len(networks) > 1:
                    axes.legend()
                axes.grid()
        return figure

    def __str__(self) -> str:
        lines = [f"Trained with seed {self.seed} in {self.core_hours:.3f} core-hours."]
        last: dict[str, Mark | DuelMark] = {"it": self.curves[-1]} if self.curves else {}
        last |= {f"the {mark.network}": mark for mark in self.duel_curves}
        lines += [
            f"After {mark.steps:,} steps {who} wins about {mark.win_rate:.0%} heads-up against "
            f"{self.plan.against or 'odds'}."
            for who, mark in last.items()
        ]
        return "\n".join([*lines, f"To play it, name the agent champion:{self.weights}"])


def _csv(kind: type[Mark | DuelMark], marks: Sequence[Mark | DuelMark]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, [field.name for field in fields(kind)], lineterminator="\n")
    writer.writeheader()
    writer.writerows(map(asdict, marks))
    return text.getvalue()


def train(
    folder: StrPath,
    plan: Plan | None = None,
    *,
    seed: int | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> Run:
    """Train a player, and keep its checkpoint, weights and curves in `folder`.

    If the folder holds an unfinished run of the same plan, it resumes, and ends on the weights
    that it would have reached unbroken. `progress` is called with the steps done and the total.
    """
    require_extra("train", "jax", "optax")
    from dicewise._figures import save_figure
    from dicewise.training._checkpoint import Diary, read_checkpoint, restore, write_checkpoint
    from dicewise.training._trainer import Trainer

    plan, folder, began = plan or Plan(), Path(folder), time.process_time()
    checkpoint = folder / "checkpoint.npz"
    diary, arrays = Diary(draw_seed() if seed is None else seed, 0.0, [], []), None
    if checkpoint.exists():
        diary, arrays = read_checkpoint(checkpoint, plan, seed)
    trainer = Trainer(plan, diary.seed)
    if arrays is not None:
        trainer.progress = restore(trainer.progress, arrays, checkpoint)
    _prepare(folder)

    def save() -> Run:
        hours = diary.core_hours + (time.process_time() - began) / 3600
        write_checkpoint(checkpoint, plan, diary._replace(core_hours=hours), trainer.progress)
        curves = tuple(diary.curves), tuple(diary.duel_curves)
        run = Run(plan, diary.seed, folder / "weights.npz", hours, *curves)
        trainer.weights().save(run.weights)
        write_text(folder / "curves.csv", run.to_csv())
        if plan.duel_steps:
            write_text(folder / "duel-curves.csv", _csv(DuelMark, run.duel_curves))
        return run

    saved = time.monotonic()
    while not trainer.finished:
        _advance(trainer, plan, diary)
        if time.monotonic() - saved >= _CHECKPOINT_SECONDS:
            save()
            saved = time.monotonic()
        if progress:
            progress(*trainer.steps_done())
    run = save()
    save_figure(run.chart(), folder / "curves.png")
    return run


def _advance(trainer: "Trainer", plan: Plan, diary: "Diary") -> None:
    """Train a little, and mark the curves if it is time to."""

    def is_time(before: int, now: int, total: int) -> bool:
        return now > before and now * _MARKS // total > before * _MARKS // total

    before = trainer.progress
    if not trainer.duelling:
        losses, steps = trainer.advance(), trainer.progress.schooling.steps
        if is_time(before.schooling.steps, steps, plan.steps):
            diary.curves.append(Mark(steps, trainer.win_rate(), **losses))
        return
    error, duel = trainer.advance_duel(), trainer.progress.duel
    assert before.duel is not None
    assert duel is not None
    if is_time(before.duel.steps, duel.steps, plan.duel_steps) or trainer.finished:
        network = "hunter" if duel.hunter.lessons else "guard"
        diary.duel_curves.append(DuelMark(network, duel.steps, trainer.win_rate(), error))


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"Cannot train in {folder}: it is a file, not a folder.") from None
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    if (folder / "weights.npz").exists() and not (folder / "checkpoint.npz").exists():
        raise InputError(f"{folder} already holds weights, which this would replace. Name another.")
    for name in ("checkpoint.npz", "weights.npz", "curves.csv", "duel-curves.csv", "curves.png"):
        check_writable(folder / name)
