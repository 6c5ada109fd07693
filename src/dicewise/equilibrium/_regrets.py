"""Regret matching, for every cup at once.

This is discounted CFR (Brown and Sandholm, 2019): after iteration t, positive regrets shrink by
t^1.5 / (t^1.5 + 1) and negative ones by half. Each move is then made in proportion to its regret
with half of the latest one added again, as in predictive CFR.
"""

import numpy as np

from dicewise._support.lanes import LANES, filled, if_positive, larger, load, positive_bits, store
from dicewise.equilibrium._layout import WORD, Ledger, Player, Singles
from dicewise.equilibrium._rows import inlined, is_taken

LEAST_REACH = 1e-12


@inlined
def match_regrets(
    discount: float,
    me: Player,
    regret: Singles,
    state: int,
    gain: Singles,
    row: int,
    spare: Singles,
) -> None:
    """Learn from the values of a state's slots, which start at this row of `gain`."""
    low, high, blocks = me.recall.first[state], me.recall.first[state + 1], spare.shape[1] // LANES
    for block in range(blocks):
        store(spare, block, filled(0))
    for slot in range(low, high):
        for block in range(blocks):
            won = load(gain, (row + slot - low) * blocks + block)
            store(spare, block, load(spare, block) + won * load(me.policy, slot * blocks + block))
    kept, half = filled(discount), filled(0.5)
    for slot in range(low, high):
        for block in range(blocks):
            own, given = slot * blocks + block, (row + slot - low) * blocks + block
            latest = load(gain, given) - load(spare, block)
            summed = load(regret, own) + latest
            summed *= if_positive(summed, kept, half)
            store(regret, own, summed)
            store(gain, given, larger(summed + half * latest, filled(0)))
    set_policy(me, state, gain, row, spare)


@inlined
def set_policy(me: Player, state: int, weights: Singles, row: int, spare: Singles) -> None:
    """Play a state's slots in proportion to the weights. A cup with none plays as it did."""
    low, high, blocks = me.recall.first[state], me.recall.first[state + 1], spare.shape[1] // LANES
    for block in range(blocks):
        summed = filled(0)
        for slot in range(row, row + high - low):
            summed += load(weights, slot * blocks + block)
        store(spare, block, if_positive(summed - 1e-30, 1 / summed, filled(0)))
    for slot in range(low, high):
        for word in range(me.support.shape[1]):
            me.support[slot, word] = 0
        for block in range(blocks):
            scale, own = load(spare, block), slot * blocks + block
            share = load(weights, (row + slot - low) * blocks + block) * scale
            share = if_positive(scale, share, load(me.policy, own))
            store(me.policy, own, share)
            shift = np.uint64(block * LANES % WORD)
            me.support[slot, block * LANES // WORD] |= np.uint64(positive_bits(share)) << shift


@inlined
def learn(discount: float, me: Player, ledger: Ledger, latest: Singles, spare: Singles) -> None:
    """Update the regrets from the gains that walks have summed, and clear those.

    A state's lines count by how often each cup takes them. Dividing by the mean of that, which goes
    into `latest`, leaves plain CFR wherever only one line leads to the state.
    """
    blocks, first, gain = spare.shape[1] // LANES, me.recall.first, ledger.gain
    for state in range(len(first) - 1):
        if ledger.visits[state] < LEAST_REACH:
            continue
        for block in range(blocks):
            at = state * blocks + block
            held = larger(load(ledger.held, at) / ledger.visits[state], filled(LEAST_REACH))
            store(latest, at, held)
            store(spare, block, 1 / held)
            store(ledger.held, at, filled(0))
        ledger.visits[state] = 0
        for slot in range(first[state], first[state + 1]):
            for block in range(blocks):
                at = slot * blocks + block
                store(gain, at, load(gain, at) * load(spare, block))
        match_regrets(discount, me, ledger.regret, state, gain, first[state], spare)
        for at in range(first[state] * blocks, first[state + 1] * blocks):
            store(gain, at, filled(0))


@inlined
def add_to_average(
    me: Player, reached: Singles, held: Singles, weight: float, played: Singles
) -> None:
    """Count the policy by how often each cup has `reached` each state, and clear that.

    `held` counts a little too, so that a cup also has an answer where it never comes.
    """
    blocks, first = held.shape[1] // LANES, me.recall.first
    scale, little = filled(weight), filled(1e-3 / held.shape[1])
    for state in range(len(first) - 1):
        rows = range(state * blocks, (state + 1) * blocks)
        for row in rows:
            store(reached, row, scale * (load(reached, row) + little * load(held, row)))
        for slot in range(first[state], first[state + 1]):
            for block in range(blocks if is_taken(me, slot) else 0):
                at = slot * blocks + block
                share = load(me.policy, at) * load(reached, state * blocks + block)
                store(played, at, load(played, at) + share)
        for row in rows:
            store(reached, row, filled(0))
