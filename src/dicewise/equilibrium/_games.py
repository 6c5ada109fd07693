"""The games that can be solved, each as the smallest graph that knows its rules."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise.equilibrium._public_graph import END, ROLL, Graph
from dicewise.equilibrium._start import Endgame, before_the_deal, endgame_at
from dicewise.michigan import (
    FACES,
    Action,
    Bid,
    Challenge,
    Dice,
    Floats,
    Move,
    Showdown,
    State,
    all_cups,
)

Worth = Callable[[Endgame], float]
"""The opener's chance of winning a game that a round leads on to."""


@dataclass(frozen=True, eq=False)
class _Node:
    kind: int
    hidden: int
    edges: tuple[tuple[Move | None, "_Node"], ...] = ()
    payoff: Floats | None = None


def round_graph(game: Endgame, worth: Worth) -> Graph:
    """A round under any rules. The readable engine says what is legal, and who wins."""
    nodes: dict[Hashable, _Node] = {}

    def roll(state: State) -> _Node:
        key = ROLL, _what_the_rules_ask(state)
        if key not in nodes:
            nodes[key] = _Node(ROLL, 0, ((None, decision(state)),))
        return nodes[key]

    def decision(state: State) -> _Node:
        key = _what_the_rules_ask(state)
        if key not in nodes:
            assert state.turn is not None
            nodes[key] = _Node(state.turn, state.hidden(0), tuple(edges(state)))
        return nodes[key]

    def edges(state: State) -> Iterator[tuple[Move, _Node]]:
        for move, holding in _open_moves(state).items():
            if isinstance(move, Bid) and move.push:
                yield move, roll(holding.play(move, (1,) * (state.hidden(0) - len(move.push))))
            elif (after := holding.play(move)).turn is not None:
                yield move, decision(after)
            else:
                yield move, end(state, after.showdowns[-1])

    def end(state: State, showdown: Showdown) -> _Node:
        key = showdown.call, _plain(showdown.claim), showdown.pushed
        if key not in nodes:
            outcomes = _outcomes(replace(showdown, cups=(), history=(key[0],), claim=key[1]))
            payoff = np.empty(outcomes.shape)
            # One deal of each kind shows where the game goes next.
            for outcome in np.unique(outcomes):
                row, column = np.argwhere(outcomes == outcome)[0]
                cups = all_cups(state.hidden(0)).dice[row], all_cups(state.dice[1]).dice[column]
                after = replace(state, cups=cups).play(showdown.call.move)
                payoff[outcomes == outcome] = _chance_of_seat_0(after, worth)
            nodes[key] = _Node(END, state.hidden(0), payoff=payoff)
        return nodes[key]

    table = before_the_deal(game)
    roll(table.deal([(1,) * dice for dice in table.dice]))
    return _graph(list(nodes.values()))


def _what_the_rules_ask(state: State) -> Hashable:
    """All that the rest of the round depends on, whatever the moves that led here."""
    claims = tuple(map(_plain, state.challengeable))
    return state.turn, state.bid, state.bidder, claims, state.passed, state.pushed


def _plain(claim: Action | None) -> Action:
    assert claim is not None
    return Action(claim.seat, claim.move.plain) if isinstance(claim.move, Bid) else claim


def _open_moves(state: State) -> dict[Move, State]:
    """Each move that some cup may make, and the state with such a cup."""
    assert state.turn is not None
    legal = state.legal
    assert legal is not None
    holdings = [state]
    if legal.can_push:
        cups = all_cups(state.hidden(0)).dice
        holdings = [replace(state, cups=(cup, state.cups[1])) for cup in cups]
    return {move: held for held in holdings for move in held.view(state.turn).legal_moves()}


@lru_cache(maxsize=10_000)
def _outcomes(showdown: Showdown) -> NDArray[np.int64]:
    """For each pair of cups, a number that is the same wherever the round ends alike."""
    numbers: dict[Hashable, int] = {}

    def outcome(*cups: Dice) -> int:
        shown = replace(showdown, cups=cups)
        return numbers.setdefault((shown.dice_after, shown.first_to_open), len(numbers))

    cups = all_cups(showdown.dice[0] - len(showdown.pushed[0])).dice
    others = all_cups(showdown.dice[1]).dice
    return np.array([[outcome(cup, other) for other in others] for cup in cups])


def _chance_of_seat_0(state: State, worth: Worth) -> float:
    if state.winner is not None:
        return float(state.winner == 0)
    chance = worth(game := endgame_at(state))
    if not 0 <= chance <= 1:
        raise InputError(f"The worth of a game is a chance from 0 to 1, not {chance}: {game}.")
    return chance if state.opener == 0 else 1 - chance


def openspiel_graph() -> Graph:
    """OpenSpiel's default `liars_dice`: a die each, sixes wild, bids by count and then face."""
    bids = [Bid(count, face) for count in (1, 2) for face in FACES]
    nodes: list[_Node] = []

    @cache
    def decision(side: int, made: int) -> _Node:
        edges: list[tuple[Move, _Node]] = [
            (bid, decision(1 - side, place + 1)) for place, bid in enumerate(bids) if place >= made
        ]
        if made:
            counts = np.isin(FACES, (bids[made - 1].face, 6)).astype(int)
            true = counts[:, None] + counts >= bids[made - 1].count
            nodes.append(_Node(END, 1, payoff=(true if side else ~true).astype(float)))
            edges.append((Challenge(1 - side), nodes[-1]))
        nodes.append(_Node(side, 1, tuple(edges)))
        return nodes[-1]

    deal = _Node(ROLL, 0, ((None, decision(0, 0)),))
    return _graph([*nodes, deal])


def _graph(finished: list[_Node]) -> Graph:
    """Number the nodes, which come each after all that it leads to."""
    nodes = [node for node in reversed(finished) if node.kind != END]
    nodes += [node for node in reversed(finished) if node.kind == END]
    numbers = {node: number for number, node in enumerate(nodes)}
    edges = [edge for node in nodes for edge in node.edges]
    moves = tuple(dict.fromkeys(move for move, _ in edges if move is not None))
    places = {None: -1} | {move: place for place, move in enumerate(moves)}
    ends = [node.payoff for node in nodes if node.payoff is not None]
    payoff = np.zeros((len(ends), max(map(len, ends)), ends[0].shape[1]))
    for padded, matrix in zip(payoff, ends, strict=True):
        padded[: len(matrix)] = matrix
    return Graph(
        moves=moves,
        kind=np.array([node.kind for node in nodes]),
        hidden=np.array([node.hidden for node in nodes]),
        first=np.cumsum([0, *(len(node.edges) for node in nodes)]),
        move=np.array([places[move] for move, _ in edges]),
        target=np.array([numbers[node] for _, node in edges]),
        payoff=payoff,
    )
