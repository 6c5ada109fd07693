"""What a player's moves give away: the likelihood behind `Belief`.

A player has a *type*, which is fixed but unknown: a style and a bluff rate b. Playing straight,
they choose among the nearest raise on each face, a challenge and a true pass, with

    straight(move | cup) ∝ exp(trust · chance that it is right + habit · own dice that match it)

where `trust` and `habit` are the style. A bluff is the move of some other, freshly rolled cup, so

    P(move | cup, type) ∝ (1 − b) · straight(move | cup) / straight(move) + b

Dividing by straight(move), the mean over cups, judges a type only on what it says about the
cup, and not on how well it foresees the move. A pass has a likelihood of its own, since most false
passes come from cups that no true pass resembles.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from dicewise.michigan import (
    MAX_DICE,
    Action,
    Bid,
    Dice,
    Floats,
    OnesRank,
    Pass,
    Rules,
    Showdown,
    Table,
    all_cups,
    count_matching,
    fair_tail,
    ones_are_wild,
)

# Each style's (trust, habit): strictly by the odds, by its longest face, and loosely by the odds.
# These and the prior were chosen by the log score on games against the built-in agents.
_STYLES = np.array([(14.0, 0.0), (2.0, 1.5), (5.0, 0.2)])
_BLUFF_RATES = np.array([0.03, 0.2, 0.5, 0.95])

# Arrays over types have the shape (style, bluff rate, 1), to broadcast against cups.
BLUFF_RATE = _BLUFF_RATES.reshape(1, -1, 1)
PRIOR = np.outer([0.2, 0.25, 0.55], [0.15, 0.3, 0.37, 0.18])[..., np.newaxis]
# How often a cup that is not all alike passes, for each time that one that is does.
_FALSE_PASS = 0.3 * BLUFF_RATE**2


def read_round(
    rules: Rules, dice: tuple[int, ...], special: bool, history: Sequence[Action]
) -> list[Floats]:
    """For each seat, P(its moves, its cup now | type), up to a factor."""
    weights = [all_cups(size).fair * np.ones_like(PRIOR) for size in dice]
    pushed: list[Dice] = [()] * len(dice)
    passed: frozenset[int] = frozenset()
    since_bid: tuple[Action, ...] = ()
    for action in history:
        seat, move = action.seat, action.move
        cups = all_cups(dice[seat] - len(pushed[seat]))
        if isinstance(move, Pass):
            weights[seat] = weights[seat] * _pass_ratio(dice[seat], pushed[seat])
            passed, since_bid = passed | {seat}, (*since_bid, action)
        elif isinstance(move, Bid):
            ratio = _bid_ratio(rules, dice, tuple(pushed), special, since_bid, passed, action)
            weights[seat] = weights[seat] * ((1 - BLUFF_RATE) * ratio + BLUFF_RATE)
            since_bid = (action,)
            if rules.wild(special) and not ones_are_wild(rules, special, since_bid):
                rules = replace(rules, wild_ones=False)  # `since_bid` will soon forget this bid.
            if move.push:
                # The rest is rolled afresh: the old cup now speaks only of the player's type.
                pushed[seat] += move.push
                old = weights[seat][..., cups.holding(move.push)].sum(axis=-1, keepdims=True)
                weights[seat] = old * all_cups(dice[seat] - len(pushed[seat])).fair
    return weights


@lru_cache(maxsize=256)
def read_showdown(showdown: Showdown) -> Floats:
    """For each seat, the log likelihood of each type, given the cup that was then shown."""
    evidence = np.zeros((len(showdown.dice), *PRIOR.shape))
    if showdown.claim is not None:
        weights = read_round(showdown.rules, showdown.dice, showdown.special, showdown.history)
        for seat, cup in enumerate(showdown.cups):
            evidence[seat] = np.log(weights[seat][..., [all_cups(len(cup)).column[cup]]])
    return evidence


def _pass_ratio(dice: int, pushed: Dice) -> Floats:
    cups = all_cups(dice - len(pushed))
    passes = np.where(cups.alike(pushed), 1.0, _FALSE_PASS)
    return np.asarray(passes / (passes @ cups.fair)[..., np.newaxis])


@lru_cache(maxsize=512)
def _bid_ratio(
    rules: Rules,
    dice: tuple[int, ...],
    pushed: tuple[Dice, ...],
    special: bool,
    since_bid: tuple[Action, ...],
    passed: frozenset[int],
    action: Action,
) -> Floats:
    """straight(bid | cup) / straight(bid), at [style, 0, cup]."""
    seat, bid, nobody = action.seat, action.move, frozenset[int]()
    table = Table(
        rules, MAX_DICE, dice, pushed, seat, seat, special, since_bid, passed, nobody, nobody, ()
    )
    legal, wild, cups = table.legal, table.wild, all_cups(table.hidden(seat))
    assert legal is not None
    assert isinstance(bid, Bid)
    shown, matching = sum(pushed, ()), cups.matching(wild)
    unseen = table.dice_in_play - len(shown) - table.hidden(seat)

    def chance(claim: Bid) -> Floats:
        needed = claim.count - count_matching(shown, claim.face, wild) - matching[claim.face - 1]
        return np.asarray(fair_tail(unseen, claim.face, wild).take(needed, mode="clip"))

    rivals = _rivals(bid, legal.bids, table.order)
    chances = [chance(raised) for raised in (bid, *rivals)]
    if table.bid and table.bidder in legal.challenge:
        chances.append(1 - chance(table.bid))
    if legal.can_pass:
        chances.append(cups.alike(pushed[seat]).astype(float))
    # Challenges and passes name no face, so habit treats them as an average one.
    held = np.full((len(chances), len(cups.dice)), matching.mean())
    held[: 1 + len(rivals)] = matching[[raised.face - 1 for raised in (bid, *rivals)]]
    trust, habit = _STYLES.T[..., np.newaxis, np.newaxis]
    appeal = np.exp(trust * np.array(chances) + habit * held)
    straight = appeal[:, :1] / appeal.sum(axis=1, keepdims=True)
    return np.asarray(straight / (straight @ cups.fair)[..., np.newaxis])


def _rivals(bid: Bid, legal: Sequence[Bid], order: OnesRank) -> list[Bid]:
    """The lowest legal bid on each other face. After a jump, the lowest that jumps as far."""
    # The highest bid on sixes that is a whole count below this one.
    floor, lowest = Bid(bid.rank(order) // 10 - 1, 6).rank(order), dict[int, Bid]()
    for other in legal:
        if other.face != bid.face and other.rank(order) > floor:
            lowest.setdefault(other.face, other)
    return list(lowest.values())
