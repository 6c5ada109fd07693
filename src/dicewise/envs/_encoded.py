"""Each family's game with its views and moves as numbers, for PettingZoo and Gymnasium."""

from functools import partial
from random import Random
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces

from dicewise import games, pig
from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import StrPath
from dicewise._support.text import plural, quoted
from dicewise.envs._actions import (
    Array,
    Mask,
    action_count,
    decode,
    encode,
    in_space,
    observation_box,
)
from dicewise.michigan import (
    Commentary,
    Game,
    Rules,
    SeededDice,
    Start,
    View,
    dice_by_seat,
    faces_phrase,
)
from dicewise.michigan.batch import Encoding

HOLD, ROLL = 0, 1
RENDER_MODES = ["ansi", "human"]


class EncodedGame(Protocol):
    players: int
    actions: int

    def observation_space(self) -> spaces.Box: ...

    def start(self, seed: int) -> None: ...

    @property
    def game(self) -> games.Game[Any, Any, Any]: ...

    def observe(self, seat: int) -> tuple[Array, Mask]:
        """A seat's observation and action mask. Off turn, the mask is all zeros."""

    def play(self, action: object) -> None:
        """Move for the seat on turn, or raise `IllegalMoveError` and change nothing."""

    def describe(self, seat: int) -> str:
        """What a seat sees, as text."""


class EncodedMichigan:
    def __init__(self, players: int, dice: Start, rules: Rules) -> None:
        self._start, self.rules = dice_by_seat(players, dice), rules
        self._encoding = Encoding(players=players, dice=max(self._start), lives=rules.lives)
        self.players, self.actions = players, action_count(self._encoding)
        self.start(0)

    def observation_space(self) -> spaces.Box:
        return observation_box(self._encoding)

    def start(self, seed: int) -> None:
        names = player_names(self.players)
        self.game = Game(names, dice=self._start, rules=self.rules, source=SeededDice(seed))

    def observe(self, seat: int) -> tuple[Array, Mask]:
        return encode(self.game.view(seat))

    def play(self, action: object) -> None:
        self.game.play(decode(self.game.view(self.game.turn or 0), action))

    def describe(self, seat: int) -> str:
        return describe_view(self.game.view(seat))


class EncodedPig:
    players = actions = 2

    def __init__(self, game: StrPath | pig.Rules, goal: int | None) -> None:
        self.rules = pig.load_rules(game, goal)
        self.start(0)

    def observation_space(self) -> spaces.Box:
        most = self.rules.goal - 1 + max(points for points, _ in self.rules.gains)
        return spaces.Box(0, most, (3,), np.int64)

    def start(self, seed: int) -> None:
        rng = Random(seed)
        record = pig.Record(self.rules, tuple(player_names(2)), rng.randrange(2))
        self.game = pig.Game(record, partial(_always, rng))

    def observe(self, seat: int) -> tuple[Array, Mask]:
        state = self.game.state
        observation = [state.scores[seat], state.scores[1 - seat], state.turn_total]
        mask = [state.can_hold, state.can_roll] if seat == self.game.turn else [False, False]
        return np.array(observation, np.int64), np.array(mask, np.int8)

    def play(self, action: object) -> None:
        self.game.play(in_space(action, self.actions) == ROLL)

    def describe(self, seat: int) -> str:
        state, names = self.game.state, player_names(2)
        scores = ", ".join(f"{name} has {state.scores[n]}" for n, name in enumerate(names))
        now = "wins" if self.game.turn is None else f"is on turn with {state.turn_total}"
        return f"{scores}, of {self.rules.goal}. {names[state.turn]} {now}."


def _always(rng: Random, game: pig.Game) -> Random:
    return rng


def player_names(players: int) -> list[str]:
    return [f"player_{seat}" for seat in range(players)]


def payoff(seat: int, winner: int | None, players: int) -> float:
    """As in the batch engine: 1 for the winner, while the others share -1."""
    if winner is None:
        return 0.0
    return 1.0 if seat == winner else -1 / (players - 1)


def describe_view(view: View) -> str:
    names = player_names(view.players)
    narrator = Commentary(names, rules=view.rules)
    lines = [
        f"{names[seat]}: {plural(view.dice[seat], 'die', 'dice')}"
        + (f", {plural(view.lives[seat], 'life', 'lives')}" if view.lives else "")
        + (f", cup {faces_phrase(view.cup)}" if seat == view.seat and view.cup else "")
        + (f", pushed {faces_phrase(pushed)}" if pushed else "")
        + ", pass spent" * (seat in view.passed)
        + ", exact spent" * (seat in view.exact_used)
        + ", has had one die" * (seat in view.had_one_die and view.rules.last_die != "plain")
        for seat, pushed in enumerate(view.pushed)
    ]
    if view.special:
        lines.append(narrator.special_round(view))
    lines += [narrator.move(action, view.history[:n]) for n, action in enumerate(view.history)]
    if view.winner is not None:
        lines.append(narrator.victory(view.winner))
    return "\n".join(lines)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(f"The render mode is 'ansi', 'human' or None, not {quoted(mode)}.")
    return mode


def rendered(encoded: EncodedGame, seat: int, mode: str | None) -> str | None:
    if mode == "human":
        print(encoded.describe(seat), end="\n\n")
    return encoded.describe(seat) if mode == "ansi" else None


def check_running(running: bool) -> None:
    if not running:
        raise DicewiseError("No game is running. Call reset() first.")
