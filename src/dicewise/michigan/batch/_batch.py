"""Many games at once, as arrays."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise.michigan._faces import USUAL_DICE, Start, dice_by_seat
from dicewise.michigan._house_rules import AnyRules, load_rules
from dicewise.michigan.batch import _kernels
from dicewise.michigan.batch._encoding import Encoding
from dicewise.michigan.batch.compiled import new_games
from dicewise.michigan.batch.position import NOBODY, faces_of, take

MAX_GAMES = 10_000_000


@dataclass(frozen=True, slots=True)
class Turns:
    """Each game's next decision, and what the last step paid. Each array has a row a game."""

    seat: NDArray[np.int8]
    """The seat on turn."""
    observation: NDArray[np.int8]
    """What that seat sees."""
    move_mask: NDArray[np.bool_]
    push_mask: NDArray[np.bool_]
    """The pushes that may go with any legal bid. Push 0, which is none, is always there."""
    reward: NDArray[np.float32]
    """A column a seat. When a game ends, 1 for the winner; the others share -1."""
    winner: NDArray[np.int8]
    """The winner of the game that the last step ended, or -1."""

    @property
    def done(self) -> NDArray[np.bool_]:
        """Where a game has just ended. The row already shows the start of the next."""
        return self.winner >= 0


class Batch:
    """Whole games that step together. A game that ends is replaced at once by a new one.

    Each game has a generator of its own, so a seed gives the same games on any number of cores.
    """

    def __init__(
        self,
        games: int,
        *,
        players: int = 2,
        dice: Start = USUAL_DICE,
        rules: AnyRules = "michigan",
        seed: int | None = None,
    ) -> None:
        self.start = dice_by_seat(players, dice)
        if not 1 <= games <= MAX_GAMES:
            raise InputError(f"A batch holds 1 to {MAX_GAMES:,} games, not {games:,}.")
        self.seed = draw_seed() if seed is None else seed
        self.rules = load_rules(rules)
        self.encoding = Encoding(players=players, dice=max(self.start), lives=self.rules.lives)
        self.games = new_games(games, players, dice, self.rules, derive_seed(self.seed, "batch"))
        """The positions, with every cup in them. No player may be shown these."""

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, rows: NDArray[np.intp]) -> "Batch":
        """A copy of some of the games, to step by themselves and then be put back."""
        part = copy(self)
        part.games = take(self.games, rows)
        return part

    def __setitem__(self, rows: NDArray[np.intp], part: "Batch") -> None:
        self.games[rows] = part.games

    def restart(self, rows: NDArray[np.intp], seeds: Iterable[int]) -> None:
        """Put a new game in each of these rows, whose dice depend on its own seed alone."""
        streams = np.array([derive_seed(seed, "game") for seed in seeds], np.uint64)
        self.games[rows] = new_games(len(rows), len(self.start), self.start, self.rules, streams)

    def __repr__(self) -> str:
        dice = self.start if len(set(self.start)) > 1 else self.encoding.dice
        return (
            f"Batch({len(self)}, players={self.encoding.players}, dice={dice}, "
            f"rules={self.rules.name!r}, seed={self.seed})"
        )

    @property
    def seats(self) -> NDArray[np.int8]:
        """The seat on turn in each game."""
        return np.array(self.games["turn"])

    def turns(self) -> Turns:
        """The decisions that are waiting. Nothing is played, so nothing is paid."""
        return self._described(self.games["turn"])

    def interrupters(self) -> NDArray[np.bool_]:
        """[game, seat]: whether the seat may now make the exact call out of turn."""
        may = np.empty((len(self), self.encoding.players), np.bool_)
        _kernels.find_interrupters(self.games, may)
        return may

    def observe(self, seat: int) -> NDArray[np.int8]:
        """What one seat sees of each game, whoever is on turn."""
        if seat not in range(self.encoding.players):
            raise InputError(f"The seats run from 0 to {self.encoding.players - 1}, not {seat}.")
        return self._described(seat).observation

    def step(
        self, moves: ArrayLike, pushes: ArrayLike | None = None, *, seats: ArrayLike | None = None
    ) -> Turns:
        """Make one move in every game. A push is ignored unless its move is a bid.

        `seats` says who makes each: the seat on turn or, for `EXACT`, one of the `interrupters`.
        If any move is illegal, this raises `IllegalMoveError` and no game changes.
        """
        moves = self._numbers(moves, "moves")
        pushes = np.zeros_like(moves) if pushes is None else self._numbers(pushes, "pushes")
        movers = moves[:0] if seats is None else self._numbers(seats, "seats")
        row = _kernels.first_illegal(self.games, movers, moves, pushes)
        if row < len(self):
            who = f" by seat {movers[row]}" if len(movers) else ""
            raise IllegalMoveError(
                f"In game {row}, the masks do not allow move {moves[row]} "
                f"with push {pushes[row]}{who}."
            )
        if len(movers):
            self.games["turn"] = movers  # A call out of turn is settled as on the caller's turn.
        turns = self._blank_turns()
        _kernels.step(
            self.games,
            moves,
            pushes,
            turns.seat,
            turns.observation,
            turns.move_mask,
            turns.push_mask,
            turns.reward,
            turns.winner,
        )
        return turns

    def random_moves(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Moves and pushes for `step`: any legal move and, with a bid, any push or none."""
        moves, pushes = np.empty((2, len(self)), np.int64)
        _kernels.choose_randomly(self.games, moves, pushes)
        return moves, pushes

    def play_randomly(self, steps: int) -> NDArray[np.int64]:
        """Take this many steps of `random_moves` in compiled code. Return each seat's wins."""
        if steps < 0:
            raise InputError(f"The number of steps is 0 or more, not {steps}.")
        wins = np.zeros((len(self), self.encoding.players), np.int64)
        _kernels.play_randomly(self.games, steps, wins)
        total: NDArray[np.int64] = wins.sum(axis=0)
        return total

    def cups(self, game: int) -> tuple[tuple[int, ...], ...]:
        """Every seat's hidden dice in one game. No player may be shown this."""
        return tuple(map(faces_of, self.games["cups"][game, : self.encoding.players].tolist()))

    def _numbers(self, values: ArrayLike, what: str) -> NDArray[np.int64]:
        array = np.asarray(values)
        if array.shape != (len(self),) or array.dtype.kind not in "iu":
            raise InputError(
                f"The {what} must be {len(self)} whole numbers, one a game, "
                f"not an array of {array.dtype} with shape {array.shape}."
            )
        return np.ascontiguousarray(array, np.int64)

    def _described(self, seats: ArrayLike) -> Turns:
        turns = self._blank_turns()
        turns.seat[:], turns.winner[:], turns.reward[:] = seats, NOBODY, 0
        _kernels.describe(
            self.games, turns.seat, turns.observation, turns.move_mask, turns.push_mask
        )
        return turns

    def _blank_turns(self) -> Turns:
        """In one block of memory. Several would go back to the system, and fault in each step."""
        games, encoding = len(self), self.encoding
        widths = (
            4 * encoding.players,
            1,
            1,
            encoding.observation_size,
            encoding.moves,
            encoding.pushes,
        )
        ends = [games * end for end in accumulate(widths, initial=0)]
        block = np.empty(ends[-1], np.int8)
        reward, seat, winner, observation, moves, pushes = (block[a:b] for a, b in pairwise(ends))
        return Turns(
            seat=seat,
            observation=observation.reshape(games, -1),
            move_mask=moves.view(np.bool_).reshape(games, -1),
            push_mask=pushes.view(np.bool_).reshape(games, -1),
            reward=reward.view(np.float32).reshape(games, -1),
            winner=winner,
        )
