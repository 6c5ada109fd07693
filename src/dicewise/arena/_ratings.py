"""Ratings on the Elo scale, for tables of any size.

In Luce's model (Bradley and Terry's, heads-up) an agent of strength s wins with a chance in
proportion to exp(s). Each agent also gets one imaginary drawn game against an average one, which
keeps a perfect score finite. The intervals come from the sandwich H⁻¹ S H⁻¹, where H is the
model's information and S is the covariance of the wins as measured between deals.

Only differences of rating mean anything, so 0 is put at the field's average. That is weighted by
each agent's information: one that always loses could be rated anywhere far below, and in a plain
average its doubt would spread to everyone.
"""

from collections import Counter
from collections.abc import Mapping
from math import log

import numpy as np
from numpy.typing import NDArray

from dicewise._errors import DicewiseError
from dicewise.arena._intervals import DOUBT, Z
from dicewise.arena._plan import Table

ELO = 400 / log(10)

_NUDGE = 1e-5

_Floats = NDArray[np.float64]
_Splits = Counter[tuple[int, ...]]


def rate(splits: Mapping[Table, _Splits], entrants: int) -> list[tuple[float, float, float]]:
    """Each entrant's rating and the ends of its 95% interval."""
    tables = np.array(list(splits))
    wins = np.array([np.array([*s.values()], float) @ np.array([*s]) for s in splits.values()])
    strength, games = _fit(tables, wins, entrants), wins.sum(axis=1)
    modelled = _covariances(strength[tables], games)
    measured = np.array([_measured(*pair) for pair in zip(splits.values(), modelled, strict=True)])
    centre = _centre(strength, tables, games)
    nudged = np.array([_centre(s, tables, games) for s in strength + _NUDGE * np.eye(entrants)])
    centring = np.eye(entrants) - (nudged - centre) / _NUDGE
    bread = centring @ np.linalg.inv(_information(strength, tables, modelled))
    variance = np.diag(bread @ _information(strength, tables, measured) @ bread.T)
    # Rounded, so that the last bits of one machine's linear algebra are not part of a result.
    return [
        (round(rating, 2) + 0.0, round(rating - reach, 2), round(rating + reach, 2))
        for rating, reach in zip(
            (ELO * (strength - centre)).tolist(), (ELO * Z * variance**0.5).tolist(), strict=True
        )
    ]


def _fit(tables: NDArray[np.intp], wins: _Floats, entrants: int) -> _Floats:
    """Newton's method on the log-likelihood, which is concave, with its steps kept short."""
    strength, games = np.zeros(entrants), wins.sum(axis=1)
    for _ in range(1000):
        slope = -np.tanh(strength / 2) / 2
        np.add.at(slope, tables, wins - games[:, None] * _chances(strength[tables]))
        information = _information(strength, tables, _covariances(strength[tables], games))
        step = np.linalg.solve(information, slope)
        strength += step / max(1, 2 * np.abs(step).max())
        if step @ slope < 1e-8:  # The step's length in standard errors, squared.
            return strength
    raise DicewiseError("The ratings did not converge.")


def _centre(strength: _Floats, tables: NDArray[np.intp], games: _Floats) -> float:
    p = _chances(strength[tables])
    return float(np.average(strength[tables], weights=games[:, None] * p * (1 - p)))


def _chances(strengths: _Floats) -> _Floats:
    weights = np.exp(strengths)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _covariances(strengths: _Floats, games: _Floats) -> _Floats:
    """Of each table's wins, if games were independent: the multinomial's."""
    p = _chances(strengths)
    return np.asarray(games[:, None, None] * p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :]))


def _measured(splits: _Splits, modelled: _Floats) -> _Floats:
    """The covariance of a table's wins, leaning on the model's where evidence is short."""
    if (deals := splits.total()) < 2:
        return modelled
    wins, counts = np.array([*splits], float), np.array([*splits.values()])
    rates = counts @ wins / (counts @ wins).sum()
    residuals = wins - np.outer(wins.sum(axis=1), rates)
    seen = (residuals.T * counts) @ residuals * deals / (deals - 1)
    doubt = DOUBT / (DOUBT + np.diag(modelled).min())
    return np.asarray(doubt * modelled + (1 - doubt) * seen)


def _information(strength: _Floats, tables: NDArray[np.intp], covariances: _Floats) -> _Floats:
    """The tables' covariances, summed by entrant with those of the imaginary games."""
    total = np.diag(1 / (2 * np.cosh(strength / 2)) ** 2)
    np.add.at(total, (tables[:, :, None], tables[:, None, :]), covariances)
    return total
