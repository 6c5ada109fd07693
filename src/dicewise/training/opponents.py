"""Fitting the opponent model, by maximum likelihood.

    python -m dicewise.training.opponents src/dicewise/champion/opponents/opponents.npz

Each plain manner is fitted to one sort of player, and the imitation to the champion. They are asked
for their moves at the same turns: those of games between the champion and its sparring partners,
at every size of table and under any rules, with some moves made at random. `reader` and the Soar
agents take no part, so that they can test the model.
"""

import sys
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.optimize import minimize

from dicewise._support.files import StrPath, check_writable
from dicewise._support.seeds import derive_seed
from dicewise.agents import Agent, ExpectationAgent, OddsAgent, RandomAgent, play_game
from dicewise.champion import load_weights, menu_chances
from dicewise.champion.network import (
    COUNTS,
    IS_STANDING,
    PER_FACE,
    PUSHES,
    Array,
    Layers,
    NotedPosition,
    choice_for,
    deal_all,
    in_parts,
)
from dicewise.champion.opponents import (
    LEANINGS,
    MANNERS,
    NETWORK,
    UNITS,
    WIDTH,
    chances_of,
    inputs_of,
    manners_of,
    scratch,
    write_model,
)
from dicewise.michigan import Floats
from dicewise.michigan.batch import FIRST_BID, number_of
from dicewise.michigan.batch.compiled import Games, Numbers
from dicewise.michigan.batch.position import take, tally_of
from dicewise.training._mixtures import TRAINED_SETS, mixed_tables
from dicewise.training._selfplay import champion_policy, play_round, sparring_partners
from dicewise.training._sparring import random_styles

_TABLES, _SPARRING, _EXPLORATION = 2048, 0.5, 0.08
_BATCH, _PASSES, _LEARNING_RATE = 512, 30, 0.008
_SHRINKAGE = 1e-5
"""Without it, a manner would grow as sure as its player, and fit nobody else."""


class Examples(NamedTuple):
    """The imitation's inputs, and the champion's chance of each choice."""

    table: Array
    faces: Array
    legal: Array
    chances: Array


