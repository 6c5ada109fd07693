"""What one side recalls of the round, as a machine that changes state with each move.

A *state* is a turn of that side, and has a *slot* for each move that it considers. After its own
move the side waits in a *reply row*, which gives its next state for each answer. Where two ways
lead to one state, the side has forgotten which way it came.

A side starts with one state for each node of the graph. To recall more, it gives one way into a
state a copy of its own, as in Cormack and Horspool's dynamic Markov compression.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.equilibrium._graph import END, Graph, Integers, spans
from dicewise.michigan import Floats

Numbers = NDArray[np.int32]

NONE = -1


class Recall(NamedTuple):
    """Side 0 starts in state `base[0]`, and side 1 in reply row `base[0]`."""

    base: Numbers
    """For each node, the state or reply row of one who recalls nothing else."""
    first: Numbers
    """State n has the slots from `first[n]` up to `first[n + 1]`."""
    edge: Numbers
    """For each slot."""
    reply: Numbers
    """For each slot, the row to wait in, or `NONE` after a call."""
    answer: Numbers
    """[reply row, the other side's move]: the next state. With `NONE`, the side challenges."""

    @property
    def state(self) -> Integers:
        """For each slot, the state that has it."""
        return np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))


def recall_of(*arrays: Integers) -> Recall:
    return Recall(*(np.ascontiguousarray(array, np.int32) for array in arrays))


def least_recall(graph: Graph, side: int, considered: NDArray[np.bool_]) -> Recall:
    """A side that recalls only the node, and takes only the `considered` edges.

    Nodes that leave it the same choices share a state.
    """
    base, slots = np.full(len(graph.kind), NONE), list[Integers]()
    states: dict[bytes, int] = {}
    ways = np.column_stack([graph.move, graph.target])
    for node in np.flatnonzero(graph.kind == side).tolist():
        edges = graph.first[node] + np.flatnonzero(considered[graph.edges(node)])
        base[node] = states.setdefault(ways[edges].tobytes(), len(states))
        if len(slots) < len(states):
            slots.append(edges)
    waiting = np.flatnonzero(graph.kind == 1 - side)
    base[waiting] = np.arange(len(waiting))
    answer, theirs = np.full((len(waiting), len(graph.moves)), NONE), spans(graph.first, waiting)
    answer[base[graph.source[theirs]], graph.move[theirs]] = base[graph.target[theirs]]
    edge = np.concatenate(slots)
    first = np.cumsum([0, *map(len, slots)])
    assert (base[graph.kind == END] == NONE).all()
    return recall_of(base, first, edge, base[graph.target[edge]], answer)


def recall_more(
    recall: Recall, by_slot: Floats, by_answer: Floats, least: float
) -> tuple[Recall, Integers]:
    """Give a copy to each way into a state that at least `least` of all rounds take.

    The two arrays say how often rounds take each slot and each answer. Also returns, for each
    state of the new machine, the state that it copies.
    """
    answer, reply, rows = recall.answer, recall.reply.copy(), len(recall.answer)
    slots = _worth_a_copy(reply, by_slot, least, rows)
    waits = np.bincount(reply[reply >= 0], by_slot[reply >= 0], rows)
    split = by_answer[reply[slots]] * (by_slot[slots] / waits[reply[slots]])[:, np.newaxis]
    # A row of its own is of use only if it then leads to a state of its own.
    is_useful = split.max(axis=1, initial=0) >= least
    slots, split = slots[is_useful], split[is_useful]
    by_answer = np.concatenate([by_answer, split])
    np.subtract.at(by_answer, reply[slots], split)
    answer = np.concatenate([answer, answer[reply[slots]]])
    reply[slots] = rows + np.arange(len(slots))

    ways, states = answer.reshape(-1), len(recall.first) - 1
    chosen = _worth_a_copy(ways, by_answer.reshape(-1), least, states)
    copies = np.concatenate([np.arange(states), ways[chosen]])
    ways[chosen] = states + np.arange(len(chosen))
    return with_states(recall._replace(reply=reply), copies, answer), copies


def with_states(recall: Recall, states: Integers, answer: Integers) -> Recall:
    """A machine with these reply rows, whose states are copies of these."""
    slots, sizes = spans(recall.first, states), np.diff(recall.first)[states]
    first = np.cumsum(np.append(0, sizes))
    return recall_of(recall.base, first, recall.edge[slots], recall.reply[slots], answer)


def _worth_a_copy(leads_to: Numbers, traffic: Floats, least: float, count: int) -> Integers:
    """The busy ways that share their end with enough other traffic. One way keeps each end."""
    used = np.flatnonzero((leads_to >= 0) & (traffic > 0))
    arriving = np.bincount(leads_to[used], traffic[used], count)
    busy = used[traffic[used] >= least]
    busy = busy[np.argsort(traffic[busy], kind="stable")]
    rest = arriving - np.bincount(leads_to[busy], traffic[busy], count)
    ends, quietest = np.unique(leads_to[busy], return_index=True)
    return np.delete(busy, quietest[rest[ends] < least / 2])


def shares(recall: Recall, weights: NDArray[Any]) -> NDArray[Any]:
    """Scale each cup's weights in each state to add up to one, if it has any."""
    totals = np.add.reduceat(weights, recall.first[:-1], dtype=np.result_type(weights, np.float32))
    return np.asarray(weights / np.where(totals > 0, totals, 1)[recall.state])


def originals(graph: Graph, recall: Recall) -> Integers:
    """For each state, the one with the least recall that it is a copy of."""
    return np.asarray(recall.base[graph.source[recall.edge[recall.first[:-1]]]])
