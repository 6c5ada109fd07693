"""The rules as inputs. Michigan's are all zeros, so weights that know no other can ignore them."""

import numpy as np
from numpy.typing import NDArray

from dicewise.michigan.batch.position import (
    BEFORE_DOUBLE,
    CALZA,
    DIFFERENCE,
    LOWEST,
    NO_EXACT,
    NO_PASS,
    PALIFICO,
    SPECIAL,
    SPOT_ON,
    WINNER,
    Position,
)

OPTION_FEATURES = 13


def describe_options(game: Position, out: NDArray[np.float32]) -> None:
    """Fill the last features of a row."""
    at = len(out) - OPTION_FEATURES
    out[at], out[at + 1], out[at + 2] = 1 - game.wild_ones, 1 - game.open_on_ones, 1 - game.push
    out[at + 3], out[at + 4] = game.ones_rank == BEFORE_DOUBLE, game.ones_rank == LOWEST
    out[at + 5], out[at + 6] = game.passing == NO_PASS, game.exact == NO_EXACT
    out[at + 7], out[at + 8] = game.exact == CALZA, game.exact == SPOT_ON
    out[at + 9], out[at + 10] = game.last_die == SPECIAL, game.last_die == PALIFICO
    out[at + 11], out[at + 12] = game.penalty == DIFFERENCE, game.opener == WINNER
