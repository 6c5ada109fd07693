"""Vector CFR over the public tree: one pass down and one up serve every pair of cups.

The sides take turns to learn. For the learner, at each node,

    mine[c]    how often the learner, holding cup c, makes the moves that lead here
    theirs[d]  how often the dice give the other side cup d, and it makes its moves
    value[c]   = Σ_d theirs[d] · (the learner's payoff with c against d)

and a move's regret is its value less the node's. This is discounted CFR: after iteration t,
positive regrets shrink by t^1.5 / (t^1.5 + 1) and negative ones by half, and the iteration
counts t^3 times in the average.

Below the trunk many lines share a node. There `theirs` is their mean, weighted by `mine`, and
values come from `worth`: side 0's chance for each pair of cups, which no line affects.
"""

from typing import NamedTuple

import numpy as np

from dicewise._support.jit import jit
from dicewise.equilibrium._public_graph import ROLL
from dicewise.equilibrium._tree import Layout
from dicewise.michigan import Floats

# A node's kind modulo ROLL is the side whose cup its slots follow: a roll is side 0's.

kernel = jit(nogil=True, error_model="numpy")


class Regrets(NamedTuple):
    """What the solver has learned. Each array has an entry a slot."""

    policy: Floats
    regret: Floats
    played: Floats
    """The policies so far, weighted by `mine` and by the cube of the iteration."""


@kernel
def iterate(tree: Layout, tables: Regrets, start: int, stop: int, tremble: float) -> None:
    """Run the iterations after `start`, up to `stop`."""
    shape = len(tree.kind), tree.payoff.shape[1]
    mine, theirs, value = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    worth = np.zeros((len(tree.kind) - tree.trunk, shape[1], tree.payoff.shape[2]))
    worth[tree.first_end - tree.trunk :] = tree.payoff
    gain = np.zeros(len(tree.cup))
    for iteration in range(start + 1, stop + 1):
        for side in range(2):
            spread(tree, tables.policy, side, mine, theirs)
            _mix_worth(tree, tables.policy, worth)
            _gather(tree, tables.policy, side, theirs, worth, value, gain)
            _match_regrets(tree, tables, side, mine, gain, iteration, tremble / iteration)


@kernel
def spread(tree: Layout, policy: Floats, side: int, mine: Floats, theirs: Floats) -> None:
    """Carry both sides' reach down from the deal."""
    cup, next_cup = tree.cup, tree.next_cup
    mine[:], theirs[:] = 0, 0
    mine[0], theirs[0] = tree.dealt[side], tree.dealt[1 - side]
    for node in range(tree.first_end):
        my_cups, their_cups = tree.cups[node, side], tree.cups[node, 1 - side]
        weight = 0.0
        for c in range(my_cups):
            weight += mine[node, c]
        if weight == 0:
            continue
        for d in range(their_cups):
            theirs[node, d] /= weight
        for edge in range(tree.first[node], tree.first[node + 1]):
            child = tree.target[edge]
            if child >= tree.first_end:
                continue
            slots = range(tree.first_slot[edge], tree.first_slot[edge + 1])
            if tree.kind[node] % ROLL == side:
                taken = 0.0
                for slot in slots:
                    reach = mine[node, cup[slot]] * policy[slot]
                    mine[child, next_cup[slot]] += reach
                    taken += reach
                for d in range(their_cups):
                    theirs[child, d] += taken * theirs[node, d]
            else:
                for c in range(my_cups):
                    mine[child, c] += mine[node, c]
                for slot in slots:
                    theirs[child, next_cup[slot]] += weight * theirs[node, cup[slot]] * policy[slot]


