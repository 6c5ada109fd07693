"""Fitting the opponent model."""

import numpy as np
import pytest

from dicewise.champion.opponents import NETWORK, chances_of, read_model, scratch
from dicewise.training import opponents


def test_the_compiled_imitation_is_the_network_that_was_fitted(tmp_path, monkeypatch):
    monkeypatch.setattr(opponents, "_TABLES", 200)
    losses = opponents.fit_opponents(path := tmp_path / "model.npz", turns=3000)
    assert max(losses["strict"], losses["stubborn"]) < 1 < losses["random"]

    model, games = read_model(path), np.concatenate([*opponents._turns(1000, seed=2)])
    examples, rows = opponents._examples(games), np.arange(len(games))
    favourites, chances = examples.chances.argmax(1), np.empty((1, len(games)))
    cups, no_manners = games["cups"][rows, games["turn"]], model.manners[:0]
    chances_of(games, cups, favourites, 0 * rows, no_manners, model.network, *scratch(), chances)
    layers = {name: model.network[name][0] for name in NETWORK.names}
    logits = np.array(
        opponents.imitation_logits(
            layers, *(a.astype(np.float32) for a in examples[:2]), examples.legal
        )
    )
    fitted = np.exp(logits - logits.max(1, keepdims=True))
    assert chances[0] == pytest.approx(fitted[rows, favourites] / fitted.sum(1), abs=0.01)
    assert chances.mean() > 2 * (1 / examples.legal.sum(1)).mean()
