"""Learn heads-up Michigan by self-play on the vector environment, then enter a match.

    python examples/train_and_enter.py
    dicewise match examples/train_and_enter.py:Learner odds --games 1000

The policy is a softmax over a table of weights, trained by REINFORCE. It only bids and
challenges, and knows of each choice just how many of the unseen dice the bid needs.
"""

from pathlib import Path

import gymnasium
import numpy as np

from dicewise.arena import match
from dicewise.envs import PolicyAgent

WEIGHTS = Path("learner.npy")
SHAPE = (2, 2, 6, 7)  # Bid or challenge, ones or not, dice unseen, dice needed.
ACTIONS = np.array([0, *range(4, 64)])  # The challenge, and each bid without a push.
COUNTS, FACES = np.repeat(np.arange(1, 11), 6), np.tile(np.arange(6), 10)


def weight_numbers(observations):
    """For each game and each of ACTIONS, the place of its weight."""
    seen = observations[:, :6] + observations[:, 31:37] + observations[:, 48:54]
    unseen = observations[:, [43]] - observations[:, 48:54].sum(axis=1, keepdims=True)
    seen[:, 1:] += seen[:, :1]  # Ones are wild.
    needed = np.clip(COUNTS - seen[:, FACES], 0, 6)
    bids = np.ravel_multi_index((0, FACES == 0, unseen, needed), SHAPE)
    count, face = observations[:, [11]], observations[:, [12]]  # The last move.
    last = np.where(face, 6 * (count - 1) + face - 1, 54)  # A pass is doubted as ten ones are.
    standing = np.take_along_axis(bids, last, axis=1)
    return np.hstack([standing + np.prod(SHAPE[1:]), bids])


def choose(weights, observations, masks, rng):
    """Sample an action for each game. Also return the gradient of its log probability."""
    numbers, games = weight_numbers(observations), np.arange(len(masks))
    chances = np.exp(weights)[numbers] * masks[:, ACTIONS]
    chances /= chances.sum(axis=1, keepdims=True)
    choice = (chances.cumsum(axis=1) > rng.random((len(games), 1))).argmax(axis=1)
    chances[games, choice] -= 1
    places = (numbers + games[:, None] * len(weights)).ravel()
    gradient = np.bincount(places, -chances.ravel(), len(games) * len(weights))
    return ACTIONS[choice], gradient.reshape(len(games), -1)


def train(games=256, steps=2000, seed=0):
    weights, rng = np.zeros(np.prod(SHAPE)), np.random.default_rng(seed)
    envs = gymnasium.make_vec(
        "dicewise/MichiganBatch-v1", games, opponent=lambda *seen: choose(weights, *seen, rng)[0]
    )
    observations, info = envs.reset(seed=seed)
    traces = np.zeros((games, len(weights)))
    for _ in range(steps):
        actions, gradient = choose(weights, observations, info["action_mask"], rng)
        observations, rewards, ended, _, info = envs.step(actions)
        traces += gradient
        weights += 0.02 * rewards @ traces
        traces[ended] = 0
    return weights


class Learner(PolicyAgent):
    def __init__(self):
        super().__init__(self.choose)
        self.weights = np.load(WEIGHTS)

    def choose(self, observation, mask):
        rng = np.random.default_rng(self.rng.getrandbits(64))
        return choose(self.weights, observation[None], mask[None], rng)[0][0]


if __name__ == "__main__":
    np.save(WEIGHTS, train())
    print(match({"learner": Learner, "odds": "odds"}, games=200, seed=1))
