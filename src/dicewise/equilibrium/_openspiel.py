"""To and from the policies of OpenSpiel's `liars_dice`."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise._support.extras import require_extra
from dicewise.equilibrium._exact import recorded
from dicewise.equilibrium._games import graph_of
from dicewise.equilibrium._measure import Walker
from dicewise.equilibrium._round import Decision
from dicewise.equilibrium._solution import Solution
from dicewise.equilibrium._start import OpenSpielGame
from dicewise.michigan import Bid, Floats, Move

_MOST_BIDS = 16
"""OpenSpiel lists every order of bids, and each further bid doubles their number."""


class Exploitability(NamedTuple):
    """What a best response gains, averaged over the two seats."""

    chance_of_winning: float
    openspiel_units: float
    """Twice as much, as its payoffs run from -1 to 1. This is half of its NashConv."""


def openspiel_game(game: OpenSpielGame) -> Any:
    """The same game, loaded by OpenSpiel."""
    require_extra("rl", "pyspiel")
    import pyspiel

    if game.dice[0] != game.dice[1]:
        raise InputError("OpenSpiel gives both players the same number of dice.")
    return pyspiel.load_game("liars_dice", {"numdice": game.dice[0], "dice_sides": game.faces})


def openspiel_policy(solution: Solution) -> Any:
    """A solution of OpenSpiel's game, as a `pyspiel.TabularPolicy`."""
    game, table = solution.round.summary.game, {}
    if not isinstance(game, OpenSpielGame):
        raise InputError(f"OpenSpiel has no such game: {game}.")
    _check_size(game)
    require_extra("rl", "pyspiel")
    import pyspiel

    def walk(decision: Decision, said: str) -> None:
        actions = [_action(game, move) for move in decision.moves]
        for cup, shares in zip(decision.cups, decision.probabilities().T.tolist(), strict=True):
            table["".join(map(str, cup)) + said] = sorted(zip(actions, shares, strict=True))
        for move in decision.moves:
            if isinstance(move, Bid):
                walk(decision.after([move]), f"{said} {move.count}-{move.face}")

    walk(solution.round.start(), "")
    return pyspiel.TabularPolicy(table)


def openspiel_exploitability(policy: Any, game: OpenSpielGame | None = None) -> Exploitability:
    """Measure any OpenSpiel policy for `liars_dice`: one with `action_probabilities(state)`."""
    game = game or OpenSpielGame()
    _check_size(game)
    graph, theirs = graph_of(game)[0], openspiel_game(game)

    def chance_against(side: int) -> float:
        cups = graph.rolls(0, side).cups
        dealt = [theirs.new_initial_state() for _ in cups]
        for state, cup in zip(dealt, cups, strict=True):
            other = (1,) * game.dice[1 - side]
            for die in other + cup if side else cup + other:
                state.apply_action(die - 1)

        def play(states: list[Any], move: Move) -> list[Any]:
            return [state.child(_action(game, move)) for state in states]

        def ask(states: list[Any], wanted: NDArray[np.bool_]) -> dict[Move, Floats]:
            chances = np.zeros((theirs.num_distinct_actions(), len(cups)))
            for place in np.flatnonzero(wanted).tolist():
                given = policy.action_probabilities(states[place])
                legal = states[place].legal_actions()
                chances[legal, place] = shares = [given.get(action, 0) for action in legal]
                if not (min(shares) >= 0 and abs(sum(shares) - 1) < 1e-4):
                    where = states[place].information_state_string()
                    raise InputError(f"The policy's legal chances do not add up to 1 at '{where}'.")
            made = {move: chances[_action(game, move)] for move in moves}
            return {move: row for move, row in made.items() if row.any()}

        moves = [move for move in graph.moves if isinstance(move, Bid) or move.seat != side]  # type: ignore[union-attr]
        player, _ = recorded(graph, side, dealt, play, ask, math.inf)
        walker = Walker(graph, 1 - side, np.array([side, 1 - side], float))
        return walker.best_response(player, 0.0, concede=False)

    gain = max(0.0, (chance_against(0) + chance_against(1) - 1) / 2)
    return Exploitability(gain, 2 * gain)


def _action(game: OpenSpielGame, move: Move) -> int:
    if isinstance(move, Bid):
        return game.faces * (move.count - 1) + move.face - 1
    return game.faces * sum(game.dice)


def _check_size(game: OpenSpielGame) -> None:
    if (bids := game.faces * sum(game.dice)) > _MOST_BIDS:
        raise InputError(
            f"This game has {bids} bids, and the limit for an OpenSpiel policy is {_MOST_BIDS}."
        )