def fit_opponents(path: StrPath, *, turns: int = 800_000, seed: int = 1) -> dict[str, float]:
    """Write the model. Return each manner's log loss on a move, and the imitation's divergence."""
    check_writable(path)
    few, rng = max(turns // 100, 1), np.random.default_rng(derive_seed(seed, "opponents"))
    games = np.concatenate([*_turns(turns, seed)])
    games = take(games, rng.permutation(len(games))[:turns])
    moves = {
        "strict": _played(OddsAgent, few, seed),
        "stubborn": _played(ExpectationAgent, few, seed),
        "casual": _sparred(games[:few], False, rng),
        "bold": _sparred(games[:few], True, rng),
        "random": _played(RandomAgent, few // 4 + 1, seed),
    }
    fits = {name: _fit_manner(*moves[name], least_care=int(name != "random")) for name in MANNERS}
    layers, loss = _fit_imitation(_examples(games), rng)
    write_model(path, [leanings for leanings, _ in fits.values()], layers)
    return {name: loss for name, (_, loss) in fits.items()} | {"champion": loss}


def _turns(count: int, seed: int) -> Iterator[Games]:
    games, rng = mixed_tables(tables := min(_TABLES, count), seed), np.random.default_rng(seed)
    policy, rivals = champion_policy(load_weights()), sparring_partners(tables, _SPARRING, seed)
    while count > 0:
        yield (
            position := play_round(
                games, policy, rivals, exploration=_EXPLORATION, rng=rng
            ).position
        )
        count -= len(position)
        deal_all(games)


def _played(agent: Callable[[], Agent], count: int, seed: int) -> tuple[Games, Numbers]:
    """Turns of games in which this agent has some seats, and the choice nearest to its move."""
    rng, rows, choices = Random(seed), list[Games](), []
    while len(rows) < count:
        others = rng.choices([agent, OddsAgent, ExpectationAgent], k=rng.choice([1, 1, 2, 3, 5]))
        agents, rules = [make() for make in (agent, *others)], rng.choice([*TRAINED_SETS])
        record = play_game(agents, rules=rules, seed=rng.getrandbits(32))
        states = (state for state in record.states() if state.turn is not None)
        steps = (step for round in record.rounds for step in round.steps)
        for state, step in zip(states, steps, strict=True):
            if state.turn == 0 and rng.random() < 0.5:
                game, push = NotedPosition.of(state.view(0)), getattr(step.move, "push", ())
                rows.append(game.as_batch())
                choices.append(choice_for(game, number_of(step.move, state), tally_of(push)))
    return np.concatenate(rows), np.array(choices)


def _sparred(games: Games, jumps: bool, rng: np.random.Generator) -> tuple[Games, Numbers]:
    """The moves of the sparring partners who like to jump the count, or of those who do not."""
    styles, choices = random_styles(_TABLES, rng), np.empty(len(games), np.int64)
    is_bold = styles.leanings[:, FIRST_BID + PUSHES * (COUNTS - 1)] > styles.leanings[:, FIRST_BID]
    for rows, features, _ in in_parts(games, np.arange(len(games))):
        chances = styles.chances(features, rng.choice(np.flatnonzero(is_bold == jumps), len(rows)))
        totals = chances.cumsum(1)
        choices[rows] = (totals < rng.random((len(rows), 1)) * totals[:, -1:]).sum(1)
    return games, choices


def _fit_manner(games: Games, choices: Numbers, least_care: int) -> tuple[Floats, float]:
    """With no care, a manner would not tell an unlikely bid from an impossible one."""
    cups, chances = games["cups"][np.arange(len(games)), games["turn"]], np.empty((1, len(games)))
    no_network = np.zeros(0, NETWORK)

    def loss(leanings: Floats) -> float:
        straight = manners_of(leanings[np.newaxis])[:1]
        chances_of(games, cups, choices, 0 * choices, straight, no_network, *scratch(), chances)
        return float(-np.log(chances + 1e-5).mean())

    def penalised(leanings: Floats) -> float:
        return loss(leanings) + _SHRINKAGE * float(leanings @ leanings)

    bounds = [(least_care, 25) if name == "care" else (-60, 60) for name in LEANINGS]
    start, most = np.zeros(len(LEANINGS)), {"maxiter": 150}
    found = minimize(penalised, start, method="L-BFGS-B", bounds=bounds, options=most).x
    return found, loss(found)


def _examples(games: Games) -> Examples:
    weights, parts = load_weights(), []
    for rows, features, position in in_parts(games, np.arange(len(games))):
        units = np.zeros(len(rows), UNITS)
        inputs_of(position, scratch()[0], units)
        inputs = (units[name].astype(np.float16) for name in ("table_inputs", "face_inputs"))
        chances = menu_chances(weights, None, features, position).astype(np.float16)
        parts.append((*inputs, features.legal, chances))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def imitation_logits(layers: Layers, table: Array, faces: Array, legal: Array) -> Array:
    """What `weigh_as_champion` computes, for many turns at once."""
    rows, told = len(table), table @ layers["table"]
    hidden = (faces.reshape(6 * rows, -1) @ layers["face"]).reshape(rows, 6, WIDTH)
    hidden = jnp.maximum(hidden + told[:, np.newaxis, :WIDTH], 0)
    bids = (hidden.reshape(6 * rows, WIDTH) @ layers["bids"])[:, :PER_FACE].reshape(rows, -1)
    standing = (hidden * faces[:, :, IS_STANDING, np.newaxis]).sum(1)
    calls = jnp.maximum(told[:, WIDTH:] + standing @ layers["standing"], 0) @ layers["calls"]
    return jnp.where(legal, jnp.concatenate([calls[:, :FIRST_BID], bids], axis=1), -1e4)


def _fit_imitation(examples: Examples, rng: np.random.Generator) -> tuple[Layers, float]:
    def divergence(layers: Layers, some: Examples) -> Array:
        table, faces, chances = (a.astype(jnp.float32) for a in (*some[:2], some.chances))
        logs = jax.nn.log_softmax(imitation_logits(layers, table, faces, some.legal))
        return (chances * (jnp.log(chances + 1e-9) - logs)).sum(1).mean()

    @jax.jit
    def step(layers: Layers, state: Any, some: Examples) -> tuple[Layers, Any]:
        updates, state = optimiser.update(jax.grad(divergence)(layers, some), state, layers)
        return optax.apply_updates(layers, updates), state

    held_out = len(examples.table) // 50 + 1
    steps = _PASSES * len(examples.table) // _BATCH + 2
    rates = optax.warmup_cosine_decay_schedule(0, _LEARNING_RATE, steps // 50 + 1, steps)
    optimiser = optax.adamw(rates, weight_decay=0.01)
    shapes = {name: NETWORK[name].shape for name in NETWORK.names or ()}
    layers = {n: rng.normal(0, s[0] ** -0.5, s).astype(np.float32) for n, s in shapes.items()}
    state = optimiser.init(layers)
    for start in rng.integers(held_out, len(examples.table) - _BATCH, size=steps):
        layers, state = step(
            layers, state, Examples(*(a[start : start + _BATCH] for a in examples))
        )
    return layers, float(divergence(layers, Examples(*(a[:held_out] for a in examples))))


if __name__ == "__main__":
    for part, figure in fit_opponents(sys.argv[1]).items():
        print(f"{part}: {figure:.3f}")
