"""Each family's game behind one small interface, which PettingZoo and Gymnasium both adapt."""

from random import Random
from typing import Protocol

import numpy as np
from gymnasium import spaces

from dicewise import pig
from dicewise._errors import DicewiseError, InputError
from dicewise._files import StrPath
from dicewise._text import plural, quoted
from dicewise.envs._actions import (
    Array,
    Mask,
    action_count,
    decode,
    encode,
    in_space,
    observation_box,
)
from dicewise.michigan import Game, Rules, SeededDice, View
from dicewise.michigan._rules import rule_set
from dicewise.michigan._story import Narrator
from dicewise.michigan._words import faces_phrase
from dicewise.michigan.batch import Encoding

HOLD, ROLL = 0, 1
RENDER_MODES = ["ansi", "human"]


class Table(Protocol):
    players: int
    actions: int

    def observation_space(self) -> spaces.Box: ...

    def start(self, seed: int) -> None: ...

    @property
    def turn(self) -> int | None:
        """The seat to move. None when the game is over."""

    @property
    def winner(self) -> int | None: ...

    def observe(self, seat: int) -> tuple[Array, Mask]:
        """A seat's observation and action mask. Off turn, the mask is all zeros."""

    def play(self, action: object) -> None:
        """Move for the seat on turn, or raise `IllegalMoveError` and change nothing."""

    def describe(self, seat: int) -> str:
        """What a seat sees, as text."""


class MichiganTable:
    def __init__(self, players: int, dice: int, rules: str | Rules) -> None:
        self._encoding, self._rules = Encoding(players=players, dice=dice), rule_set(rules)
        self.players, self.actions = players, action_count(self._encoding)
        self.start(0)

    def observation_space(self) -> spaces.Box:
        return observation_box(self._encoding)

    def start(self, seed: int) -> None:
        names, dice = player_names(self.players), self._encoding.dice
        self.game = Game(names, dice=dice, rules=self._rules, source=SeededDice(seed))

    @property
    def turn(self) -> int | None:
        return self.game.turn

    @property
    def winner(self) -> int | None:
        return self.game.winner

    def observe(self, seat: int) -> tuple[Array, Mask]:
        return encode(self.game.view(seat))

    def play(self, action: object) -> None:
        self.game.play(decode(self.game.view(self.turn or 0), action))

    def describe(self, seat: int) -> str:
        return describe_view(self.game.view(seat))


class PigTable:
    players = actions = 2

    def __init__(self, game: StrPath | pig.Rules, goal: int | None) -> None:
        self.rules = pig.load_rules(game, goal)
        self.start(0)

    def observation_space(self) -> spaces.Box:
        most = self.rules.goal - 1 + max(points for points, _ in self.rules.gains)
        return spaces.Box(0, most, (3,), np.int64)

    def start(self, seed: int) -> None:
        self._rng = Random(seed)
        self.state = pig.State.new(self.rules, first=self._rng.randrange(2))

    @property
    def turn(self) -> int | None:
        return self.state.turn if self.winner is None else None

    @property
    def winner(self) -> int | None:
        return self.state.winner

    def observe(self, seat: int) -> tuple[Array, Mask]:
        state = self.state
        observation = [state.scores[seat], state.scores[1 - seat], state.turn_total]
        mask = [state.can_hold, state.can_roll] if seat == self.turn else [False, False]
        return np.array(observation, np.int64), np.array(mask, np.int8)

    def play(self, action: object) -> None:
        if in_space(action, self.actions) == HOLD:
            self.state = self.state.hold()
        else:
            # A refused roll draws nothing, so that it doesn't shift the dice that follow.
            can_roll = self.state.can_roll
            outcome = self.rules.draw(self._rng) if can_roll else self.rules.outcomes[0]
            self.state = self.state.roll(outcome)

    def describe(self, seat: int) -> str:
        state, names = self.state, player_names(2)
        scores = ", ".join(f"{name} has {state.scores[n]}" for n, name in enumerate(names))
        now = "wins" if self.turn is None else f"is on turn with {state.turn_total}"
        return f"{scores}, of {self.rules.goal}. {names[state.turn]} {now}."


def player_names(players: int) -> list[str]:
    return [f"player_{seat}" for seat in range(players)]


def payoff(seat: int, winner: int | None, players: int) -> float:
    """As in the batch engine: 1 for the winner, while the others share -1."""
    if winner is None:
        return 0.0
    return 1.0 if seat == winner else -1 / (players - 1)


def describe_view(view: View) -> str:
    names = player_names(view.players)
    narrator = Narrator(names)
    lines = [
        f"{names[seat]}: {plural(view.dice[seat], 'die', 'dice')}"
        + (f", cup {faces_phrase(view.cup)}" if seat == view.seat and view.cup else "")
        + (f", pushed {faces_phrase(pushed)}" if pushed else "")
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


def rendered(table: Table, seat: int, mode: str | None) -> str | None:
    if mode == "human":
        print(table.describe(seat), end="\n\n")
    return table.describe(seat) if mode == "ansi" else None


def check_running(running: bool) -> None:
    if not running:
        raise DicewiseError("No game is running. Call reset() first.")
