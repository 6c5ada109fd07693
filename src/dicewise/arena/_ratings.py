"""Ratings on the Elo scale, for tables of any size.

In Luce's model (Bradley and Terry's, heads-up) an agent of strength s wins with a chance in
proportion to exp(s). Each agent also gets one imaginary drawn game against an average one, which
keeps a perfect score finite. The intervals come from the sandwich H⁻¹ S H⁻¹, where H is the
model's information and S is the covariance of the wins as measured between deals.

Only differences of rating mean anything, so 0 is put at the field's average. That is weighted by
each agent's information: one that always loses could be rated anywhere far below, and in a plain
average its doubt would spread to everyone.
"""

from math import log

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import DicewiseError
from dicewise.arena._intervals import DOUBT, Z
from dicewise.arena._tally import Wins

ELO = 400 / log(10)

_NUDGE = 1e-5

_Floats = NDArray[np.float64]


def rate(by_table: Wins, entrants: int) -> list[tuple[float, float, float]]:
    """Each entrant's rating and the ends of its 95% interval."""
    tables = np.array(list(by_table))
    wins = np.array([deals.sum(axis=0) for deals in by_table.values()], float)
    strength, games = _fit(tables, wins, entrants), wins.sum(axis=1)
    centre = _centre(strength, tables, games)
    nudged = np.array([_centre(s, tables, games) for s in strength + _NUDGE * np.eye(entrants)])
    centring = np.eye(entrants) - (nudged - centre) / _NUDGE
    modelled, imaginary = _summed(strength, tables, games), _imaginary(strength)
    bread = centring @ np.linalg.inv(modelled + imaginary)
    # Where evidence is short, lean on the model, with each entrant's tables taken to go alike.
    each = tables.size / entrants
    measured = _measured(by_table, entrants)
    doubt = 1 if measured is None else DOUBT / (DOUBT + np.diag(modelled) / each)
    variance = doubt * np.diag(bread @ (each * modelled + imaginary) @ bread.T)
    if measured is not None:
        variance += (1 - doubt) * np.diag(bread @ (measured + imaginary) @ bread.T)
    # Rounded, so that the last bits of one machine's linear algebra are not part of a result.
    return [
        (round(rating, 2) + 0.0, round(rating - reach, 2), round(rating + reach, 2))
        for rating, reach in zip(
            (ELO * (strength - centre)).tolist(), (ELO * Z * variance**0.5).tolist(), strict=True
        )
    ]


def _fit(tables: NDArray[np.intp], wins: _Floats, entrants: int) -> _Floats:
    """Newton's method on the log-likelihood, which is concave, with its steps kept short.

    Importing `scipy.optimize` for this would take as long as the whole of a short match.
    """
    strength, games = np.zeros(entrants), wins.sum(axis=1)
    for _ in range(1000):
        slope = -np.tanh(strength / 2) / 2
        np.add.at(slope, tables, wins - games[:, None] * _chances(strength[tables]))
        information = _summed(strength, tables, games) + _imaginary(strength)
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


def _summed(strength: _Floats, tables: NDArray[np.intp], games: _Floats) -> _Floats:
    """The covariance of the entrants' wins if games were independent: each table's multinomial."""
    p, total = _chances(strength[tables]), np.zeros((len(strength), len(strength)))
    covariances = games[:, None, None] * p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :])
    np.add.at(total, (tables[:, :, None], tables[:, None, :]), covariances)
    return total


def _imaginary(strength: _Floats) -> _Floats:
    return np.diag(1 / (2 * np.cosh(strength / 2)) ** 2)


def _measured(by_table: Wins, entrants: int) -> _Floats | None:
    """The same between deals, each of which is played at every table."""
    if (deals := len(next(iter(by_table.values())))) < 2:
        return None
    wins = np.zeros((deals, entrants))
    for table, own in by_table.items():
        wins[: len(own), table] += own
    residuals = wins - np.outer(wins.sum(axis=1), wins.sum(axis=0) / wins.sum())
    return np.asarray(residuals.T @ residuals * deals / (deals - 1))
