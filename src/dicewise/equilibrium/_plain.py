"""Plain players, who weigh each move as if the round were to end on it.

They are where training starts, and what a restricted Nash response learns to punish.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.equilibrium._graph import MOST_CLASSES, Graph, Integers
from dicewise.equilibrium._recall import NONE, Recall, least_recall, shares, with_states
from dicewise.michigan import Floats


class Style(NamedTuple):
    noise: float
    """The temperature of its softmax, in the units of its payoffs."""
    trust: float = 0.0
    """How much likelier it finds a cup for each die that matches one of the opponent's last two
    bids, as a log. A face that is half as common counts double."""
    nerve: float = 0.0
    """How far it counts on a bid that looks true to go unchallenged."""
    bluff: float = 0.0
    """How often it leans towards a bid, and towards a face that it lacks."""


PLAIN_PLAYERS = {Style(0.06, 0.15): 0.2, Style(0.04, 0.45, 0.8, 0.35): 0.8}
"""With each one's share. They count their payoffs in dice."""


def plain_player(graph: Graph, side: int, dice_won: Floats, style: Style) -> tuple[Recall, Floats]:
    """One who recalls the face of its opponent's last bid but one, and its policy."""
    least = least_recall(graph, side, np.ones(len(graph.move), bool))
    states, rows, faces = len(least.first) - 1, len(least.answer), 1 + len(graph.classes)
    steps = states * (least.answer != NONE)
    answer = np.concatenate([least.answer + steps * face for face in range(faces)])
    recall = with_states(least, np.tile(np.arange(states), faces), answer)
    heard = 1 + _standing(graph, recall.edge, 1 - side)
    recall.reply[:] += rows * heard * (recall.reply != NONE)
    earlier = np.repeat(np.arange(faces) - 1, len(least.edge))
    return recall, plain_policy(graph, side, recall, dice_won, style, earlier)


def plain_policy(
    graph: Graph, side: int, recall: Recall, paid: Floats, style: Style,
    earlier: Integers | int = NONE,
) -> Floats:  # fmt: skip
    """[slot, cup], given what each outcome pays the side.

    `earlier` has, for each slot, the question that the opponent's earlier bid asked of its cup.
    """
    nodes, ends = graph.source[recall.edge], graph.end_after(recall.edge)
    standing = _standing(graph, recall.edge, 1 - side) if style.trust else NONE
    is_call = graph.target[recall.edge] >= graph.first_end
    cases = np.column_stack(np.broadcast_arrays(ends, standing, earlier, is_call))
    cases, places = np.unique(cases, axis=0, return_inverse=True)
    values = np.zeros((len(cases), len(graph.rolls(0, side).cups)), np.float32)
    for row, (end, last, before, called) in zip(values, cases.tolist(), strict=True):
        belief = _belief(graph, end, 1 - side, style.trust, {last, before} - {NONE})
        found = _value(graph, side, paid, end, belief, 0 if called else style.nerve)
        row[: len(found)] = found
    values = values[places.reshape(-1)]
    for slot in np.flatnonzero(graph.hidden[ends, side] != graph.hidden[nodes, side]):
        fair = graph.rolls(ends[slot], side).fair
        values[slot] = values[slot, : len(fair)] @ fair
    allowed = graph.may_take(recall.edge, side)

    def softmax(values: NDArray[Any], noise: float) -> Floats:
        values = np.where(allowed, values, -99)
        best = np.maximum.reduceat(values, recall.first[:-1])[recall.state]
        return shares(recall, np.exp((values - best) / noise) * allowed)

    policy = softmax(values, style.noise)
    if style.bluff:
        held = graph.classes[graph.question[ends - graph.first_end, side], : values.shape[1]]
        values += np.where(is_call[:, np.newaxis], 0, 0.2 - 0.12 * held)
        policy += style.bluff * (softmax(values, 2 * style.noise) - policy)
    return shares(recall, np.where(policy < 0.004, 0, policy))


def _standing(graph: Graph, edges: Integers, side: int) -> Integers:
    """What a challenge in place of each edge would ask about a side's cup, or `NONE`."""
    ends = graph.target[graph.first[graph.source[edges]]] - graph.first_end
    return np.where(ends < 0, NONE, graph.question[ends.clip(min=0), side])


def _belief(graph: Graph, end: int, side: int, trust: float, questions: set[int]) -> Floats:
    belief = fair = graph.rolls(end, side).fair
    for matching in graph.classes[list(questions), : len(fair)]:
        rarity = graph.hidden[end, side] / 3 / max(fair @ matching, 0.1)
        belief = belief * np.exp(trust * rarity * matching)
    return np.asarray(belief / belief.sum())


def _value(graph: Graph, side: int, paid: Floats, end: int, belief: Floats, nerve: float) -> Floats:
    """For each cup, the worth of a move that leads to this end, or is challenged into it."""
    fair, questions = graph.rolls(end, side).fair, graph.question[end - graph.first_end]
    own = graph.classes[questions[side], : len(fair)]
    other = graph.classes[questions[1 - side], : len(belief)]
    table = paid[graph.outcome[end - graph.first_end]]
    table = table.T if side else table
    if nerve:
        looks_true = np.bincount(own, fair, MOST_CLASSES) @ (table > 0)
        table = table * (1 - nerve * np.clip(2.5 * looks_true - 0.75, 0, 1))
    return np.asarray((table @ np.bincount(other, belief, MOST_CLASSES))[own])
