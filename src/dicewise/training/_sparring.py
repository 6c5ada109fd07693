"""Sparring partners: players who go by the odds, each with quirks of their own.

Self-play alone never meets a player who is simply honest, timid or careless. A share of the
tables seats such players, so that the champion learns to tell them by their habits.
"""

from typing import NamedTuple

import numpy as np

from dicewise.agents import PUSH_COST
from dicewise.champion.network import (
    CHOICES,
    COUNTS,
    FULL_PUSH,
    IS_STANDING,
    PUSHES,
    SMALL_PUSH,
    Array,
    Features,
    Floats,
    claims_by_others,
)
from dicewise.michigan.batch import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Numbers

_NEVER = -9.0


class Styles(NamedTuple):
    """Each style scores a choice by the chance that it is right, plus a leaning."""

    leanings: Floats
    trust: Floats
    """How far each bid by another player raises the log-odds of bids on that face."""
    noise: Floats
    """The temperature at which scores become chances."""

    def chances(self, features: Features, styles: Numbers) -> Floats:
        evidence = self.trust[styles, None] * claims_by_others(features)
        against_standing = -(evidence * features.faces[:, :, IS_STANDING]).sum(1)
        ratios = np.ones_like(features.odds)
        ratios[:, FIRST_BID:] = np.repeat(np.exp(evidence), COUNTS * PUSHES, axis=1)
        ratios[:, CHALLENGE] = np.exp(against_standing)
        scores = features.odds * ratios / (features.odds * ratios + (1 - features.odds))
        scores += self.leanings[styles]
        # A true pass is safe, whatever the style's taste for false ones.
        scores[features.odds[:, PASS] == 1, PASS] = 1
        scores[~features.legal] = -np.inf
        gaps = (scores - scores.max(axis=1, keepdims=True)) / self.noise[styles, None]
        weights = np.exp(np.maximum(gaps, -30)) * (gaps > -30)
        chances: Floats = weights / weights.sum(axis=1, keepdims=True)
        return chances


def odds_style() -> Styles:
    """The `odds` agent, whose moves are all on the menu."""
    bids = np.full((1, 6, COUNTS, PUSHES), _NEVER)
    bids[:, :, 0, :SMALL_PUSH] = 0, -PUSH_COST
    calls = np.zeros((1, FIRST_BID))
    calls[:, PASS] = _NEVER
    return _styles(calls, bids, np.zeros(1), np.full(1, 1e-6))


def random_styles(count: int, rng: np.random.Generator) -> Styles:
    def some(share: float, low: float, high: float) -> Floats:
        return ((rng.random(count) < share) * rng.uniform(low, high, count)).astype(np.float32)

    bids = np.zeros((count, 6, COUNTS, PUSHES))
    bids += (some(0.5, 0, 0.15) - 0.01)[:, None, None, None] * np.arange(COUNTS)[:, None]
    bids[..., FULL_PUSH:] -= (some(1, -0.05, 0.15) + some(0.2, 0, 1))[:, None, None, None]
    bids[..., SMALL_PUSH] -= some(0.8, 0, 1)[:, None, None]
    bids[:, 0] -= some(0.3, 0, 0.4)[:, None, None]
    calls = np.zeros((count, FIRST_BID))
    calls[:, :PASS] = some(0.7, -0.25, 0.2)[:, None]
    calls[:, PASS] = some(0.4, 0.2, 0.6) - some(0.5, 0, 1)
    calls[:, EXACT] = some(0.6, -0.1, 0.25)
    noise = np.exp(rng.uniform(np.log(0.002), np.log(0.08), count))
    return _styles(calls, bids, some(0.65, 0.3, 2.5), noise)


def _styles(calls: Array, bids: Array, trust: Array, noise: Array) -> Styles:
    leanings = np.concatenate([calls, bids.reshape(-1, CHOICES - FIRST_BID)], axis=1)
    return Styles(*(array.astype(np.float32) for array in (leanings, trust, noise)))
