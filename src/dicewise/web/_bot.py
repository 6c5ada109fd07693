"""An agent of either family, fitted to the server's views and moves."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from dicewise import games, michigan, pig
from dicewise._support.errors import InputError
from dicewise._support.seeds import draw_seed
from dicewise._support.text import printable
from dicewise.agents import (
    Agent,
    Forfeiting,
    check_rules,
    dismiss,
    load_agent,
    parse_agent,
    start_game,
)
from dicewise.pig.policies import Policy, load_policy
from dicewise.web._michigan_json import view_from_json
from dicewise.web._store import Json

_log = logging.getLogger("dicewise")


@dataclass(frozen=True, slots=True)
class Bot:
    """It sees views and gives moves as JSON. No move is a forfeit."""

    name: str
    new_game: Callable[[], object]
    act: Callable[[Json], Json | None]
    observe: Callable[[Json], object] = lambda view: None
    interrupt: Callable[[Json], bool] = lambda view: False
    others_may_interrupt: Callable[[Json], bool] = lambda view: False


def load_bot(
    agent: Any, rules: games.Rules, dice: list[int], move_seconds: float, stack: ExitStack
) -> Bot:
    if isinstance(rules, pig.Rules):
        policy = load_policy("optimal" if agent is None else agent, rules)
        stack.callback(policy.close)
        return _pig_bot(policy)
    name = type(agent).__name__
    if agent is None or isinstance(agent, str):
        spec = agent or "champion"
        name, agent = parse_agent(spec).label, load_agent(spec, move_seconds=move_seconds)
        stack.callback(dismiss, [agent])
    if not hasattr(agent, "act"):
        raise InputError(f"This table plays {rules.title}, which needs an agent with `act`.")
    check_rules([agent], rules, dice)
    return _dice_bot(name, agent, rules)


def _pig_bot(policy: Policy) -> Bot:
    def act(view: Json) -> Json:
        scores, seat = view["scores"], view["seat"]
        rolls = policy.rolls(scores[seat], scores[1 - seat], view["turn_total"])
        return {"roll" if rolls else "hold": True}

    return Bot(policy.name, lambda: policy.new_game(draw_seed()), act)


def _dice_bot(name: str, agent: Agent, rules: michigan.Rules) -> Bot:
    seated = Forfeiting(agent)

    def act(view: Json) -> Json | None:
        move = seated.act(view_from_json(view, rules))
        if isinstance(move, michigan.Forfeit):
            _log.warning("%s forfeits: %s", printable(name), printable(move.reason))
            return None
        return michigan.move_to_json(move)

    def observe(view: Json) -> None:
        if seated.observe:
            seated.observe(view_from_json(view, rules))

    def interrupt(view: Json) -> bool:
        return seated.interrupt is not None and seated.interrupt(view_from_json(view, rules))

    return Bot(
        name,
        lambda: start_game([agent], draw_seed()),
        act,
        observe,
        interrupt,
        lambda view: rules.out_of_turn and bool(view_from_json(view, rules).interrupters),
    )
