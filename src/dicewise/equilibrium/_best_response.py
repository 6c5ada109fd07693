"""The exact best response to a strategy, by a player who recalls every move of the round."""

import numpy as np

from dicewise.equilibrium._kernels import kernel
from dicewise.equilibrium._public_graph import ROLL
from dicewise.equilibrium._tree import Layout
from dicewise.michigan import Floats


@kernel
def best_response(tree: Layout, policy: Floats, side: int, chances: Floats) -> float:
    """The most that `side` can win against the other side's `policy`.

    This walks the whole public tree, line by line, however much of it the trunk holds. It skips
    only the lines that the other side never plays. Row n of each array is for the nth node of
    the line being walked.

    For each of the side's slots in the trunk, `chances` gets its chance of winning after it.
    """
    depths, width = tree.first_end + 1, tree.payoff.shape[1]
    nodes, edges = np.zeros(depths, np.int64), np.zeros(depths, np.int64)
    theirs, value = np.zeros((depths, width)), np.zeros((depths, width))
    theirs[0] = tree.dealt[1 - side]
    depth = 0
    while True:
        node, edge = nodes[depth], edges[depth]
        if edge < tree.first[node + 1]:
            child, reached = tree.target[edge], tree.kind[node] % ROLL == side
            for d in range(tree.cups[child, 1 - side]):
                theirs[depth + 1, d] = theirs[depth, d] if reached else 0
            if not reached:
                for slot in range(tree.first_slot[edge], tree.first_slot[edge + 1]):
                    reach = theirs[depth, tree.cup[slot]] * policy[slot]
                    theirs[depth + 1, tree.next_cup[slot]] += reach
                    reached |= reach > 0
            edges[depth] += 1
            if reached:
                depth += 1
                nodes[depth], edges[depth] = child, tree.first[child]
                for c in range(tree.cups[child, side]):
                    value[depth, c] = 0
            continue
        if node >= tree.first_end:
            for c in range(tree.cups[node, 0]):
                for d in range(tree.payoff.shape[2]):
                    chance = tree.payoff[node - tree.first_end, c, d]
                    if side == 0:
                        value[depth, c] += theirs[depth, d] * chance
                    else:
                        value[depth, d] += theirs[depth, c] * (1 - chance)
        if depth == 0:
            return float((value[0] * tree.dealt[side]).sum())
        depth -= 1
        node, edge = nodes[depth], edges[depth] - 1
        if tree.kind[node] % ROLL != side:
            for c in range(tree.cups[node, side]):
                value[depth, c] += value[depth + 1, c]
            continue
        for slot in range(tree.first_slot[edge], tree.first_slot[edge + 1]):
            cup, after = tree.cup[slot], value[depth + 1, tree.next_cup[slot]]
            if tree.kind[node] == ROLL:
                value[depth, cup] += tree.even[slot] * after
            else:
                value[depth, cup] = max(value[depth, cup], after)
                if node < tree.trunk:
                    chances[slot] = after / theirs[depth, : tree.cups[node, 1 - side]].sum()
