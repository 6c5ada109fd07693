"""All that a run needs in order to resume, as plain arrays and JSON in one file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np

from dicewise._support.archive import Arrays, damaged, read_archive, write_archive
from dicewise._support.errors import InputError
from dicewise.champion.network import NOTED, inherited
from dicewise.michigan import MICHIGAN
from dicewise.michigan.batch.compiled import Games
from dicewise.michigan.batch.position import options_of
from dicewise.training._mark import Mark
from dicewise.training._plan import Plan
from dicewise.training._trainer import Progress

FORMAT = 3
"""Format 2 numbers its arrays, and has a judge, shaped as the player, in place of the critic. Its
games' only options are `pass_again` and `special_rounds`."""
_FORMAT_2_FIELDS = "pass_again", "special_rounds", "special", "notes"

_WHAT = "a checkpoint from dicewise train"


class Diary(NamedTuple):
    seed: int
    core_hours: float
    curves: list[Mark]


def write_checkpoint(path: Path, plan: Plan, diary: Diary, progress: Progress) -> None:
    notes = diary._asdict() | {"plan": asdict(plan), "curves": list(map(asdict, diary.curves))}
    arrays = {name: np.asarray(leaf) for name, leaf in _by_name(progress).items()}
    write_archive(path, FORMAT, arrays | {"notes": np.array(json.dumps(notes))})


def read_checkpoint(path: Path, plan: Plan, seed: int | None) -> tuple[Diary, Arrays]:
    """The checkpoint of a run with this plan, and with this seed if one is given."""
    arrays = read_archive(path, FORMAT, _WHAT)
    try:
        notes = json.loads(str(arrays["notes"]))
        curves = [Mark(**mark) for mark in notes["curves"]]
        diary = Diary(int(notes["seed"]), float(notes["core_hours"]), curves)
        older = {"guard_rules": MICHIGAN.name, "critic_steps": notes["plan"].get("judge_steps")}
        stored = older | notes["plan"] | {"seed": diary.seed}
    except (AttributeError, KeyError, TypeError, ValueError):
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
    leaves = _by_name(fresh)
    if "0" in arrays:
        try:
            arrays = _named(arrays, fresh)
        except (KeyError, IndexError):
            raise damaged(path, _WHAT) from None
    restored = []
    for name, leaf in leaves.items():
        array, like = arrays.get(name), np.asarray(leaf)
        if array is None or (array.shape, array.dtype) != (like.shape, like.dtype):
            raise damaged(path, _WHAT)
        restored.append(int(array) if isinstance(leaf, int) else array.view(like.dtype))
    progress: Progress = jax.tree.unflatten(jax.tree.structure(fresh), restored)
    return progress


def _by_name(progress: Progress) -> dict[str, Any]:
    leaves = jax.tree.leaves_with_path(progress)
    return {jax.tree_util.keystr(path, simple=True, separator="/"): leaf for path, leaf in leaves}


def _named(numbered: Arrays, fresh: Progress) -> Arrays:
    """The arrays of format 2, as this format has them."""
    names = _by_name(fresh._replace(critic=fresh.player))
    older = {name: numbered[str(number)] for number, name in enumerate(names)}
    arrays = {n: inherited(older, n, np.shape(leaf)) for n, leaf in _by_name(fresh).items()}
    return {n: _from_format_2(a) if n.endswith("games") else a for n, a in arrays.items()}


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
