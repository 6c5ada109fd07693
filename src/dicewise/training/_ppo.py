"""Proximal policy optimisation (PPO) by self-play, in JAX.

One iteration plays a round at every table, and then learns from it:

1. A seat's *reward* is the change that the round made to its chance of winning the game, in stakes.
   The critic gives both figures, and learns each chance from the one a round later.
2. A decision's *return* is the TD(lambda) return of that reward, over the seat's later decisions.
3. The player follows the clipped policy gradient, plus an entropy bonus. Its advantage is

       return - value(view) - weights(view) . luck

   where luck is the truth of a claim less the player's belief in it: for the claim being answered,
   and on average for the bids that the policy would make. Luck does not depend on the move chosen,
   so taking it out leaves the gradient as it was, with less noise.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from dicewise._support.archive import Arrays
from dicewise._support.seeds import derive_seed
from dicewise.champion import Weights
from dicewise.champion.network import (
    CHOICES,
    Array,
    Features,
    Floats,
    Games,
    Layers,
    Shapes,
    at_least,
    bid_for,
    critic,
    critic_shapes,
    deal_all,
    features_of,
    forward,
    network_shapes,
    seat_features,
    softmax,
)
from dicewise.michigan.batch import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Bytes, Numbers, kernel
from dicewise.michigan.batch.position import (
    NOBODY,
    all_alike,
    all_dice,
    can_challenge,
    matching,
    size,
    surplus,
    take,
)
from dicewise.training._mixtures import mixed_tables
from dicewise.training._plan import Plan
from dicewise.training._selfplay import Decisions, Policy, Rivals, play_round, sparring_partners

_CLIP, _LAMBDA, _POLICY_WEIGHT = 0.2, 0.5, 2.0
_BELIEF_WEIGHTS = np.where(np.arange(CHOICES) < FIRST_BID, 0.5, 0.05).astype(np.float32)
_EXPLORATION, _CRITIC_EXPLORATION = 0.015, 0.13
"""The share of the moves that are replaced by random ones."""
_CRITIC_RATE = (1e-3, 2e-5)
_AVERAGED = 0.04
"""The running mean looks back over this share of the updates so far."""
_TINY = 1e-6
_OUTPUT_LAYERS = ("bids", "calls", "last")


class _Network(NamedTuple):
    layers: Layers
    average: Layers
    """A running mean of the layers, which plays better and more steadily than the latest."""
    optimiser: Any


class State(NamedTuple):
    """All that changes as the networks learn."""

    games: Games
    player: _Network
    critic: _Network
    rounds: int = 0
    steps: int = 0
    critic_steps: int = 0


class PPO:
    def __init__(self, plan: Plan, seed: int, start: Weights | None) -> None:
        self._plan, self._seed = plan, seed
        self._partners = sparring_partners(plan.tables, plan.sparring, seed)
        rng = np.random.default_rng(derive_seed(seed, "layers"))
        shapes = network_shapes(plan.width, plan.blocks), critic_shapes()
        first = (start.player, start.critic) if start else [_fresh(own, rng) for own in shapes]
        player, critic = (_Network(own, own, _optimiser(0.0).init(own)) for own in first)
        self.state = State(mixed_tables(plan.tables, seed), player, critic)

    def improve_player(self) -> dict[str, float]:
        """One iteration. Returns the mean losses."""
        plan, player, steps, rng = self._plan, self.state.player, self.state.steps, self._rng()
        done, layers, minibatch = steps / plan.steps, _to_numpy(player.layers), plan.tables // 4
        rate = _between(plan.learning_rate, done)
        entropy = plan.entropy[0] * (plan.entropy[1] / plan.entropy[0]) ** done

        def policy(features: Features, games: Games) -> tuple[Floats, Floats]:
            outputs = forward(layers, features)
            return softmax(outputs.logits), outputs.value

        made, rewards = self._play(policy, self._partners, _EXPLORATION, rate, rng)
        seats = made.position["turn"].copy()
        returns = _td_returns(made.game, seats, made.value, rewards)
        own = self._partners.seats[made.game, seats] == NOBODY
        order, losses = rng.permutation(np.flatnonzero(own & ~made.is_random)), []
        blend = min(1.0, minibatch / (_AVERAGED * steps + 1))
        for rows in np.resize(order, (max(1, len(order) // minibatch), minibatch)):
            games = take(made.position, rows)
            batch = features_of(games), _truths(games), made.choice[rows], made.chance[rows]
            player, loss = _step(_player_loss, player, rate, blend, *batch, returns[rows], entropy)
            losses.append(loss)
        self.state = self.state._replace(player=player, steps=steps + int(own.sum()))
        return {name: float(np.mean([loss[name] for loss in losses])) for name in losses[0]}

    def improve_critic(self, policy: Policy) -> None:
        """Let the critic alone learn, from a round of the finished player."""
        steps = self.state.critic_steps
        rate = _between(_CRITIC_RATE, steps / self._plan.critic_steps)
        made, _ = self._play(policy, None, _CRITIC_EXPLORATION, rate, self._rng())
        self.state = self.state._replace(critic_steps=steps + len(made.game))

    def _play(
        self,
        policy: Policy,
        rivals: Rivals | None,
        exploration: float,
        rate: float,
        rng: np.random.Generator,
    ) -> tuple[Decisions, Floats]:
        """A round at every table, from which the critic learns. Returns each seat's reward too."""
        now = self.state
        games = take(now.games, np.arange(len(now.games)))
        seats, layers = seat_features(games), _to_numpy(now.critic.layers)
        made = play_round(games, policy, rivals, exploration=exploration, rng=rng)
        before, stakes = _values(layers, seats, games["players"])
        after, _ = _values(layers, seat_features(games), games["players"])
        # The critic values play between equals. Rounds with no random move stand in for the rest.
        is_clean = np.bincount(made.game, made.is_random) == 0
        is_clean &= rivals.seats[:, 1] == NOBODY if rivals else True
        weight = (is_clean / (1 - exploration) ** np.bincount(made.game)).astype(np.float32)
        blend = min(1.0, 1 / (_AVERAGED * (now.rounds + 1)))
        learned, _ = _step(_critic_loss, now.critic, rate, blend, seats, after, weight)
        deal_all(games)
        self.state = now._replace(games=games, critic=learned, rounds=now.rounds + 1)
        return made, (after - before) / stakes

    def weights(self) -> Weights:
        return Weights(_to_numpy(self.state.player.average), _to_numpy(self.state.critic.average))

    def arrays(self) -> Arrays:
        name = partial(jax.tree_util.keystr, simple=True, separator="/")
        return {
            name(path): np.asarray(leaf) for path, leaf in jax.tree.leaves_with_path(self.state)
        }

    def restore(self, stored: Arrays) -> None:
        leaves = [stored[name] for name in self.arrays()]
        games, player, critic, *counts = jax.tree.unflatten(jax.tree.structure(self.state), leaves)
        self.state = State(games.view(self.state.games.dtype), player, critic, *map(int, counts))

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self._seed, "round", self.state.rounds))


