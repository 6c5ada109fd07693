"""Trained networks and tables in a file: an .npz archive of plain arrays, with a format number."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from dicewise._support.archive import read_archive, write_archive
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise.champion.guard._tables import Tables
from dicewise.champion.network._network import Layers, forecaster_shapes, thinker_shapes

FORMAT = 2
"""Format 1 is the same, without a guard."""
SHIPPED = Path(__file__).with_name("champion.npz")

_WHAT = "weights from dicewise train"


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    player: Layers
    """Chooses moves."""
    forecaster: Layers
    """Values the table between rounds."""
    judge: Layers
    """Values a view in mid-round, off turn. Empty if none was trained."""
    guard: Tables | None = None
    """Has the larger say in heads-up moves."""

    def save(self, path: StrPath) -> None:
        networks = {"player": self.player, "forecaster": self.forecaster, "judge": self.judge}
        arrays = {
            f"{network}/{name}": np.asarray(array, np.float32)
            for network, layers in networks.items()
            for name, array in layers.items()
        }
        if self.guard:
            arrays |= {f"guard/{name}": array for name, array in self.guard.to_arrays().items()}
        write_archive(path, FORMAT if self.guard else 1, arrays)


def load_weights(path: StrPath | None = None) -> Weights:
    """The weights in a file, or by default the champion's own."""
    if path is None:
        return _shipped()
    arrays = read_archive(path, FORMAT, _WHAT)
    player, forecaster, judge, tables = (
        {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
        for prefix in ("player/", "forecaster/", "judge/", "guard/")
    )
    shapes = thinker_shapes(*network_size(player))
    guard = Tables.from_arrays(tables)
    extras_fit = (not judge or _fits(judge, shapes)) and (guard or not tables)
    if not (_fits(player, shapes) and _fits(forecaster, forecaster_shapes()) and extras_fit):
        raise InputError(f"{path} does not hold {_WHAT}.")
    return Weights(player, forecaster, judge, guard)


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
