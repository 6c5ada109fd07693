"""A solved game: its value, its strategy, and the file that keeps them."""

from collections.abc import Iterable, Iterator
from typing import Any

from dicewise._errors import IllegalMoveError, InputError
from dicewise._files import StrPath
from dicewise._text import plural
from dicewise.agents._endgame_file import (
    Contents,
    Summary,
    read_contents,
    read_strategy,
    write_rounds,
)
from dicewise.agents._endgame_start import Endgame
from dicewise.agents._public_graph import Moment, Strategy
from dicewise.michigan import Bid, Move, Pass, State, parse_move
from dicewise.training.equilibrium._grid import Grid, grid_at

OPENSPIEL = "openspiel"

Moves = str | Iterable[Move | str]
"""Bids and passes, oldest first: a list, or text such as "1 4, two fives push 5, pass"."""


class Solution:
    """Both players' strategies in one round. Every figure is a chance of winning the game."""

    def __init__(self, summary: Summary, strategy: Strategy) -> None:
        self._summary, self._strategy = summary, strategy

    @property
    def game(self) -> Endgame | str:
        """An `Endgame`, or "openspiel"."""
        return self._summary.game or OPENSPIEL

    @property
    def value(self) -> float:
        """The opener's chance, when both players follow the strategy."""
        return self._summary.value

    @property
    def exploitability(self) -> float:
        """What an exact best response gains, averaged over the two seats."""
        return self._summary.exploitability

    @property
    def iterations(self) -> int:
        return self._summary.iterations

    def grid(self, after: Moves = ()) -> Grid:
        """The decision that follows these moves, whether or not the equilibrium makes them."""
        return grid_at(*self._follow(after))

    def grids(self, after: Moves = (), *, least: float = 0.001) -> Iterator[Grid]:
        """That decision, then each later one that play from there reaches with chance `least`."""
        if not 0 < least <= 1:
            raise InputError(f"`least` is a chance above 0, not {least}.")
        waiting = [(*self._follow(after), 1.0)]
        while waiting:
            moment, made, chance = waiting.pop()
            grid = grid_at(moment, made)
            yield grid
            shares = chance * grid.probabilities @ grid.held
            for move, share in zip(grid.moves[::-1], shares[::-1], strict=True):
                if share >= least and isinstance(move, Bid | Pass):
                    waiting.append((moment.after([move]), (*made, move), share))

    def save(self, path: StrPath) -> None:
        """Write the whole strategy, for `load_solution`."""
        write_rounds(path, Contents((self._summary,), {}), [self._strategy])

    def to_json(self, after: Moves = ()) -> dict[str, Any]:
        game = self._summary.game
        return {
            "game": game.to_json() if game else {"rules": OPENSPIEL},
            "value": self.value,
            "exploitability": self.exploitability,
            "iterations": self.iterations,
            "decisions": [grid.to_json() for grid in self.grids(after)],
        }

    def describe(self, after: Moves = ()) -> str:
        """The game, its value and one grid, as text."""
        game, iterations = self._summary.game, plural(self.iterations, "iteration")
        stake = "" if game else f", which is {2 * self.value - 1:+.4f} for a stake of 1"
        lines = [
            str(game or "OpenSpiel's liars_dice: a die each, sixes wild"),
            f"The opener wins {self.value:.2%}{stake}.",
            f"Exploitability {self.exploitability:.6f}, after {iterations}.",
        ]
        return "\n".join([*lines, "", str(self.grid(after))])

    def __repr__(self) -> str:
        return self.describe()

    def _follow(self, after: Moves) -> tuple[Moment, tuple[Move, ...]]:
        moment, moves = self._strategy.start(), read_moves(after)
        for number, move in enumerate(moves, 1):
            if move not in moment.moves:
                raise IllegalMoveError(f"Move {number}, {move}, is not legal: {_why(moment, move)}")
            moment = moment.after([move])
        return moment, moves


def read_moves(after: Moves) -> tuple[Move, ...]:
    """The bids and passes that a user names."""
    if isinstance(after, str):
        after = [text for text in after.replace(";", ",").split(",") if text.strip()]
    ended = InputError("A challenge or an exact ends the round. Give only bids and passes.")
    try:
        moves = tuple(parse_move(m, State.new()) if isinstance(m, str) else m for m in after)
    except IllegalMoveError:
        raise ended from None
    if not all(isinstance(move, Bid | Pass) for move in moves):
        raise ended
    return moves


def _why(moment: Moment, move: Move) -> str:
    if not isinstance(move, Bid):
        return "a pass takes two dice, and each player has one pass."
    if move.plain in moment.moves:
        return "a push shows one of the two dice under a cup."
    bids = [bid for bid in moment.moves if isinstance(bid, Bid) and not bid.push]
    return f"the bids open run from {bids[0]} to {bids[-1]}." if bids else "no higher bid is left."


def load_solution(path: StrPath) -> Solution:
    """A solution from `Solution.save`, or from `dicewise equilibrium --out`."""
    rounds = read_contents(path).rounds
    if len(rounds) != 1:
        raise InputError(f"{path} holds {plural(len(rounds), 'solved round')}, not one.")
    return Solution(rounds[0], read_strategy(path, 0))
