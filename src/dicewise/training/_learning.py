"""What the networks learn from a round of play, in JAX.

A round's *result* for a seat is the change that it made to the seat's chance of winning the game,
divided by the stake. The player follows the clipped policy gradient (PPO) of that result, plus an
entropy bonus. Its advantage is

    result - value(view) - weights(view) . luck

where luck is the truth of a claim less the player's belief in it: for the claim being answered,
and on average for the bids that the policy would make. Luck does not depend on the move chosen,
so taking it out leaves the gradient as it was, with less noise. The critic learns the same result,
by least squares, from every cup.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from dicewise.champion.network import (
    CHOICES,
    Array,
    Layers,
    Revealed,
    Sight,
    equity,
    round_value,
    think,
)
from dicewise.michigan.batch import CHALLENGE, FIRST_BID

_CLIP = 0.2
_POLICY_WEIGHT = 2.0
_BELIEF_WEIGHTS = np.where(np.arange(CHOICES) < FIRST_BID, 0.5, 0.05).astype(np.float32)
_TINY = 1e-6
_OUTPUT_LAYERS = ("bids", "calls", "last", "value")


class PlayerLesson(NamedTuple):
    """Views, the choices made from them, and what came of those."""

    sight: Sight
    truth: Array
    choice: Array
    chance: Array
    result: Array
    entropy: float


class CriticLesson(NamedTuple):
    sight: Sight
    cups: Revealed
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


def _player_loss(layers: Layers, lesson: PlayerLesson) -> tuple[Array, dict[str, Array]]:
    thought = think(layers, lesson.sight, jnp)
    belief, truth = thought.belief, lesson.truth
    surprise = -truth * jnp.log(belief + _TINY) - (1 - truth) * jnp.log(1 - belief + _TINY)
    belief_loss = (surprise * lesson.sight.legal) @ _BELIEF_WEIGHTS

    logs = jax.nn.log_softmax(thought.logits)
    policy, errors = jnp.exp(logs), (truth - belief) * lesson.sight.legal
    bid_luck = (policy * errors)[:, FIRST_BID:].sum(1)
    luck = jax.lax.stop_gradient(jnp.stack([errors[:, CHALLENGE], bid_luck], axis=1))
    advantage = lesson.result - thought.value - (thought.luck_weights * luck).sum(1)
    entropy = -(policy * logs).sum(1)
    ratio = (policy * jax.nn.one_hot(lesson.choice, CHOICES)).sum(1) / lesson.chance
    gain = jax.lax.stop_gradient(advantage)
    gain = jnp.minimum(ratio * gain, jnp.clip(ratio, 1 - _CLIP, 1 + _CLIP) * gain)
    loss = advantage**2 + belief_loss - _POLICY_WEIGHT * (gain + lesson.entropy * entropy)
    figures = {"value_loss": advantage**2, "belief_loss": belief_loss, "entropy": entropy}
    return loss.mean(), {name: figure.mean() for name, figure in figures.items()}


def _critic_loss(layers: Layers, lesson: CriticLesson) -> tuple[Array, dict[str, Array]]:
    errors = round_value(layers, lesson.sight, lesson.cups, jnp) - lesson.result
    loss = (lesson.weight * errors**2).sum() / lesson.weight.sum()
    return loss, {"value_loss": loss}


def _equity_loss(layers: Layers, lesson: tuple[Array, ...]) -> tuple[Array, dict[str, Array]]:
    """Each chance learns from the one a round later, and each stake from the change."""
    seats, after, weight = lesson
    chances, stakes = equity(layers, seats, jnp)
    change = jax.lax.stop_gradient(jnp.abs(after - chances))
    stake_loss = (change / stakes + jnp.log(stakes)) * (seats[..., 0] > 0)
    loss = -after * jnp.log(chances + _TINY) + 0.02 * stake_loss
    return (weight * loss.sum(1)).mean(), {}


Teach = Callable[[Learner, float, float, Any], tuple[Learner, dict[str, Array]]]
"""One step on a lesson, at a learning rate, with the step's share in the running mean."""


def _stepper(loss: Callable[..., Any]) -> Teach:
    @jax.jit
    def step(learner: Learner, rate: Array, blend: Array, lesson: Any) -> tuple[Learner, Any]:
        slopes, figures = jax.grad(loss, has_aux=True)(learner.layers, lesson)
        changes, optimiser = _optimiser(rate).update(slopes, learner.optimiser, learner.layers)
        layers = optax.apply_updates(learner.layers, changes)
        average = optax.incremental_update(layers, learner.average, blend)
        return Learner(layers, average, optimiser), figures

    return step


teach_player = _stepper(_player_loss)
teach_critic = _stepper(_critic_loss)
teach_equity = _stepper(_equity_loss)


def to_numpy(layers: Layers) -> Layers:
    return {name: np.asarray(array) for name, array in layers.items()}