@kernel
def _td_returns(games: Numbers, seats: Bytes, values: Floats, rewards: Floats) -> Floats:
    returns, ahead = np.empty_like(values), rewards.copy()
    for n in range(len(games) - 1, -1, -1):
        returns[n] = ahead[games[n], seats[n]]
        ahead[games[n], seats[n]] = _LAMBDA * returns[n] + (1 - _LAMBDA) * values[n]
    return returns


@kernel
def _truths(games: Games) -> Floats:
    """The chance that each choice's claim is right, to one who sees every cup."""
    truth = np.empty((len(games), CHOICES), np.float32)
    for row in range(len(games)):
        game = games[row]
        cup, dice = game.cups[game.turn], all_dice(game)
        for back in range(2):
            truth[row, back] = can_challenge(game, back) and surplus(game, back) < 0
        truth[row, PASS] = all_alike(cup + game.pushed[game.turn])
        truth[row, EXACT] = game.count > 0 and matching(game, dice, game.face) == game.count
        for choice in range(FIRST_BID, CHOICES):
            count, face, push = bid_for(game, choice)
            thrown = cup - push if push else 0
            needed = count - matching(game, dice - thrown, face)
            truth[row, choice] = at_least(game, face, needed, size(thrown))
    return truth


def _player_loss(
    layers: Layers,
    features: Features,
    truth: Array,
    choice: Array,
    chance: Array,
    returns: Array,
    entropy_bonus: float,
) -> tuple[Array, dict[str, Array]]:
    outputs = forward(layers, features, jnp)
    belief = outputs.belief
    surprise = -truth * jnp.log(belief + _TINY) - (1 - truth) * jnp.log(1 - belief + _TINY)
    belief_loss = (surprise * features.legal) @ _BELIEF_WEIGHTS

    logs = jax.nn.log_softmax(outputs.logits)
    policy, errors = jnp.exp(logs), (truth - belief) * features.legal
    bid_luck = (policy * errors)[:, FIRST_BID:].sum(1)
    luck = jax.lax.stop_gradient(jnp.stack([errors[:, CHALLENGE], bid_luck], axis=1))
    advantage = returns - outputs.value - (outputs.luck_weights * luck).sum(1)
    entropy = -(policy * logs).sum(1)
    ratio = (policy * jax.nn.one_hot(choice, CHOICES)).sum(1) / chance
    gain = jax.lax.stop_gradient(advantage)
    gain = jnp.minimum(ratio * gain, jnp.clip(ratio, 1 - _CLIP, 1 + _CLIP) * gain)
    loss = advantage**2 + belief_loss - _POLICY_WEIGHT * (gain + entropy_bonus * entropy)
    figures = {"value_loss": advantage**2, "belief_loss": belief_loss, "entropy": entropy}
    return loss.mean(), {name: figure.mean() for name, figure in figures.items()}


