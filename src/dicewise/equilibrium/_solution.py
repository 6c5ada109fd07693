"""A solved game, as users meet it: its figures, its strategy, and the file that keeps them."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.files import StrPath
from dicewise._support.text import plural
from dicewise.equilibrium._file import Archive, write_rounds
from dicewise.equilibrium._grid import Grid, grid_at
from dicewise.equilibrium._round import Decision, Round
from dicewise.equilibrium._rounds import Rounds
from dicewise.equilibrium._start import OPENSPIEL, AnyGame, Endgame, OpenSpielGame
from dicewise.michigan import Bid, Move, Pass, Rules, State, parse_move, split_moves

Moves = str | Iterable[Move | str]
"""Bids and passes, oldest first: a list, or text such as "1 4, two fives push 5, pass"."""

_MOST_LISTED = 4
"""With more dice than this, the JSON has one decision, and not every likely one."""


class Solution:
    """Both players' strategies in one round. Every figure is a chance of winning the game."""

    def __init__(self, game: AnyGame, rounds: Rounds) -> None:
        self._game, self._rounds, self._summary = game, rounds, rounds.summaries[game]

    @property
    def game(self) -> AnyGame | str:
        """An `Endgame`, an `OpenSpielGame`, or "openspiel" for the default one."""
        return OPENSPIEL if self._game == OpenSpielGame() else self._game

    @property
    def value(self) -> float:
        """The opener's chance, when both players follow the strategy."""
        return self._summary.value

    @property
    def exploitability(self) -> float:
        """The most that a best response gains in this round, averaged over the two seats."""
        return self._summary.exploitability

    @property
    def best_responses(self) -> tuple[float, float] | None:
        """The most that anyone wins of whole games from here: as the opener, and as the other.

        None if the game can go on to a round that is not solved.
        """
        return self._summary.best_responses

    @property
    def game_exploitability(self) -> float | None:
        """The same as `exploitability`, for this round and all that follow."""
        return self.best_responses and max(0.0, (sum(self.best_responses) - 1) / 2)

    @property
    def iterations(self) -> int:
        return self._summary.iterations

    @property
    def round(self) -> Round:
        return self._rounds.read(self._game)

    def grid(self, after: Moves = ()) -> Grid:
        """The decision that follows these moves, whether or not the equilibrium makes them."""
        return grid_at(*self._follow(after), self._game.rules)

    def grids(self, after: Moves = (), *, least: float = 0.001) -> Iterator[Grid]:
        """That decision, then each later one that play from there reaches with chance `least`."""
        if not 0 < least <= 1:
            raise InputError(f"`least` is a chance above 0, not {least}.")
        waiting = [(*self._follow(after), 1.0)]
        while waiting:
            decision, made, chance = waiting.pop()
            grid = grid_at(decision, made, self._game.rules)
            yield grid
            shares = chance * grid.probabilities @ grid.held
            for move, share in zip(grid.moves[::-1], shares[::-1], strict=True):
                if share >= least and isinstance(move, Bid | Pass):
                    waiting.append((decision.after([move]), (*made, move), share))

    def save(self, path: StrPath) -> None:
        """Write the whole strategy, with the solved rounds that follow it, for `load_solution`."""
        games = self._rounds.from_here(self._game)
        write_rounds(path, self._game, [self._rounds.read(game) for game in games])

    def to_json(self, after: Moves = ()) -> dict[str, Any]:
        grids = self.grids(after) if sum(self._game.dice) <= _MOST_LISTED else [self.grid(after)]
        document = {
            "game": self._game.to_json(),
            "value": self.value,
            "exploitability": self.exploitability,
            "game_exploitability": self.game_exploitability,
            "best_responses": self.best_responses and list(self.best_responses),
            "iterations": self.iterations,
        }
        if isinstance(self._game, OpenSpielGame):
            document["openspiel_exploitability"] = 2 * self.exploitability
        return document | {"decisions": [grid.to_json() for grid in grids]}

    def describe(
        self, after: Moves = (), *, face: int | None = None, holding: int | None = None
    ) -> str:
        """The game, its figures and one grid, as text. The options are `Grid.describe`'s."""
        lines = [
            str(self._game),
            f"The opener wins {self.value:.2%}. "
            f"That is {2 * self.value - 1:+.4f} on a scale of -1 to 1.",
            f"Exploitability at most {_rounded_up(self.exploitability, 6):.6f} in this round, "
            f"after {plural(self.iterations, 'iteration')}.",
        ]
        if isinstance(self._game, OpenSpielGame):
            theirs = _rounded_up(2 * self.exploitability, 6)
            lines.append(f"That is in chance of winning. In OpenSpiel's units it is {theirs:.6f}.")
        elif self.best_responses:
            first, second = (_rounded_up(bound, 4) for bound in self.best_responses)
            whole = _rounded_up(self.game_exploitability or 0, 6)
            lines += [
                f"Exploitability at most {whole:.6f} over the whole game from here.",
                f"Nobody beats it more than {first:.2%} as the opener, "
                f"or {second:.2%} as the responder.",
            ]
        else:
            lines.append("It has no bound for the whole game, as not every later round is solved.")
        return "\n".join([*lines, "", self.grid(after).describe(face, holding)])

    def __repr__(self) -> str:
        return self.describe()

    def _follow(self, after: Moves) -> tuple[Decision, tuple[Move, ...]]:
        decision, moves = self.round.start(), read_moves(after)
        for number, move in enumerate(moves, 1):
            if move not in decision.moves:
                why = _why(self._game.rules, decision, move)
                raise IllegalMoveError(f"Move {number}, {move}, is not legal: {why}")
            decision = decision.after([move])
        return decision, moves


def _rounded_up(bound: float, places: int) -> float:
    return float(math.ceil(bound * 10**places) / 10**places)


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
    if not decision.node and move.face == 1 and not rules.open_on_ones:
        return f"a round's first bid may not be on {rules.words.ones}."
    if not decision.node and (higher := [bid for bid in bids if bid.face == move.face]):
        first, last = (bid.said(rules.words) for bid in (higher[0], higher[-1]))
        return f"on that face, a round opens with {first} to {last}."
    return f"the bids open run from {bids[0].said(rules.words)} to {bids[-1].said(rules.words)}."


def load_solution(
    path: StrPath, dice: tuple[int, int] | None = None, lives: tuple[int, int] | None = None
) -> Solution:
    """A solution from `Solution.save`, or from `dicewise equilibrium --out`.

    `dice` or `lives`, the opener's and the responder's, picks one of the later rounds in the file.
    """
    archive = Archive(path)
    archive.check_finished()
    first = archive.game
    if isinstance(first, Endgame) and (lives or first.lives):
        own = {"dice": dice or first.dice, "lives": lives or first.lives}
        game = Endgame.from_json(first.to_json() | own)
        if game not in archive.summaries:
            raise InputError(f"{path} holds no solution for {game}.")
        return Solution(game, archive)
    if lives:
        raise InputError(f"{path} holds a game without lives.")
    if dice is None or tuple(dice) == first.dice:
        return Solution(first, archive)
    games = [game for game in archive.summaries if game.dice == tuple(dice)]
    if len(games) != 1:
        rounds = plural(len(games), "solved round")
        raise InputError(f"{path} holds {rounds} of {dice[0]} against {dice[1]}, not one.")
    return Solution(games[0], archive)
