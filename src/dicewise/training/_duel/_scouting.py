"""Fitting the scout, on games against the sparring partners and against the guard itself."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from dicewise._seeds import derive_seed
from dicewise.agents._neural._network import Array, Layers
from dicewise.michigan import MICHIGAN
from dicewise.michigan.batch._compiled import new_games
from dicewise.michigan.batch._position import NOTES
from dicewise.training import _kernels
from dicewise.training._duel._dealt import duel_mover
from dicewise.training._selfplay import Mover, mover_of, play_moves
from dicewise.training._sparring import Styles, random_styles, timid

_ROUNDS, _STYLES, _TABLES_EACH = 4, 4, 32


def fit_scout(guard: Layers, tables: int, seed: int) -> Layers:
    rng, first = np.random.default_rng(derive_seed(seed, "scout")), duel_mover(guard)

    def notes_on(other: Mover, count: int) -> Array:
        """Seat 1's notes after each of the first rounds."""
        games, notes = new_games(count, 2, 5, MICHIGAN, int(rng.integers(2**32))), []
        for _ in range(_ROUNDS):
            play_moves(games, first, other)
            notes.append(games["notes"][:, NOTES : 2 * NOTES].astype(float))
            _kernels.deal_to(games, np.arange(count))
        return np.concatenate(notes)

    def partner(style: Styles) -> Array:
        return notes_on(mover_of(style.policy), _TABLES_EACH)

    own, count = notes_on(first, tables), max(tables // _TABLES_EACH, _STYLES)
    meek = np.concatenate([partner(timid(random_styles(1, rng))) for _ in range(count)])
    bold = np.concatenate([partner(random_styles(1, rng)) for _ in range(count)])
    return {"habits": np.stack([_regress(meek, own), _regress(bold, own)], 1).astype(np.float32)}


def _regress(prey: Array, others: Array) -> Array:
    """Logistic regression with no constant, so that no notes are no evidence."""
    signed = np.concatenate([prey, -others])
    scales = signed.std(0) + 1
    signed /= scales

    def loss(weights: Array) -> tuple[float, Array]:
        scores = signed @ weights
        surprise = np.logaddexp(0, -scores).sum()
        return surprise + weights @ weights / 2, weights - expit(-scores) @ signed

    return minimize(loss, np.zeros(NOTES), jac=True).x / scales
