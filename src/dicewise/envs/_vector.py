"""A Gymnasium vector environment on the batch engine."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.text import quoted
from dicewise.agents import load_agent
from dicewise.champion import ChampionAgent, ChampionSeats
from dicewise.envs._actions import Array, Mask, action_count, action_mask, observation_box
from dicewise.envs._encoded import check_running
from dicewise.envs._gymnasium import LEARNER, Info, OnIllegal, checked_on_illegal, warn_of_illegal
from dicewise.envs._versions import LATEST, playable
from dicewise.michigan import USUAL_DICE, AnyRules, Start
from dicewise.michigan.batch import FIRST_BID, FORFEIT, Batch, Turns

BatchPolicy = Callable[[Array, Mask], ArrayLike]


class MichiganVectorEnv(VectorEnv[Array, Array, Array]):
    """`dicewise/MichiganBatch-v1`: many games of `MichiganEnv` at once, in compiled code.

    `opponent(observations, action_masks)` gives an action for each row, and plays every other
    seat: pass the learner's own policy for self-play, or "champion". Without it, each legal move is
    as likely as another. A game that ends shows an observation of zeros, and is reset by the next
    step.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        opponent: BatchPolicy | ChampionAgent | str | None = None,
        players: int = 2,
        dice: Start = USUAL_DICE,
        rules: AnyRules = "michigan",
        on_illegal: OnIllegal = "warn",
        render_mode: None = None,
        version: int = LATEST,
    ) -> None:
        if render_mode is not None:
            raise InputError(f"This environment draws nothing, so not {quoted(render_mode)}.")
        self.num_envs = num_envs
        self._opponent = opponent if callable(opponent) else None
        self._on_illegal = checked_on_illegal(on_illegal)
        self._batch = Batch(num_envs, players=players, dice=dice, rules=playable(rules, version))
        self._champion = None
        if opponent is not None and not callable(opponent):
            self._champion = ChampionSeats(_champion(opponent), num_envs)
        self._encoding = self._batch.encoding
        self._turns: Turns | None = None
        self._ended = np.zeros(num_envs, np.bool_)
        self.single_observation_space = observation_box(self._encoding)
        self.single_action_space = spaces.Discrete(action_count(self._encoding))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """`seed` is one for all, or one a game. `options["reset_mask"]` picks games to reset."""
        games, batch = self.num_envs, self._batch
        mask = np.asarray((options or {}).get("reset_mask", np.ones(games, np.bool_)))
        if mask.shape != (games,) or mask.dtype != np.bool_:
            raise InputError(f"The reset_mask is an array of {games} booleans, one a game.")
        rows = np.flatnonzero(mask)
        check_running(self._turns is not None or len(rows) == games)
        seeds: Sequence[int | None] = [None] * games
        if isinstance(seed, Sequence | np.ndarray):
            if len(seeds := seed) != games:
                raise InputError(
                    f"A list of seeds has one for each of {games} games, not {len(seeds)}."
                )
        else:
            super().reset(seed=seed)
        if len(rows) == games and seeds is not seed:
            own = int(self.np_random.integers(2**63))
            self._batch = Batch(
                games, players=len(batch.start), dice=batch.start, rules=batch.rules, seed=own
            )
        else:
            given = (seeds[row] for row in rows.tolist())
            batch.restart(
                rows, [int(self.np_random.integers(2**63)) if s is None else s for s in given]
            )
        self._ended[rows] = False
        if self._champion:
            self._champion.forget(rows)
        self._start(rows)
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        check_running(self._turns is not None)
        assert self._turns is not None
        moves, pushes, illegal = self._split(actions, self._turns)
        illegal &= ~self._ended
        if illegal.any():
            if self._on_illegal == "raise":
                raise IllegalMoveError(f"In game {illegal.argmax()}, the mask forbids the action.")
            warn_of_illegal(f"forfeits a {self._batch.rules.stake[0]}")
            moves[illegal] = FORFEIT
        self._start(np.flatnonzero(self._ended))
        playing = np.flatnonzero(~self._ended)
        rewards = np.zeros(self.num_envs)
        waiting = self._play(playing, moves[playing], pushes[playing], rewards)
        self._play_opponents(waiting, rewards)
        self._ended = rewards != 0
        observations, info = self._observe()
        info |= {"illegal": illegal, "_illegal": illegal.copy()}
        return observations, rewards, self._ended.copy(), np.zeros_like(self._ended), info

    def _observe(self) -> tuple[Array, Info]:
        turns = self._turns = self._batch.turns()
        observations, masks = turns.observation, action_mask(turns.move_mask, turns.push_mask)
        observations[self._ended] = masks[self._ended] = 0
        masks[self._ended, 0] = 1
        return observations, {"action_mask": masks, "_action_mask": np.ones_like(self._ended)}

    def _start(self, rows: Array) -> None:
        """Play new games up to the learner's turn. One that ends before that is replaced."""
        while len(rows) and len(rows := rows[self._batch.seats[rows] != LEARNER]):
            self._play_opponents(rows)

    def _play_opponents(self, rows: Array, rewards: Array | None = None) -> None:
        """Play these games on until the learner's turn, or their end."""
        while len(rows):
            if self._champion:
                moves, pushes = self._champion.choose(self._batch, rows)
            elif self._opponent is None:
                part = self._batch[rows]
                moves, pushes = part.random_moves()
                self._batch[rows] = part
            else:
                turns = self._batch[rows].turns()
                masks = action_mask(turns.move_mask, turns.push_mask)
                moves, pushes, illegal = self._split(
                    self._opponent(turns.observation, masks), turns
                )
                if illegal.any():
                    self._turns = None  # Some games are between turns, so only a reset will do.
                    raise IllegalMoveError("The opponent chose an action that its mask forbids.")
            rows = self._play(rows, moves, pushes, rewards)

    def _play(self, rows: Array, moves: Array, pushes: Array, rewards: Array | None) -> Array:
        """Make a move in each of these games. Return those in which an opponent is then on turn."""
        if not len(rows):
            return rows
        if self._champion:
            self._champion.watch(self._batch, rows, moves)
        part = self._batch[rows]
        turns = part.step(moves, pushes)
        self._batch[rows] = part
        if rewards is not None:
            rewards[rows] = turns.reward[:, LEARNER]
        return np.asarray(rows[(turns.seat != LEARNER) & ~turns.done])

    def _split(self, actions: Any, turns: Turns) -> tuple[Array, Array, Array]:
        """Each action's move and push, and whether its mask forbids it."""
        actions, games, count = np.asarray(actions), len(turns.seat), action_count(self._encoding)
        shaped = actions.shape == (games,) and actions.dtype.kind in "iu"
        if not shaped or actions.min() < 0 or actions.max() >= count:
            raise InputError(f"The actions must be {games} whole numbers from 0 to {count - 1}.")
        pushes, moves = np.divmod(actions.astype(np.int64), self._encoding.moves)
        rows = np.arange(games)
        legal = turns.move_mask[rows, moves] & turns.push_mask[rows, pushes]
        return moves, pushes, ~legal | ((pushes > 0) & (moves < FIRST_BID))


def _champion(opponent: object) -> ChampionAgent:
    is_named = isinstance(opponent, str) and opponent.strip().lower().startswith("champion")
    agent = load_agent(str(opponent)) if is_named else opponent
    if not isinstance(agent, ChampionAgent):
        raise InputError(
            f"Here the opponent is the champion or a function of arrays, not {quoted(opponent)}. "
            "To play another agent, use make_vec('dicewise/Michigan-v1', ...)."
        )
    return agent
