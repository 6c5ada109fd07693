"""A solved round as a few small arrays, and back.

The kernels do not check their indices, so what comes from a user's file is checked here. Anything
amiss raises `ValueError`, or an error from NumPy.
"""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise._support.archive import Arrays
from dicewise.equilibrium._graph import END, MOST_CLASSES, Graph, Integers, rolls
from dicewise.equilibrium._recall import NONE, Recall, least_recall, originals, with_states
from dicewise.equilibrium._round import Round, Summary
from dicewise.equilibrium._start import OpenSpielGame
from dicewise.equilibrium._strategy import Strategy
from dicewise.michigan import FACES, Challenge, move_from_json, move_to_json

_GRAPH = "kind", "hidden", "first", "move", "target", "classes", "question", "outcome"


def pack(solved: Round) -> Arrays:
    graph = solved.graph
    arrays = {name: _small(getattr(graph, name)) for name in _GRAPH} | {"worth": solved.worth}
    moves = json.dumps([move_to_json(move) for move in graph.moves])
    arrays["moves"] = np.frombuffer(moves.encode(), np.uint8)
    for strategy in solved.strategies:
        arrays |= {f"{strategy.side}/{name}": a for name, a in _pack_strategy(strategy).items()}
    return arrays


def _pack_strategy(strategy: Strategy) -> Arrays:
    """The recall is kept as its copies, and the ways that lead to them."""
    graph, recall = strategy.graph, strategy.recall
    states, own = originals(graph, recall), graph.kind == strategy.side
    considered = np.zeros(len(graph.move), bool)
    ways = np.column_stack([graph.move, graph.target]) @ [len(graph.kind), 1]
    for node in np.flatnonzero(own).tolist():
        made = slice(*recall.first[recall.base[node] : recall.base[node] + 2])
        considered[graph.edges(node)] = np.isin(ways[graph.edges(node)], ways[recall.edge[made]])
    least = least_recall(graph, strategy.side, considered)
    rows = np.arange(len(recall.answer))
    waits = recall.reply != NONE
    rows[recall.reply[waits]] = recall.base[graph.target[recall.edge[waits]]]
    states, rows = states[len(least.first) - 1 :], rows[len(least.answer) :]
    copied = _with_copies(least, states, rows)
    slots = np.flatnonzero(copied.reply != recall.reply)
    answers = np.flatnonzero(copied.answer != recall.answer)
    levels, weights = np.unique(strategy.weights, return_inverse=True)
    arrays = {
        "considered": considered,
        "states": states,
        "rows": rows,
        "slots": np.diff(slots, prepend=0),
        "replies": recall.reply[slots],
        "ways": np.diff(answers, prepend=0),
        "answers": recall.answer.reshape(-1)[answers],
        "levels": levels,
        "weights": weights.reshape(strategy.weights.shape),
    }
    return {name: _small(array) for name, array in arrays.items()}


def _with_copies(least: Recall, states: Integers, rows: Integers) -> Recall:
    states = np.concatenate([np.arange(len(least.first) - 1), states])
    return with_states(least, states, np.concatenate([least.answer, least.answer[rows]]))


def _small(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(np.min_scalar_type(int(array.max(initial=0))))


def unpack(summary: Summary, arrays: Arrays, *, trusted: bool) -> Round:
    game = summary.game
    _require(all(array.dtype.kind == "u" for name, array in arrays.items() if name != "worth"))
    graph = Graph(
        faces=game.faces if isinstance(game, OpenSpielGame) else len(FACES),
        moves=tuple(map(move_from_json, json.loads(arrays["moves"].tobytes()))),
        **{name: arrays[name].astype(np.int64) for name in _GRAPH},
    )
    worth = arrays["worth"].astype(np.float64)
    if not trusted:
        _require(tuple(graph.hidden[0]) == game.dice and worth.ndim == 1)
        _require(((worth >= 0) & (worth <= 1)).all() and graph.outcome.max() < len(worth))
        _check_graph(graph)
    first, second = (
        _unpack_strategy(graph, side, {n[2:]: a for n, a in arrays.items() if n[:2] == f"{side}/"})
        for side in (0, 1)
    )
    for strategy in () if trusted else (first, second):
        _check_strategy(strategy)
    return Round(summary, (first, second), worth)


def _unpack_strategy(graph: Graph, side: int, arrays: Arrays) -> Strategy:
    _require(arrays["considered"].shape == graph.move.shape)
    least = least_recall(graph, side, arrays["considered"].astype(bool))
    states, rows = (arrays[name].astype(np.int64) for name in ("states", "rows"))
    recall = _with_copies(least, states, rows)
    for ways, changed, ends, copies, count in (
        (recall.reply, arrays["slots"], arrays["replies"], rows, len(least.answer)),
        (
            recall.answer.reshape(-1),
            arrays["ways"],
            arrays["answers"],
            states,
            len(least.first) - 1,
        ),
    ):
        changed = np.cumsum(changed, dtype=np.int64)
        # A way may lead only to a copy of what it led to.
        _require(np.array_equal(np.append(np.arange(count), copies)[ends], ways[changed]))
        ways[changed] = ends
    return Strategy(graph, side, recall, arrays["levels"][arrays["weights"]])


def _check_graph(graph: Graph) -> None:
    ends, nodes, cups = graph.first_end, len(graph.kind), graph.hidden[0].max()
    source, target, sides = graph.source, graph.target, graph.kind[graph.source]
    _require(graph.kind[0] == 0 and (graph.kind[:ends] < END).all())
    _require((graph.kind[ends:] == END).all() and graph.first[0] == 0)
    _require((np.diff(graph.first) > 0).tolist() == (graph.kind < END).tolist())
    _require(graph.hidden.shape == (nodes, 2) and graph.move.shape == target.shape == source.shape)
    _require((source < target).all() and (graph.kind[target] != sides).all())
    _require(graph.outcome.shape[1:] == (MOST_CLASSES, MOST_CLASSES))
    _require(
        graph.question.shape == (nodes - ends, 2) and graph.question.max() < len(graph.classes)
    )
    _require(graph.classes.max() < MOST_CLASSES and graph.hidden.min() > 0)
    _require(graph.classes.shape[1:] == rolls(int(cups), graph.faces).fair.shape)
    pushed = np.array([*map(len, graph.pushes)])[graph.move, np.newaxis]
    lost = pushed * (sides[:, np.newaxis] == [0, 1])
    _require(np.array_equal(graph.hidden[source] - graph.hidden[target], lost))
    _require((graph.hidden <= graph.hidden[0]).all() and len(graph.numbers) == len(graph.moves))
    challenges = np.array([isinstance(move, Challenge) for move in graph.moves])[graph.move]
    _require(challenges[graph.first[1:ends]].all() and (target[challenges] >= ends).all())
    _require(len(np.unique(source * len(graph.moves) + graph.move)) == len(source))


def _check_strategy(strategy: Strategy) -> None:
    graph, recall = strategy.graph, strategy.recall
    _require((np.diff(recall.first) > 0).all())
    possible = graph.may_take(recall.edge, strategy.side)
    _require(strategy.weights.shape == possible.shape and not strategy.weights[~possible].any())
    moving = np.logical_or.reduceat(strategy.filled_in(), recall.first[:-1])
    hidden = graph.hidden[graph.source[recall.edge[recall.first[:-1]]], strategy.side]
    cups = [len(rolls(dice, graph.faces).cups) for dice in hidden.tolist()]
    _require(moving.sum(axis=1).tolist() == cups)


def _require(holds: object) -> None:
    if not holds:
        raise ValueError
