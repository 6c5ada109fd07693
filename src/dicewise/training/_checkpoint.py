"""All that `train` or `exploit` needs in order to resume, as plain arrays and JSON in one file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from dicewise._support.archive import Arrays, damaged, read_archive, write_archive
from dicewise._support.errors import InputError
from dicewise._support.watched_files import Files
from dicewise.training._migrations import migrated_arrays, migrated_run
from dicewise.training._plan import CurvePoint

FORMAT = 4
_WHAT = "a checkpoint from dicewise train or exploit"


class Learner(Protocol):
    def arrays(self) -> Arrays:
        """All that it has learned, by name."""

    def restore(self, stored: Arrays) -> None:
        """Take up arrays of those names and shapes. It may raise `ValueError`."""


@dataclass(slots=True)
class Run:
    """What was asked for, and how far it has come."""

    settings: dict[str, Any]
    seed: int
    steps: int = 0
    seconds: float = 0
    curves: list[CurvePoint] = field(default_factory=list)
    opened: dict[str, str | None] = field(default_factory=dict)
    """The files that an exploiter's opponent has opened, as `Files.news` gives them."""


def write_checkpoint(path: Path, run: Run, *learners: Learner) -> None:
    write_archive(path, FORMAT, _arrays(learners) | {"run": np.array(json.dumps(asdict(run)))})


def read_checkpoint(
    path: Path, settings: dict[str, Any], seed: int | None, files: Files | None = None
) -> tuple[Run, Arrays]:
    """That of a run with these settings, and this seed if one is given. `files` are its agent's."""
    arrays, asked = read_archive(path, FORMAT, _WHAT), json.loads(json.dumps(settings))
    try:
        fields = json.loads(str(arrays["run"])) if "run" in arrays else migrated_run(arrays, files)
        run = Run(**fields | {"curves": [CurvePoint(**own) for own in fields.get("curves", ())]})
        stored = run.settings | {"seed": int(run.seed)}
        named, opened = list(run.settings.get("files", ())), dict(run.opened)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise damaged(path, _WHAT) from None
    if stored.get("against"):
        raise InputError(
            f"{path} is from `train --against`, which `dicewise exploit` has replaced. "
            "The weights.npz beside it still plays, and --start goes on from it."
        )
    if files and stored.get("agent") == asked["agent"]:
        edited = (f"{f[0]} has changed since" for f in asked["files"] if f not in named)
        if change := next(edited, None) or files.changed_since(opened, is_complete=bool(opened)):
            raise InputError(
                f"{path} holds an unfinished run, and {change}. "
                "Put that back to resume it, or delete the checkpoint."
            )
    for name, value in (asked | {"seed": run.seed if seed is None else seed}).items():
        if (was := stored.get(name)) != value:
            other = f"{name.replace('_', ' ')} {was}, not {value}"
            raise InputError(
                f"{path} holds a run with {'other rules' if name == 'rules' else other}. "
                "Give the same settings to resume it, or save this run elsewhere."
            )
    return run, arrays


def restore(path: Path, stored: Arrays, *learners: Learner) -> None:
    """Give learners that have not begun what `read_checkpoint` found."""
    fresh = _arrays(learners)
    try:
        stored = stored if "run" in stored else migrated_arrays(stored, fresh)
        if any((stored[n].shape, stored[n].dtype) != (a.shape, a.dtype) for n, a in fresh.items()):
            raise damaged(path, _WHAT)
        for learner in learners:
            learner.restore(stored)
    except (KeyError, TypeError, ValueError):
        raise damaged(path, _WHAT) from None


def _arrays(learners: tuple[Learner, ...]) -> dict[str, Any]:
    return {name: array for learner in learners for name, array in learner.arrays().items()}
