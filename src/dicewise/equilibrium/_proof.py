"""From a solved round to its figures: its value, and a bound for the whole game from there.

The bound is by backward induction. A best response to the whole game is a best response to this
round, in which each outcome pays the bound that is already proven for the game that follows.
"""

from collections.abc import Mapping

import numpy as np

from dicewise.equilibrium._games import graph_of
from dicewise.equilibrium._measure import Walker
from dicewise.equilibrium._round import Round, Summary
from dicewise.equilibrium._solver import Solved, best_responses
from dicewise.equilibrium._start import AnyGame, Endgame
from dicewise.michigan import Floats


def summed_up(
    game: AnyGame, solved: Solved, worth: Floats, later: Mapping[Endgame, Summary]
) -> Round:
    strategies, graph = solved.strategies, solved.strategies[0].graph
    places, fair = (strategies[0].start, strategies[1].start), graph.rolls(0, 1).fair
    value = (
        Walker(graph, 0, worth).expected(strategies, places, fair, 1e-9) @ graph.rolls(0, 0).fair
    )
    bounds = whole_game(game, solved, worth, later)
    summary = Summary(
        game, float(value), solved.exploitability, solved.iterations, bounds, tuple(later)
    )
    return Round(summary, strategies, worth)


def whole_game(
    game: AnyGame, solved: Solved, worth: Floats, later: Mapping[Endgame, Summary]
) -> tuple[float, float] | None:
    """None if the round can lead on to a game that has no bound."""
    paid = []
    for then, opener in graph_of(game)[1]:
        bounds = (
            (1.0, 0.0) if then is None else later[then].best_responses if then in later else None
        )
        if bounds is None:
            return None
        paid.append(bounds[::-1] if opener else bounds)
    proven, own = np.transpose(paid), (worth, 1 - worth)
    if len(worth) == 2 and all((np.diff(proven) * np.diff(own) > 0).flat):
        # A round that is simply won or lost has the same best response, whatever it pays.
        shares = ((solved.best_responses[s] - own[s][0]) / (own[s][1] - own[s][0]) for s in (0, 1))
        first, second = (
            p[0] + share * (p[1] - p[0]) for p, share in zip(proven, shares, strict=True)
        )
        return float(first), float(second)
    return best_responses(solved.strategies, list(proven), max(solved.exploitability, 1e-5))
