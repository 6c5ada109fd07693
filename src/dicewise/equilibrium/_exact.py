"""The exact best response to any agent that says how often it makes each move."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise._support.text import plural, printable
from dicewise.agents import (
    MOVE_SECONDS,
    SubprocessAgent,
    check_rules,
    dismiss,
    has_policy,
    load_agent,
    policy_table,
)
from dicewise.equilibrium._games import graph_of
from dicewise.equilibrium._graph import Graph
from dicewise.equilibrium._layout import Player, player
from dicewise.equilibrium._measure import Walker
from dicewise.equilibrium._recall import NONE, recall_of
from dicewise.equilibrium._start import Endgame, before_the_deal
from dicewise.michigan import AnyRules, Floats, Move, State, dice_by_seat, load_rules

_S = TypeVar("_S")

MOST_TURNS = 40_000
"""In each round and seat, the agent is asked about so many of its likeliest turns."""


@dataclass(frozen=True, slots=True)
class BestResponse:
    """How often a player who knows an agent's policy, and plays perfectly against it, wins."""

    agent: str
    rules: str
    dice: int
    bounds: tuple[float, float]
    """Equal, unless rare lines were cut."""

    @property
    def win_rate(self) -> float:
        """The upper bound."""
        return self.bounds[1]

    def to_json(self) -> dict[str, Any]:
        game = {"agent": self.agent, "rules": self.rules, "dice": self.dice}
        return game | {"win_rate": self.win_rate, "bounds": list(self.bounds)}

    def __repr__(self) -> str:
        low, high = (f"{bound:.3%}" for bound in self.bounds)
        found = high if low == high else f"between {low} and {high}"
        lines = [
            f"The best response beats {self.agent} in {found} of games of {self.rules},",
            f"heads-up from {plural(self.dice, 'die', 'dice')} each, with the opener drawn by lot.",
            *["The bounds differ because the agent's rarest lines were cut."] * (low != high),
            "This holds if its policy depends on the present round alone:",
            "the views that it was given had no earlier showdowns.",
        ]
        return printable("\n".join(lines), keep="\n")


def best_response(
    agent: Any,
    *,
    rules: AnyRules = "michigan",
    dice: int = 1,
    move_seconds: float = MOVE_SECONDS,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> BestResponse:
    """The best response's chance against an agent, or its name, over a whole game for two.

    The agent needs `policy(view)`, a dict from moves to chances, or `policy_for_cups(view)`, which
    has an array in place of each chance, with an entry for each of `all_cups(len(view.cup)).dice`.
    """
    dice_by_seat(2, dice)
    start = Endgame(dice=(dice, dice), starting_dice=dice, rules=(rules := load_rules(rules)))
    if dice > 1 + start.is_plain:
        raise InputError(
            f"{rules.name} from {dice} dice each is too large to walk. The limit is two dice each, "
            "or one with pushes or passes. `dicewise equilibrium` proves bounds in larger games."
        )
    name = agent if isinstance(agent, str) else type(agent).__name__
    asked: Any = load_agent(agent, move_seconds=move_seconds) if isinstance(agent, str) else agent
    is_apart, done = isinstance(asked, SubprocessAgent), count(1)

    def ask(state: State, wanted: NDArray[np.bool_]) -> dict[Move, Floats]:
        assert state.turn is not None
        view = state.view(state.turn)
        return asked.policy_table(view, wanted) if is_apart else policy_table(asked, view, wanted)

    @cache
    def bounds(game: Endgame, side: int) -> Floats:
        """For a best response that sits on this side."""
        graph, outcomes = graph_of(game)
        paid = [bounds(g, int(s != side)) if g else np.full(2, s == side) for g, s in outcomes]
        table = replace(before_the_deal(game), starting_dice=dice, rules=rules)
        dealt = table.deal([(1,) * held for held in table.dice])
        other, cut = recorded(graph, 1 - side, dealt, State.play, ask, MOST_TURNS)
        progress(next(done), 2 * (rules.lives or dice) ** 2 * (4 if rules.exact == "once" else 1))
        low, high = (Walker(graph, side, worth) for worth in np.array(paid, float).T)
        return np.array(
            [
                low.best_response(other, cut, concede=False),
                high.best_response(other, cut, concede=True),
            ]
        )

    try:
        if not (asked.has_policy if is_apart else has_policy(asked)):
            raise InputError(
                f"{name} has no method policy(view), which gives the chance of each of its moves. "
                "Train an exploiter against it instead."
            )
        check_rules([asked], rules, (dice, dice))
        low, high = ((bounds(start, 0) + bounds(start, 1)) / 2).tolist()
    finally:
        dismiss([asked] if asked is not agent else [])
    return BestResponse(name, rules.name, dice, (low, high))


def recorded(
    graph: Graph,
    side: int,
    start: _S,
    play: Callable[[_S, Move], _S],
    ask: Callable[[_S, NDArray[np.bool_]], dict[Move, Floats]],
    most_turns: float,
) -> tuple[Player, float]:
    """A side's policy in a round with no pushes, likeliest lines first, and the reach of the rest.

    `ask(position, cups)` gives each move's chances. It is asked only about cups that come there.
    """
    first, edges, replies, policy = [0], list[int](), list[int](), list[Floats]()
    answers, waiting = list[dict[int, int]](), list[tuple[float, int, int, Floats, Any, Any]]()

    def wait(node: int, reach: Floats, before: _S, move: Move | None) -> int:
        heapq.heappush(waiting, (-reach.sum(), len(answers), node, reach, before, move))
        answers.append({})
        return len(answers) - 1

    def turn(node: int, reach: Floats, position: _S) -> int:
        chances = ask(position, reach > 0)
        for edge, move in sorted((graph.edge_of(node, move), move) for move in chances):
            child, made = int(graph.target[edge]), chances[move]
            edges.append(edge)
            policy.append(made)
            replies.append(
                wait(child, reach * made, position, move) if child < graph.first_end else NONE
            )
        first.append(len(edges))
        return len(first) - 2

    fair = graph.rolls(0, side).fair
    wait(0, fair, start, None) if side else turn(0, fair, start)
    while waiting and len(first) <= most_turns:
        _, row, node, reach, before, move = heapq.heappop(waiting)
        position = before if move is None else play(before, move)
        for edge in graph.edges(node):
            if (child := int(graph.target[edge])) < graph.first_end:
                number = int(graph.move[edge])
                answers[row][number] = turn(child, reach, play(position, graph.moves[number]))
    answer = np.full((len(answers), len(graph.moves)), NONE, np.int32)
    for numbers, known in zip(answer, answers, strict=True):
        numbers[list(known)] = list(known.values())
    recall = recall_of(*map(np.array, ([0], first, edges, replies)), answer)
    # A little over, because the walk sums the same reach in single precision.
    return player(graph, recall, np.array(policy)), -1.001 * waiting[0][0] if waiting else 0.0
