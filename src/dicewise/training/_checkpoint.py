"""All that a run needs in order to resume, as plain arrays and JSON in one file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import jax
import numpy as np

from dicewise._support.archive import Arrays, damaged, read_archive, write_archive
from dicewise._support.errors import InputError
from dicewise.champion.network import NOTED
from dicewise.michigan import MICHIGAN
from dicewise.michigan.batch.compiled import Games
from dicewise.michigan.batch.position import options_of
from dicewise.training._mark import Mark
from dicewise.training._plan import Plan
from dicewise.training._trainer import Progress

FORMAT = 3
"""In format 2, a game's only options are `pass_again` and `special_rounds`."""
_FORMAT_2_FIELDS = "pass_again", "special_rounds", "special", "notes"

_WHAT = "a checkpoint from dicewise train"


class Diary(NamedTuple):
    seed: int
    core_hours: float
    curves: list[Mark]


def write_checkpoint(path: Path, plan: Plan, diary: Diary, progress: Progress) -> None:
    notes = diary._asdict() | {"plan": asdict(plan), "curves": list(map(asdict, diary.curves))}
    arrays = {str(n): np.asarray(leaf) for n, leaf in enumerate(jax.tree.leaves(progress))}
    write_archive(path, FORMAT, arrays | {"notes": np.array(json.dumps(notes))})


def read_checkpoint(path: Path, plan: Plan, seed: int | None) -> tuple[Diary, Arrays]:
    """The checkpoint of a run with this plan, and with this seed if one is given."""
    arrays = read_archive(path, FORMAT, _WHAT)
    try:
        notes = json.loads(str(arrays["notes"]))
        curves = [Mark(**mark) for mark in notes["curves"]]
        diary = Diary(int(notes["seed"]), float(notes["core_hours"]), curves)
        stored = {"guard_rules": MICHIGAN.name} | notes["plan"] | {"seed": diary.seed}
    except (KeyError, TypeError, ValueError):
        raise damaged(path, _WHAT) from None
    asked = asdict(plan) | {"seed": diary.seed if seed is None else seed}
    for name, value in json.loads(json.dumps(asked)).items():
        if stored.get(name) != value:
            raise InputError(
                f"{path.parent} holds a run with {name.replace('_', ' ')} {stored.get(name)}, "
                f"not {value}. Give the same settings to resume it, or name another folder."
            )
    return diary, arrays


def restore(fresh: Progress, arrays: Arrays, path: Path) -> Progress:
    """Stored arrays, in the shape of a run that has not begun."""
    leaves, shape = jax.tree.flatten(fresh)
    restored = []
    for number, leaf in enumerate(leaves):
        array, like = arrays.get(str(number)), np.asarray(leaf)
        if array is not None and like.dtype == NOTED:
            array = _from_format_2(array)
        if array is None or (array.shape, array.dtype) != (like.shape, like.dtype):
            raise damaged(path, _WHAT)
        restored.append(int(array) if isinstance(leaf, int) else array.view(like.dtype))
    progress: Progress = jax.tree.unflatten(shape, restored)
    return progress


def _from_format_2(games: Games) -> Games:
    """Anything that is not a game of that format stays as it is."""
    names = set(games.dtype.names or ())
    if not names.issuperset(_FORMAT_2_FIELDS) or games["notes"].shape[1:] != NOTED["notes"].shape:
        return games
    newer = np.zeros(len(games), NOTED)
    for field, choice in options_of(MICHIGAN).items():
        newer[field] = choice
    for name in names & set(NOTED.names or ()):
        newer[name] = games[name]
    newer["passing"], newer["last_die"] = games["pass_again"], games["special_rounds"]
    newer["wild"] = games["special"] == 0
    return newer
