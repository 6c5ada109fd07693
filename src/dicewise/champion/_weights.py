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
from dicewise.champion.guard._tables import Tables
from dicewise.champion.network._critic import equity_shapes, inherited, round_value_shapes
from dicewise.champion.network._network import Layers, Shapes, thinker_shapes
from dicewise.michigan import MICHIGAN, RULE_SETS, Rules
from dicewise.michigan.batch.position import CALZA, NO_EXACT, NO_PASS, options_of

FORMAT = 3
"""Before it, no network sees the rules, and the critic is two networks that see no other cup: the
`forecaster` and the `judge`. Format 2 has Michigan's guard alone, and format 1 has none."""
SHIPPED = Path(__file__).with_name("champion.npz")

_WHAT = "weights from dicewise train"
_GUARDS = {name: f"guard-{name}" for name in RULE_SETS} | {MICHIGAN.name: "guard"}


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    player: Layers
    """Chooses moves."""
    critic: Layers
    """Values the table between rounds and, if it was trained for that, any move."""
    guards: Mapping[str, Tables] = field(default_factory=dict)
    """By the rule set that each was trained on. One has the larger say in heads-up moves."""
    exploiter: Tables | None = None
    """What was learned against one opponent. It adds to the logits of heads-up moves."""
    guards_by_kind: Mapping[int, Tables] = field(init=False)
    """By `heads_up_kind`. Where two sets are of one kind, the first one's guard serves."""

    def __post_init__(self) -> None:
        guards = reversed([*self.guards.items()])
        object.__setattr__(self, "guards_by_kind", {kind_of(RULE_SETS[n]): g for n, g in guards})

    @property
    def values_moves(self) -> bool:
        return "value" in self.critic

    def guard_for(self, rules: Rules) -> Tables | None:
        """The guard of a set that plays heads-up as these rules do, if there is one."""
        return self.guards_by_kind.get(kind_of(rules))

    def save(self, path: StrPath) -> None:
        networks = {"player": self.player, "critic": self.critic}
        arrays: dict[str, Any] = {
            f"{network}/{name}": np.asarray(array, np.float32)
            for network, layers in networks.items()
            for name, array in layers.items()
        }
        parts = {_GUARDS[name]: guard for name, guard in self.guards.items()}
        parts |= {"exploiter": self.exploiter} if self.exploiter else {}
        for part, tables in parts.items():
            arrays |= {f"{part}/{name}": array for name, array in tables.to_arrays().items()}
        write_archive(path, FORMAT, arrays)


def heads_up_kind(options: Any) -> Any:
    """A number for the options that change a round between two: of one game, or of an array."""
    exact = np.where(options["exact"] == CALZA, NO_EXACT, options["exact"])
    whole = "wild_ones", "ones_rank", "open_on_ones", "push", "penalty"
    kinds = np.array([*(options[o] for o in whole), options["passing"] == NO_PASS, exact], np.int64)
    return 4 ** np.arange(len(kinds)) @ kinds


@lru_cache(maxsize=256)
def kind_of(rules: Rules) -> int:
    return int(heads_up_kind(options_of(rules)))


def load_weights(path: StrPath | None = None) -> Weights:
    """The weights in a file, or by default the champion's own."""
    if path is None:
        return _shipped()
    parts: dict[str, Layers] = defaultdict(dict)
    for name, array in read_archive(path, FORMAT, _WHAT).items():
        part, _, own = name.partition("/")
        parts[part][own] = array
    shapes, critic = thinker_shapes(*network_size(parts["player"])), parts["critic"]
    critic_shapes = equity_shapes()
    if "value" in critic or parts["judge"]:
        critic_shapes |= round_value_shapes(*network_size(parts["player"]))
    try:
        player = _inherit(parts["player"], shapes)
        critic = critic or _inherit(parts["forecaster"] | parts["judge"], critic_shapes)
    except (KeyError, IndexError):
        player = {}
    tables = {
        p: Tables.from_arrays(parts[p]) for p in (*_GUARDS.values(), "exploiter") if p in parts
    }
    if not (_fits(player, shapes) and _fits(critic, critic_shapes) and all(tables.values())):
        raise InputError(f"{path} does not hold {_WHAT}.")
    guards = {name: guard for name, part in _GUARDS.items() if (guard := tables.get(part))}
    return Weights(player, critic, guards, tables.get("exploiter"))


def _inherit(older: Layers, shapes: Shapes) -> Layers:
    return {name: inherited(older, name, shape) for name, shape in shapes.items()}


@cache
def _shipped() -> Weights:
    return load_weights(SHIPPED)


def network_size(layers: Layers) -> tuple[int, int]:
    """A network's width, and its number of blocks."""
    return np.size(layers.get("tell0_bias", ())), sum(n.startswith("face") for n in layers) - 1


def _fits(layers: Layers, shapes: Shapes) -> bool:
    return {name: array.shape for name, array in layers.items()} == shapes and all(
        array.dtype == np.float32 and np.isfinite(array).all() for array in layers.values()
    )
