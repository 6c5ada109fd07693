"""Trained networks in a file: a NumPy .npz archive of plain arrays, with a format number."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from dicewise._errors import InputError
from dicewise._files import StrPath
from dicewise.agents._archive import read_archive, write_archive
from dicewise.agents._neural._network import Layers, forecaster_shapes, thinker_shapes

FORMAT = 1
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

    def save(self, path: StrPath) -> None:
        networks = {"player": self.player, "forecaster": self.forecaster, "judge": self.judge}
        write_archive(
            path,
            FORMAT,
            {
                f"{network}/{name}": np.asarray(array, np.float32)
                for network, layers in networks.items()
                for name, array in layers.items()
            },
        )


def load_weights(path: StrPath | None = None) -> Weights:
    """The weights in a file, or by default the champion's own."""
    if path is None:
        return _shipped()
    arrays = read_archive(path, FORMAT, _WHAT)
    player, forecaster, judge = (
        {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
        for prefix in ("player/", "forecaster/", "judge/")
    )
    shapes = thinker_shapes(*network_size(player))
    judge_fits = not judge or _fits(judge, shapes)
    if not (_fits(player, shapes) and _fits(forecaster, forecaster_shapes()) and judge_fits):
        raise InputError(f"{path} does not hold {_WHAT}.")
    return Weights(player, forecaster, judge)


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
