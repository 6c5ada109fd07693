"""The kinds of player, how common each is taken to be, and the file of their fitted numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise._support.archive import read_archive, write_archive
from dicewise._support.files import StrPath
from dicewise.champion.opponents._imitation import NETWORK
from dicewise.champion.opponents._plain import manners_of
from dicewise.michigan import Floats

SHIPPED = Path(__file__).with_name("opponents.npz")
_FORMAT = 1

MANNERS = {"strict": 0.13, "stubborn": 0.12, "casual": 0.28, "bold": 0.22, "random": 0.03}
"""Each plain manner, and its share of strangers. The rest are champions."""
_BLUFF_RATES = {0.0: 0.4, 0.2: 0.38, 0.5: 0.22}
"""The share of its bids that a kind makes as bluffs, and the share of each manner that does so."""
_LAPSE = 0.04
"""Every kind makes this share of its moves casually, so that no move rules a kind out."""

_PLAIN = [(manner, rate) for manner in MANNERS for rate in _BLUFF_RATES]
CHAMPION, PERFECT = len(_PLAIN), len(_PLAIN) + 1
"""These kinds follow the plain ones. They differ only in a solved round."""
CHAMPIONS_WAY = 2 * len(MANNERS)


def _ways() -> Floats:
    def plainly(manner: str, rate: float) -> Floats:
        shares, straight = np.zeros(CHAMPIONS_WAY + 1), 2 * list(MANNERS).index(manner)
        shares[straight : straight + 2] = 1 - rate, rate
        return shares

    plain = [
        (1 - _LAPSE) * plainly(m, rate) + _LAPSE * plainly("casual", rate) for m, rate in _PLAIN
    ]
    champion = _LAPSE * plainly("casual", 0.2)
    champion[CHAMPIONS_WAY] = 1 - _LAPSE
    return np.array([*plain, champion, champion])


WAYS = _ways()
"""At [kind, way], the share of its moves that a kind makes in that way."""


def _priors() -> dict[str, Floats]:
    shares = np.array([*(MANNERS[m] * _BLUFF_RATES[rate] for m, rate in _PLAIN), 0, 0])
    is_honest = [*(rate == 0 and manner != "random" for manner, rate in _PLAIN), False, False]
    is_bluffer = [*(rate == max(_BLUFF_RATES) for _, rate in _PLAIN), False, False]
    only = np.eye(len(WAYS))
    priors = {
        "unknown": shares + (1 - shares.sum()) * only[CHAMPION],
        "honest": shares * is_honest,
        "bluffer": shares * is_bluffer,
        "champion": only[CHAMPION],
        "perfect": only[PERFECT],
    }
    return {name: prior / prior.sum() for name, prior in priors.items()}


PRIORS = _priors()
"""For each name that a user may give an opponent, the chance of each kind before any move."""


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    manners: NDArray[Any]
    """A row of `MANNER` for each way but the champion's."""
    network: NDArray[Any]
    """One row of `NETWORK`."""


def write_model(path: StrPath, leanings: Sequence[Floats], layers: Mapping[str, Any]) -> None:
    """From each manner's leanings, and the imitation's layers."""
    network = {name: np.asarray(layers[name], np.float32) for name in NETWORK.names or ()}
    write_archive(path, _FORMAT, {"leanings": np.array(leanings), **network})


def read_model(path: StrPath) -> Model:
    arrays, network = read_archive(path, _FORMAT, "an opponent model"), np.zeros(1, NETWORK)
    for name in NETWORK.names or ():
        network[name] = arrays[name]
    return Model(manners_of(arrays["leanings"]), network)


@cache
def shipped_model() -> Model:
    return read_model(SHIPPED)
