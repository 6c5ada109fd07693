"""A solved game: its value, its strategy, and the file that keeps them."""

from collections.abc import Iterable, Iterator
from typing import Any

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.files import StrPath
from dicewise._support.text import plural
from dicewise.equilibrium._file import (
    Contents,
    Summary,
    read_contents,
    read_strategy,
    write_rounds,
)
from dicewise.equilibrium._grid import Grid, grid_at
from dicewise.equilibrium._public_graph import Decision, Strategy
from dicewise.equilibrium._start import Endgame
from dicewise.michigan import Bid, Move, Pass, Rules, State, parse_move, split_moves

OPENSPIEL = "openspiel"

_OPENSPIEL_MOVES = Rules(OPENSPIEL, push=False, passing="never", exact="never")

Moves = str | Iterable[Move | str]
"""Bids and passes, oldest first: a list, or text such as "1 4, two fives push 5, pass"."""


class Solution:
    """Both players' strategies in one round. Every figure is a chance of winning the game."""

    def __init__(self, summary: Summary, strategy: Strategy) -> None:
        self._summary, self._strategy = summary, strategy
        self._rules = summary.game.rules if summary.game else _OPENSPIEL_MOVES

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
        return grid_at(*self._follow(after), self._rules)

    def grids(self, after: Moves = (), *, least: float = 0.001) -> Iterator[Grid]:
        """That decision, then each later one that play from there reaches with chance `least`."""
        if not 0 < least <= 1:
            raise InputError(f"`least` is a chance above 0, not {least}.")
        waiting = [(*self._follow(after), 1.0)]
        while waiting:
            decision, made, chance = waiting.pop()
            grid = grid_at(decision, made, self._rules)
            yield grid
            shares = chance * grid.probabilities @ grid.held
            for move, share in zip(grid.moves[::-1], shares[::-1], strict=True):
                if share >= least and isinstance(move, Bid | Pass):
                    waiting.append((decision.after([move]), (*made, move), share))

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
        lines = [
            str(game or "OpenSpiel's liars_dice: a die each, sixes wild"),
            f"The opener wins {self.value:.2%}. "
            f"That is {2 * self.value - 1:+.4f} on a scale of -1 to 1.",
            f"Exploitability {self.exploitability:.6f}, after {iterations}.",
        ]
        return "\n".join([*lines, "", str(self.grid(after))])

    def __repr__(self) -> str:
        return self.describe()

    def _follow(self, after: Moves) -> tuple[Decision, tuple[Move, ...]]:
        decision, moves = self._strategy.start(), read_moves(after)
        for number, move in enumerate(moves, 1):
            if move not in decision.moves:
                raise IllegalMoveError(
                    f"Move {number}, {move}, is not legal: {_why(self._rules, decision, move)}"
                )
            decision = decision.after([move])
        return decision, moves


def read_moves(after: Moves) -> tuple[Move, ...]:
    """The bids and passes that a user names."""
    if isinstance(after, str):
        after = split_moves(after)
    ended = InputError("A challenge or an exact ends the round. Give only bids and passes.")
    try:
        moves = tuple(parse_move(m, State.new()) if isinstance(m, str) else m for m in after)
    except IllegalMoveError:
        raise ended from None
    if not all(isinstance(move, Bid | Pass) for move in moves):
        raise ended
    return moves


def _why(rules: Rules, decision: Decision, move: Move) -> str:
    if isinstance(move, Bid) and move.push and not rules.push:
        return "this game has no pushing."
    if not isinstance(move, Bid):
        if rules.passing == "never":
            return "this game has no passing."
        return "a pass takes two dice, and each player has one pass."
    if move.plain in decision.moves:
        return "a push shows one of the two dice under a cup."
    bids = [bid for bid in decision.moves if isinstance(bid, Bid) and not bid.push]
    if not bids:
        return "no higher bid is left."
    if move.face == 1 and not rules.open_on_ones and Bid(1, 2) in bids:
        return f"a round's first bid may not be on {rules.words.ones}."
    return f"the bids open run from {bids[0].said(rules.words)} to {bids[-1].said(rules.words)}."


def load_solution(path: StrPath) -> Solution:
    """A solution from `Solution.save`, or from `dicewise equilibrium --out`."""
    rounds = read_contents(path).rounds
    if len(rounds) != 1:
        raise InputError(f"{path} holds {plural(len(rounds), 'solved round')}, not one.")
    return Solution(rounds[0], read_strategy(path, 0))
