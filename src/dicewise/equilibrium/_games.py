"""The games that can be solved, each as a `Graph`."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from dicewise.equilibrium._graph import END, MOST_CLASSES, Graph, Integers, rolls
from dicewise.equilibrium._start import AnyGame, Endgame, OpenSpielGame, before_the_deal, endgame_at
from dicewise.michigan import (
    Action,
    Bid,
    Challenge,
    Dice,
    Exact,
    Floats,
    Move,
    Showdown,
    State,
    all_cups,
)

Classes = tuple[int, ...]


class Outcome(NamedTuple):
    """The game that a round leads on to, and the side that opens it. With none, the winner."""

    game: Endgame | None
    side: int


@dataclass(frozen=True, eq=False)
class _Node:
    kind: int
    hidden: tuple[int, ...]
    edges: tuple[tuple[Move, "_Node"], ...] = ()
    classes: tuple[Classes, ...] = ()
    outcome: Integers | None = None


@lru_cache(maxsize=64)
def graph_of(game: AnyGame) -> tuple[Graph, tuple[Outcome, ...]]:
    """The graph, and what its outcomes' numbers stand for."""
    if isinstance(game, Endgame):
        return _round_graph(game)
    return _openspiel_graph(game), (Outcome(None, 0), Outcome(None, 1))


def dice_won(game: AnyGame, side: int) -> Floats:
    """For each outcome, the dice or lives that the other side loses, less this one's."""
    gains, before = [], _remaining(game)
    for later, opener in graph_of(game)[1]:
        if later:
            lost = np.subtract(before, _remaining(later)[:: -1 if opener else 1])
        else:
            lost = np.array([*map(game.rules.dice_lost, before)]) * [opener, 1 - opener]
        gains.append(lost[1 - side] - lost[side])
    return np.array(gains, float)


def _remaining(game: AnyGame) -> tuple[int, ...]:
    return game.lives if isinstance(game, Endgame) and game.lives else game.dice


def lost_and_won(game: Endgame) -> tuple[Outcome, Outcome]:
    """What follows when the opener's bid is challenged and is false, and when it is true."""
    tables = (before_the_deal(game).deal([(face,) * n for n in game.dice]) for face in (2, 6))
    lost, won = (table.play(Bid(sum(game.dice), 6)).play(Challenge(0)) for table in tables)
    return _outcome(lost), _outcome(won)


def _round_graph(game: Endgame) -> tuple[Graph, tuple[Outcome, ...]]:
    """The readable engine says what is legal, and who wins."""
    nodes: dict[Hashable, _Node] = {}
    outcomes: dict[Outcome, int] = {}

    def decision(state: State) -> _Node:
        key = _what_the_rules_ask(state)
        if key not in nodes:
            assert state.turn is not None
            nodes[key] = _Node(state.turn, (state.hidden(0), state.hidden(1)), tuple(edges(state)))
        return nodes[key]

    def edges(state: State) -> Iterator[tuple[Move, _Node]]:
        for move, held in _open_moves(state):
            reroll = (1,) * _rerolled(state, move)
            if (after := held.play(move, reroll)).turn is not None:
                yield move, decision(after)
            else:
                yield move, end(state, after.showdowns[-1])

    def end(state: State, showdown: Showdown) -> _Node:
        key = showdown.call, _plain(showdown.claim), showdown.pushed, showdown.wild
        if key not in nodes:
            classes = tuple(_classes(showdown, side) for side in (0, 1))
            # One deal of each kind shows where the game goes next.
            examples = [
                dict(zip(classes[side], all_cups(state.hidden(side)).dice, strict=True)).items()
                for side in (0, 1)
            ]
            table, by_total = np.zeros((MOST_CLASSES, MOST_CLASSES), np.int64), dict[int, int]()
            for (row, cup), (column, other) in product(*examples):
                if row + column not in by_total:
                    after = replace(state, cups=(cup, other)).play(showdown.call.move)
                    by_total[row + column] = outcomes.setdefault(_outcome(after), len(outcomes))
                table[row, column] = by_total[row + column]
            nodes[key] = _Node(END, (state.hidden(0), state.hidden(1)), (), classes, table)
        return nodes[key]

    table = before_the_deal(game)
    decision(table.deal([(1,) * dice for dice in table.dice]))
    return _number_nodes(list(nodes.values()), 6), tuple(outcomes)


