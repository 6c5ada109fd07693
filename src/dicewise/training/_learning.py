"""What the networks learn from a round of play, in JAX.

A round's *result* for a seat is the change that it made to the seat's chance of winning the game,
divided by the stake. The player follows the clipped policy gradient (PPO) of that result, plus an
entropy bonus. Its advantage is

    result - value(view) - weights(view) . luck

where luck is the truth of a claim less the player's belief in it: for the claim being answered,
and on average for the bids that the policy would make. Luck does not depend on the move chosen,
so taking it out leaves the gradient as it was, with less noise.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from dicewise.champion.network import CHOICES, Array, Layers, Sight, forecast, think
from dicewise.michigan.batch import CHALLENGE, FIRST_BID

_CLIP = 0.2
_POLICY_WEIGHT, _VALUE_WEIGHT = 2.0, 1.0
_BELIEF_WEIGHTS = np.where(np.arange(CHOICES) < FIRST_BID, 0.5, 0.05).astype(np.float32)
_TINY = 1e-6
_OUTPUT_LAYERS = ("bids", "calls", "last")


class Lesson(NamedTuple):
    """Views, and what came of them."""

    sight: Sight
    truth: Array
    choice: Array
    chance: Array
    result: Array
    weight: Array


class Learner(NamedTuple):
    """A network in training."""

    layers: Layers
    average: Layers
    """A running mean of the layers, which plays better and more steadily than the latest."""
    optimiser: Any


def fresh_layers(shapes: dict[str, tuple[int, ...]], rng: np.random.Generator) -> Layers:
    def scale(name: str, shape: tuple[int, ...]) -> float:
        return (len(shape) > 1) * (0.01 if name in _OUTPUT_LAYERS else 1) / math.sqrt(shape[0])

    return {
        name: (scale(name, shape) * rng.standard_normal(shape)).astype(np.float32)
        for name, shape in shapes.items()
    }


def _optimiser(rate: Array) -> Any:
    """Muon for the hidden matrices, and Adam for the outputs and biases."""
    muon = optax.contrib.muon(rate, beta=0.9, consistent_rms=0.2)
    adam = optax.adam(rate, b2=0.99)

    def kinds(layers: Layers) -> dict[str, str]:
        hidden = {name for name, array in layers.items() if array.ndim > 1} - {*_OUTPUT_LAYERS}
        return {name: "muon" if name in hidden else "adam" for name in layers}

    return optax.partition({"muon": muon, "adam": adam}, kinds)


def new_learner(layers: Layers) -> Learner:
    return Learner(layers, layers, _optimiser(0.0).init(layers))


def _thinker_loss(
    layers: Layers, lesson: Lesson, entropy: Array | None = None
) -> tuple[Array, dict[str, Array]]:
    """With an `entropy` bonus, the player's loss. Without, the judge's, which makes no moves."""
    thought = think(layers, lesson.sight, jnp)
    belief, truth = thought.belief, lesson.truth
    surprise = -truth * jnp.log(belief + _TINY) - (1 - truth) * jnp.log(1 - belief + _TINY)
    belief_loss = (surprise * lesson.sight.legal) @ _BELIEF_WEIGHTS

    logs = jax.nn.log_softmax(thought.logits)
    policy, errors = jnp.exp(logs), (truth - belief) * lesson.sight.legal
    bid_luck = (policy * errors)[:, FIRST_BID:].sum(1) * (entropy is not None)
    luck = jax.lax.stop_gradient(jnp.stack([errors[:, CHALLENGE], bid_luck], axis=1))
    advantage = lesson.result - thought.value - (thought.luck_weights * luck).sum(1)
    loss = _VALUE_WEIGHT * advantage**2 + belief_loss
    figures = {"value_loss": advantage**2, "belief_loss": belief_loss}
    if entropy is not None:
        figures["entropy"] = -(policy * logs).sum(1)
        ratio = (policy * jax.nn.one_hot(lesson.choice, CHOICES)).sum(1) / lesson.chance
        gain = jax.lax.stop_gradient(advantage)
        gain = jnp.minimum(ratio * gain, jnp.clip(ratio, 1 - _CLIP, 1 + _CLIP) * gain)
        gain += entropy * figures["entropy"]
        loss -= _POLICY_WEIGHT * gain
    return (lesson.weight * loss).mean(), {name: v.mean() for name, v in figures.items()}


def _forecaster_loss(
    layers: Layers, seats: Array, after: Array, weight: Array
) -> tuple[Array, dict[str, Array]]:
    """Each forecast learns from the one a round later, and each stake from the change."""
    chances, stakes = forecast(layers, seats, jnp)
    change = jax.lax.stop_gradient(jnp.abs(after - chances))
    stake_loss = (change / stakes + jnp.log(stakes)) * (seats[..., 0] > 0)
    loss = -after * jnp.log(chances + _TINY) + 0.02 * stake_loss
    return (weight * loss.sum(1)).mean(), {}


def _stepper(loss: Callable[..., Any]) -> Callable[..., tuple[Learner, dict[str, Array]]]:
    @jax.jit
    def step(learner: Learner, rate: Array, blend: Array, *data: Any) -> tuple[Learner, Any]:
        slopes, figures = jax.grad(loss, has_aux=True)(learner.layers, *data)
        changes, optimiser = _optimiser(rate).update(slopes, learner.optimiser, learner.layers)
        layers = optax.apply_updates(learner.layers, changes)
        average = optax.incremental_update(layers, learner.average, blend)
        return Learner(layers, average, optimiser), figures

    return step


teach_thinker = _stepper(_thinker_loss)
teach_forecaster = _stepper(_forecaster_loss)


def to_numpy(layers: Layers) -> Layers:
    return {name: np.asarray(array) for name, array in layers.items()}
