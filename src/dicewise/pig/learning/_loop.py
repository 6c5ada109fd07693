"""The compiled self-play loop. It is handed the results of rolls, and never their odds.

One table of Q values plays both sides. Q(s, a) estimates the mover's chance of winning, so a
value is turned round when the turn passes:

    target = 1            if the move wins
             V(s')        if the mover keeps the turn
             1 − V(s')    if the turn passes

Q-learning takes V(s') = max Q(s', ·), and SARSA the Q of the move that it makes next. Monte Carlo
control waits for the end of the game, and its target is 1 or 0 as the mover won or lost.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic
from numpy.typing import NDArray

from dicewise._support.jit import jit
from dicewise.pig.grading._turn import Floats, Ints

Q_LEARNING, SARSA, MONTE_CARLO = range(3)
HOLD, ROLL = 0, 1
# The result of a roll is its points, or one of these.
BUST, WIPE = 0, -1
# Games take turns to move, so that each one's Q values arrive from memory while the others play.
GAMES = 8
# A policy that never scores would otherwise use up the whole budget in one game.
LONGEST_GAME = 100_000

# An unsigned index spares Numba its test for a negative one.
index = np.uint64

# `total` adds up `value` over the visits, for averaging.
_CELL = np.dtype([("value", "f8"), ("visits", "i8"), ("total", "f8")])
# `cell` is the last move, and `stays` whether its maker kept the turn. `side` is who moves next.
_GAME = np.dtype([(field, "i8") for field in ("i", "j", "k", "cell", "stays", "side", "moves")])
# A power would take longer than all the rest of a step. So step sizes are looked up by the
# exponent and leading 7 bits of the visits as a float: exactly up to 256, then to within 1%.
_DROPPED_BITS = 45
_ONE = 1023 << 7
_ALWAYS = 1 << 32


class Learner(NamedTuple):
    """All that lasts from one stretch of steps to the next."""

    method: int
    goal: int
    starts: float
    sizes: Floats
    table: NDArray[Any]  # A cell for each 2 · state + move, and a spare.
    games: NDArray[Any]
    trajectories: Ints  # For each move of each game: 2 · cell + side.
    generator: NDArray[np.uint64]

    @property
    def cells(self) -> NDArray[Any]:
        """The table as [score, opponent, turn total, move]."""
        return self.table[:-1].reshape(self.goal, self.goal, self.goal, 2)


def new_learner(
    method: int, goal: int, *, step_size: float, decay: float, starts: float, seed: int
) -> Learner:
    visits = ((_ONE + np.arange(63 << 7, dtype=np.int64)) << _DROPPED_BITS).view(np.float64)
    learner = Learner(
        method,
        goal,
        float(starts),
        sizes=step_size * visits**-decay,
        table=np.zeros(2 * goal**3 + 1, dtype=_CELL),
        games=np.zeros(GAMES, dtype=_GAME),
        trajectories=np.zeros((GAMES, LONGEST_GAME), dtype=np.int64),
        generator=np.array([seed], dtype=np.uint64),
    )
    learner.cells["value"] = 0.5
    learner.cells["value"][:, :, 0, HOLD] = -1  # Never the better move: a turn starts with a roll.
    learner.games["cell"] = len(learner.table) - 1
    return learner


def _type_prefetch(_: Any, address: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        prefetch = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(prefetch, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return types.void(address), generate


_prefetch: Any = intrinsic(_type_prefetch)


@jit(inline="always")
def _advance(generator: np.uint64) -> np.uint64:
    """Knuth's linear congruential generator. Only its high bits are used, and only to explore."""
    return generator * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@jit(inline="always")
def _any_state(generator: np.uint64, goal: int) -> tuple[int, int, int]:
    bits = int(np.int64(generator >> np.uint64(16)))
    i, j = (bits >> 32) * goal >> 16, (bits >> 16 & 0xFFFF) * goal >> 16
    k = (bits & 0xFFFF) * (goal + 1) >> 16
    # Folding the rectangle onto the triangle i + k < goal leaves all states equally likely.
    outside = i + k >= goal
    return i + outside * (goal - 1 - 2 * i), j, k + outside * (goal - 2 * k)


@jit(nogil=True)
def play(learner: Learner, results: NDArray[np.int16], first_step: int, exploration: float) -> None:
    """Make a move, and learn from it, for each of `results`. A hold leaves its result unused."""
    method, goal, starts, sizes, table, games, trajectories, saved = learner
    generator, address, spare = saved[0], np.int64(table.ctypes.data), len(table) - 1
    explore_below, start_below = int(exploration * _ALWAYS), int(starts * _ALWAYS)

    def update(cell: int, target: float) -> None:
        entry = table[index(cell)]
        entry.visits += 1
        size = sizes[index((np.float64(entry.visits).view(np.int64) >> _DROPPED_BITS) - _ONE)]
        entry.value += size * (target - entry.value)
        entry.total += entry.value

    for n in range(len(results)):
        number = index((first_step + n) & (GAMES - 1))
        game = games[number]
        i, j, k = game.i, game.j, game.k

        # Choose a move; the first of a game at random. On a tie, hold.
        here = 2 * ((i * goal + j) * goal + k)
        hold, roll = table[index(here + HOLD)].value, table[index(here + ROLL)].value
        generator = _advance(generator)
        luck = np.int64(generator >> np.uint64(32))
        below = explore_below if game.moves else _ALWAYS
        move = int((k == 0) | (2 * luck < below) | (luck >= below) & (roll > hold))

        # Learn about the move that led here.
        if method == MONTE_CARLO:
            trajectories[number, game.moves] = 2 * (here + move) + game.side
        else:
            ahead = table[index(here + move)].value if method == SARSA else max(hold, roll)
            update(game.cell, 1 - game.stays + (2 * game.stays - 1) * ahead)

        # Make it, by arithmetic: the dice would make branches unpredictable.
        result = results[index(n)]
        stays = move & (result > BUST)
        banked = (i + k * (1 - move)) * (1 - (move & (result == WIPE)))
        i, j, k = j + stays * (i - j), banked + stays * (j - banked), stays * (k + result)
        game.cell, game.stays = here + move, stays
        game.side ^= 1 - stays
        game.moves += 1

        won = i + k >= goal
        if won or game.moves == LONGEST_GAME:
            if won and method == MONTE_CARLO:
                for made in range(game.moves):
                    visit = trajectories[number, made]
                    update(visit >> 1, 1.0 if visit & 1 == game.side else 0.0)
            elif won:
                update(game.cell, 1.0)
            generator = _advance(generator)
            anywhere = np.int64(generator >> np.uint64(32)) < start_below
            generator = _advance(generator)
            i, j, k = _any_state(generator, goal)
            i, j, k, game.cell, game.moves = anywhere * i, anywhere * j, anywhere * k, spare, 0
        game.i, game.j, game.k = i, j, k
        wanted = address + 2 * ((i * goal + j) * goal + k) * table.itemsize
        _prefetch(wanted)
        _prefetch(wanted + 2 * table.itemsize - 1)
    saved[0] = generator
