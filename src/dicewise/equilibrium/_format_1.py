"""The migration of a round in format 1.

That has one unfolded graph for both sides, whose nodes are what they recall. Its side 0 is the one
with more dice, a node of kind 2 rolls that side's cup, and one of kind 3 has a matrix of payoffs.
"""

import json

import numpy as np

from dicewise._support.archive import Arrays
from dicewise.equilibrium._games import graph_of
from dicewise.equilibrium._graph import END, Graph
from dicewise.equilibrium._recall import NONE, least_recall, with_states
from dicewise.equilibrium._round import Round, Summary
from dicewise.equilibrium._strategy import Strategy
from dicewise.michigan import Challenge, move_from_json

_ROLL = 2

Ways = dict[int, dict[int, tuple[int, int]]]
"""For each old node and each of its moves, by its new number: the old edge, and where it leads."""


def migrated(summary: Summary, arrays: Arrays) -> Round:
    (graph, outcomes), dice = graph_of(summary.game), summary.game.dice
    swap = int(dice[0] < dice[1])
    kind, first, move, target = (arrays[n].tolist() for n in ("kind", "first", "move", "target"))
    moves = [move_from_json(entry) for entry in json.loads(arrays["moves"].tobytes())]
    moves = [Challenge(m.seat ^ swap) if isinstance(m, Challenge) else m for m in moves]
    numbers, first_end = [graph.numbers[m] for m in moves], len(kind) - len(arrays["payoff"])
    if not (len(first) == len(kind) + 1 and first[-1] == len(move) == len(arrays["weights"])):
        raise ValueError

    def landed(old: int) -> int:
        return int(target[first[old]]) if kind[old] == _ROLL else old

    node_of, worth = {landed(0): 0}, np.zeros(len(outcomes))
    ways: Ways = {}
    for old in range(len(kind)):
        if (node := node_of.get(old)) is None:
            continue
        if graph.kind[node] == END:
            found = graph.showdown(node, np.arange(len(outcomes), dtype=float)).astype(int)
            paid = arrays["payoff"][old - first_end]
            worth[found] = (1 - paid.T if swap else paid)[: found.shape[0], : found.shape[1]]
            continue
        ways[old] = {numbers[move[e]]: (e, landed(target[e])) for e in range(*first[old : old + 2])}
        for edge in graph.edges(node):
            node_of[ways[old][graph.move[edge]][1]] = int(graph.target[edge])
    opener, other = (_strategy(graph, side, node_of, ways, arrays) for side in (0, 1))
    return Round(summary, (opener, other), worth)


def _strategy(
    graph: Graph, side: int, node_of: dict[int, int], ways: Ways, arrays: Arrays
) -> Strategy:
    least, place = least_recall(graph, side, np.ones(len(graph.move), bool)), dict[int, int]()
    states, rows = list[int](), list[int]()
    for olds, kind in (states, side), (rows, 1 - side):
        own = [old for old in ways if graph.kind[node_of[old]] == kind]
        # The last copy of each node is the one that recalls least.
        last = {least.base[node_of[old]]: old for old in own}
        olds += [last[number] for number in range(len(last))]
        olds += sorted(set(own) - set(olds))
        place |= {old: number for number, old in enumerate(olds)}
    answer = np.full((len(rows), len(graph.moves)), NONE)
    for row, old in zip(answer, rows, strict=True):
        row[list(ways[old])] = [place.get(after, NONE) for _, after in ways[old].values()]
    recall = with_states(least, least.base[[node_of[old] for old in states]], answer)
    slots = zip(recall.state.tolist(), graph.move[recall.edge].tolist(), strict=True)
    taken = [ways[states[state]][move] for state, move in slots]
    recall.reply[:] = [place.get(after, NONE) for _, after in taken]
    weights = arrays["weights"][[edge for edge, _ in taken], : len(graph.rolls(0, side).cups)]
    return Strategy(graph, side, recall, weights.astype(np.uint16))