@kernel
def _mix_worth(tree: Layout, policy: Floats, worth: Floats) -> None:
    """Work out `worth` for the nodes below the trunk, from the payoffs up."""
    for node in range(tree.first_end - 1, tree.trunk - 1, -1):
        here = np.uint64(node - tree.trunk)
        worth[here, : tree.cups[node, 0]] = 0
        for edge in range(tree.first[node], tree.first[node + 1]):
            there, low = np.uint64(tree.target[edge] - tree.trunk), tree.first_slot[edge]
            if tree.kind[node] == 1:
                for c in range(tree.cups[node, 0]):
                    for d in range(worth.shape[2]):
                        worth[here, c, d] += policy[low + d] * worth[there, c, d]
                continue
            for slot in range(low, tree.first_slot[edge + 1]):
                share, cup, next_cup = policy[slot], tree.cup[slot], tree.next_cup[slot]
                for d in range(worth.shape[2]):
                    worth[here, cup, d] += share * worth[there, next_cup, d]


@kernel
def _gather(
    tree: Layout, policy: Floats, side: int, theirs: Floats, worth: Floats, value: Floats,
    gain: Floats,
) -> None:  # fmt: skip
    """Carry values up, and leave in `gain` what each of the learner's slots adds to its node's."""
    cup, next_cup = tree.cup, tree.next_cup
    facing = np.zeros(theirs.shape[1])
    for node in range(tree.first_end - 1, -1, -1):
        my_turn = tree.kind[node] % ROLL == side
        if node >= tree.trunk and not my_turn:
            continue
        for c in range(tree.cups[node, side]):
            value[node, c] = 0
        for d in range(tree.cups[node, 1 - side]):
            facing[d] = theirs[node, d]
        for edge in range(tree.first[node], tree.first[node + 1]):
            child = tree.target[edge]
            slots = range(tree.first_slot[edge], tree.first_slot[edge + 1])
            if child >= tree.trunk:
                if not my_turn:
                    for d in range(tree.cups[child, 1 - side]):
                        facing[d] = 0
                    for slot in slots:
                        facing[next_cup[slot]] += theirs[node, cup[slot]] * policy[slot]
                there = np.uint64(child - tree.trunk)
                if side == 0:
                    for c in range(tree.cups[child, 0]):
                        total = 0.0
                        for d in range(worth.shape[2]):
                            total += worth[there, c, d] * facing[d]
                        value[child, c] = total
                else:
                    for d in range(worth.shape[2]):
                        total = 0.0
                        for c in range(tree.cups[child, 0]):
                            total -= worth[there, c, d] * facing[c]
                        value[child, d] = total
            if my_turn:
                for slot in slots:
                    gain[slot] = value[child, next_cup[slot]]
                    value[node, cup[slot]] += policy[slot] * gain[slot]
            else:
                for c in range(tree.cups[node, side]):
                    value[node, c] += value[child, c]
        if my_turn:
            low, high = tree.first_slot[tree.first[node]], tree.first_slot[tree.first[node + 1]]
            for slot in range(low, high):
                gain[slot] -= value[node, cup[slot]]


@kernel
def _match_regrets(
    tree: Layout, tables: Regrets, side: int, mine: Floats, gain: Floats, iteration: int,
    tremble: float,
) -> None:  # fmt: skip
    """Play each move in proportion to its regret, and to half of its latest gain.

    With probability `tremble` a player moves at random, so the answers to blunders are learned.
    """
    policy, regret, played, cup = tables.policy, tables.regret, tables.played, tree.cup
    discount, weight = 1 / (1 + iteration**-1.5), float(iteration) ** 3
    total = np.zeros(mine.shape[1])
    for node in range(tree.first_end):
        if tree.kind[node] != side:
            continue
        slots = range(tree.first_slot[tree.first[node]], tree.first_slot[tree.first[node + 1]])
        for c in range(tree.cups[node, side]):
            total[c] = 0
        for slot in slots:
            played[slot] += weight * mine[node, cup[slot]] * policy[slot]
            summed = regret[slot] + gain[slot]
            regret[slot] = max(summed, 0.0) * discount + min(summed, 0.0) / 2
            gain[slot] = max(regret[slot] + gain[slot] / 2, 0.0)
            total[cup[slot]] += gain[slot]
        for slot in slots:
            if total[cup[slot]] > 0:
                share = gain[slot] / total[cup[slot]]
                policy[slot] = share + tremble * (tree.even[slot] - share)
