"""A round between two players, as the smallest graph that knows its rules.

The players are called sides, and side 0 opens. A node is all that the rules ask about, such as the
standing bid, and an edge is a move. The sides always take turns.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.michigan import Bid, Dice, Floats, Move, all_cups

Integers = NDArray[np.integer[Any]]

END = 2
"""A node's kind is the side to move, or this."""
MOST_CLASSES = 8


class Rolls(NamedTuple):
    """The different cups of one size, and the chance of rolling each."""

    cups: tuple[Dice, ...]
    fair: Floats


@cache
def rolls(dice: int, faces: int) -> Rolls:
    every = all_cups(dice)
    kept = [place for place, cup in enumerate(every.dice) if max(cup) <= faces]
    return Rolls(tuple(every.dice[n] for n in kept), every.fair[kept] * (6 / faces) ** dice)


@dataclass(frozen=True, eq=False)
class Graph:
    """Node 0 is the opening. Every edge leads to a later node, and the `END` nodes come last.

    Where there is a challenge, it is the node's first edge. A showdown asks little about a cup,
    such as how many fours it has, and the answer is the cup's *class*.
    """

    faces: int
    moves: tuple[Move, ...]
    """A challenge names a side, not a seat."""
    kind: Integers
    hidden: Integers
    """[node, side]: the dice under the side's cup."""
    first: Integers
    """Node n has the edges from `first[n]` up to `first[n + 1]`."""
    move: Integers
    """For each edge, a place in `moves`."""
    target: Integers
    classes: Integers
    """[question, cup]"""
    question: Integers
    """[`END` node, side]: what the showdown asks about the side's cup."""
    outcome: Integers
    """[`END` node, side 0's class, side 1's class]: a number for each way that the game goes on."""

    @property
    def first_end(self) -> int:
        return len(self.kind) - len(self.outcome)

    @cached_property
    def pushes(self) -> tuple[Dice, ...]:
        """For each move, the dice that it pushes."""
        return tuple(move.push if isinstance(move, Bid) else () for move in self.moves)

    @cached_property
    def source(self) -> Integers:
        """For each edge, the node that it leaves."""
        return np.repeat(np.arange(len(self.kind)), np.diff(self.first))

    @cached_property
    def depth(self) -> int:
        """The most moves in a round."""
        depths, leaving = np.zeros(len(self.kind), np.int64), self.first.tolist()
        for node in reversed(range(self.first_end)):
            depths[node] = 1 + depths[self.target[leaving[node] : leaving[node + 1]]].max()
        return int(depths.max())

    @cached_property
    def numbers(self) -> dict[Move, int]:
        return {move: number for number, move in enumerate(self.moves)}

    def moves_at(self, node: int) -> list[Move]:
        """Every move that some cup may make."""
        return [self.moves[n] for n in self.move[self.first[node] : self.first[node + 1]].tolist()]

    def edge_of(self, node: int, move: Move) -> int:
        """The edge of a move that is open at a node."""
        moves: list[int] = self.move[self.first[node] : self.first[node + 1]].tolist()
        return int(self.first[node]) + moves.index(self.numbers[move])

    def end_after(self, edges: Integers) -> Integers:
        """The `END` node of a call, or that of a challenge of any other move."""
        nodes = self.target[edges]
        challenged = self.target[self.first[np.minimum(nodes, self.first_end - 1)]]
        return np.where(nodes < self.first_end, challenged, nodes)

    def edges(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def rolls(self, node: int, side: int) -> Rolls:
        return rolls(int(self.hidden[node, side]), self.faces)

    def may_take(self, edges: Integers, side: int) -> NDArray[np.bool_]:
        """[edge, cup]: whether there is such a cup, and it holds the dice that the edge pushes."""
        most = int(self.hidden[0, side])
        table = np.zeros((most + 1, len(self.moves), len(rolls(most, self.faces).cups)), bool)
        for dice in range(1, most + 1):
            held = np.array([holding(dice, self.faces, push) for push in self.pushes])
            table[dice, :, : held.shape[1]] = held
        return np.asarray(table[self.hidden[self.source[edges], side], self.move[edges]])

    def showdown(self, end: int, worth: Floats) -> Floats:
        """[side 0's cup, side 1's cup]: side 0's chance at an `END` node, given each outcome's."""
        rows, columns = (
            self.classes[question, : len(self.rolls(end, side).cups)]
            for side, question in enumerate(self.question[end - self.first_end])
        )
        return np.asarray(worth[self.outcome[end - self.first_end][np.ix_(rows, columns)]])


@cache
def holding(dice: int, faces: int, push: Dice) -> NDArray[np.bool_]:
    cups = all_cups(dice)
    return np.asarray(cups.holding(push)[[cups.column[cup] for cup in rolls(dice, faces).cups]])


def spans(first: Integers, chosen: Integers) -> Integers:
    """The numbers from `first[n]` up to `first[n + 1]`, for each chosen n in turn."""
    starts, stops = first[chosen].astype(np.int64), first[chosen + 1].astype(np.int64)
    sizes = stops - starts
    return np.arange(sizes.sum()) + np.repeat(stops - np.cumsum(sizes), sizes)
