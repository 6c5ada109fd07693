"""Trained networks and tables in a file: an .npz archive of plain arrays, with a format number."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from dicewise._support.archive import read_archive, write_archive
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise.champion.network import (
    Layers,
    Shapes,
    critic_shapes,
    heads_up_kind,
    network_shapes,
    with_option_inputs,
)
from dicewise.champion.tabular import TabularPolicy
from dicewise.michigan import MICHIGAN, RULE_SETS, Rules
from dicewise.michigan.batch.position import options_of

FORMAT = 3
SHIPPED = Path(__file__).with_name("champion.npz")

_WHAT = "weights from dicewise train"
_STORED = {name: f"guard-{name}" for name in RULE_SETS} | {MICHIGAN.name: "guard"}
"""What a file calls the heads-up policy of each rule set."""


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    player: Layers
    """Chooses moves."""
    critic: Layers
    """Values the table between rounds."""
    heads_up: Mapping[str, TabularPolicy] = field(default_factory=dict)
    """By the rule set that each was trained on. One has the larger say between two players."""
    exploiter: TabularPolicy | None = None
    """What was learned against one opponent. It adds to the logits of heads-up moves."""
    heads_up_by_kind: Mapping[int, TabularPolicy] = field(init=False)
    """By `heads_up_kind`. Where two sets are of one kind, the first one's policy serves."""

    def __post_init__(self) -> None:
        by_kind = {_kind_of(RULE_SETS[n]): own for n, own in reversed([*self.heads_up.items()])}
        object.__setattr__(self, "heads_up_by_kind", by_kind)

    def heads_up_for(self, rules: Rules) -> TabularPolicy | None:
        """The policy of a set that plays heads-up as these rules do, if there is one."""
        return self.heads_up_by_kind.get(_kind_of(rules))

    def save(self, path: StrPath) -> None:
        networks = {"player": self.player, "critic": self.critic}
        arrays: dict[str, Any] = {
            f"{network}/{name}": np.asarray(array, np.float32)
            for network, layers in networks.items()
            for name, array in layers.items()
        }
        parts = {_STORED[name]: policy for name, policy in self.heads_up.items()}
        parts |= {"exploiter": self.exploiter} if self.exploiter else {}
        for part, policy in parts.items():
            arrays |= {f"{part}/{name}": array for name, array in policy.to_arrays().items()}
        write_archive(path, FORMAT, arrays)


@lru_cache(maxsize=256)
def _kind_of(rules: Rules) -> int:
    return int(heads_up_kind(options_of(rules)))


def load_weights(path: StrPath | None = None) -> Weights:
    """The weights in a file, or by default the champion's own."""
    if path is None:
        return _shipped()
    parts: dict[str, Layers] = defaultdict(dict)
    for name, array in read_archive(path, FORMAT, _WHAT).items():
        part, _, own = name.partition("/")
        parts[part][own] = array
    player, critic = _migrated(parts)
    names = [name for name in (*_STORED.values(), "exploiter") if name in parts]
    tables = {name: TabularPolicy.from_arrays(parts[name]) for name in names}
    are_networks = _fits(player, _shapes_like(player)) and _fits(critic, critic_shapes())
    if not (are_networks and all(tables.values())):
        raise InputError(f"{path} does not hold {_WHAT}.")
    heads_up = {name: table for name, part in _STORED.items() if (table := tables.get(part))}
    return Weights(player, critic, heads_up, tables.get("exploiter"))


def _migrated(parts: Mapping[str, Layers]) -> tuple[Layers, Layers]:
    """The player and the critic of a file in any format, as they are today.

    Before format 3, neither sees the rules, and the critic is called the forecaster. A file may
    also hold the layers of a network that valued single moves, which nothing reads.
    """

    def widened(layers: Layers, shapes: Shapes) -> Layers:
        return {n: with_option_inputs(layers[n], shapes[n]) for n in layers if n in shapes}

    player, critic = parts["player"], parts["critic"] or parts["forecaster"]
    return widened(player, _shapes_like(player)), widened(critic, critic_shapes())


@cache
def _shipped() -> Weights:
    return load_weights(SHIPPED)


def _shapes_like(player: Layers) -> Shapes:
    """Those of a network with the same width and number of blocks."""
    blocks = sum(name.startswith("face") for name in player) - 1
    return network_shapes(np.size(player.get("tell0_bias", ())), blocks)


def _fits(layers: Layers, shapes: Shapes) -> bool:
    return {name: array.shape for name, array in layers.items()} == shapes and all(
        array.dtype == np.float32 and np.isfinite(array).all() for array in layers.values()
    )
