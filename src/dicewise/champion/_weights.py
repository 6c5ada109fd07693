"""Trained networks and tables in a file: an .npz archive of plain arrays, with a format number."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from dicewise._support.archive import read_archive, write_archive
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise.champion.guard._tables import Tables
from dicewise.champion.network._network import Layers, forecaster_shapes, thinker_shapes
from dicewise.michigan import MICHIGAN, RULE_SETS, Rules

FORMAT = 3
"""Format 2 has Michigan's guard alone, and format 1 has none."""
SHIPPED = Path(__file__).with_name("champion.npz")

_WHAT = "weights from dicewise train"
_GUARDS = {name: f"guard-{name}" for name in RULE_SETS} | {MICHIGAN.name: "guard"}


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    player: Layers
    """Chooses moves."""
    forecaster: Layers
    """Values the table between rounds."""
    judge: Layers
    """Values a view in mid-round, off turn. Empty if none was trained."""
    guards: Mapping[str, Tables] = field(default_factory=dict)
    """By the rule set that each was trained on. One has the larger say in heads-up moves."""
    exploiter: Tables | None = None
    """What was learned against one opponent. It adds to the logits of heads-up moves."""

    def guard_for(self, rules: Rules) -> Tables | None:
        """The guard of a set that plays heads-up as these rules do, or else Michigan's."""
        options = _heads_up(rules)
        alike = (g for name, g in self.guards.items() if _heads_up(RULE_SETS[name]) == options)
        return next(alike, self.guards.get(MICHIGAN.name))

    def save(self, path: StrPath) -> None:
        networks = {"player": self.player, "forecaster": self.forecaster, "judge": self.judge}
        arrays: dict[str, Any] = {
            f"{network}/{name}": np.asarray(array, np.float32)
            for network, layers in networks.items()
            for name, array in layers.items()
        }
        parts = {_GUARDS[name]: guard for name, guard in self.guards.items()}
        parts |= {"exploiter": self.exploiter} if self.exploiter else {}
        for part, tables in parts.items():
            arrays |= {f"{part}/{name}": array for name, array in tables.to_arrays().items()}
        write_archive(path, FORMAT if parts.keys() - {"guard"} else 1 + len(parts), arrays)


def _heads_up(rules: Rules) -> object:
    """The options that change a round between two."""
    exact = "never" if rules.exact == "calza" else rules.exact
    has_pass = rules.passing != "never"
    return rules.wild_ones, rules.ones_rank, rules.push, has_pass, exact, rules.penalty


def load_weights(path: StrPath | None = None) -> Weights:
    """The weights in a file, or by default the champion's own."""
    if path is None:
        return _shipped()
    parts: dict[str, Layers] = defaultdict(dict)
    for name, array in read_archive(path, FORMAT, _WHAT).items():
        part, _, own = name.partition("/")
        parts[part][own] = array
    player, forecaster, judge = parts["player"], parts["forecaster"], parts["judge"]
    tables = {
        p: Tables.from_arrays(parts[p]) for p in (*_GUARDS.values(), "exploiter") if p in parts
    }
    shapes = thinker_shapes(*network_size(player))
    extras_fit = (not judge or _fits(judge, shapes)) and all(tables.values())
    if not (_fits(player, shapes) and _fits(forecaster, forecaster_shapes()) and extras_fit):
        raise InputError(f"{path} does not hold {_WHAT}.")
    guards = {name: guard for name, part in _GUARDS.items() if (guard := tables.get(part))}
    return Weights(player, forecaster, judge, guards, tables.get("exploiter"))


@cache
def _shipped() -> Weights:
    return load_weights(SHIPPED)


def network_size(layers: Layers) -> tuple[int, int]:
    """A network's width, and its number of blocks."""
    return np.size(layers.get("tell0_bias", ())), sum(n.startswith("face") for n in layers) - 1


def _fits(layers: Layers, shapes: dict[str, tuple[int, ...]]) -> bool:
    return {name: array.shape for name, array in layers.items()} == shapes and all(
        array.dtype == np.float32 and np.isfinite(array).all() for array in layers.values()
    )
