"""Agents at a table. An agent's fault costs it a die, and never stops the game."""

import logging
import re
from collections import deque
from collections.abc import Iterable, Sequence
from functools import partial

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise._support.text import shorten
from dicewise._support.usercode import describe_error
from dicewise.agents._agent import Agent, call_hook, interrupts, watches
from dicewise.games import referee
from dicewise.michigan import (
    USUAL_DICE,
    AnyRules,
    Forfeit,
    Game,
    Move,
    Record,
    Rules,
    SeededDice,
    Start,
    View,
)

_log = logging.getLogger("dicewise")

Seating = Sequence[Agent | None]
"""Who sits where. None is a seat for which the caller moves."""


class Forfeiting:
    """An agent as a referee meets it: a fault on its turn is a forfeit, and any other is logged."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self.observe = partial(_off_turn, agent, "observe") if watches(agent) else None
        self.interrupt = partial(_ask_off_turn, agent) if interrupts(agent) else None

    def act(self, view: View) -> Move:
        return ask(self._agent, view)


def forfeiting(agents: Seating) -> list[Agent | None]:
    return [None if agent is None else Forfeiting(agent) for agent in agents]


def play_game(
    agents: Sequence[Agent],
    *,
    dice: Start = USUAL_DICE,
    rules: AnyRules = "michigan",
    seed: int | None = None,
) -> Record:
    """Play one game, with the agents seated in order, and return its record."""
    if len({id(agent) for agent in agents}) < len(agents):
        raise InputError("Each seat needs an agent of its own, or it would see two cups.")
    seed = draw_seed() if seed is None else seed
    names = [type(agent).__name__ for agent in agents]
    game = Game(names, dice=dice, rules=rules, source=SeededDice(seed))
    check_rules(agents, game.state.rules, game.state.dice)
    start_game(agents, seed)
    deque(referee(game, forfeiting(agents)), maxlen=0)
    return game.record


def check_rules(agents: Iterable[Agent | None], rules: Rules, dice: Sequence[int] = ()) -> None:
    """Raises `InputError` if an agent says that it cannot play by these rules, from these dice."""
    for agent in agents:
        if agent is not None:
            call_hook(agent, "check_rules", rules)
            if dice:
                call_hook(agent, "check_table", rules, tuple(dice))


def start_game(agents: Seating, seed: int) -> list[int]:
    """Give each agent a seed of its own, which says nothing about the dice."""
    seeds = [derive_seed(seed, "agent", seat) for seat in range(len(agents))]
    for agent, own in zip(agents, seeds, strict=True):
        if agent is not None:
            _off_turn(agent, "new_game", own)
    return seeds


def ask(agent: Agent, view: View) -> Move:
    """The agent's move if it is legal, or else a forfeit that says why not."""
    try:
        move = agent.act(view)
    except (Exception, SystemExit) as error:
        return Forfeit(repeatable(f"raised {describe_error(error)}"))
    if isinstance(move, Forfeit):
        return Forfeit(repeatable(str(move.reason)))
    try:
        view.check(move)
    except IllegalMoveError as error:
        return Forfeit(repeatable(f"illegal move: {error}"))
    return move


def _ask_off_turn(agent: Agent, view: View) -> bool:
    """Whether the agent makes the exact call out of turn. One that fails has said no."""
    try:
        return bool(agent.interrupt(view))  # type: ignore[attr-defined]
    except (Exception, SystemExit) as error:
        _log.warning("%s.interrupt failed: %s", type(agent).__name__, describe_error(error))
        return False


def repeatable(reason: str) -> str:
    """A forfeit's reason, short and without the addresses of objects, which no seed repeats."""
    return shorten(re.sub(r" at 0x[0-9a-fA-F]*", "", reason), 500)


def dismiss(agents: Iterable[Agent | None]) -> None:
    """Close every agent."""
    for agent in agents:
        if agent is not None:
            _off_turn(agent, "close")


def _off_turn(agent: Agent, hook: str, *args: object) -> None:
    try:
        call_hook(agent, hook, *args)
    except (Exception, SystemExit) as error:
        _log.warning("%s.%s failed: %s", type(agent).__name__, hook, describe_error(error))