def _what_the_rules_ask(state: State) -> Hashable:
    """All that the rest of the round depends on, whatever the moves that led here."""
    claims = tuple(map(_plain, state.challengeable))
    return state.turn, state.bid, state.bidder, claims, state.passed, state.pushed, state.wild


def _plain(claim: Action | None) -> Action:
    assert claim is not None
    return Action(claim.seat, claim.move.plain) if isinstance(claim.move, Bid) else claim


def _rerolled(state: State, move: Move) -> int:
    assert state.turn is not None
    return state.hidden(state.turn) - len(move.push) if isinstance(move, Bid) and move.push else 0


def _open_moves(state: State) -> list[tuple[Move, State]]:
    """Each move that some cup may make, and the state with such a cup. Calls come first."""
    side, legal = state.turn, state.legal
    assert side is not None
    assert legal is not None
    holdings = [state]
    if legal.can_push:
        cups = all_cups(state.hidden(side)).dice
        holdings = [
            replace(state, cups=(state.cups[0], cup) if side else (cup, state.cups[1]))
            for cup in cups
        ]
    moves = {move: held for held in holdings for move in held.view(side).legal_moves()}
    return sorted(moves.items(), key=lambda pair: not isinstance(pair[0], Challenge | Exact))


def _classes(showdown: Showdown, side: int) -> Classes:
    """What each cup adds to the claim. The two sides' classes add up to all that counts."""
    claim, cups = _plain(showdown.claim), all_cups(len(showdown.cups[side]))
    if isinstance(claim.move, Bid):
        return tuple(cups.matching(showdown.wild)[claim.move.face - 1].tolist())
    return tuple((cups.alike(showdown.pushed[side]) * int(claim.seat == side)).tolist())


def _outcome(state: State) -> Outcome:
    if state.winner is not None:
        return Outcome(None, state.winner)
    return Outcome(endgame_at(state), state.opener)


def _openspiel_graph(game: OpenSpielGame) -> Graph:
    """Bids go by count and then by face, and the highest face is wild."""
    faces, nodes = range(1, game.faces + 1), list[_Node]()
    bids = [Bid(count + 1, face) for count in range(sum(game.dice)) for face in faces]
    totals = np.add.outer(range(MOST_CLASSES), range(MOST_CLASSES))

    def matching(cups: Sequence[Dice], face: int) -> Classes:
        return tuple(sum(die in (face, game.faces) for die in cup) for cup in cups)

    @cache
    def decision(side: int, made: int) -> _Node:
        edges: list[tuple[Move, _Node]] = []
        if made:
            bid = bids[made - 1]
            classes = tuple(matching(rolls(n, game.faces).cups, bid.face) for n in game.dice)
            winner = np.where(totals >= bid.count, 1 - side, side)
            nodes.append(_Node(END, game.dice, (), classes, winner))
            edges.append((Challenge(1 - side), nodes[-1]))
        edges += [(bids[n], decision(1 - side, n + 1)) for n in range(made, len(bids))]
        nodes.append(_Node(side, game.dice, tuple(edges)))
        return nodes[-1]

    decision(0, 0)
    return _number_nodes(nodes, game.faces)


def _number_nodes(finished: list[_Node], faces: int) -> Graph:
    """The graph of these nodes, which come each after all that it leads to."""
    ends = [node for node in reversed(finished) if node.kind == END]
    nodes = [node for node in reversed(finished) if node.kind != END] + ends
    numbers = {node: number for number, node in enumerate(nodes)}
    edges = [edge for node in nodes for edge in node.edges]
    moves = {move: n for n, move in enumerate(dict.fromkeys(move for move, _ in edges))}
    asked = dict.fromkeys(classes for node in ends for classes in node.classes)
    questions = {classes: n for n, classes in enumerate(asked)}
    padded = np.zeros((len(questions), max(map(len, questions))), np.int64)
    for row, classes in zip(padded, questions, strict=True):
        row[: len(classes)] = classes
    return Graph(
        faces=faces,
        moves=tuple(moves),
        kind=np.array([node.kind for node in nodes]),
        hidden=np.array([node.hidden for node in nodes]),
        first=np.cumsum([0, *(len(node.edges) for node in nodes)]),
        move=np.array([moves[move] for move, _ in edges]),
        target=np.array([numbers[node] for _, node in edges]),
        classes=padded,
        question=np.array([[questions[classes] for classes in node.classes] for node in ends]),
        outcome=np.array([node.outcome for node in ends]),
    )