def _critic_loss(
    layers: Layers, seats: Array, after: Array, weight: Array
) -> tuple[Array, dict[str, Array]]:
    """Each chance learns from the one a round later, and each stake from the change."""
    chances, stakes = critic(layers, seats, jnp)
    change = jax.lax.stop_gradient(jnp.abs(after - chances))
    stake_loss = (change / stakes + jnp.log(stakes)) * (seats[..., 0] > 0)
    loss = -after * jnp.log(chances + _TINY) + 0.02 * stake_loss
    return (weight * loss.sum(1)).mean(), {}


@partial(jax.jit, static_argnums=0)
def _step(
    loss: Callable[..., Any], network: _Network, rate: float, blend: float, *batch: Any
) -> tuple[_Network, dict[str, Array]]:
    """One step down a loss. `blend` is its share in the running mean."""
    slopes, figures = jax.grad(loss, has_aux=True)(network.layers, *batch)
    changes, optimiser = _optimiser(rate).update(slopes, network.optimiser, network.layers)
    layers = optax.apply_updates(network.layers, changes)
    average = optax.incremental_update(layers, network.average, blend)
    return _Network(layers, average, optimiser), figures


def _optimiser(rate: Array) -> Any:
    """Muon for the hidden matrices, and Adam for the outputs and biases."""
    muon = optax.contrib.muon(rate, beta=0.9, consistent_rms=0.2)
    adam = optax.adam(rate, b2=0.99)

    def kinds(layers: Layers) -> dict[str, str]:
        hidden = {name for name, array in layers.items() if array.ndim > 1} - {*_OUTPUT_LAYERS}
        return {name: "muon" if name in hidden else "adam" for name in layers}

    return optax.partition({"muon": muon, "adam": adam}, kinds)


def _fresh(shapes: Shapes, rng: np.random.Generator) -> Layers:
    def scale(name: str, shape: tuple[int, ...]) -> float:
        return (len(shape) > 1) * (0.01 if name in _OUTPUT_LAYERS else 1) / math.sqrt(shape[0])

    return {
        name: (scale(name, shape) * rng.standard_normal(shape)).astype(np.float32)
        for name, shape in shapes.items()
    }


def _values(layers: Layers, seats: Floats, players: Bytes) -> tuple[Floats, Floats]:
    """The critic's answer for a mix of tables, without the work of their empty seats."""
    chances, stakes = np.zeros(seats.shape[:2], np.float32), np.ones(seats.shape[:2], np.float32)
    for count in np.unique(players):
        rows = players == count
        chances[rows, :count], stakes[rows, :count] = critic(layers, seats[rows, :count])
    return chances, stakes


def _between(ends: tuple[float, float], done: float) -> float:
    return ends[0] + done * (ends[1] - ends[0])


def _to_numpy(layers: Layers) -> Layers:
    return {name: np.asarray(array) for name, array in layers.items()}
