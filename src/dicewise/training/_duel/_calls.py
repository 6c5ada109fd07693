"""The exact worth of a challenge and of an exact, to both players, in stakes."""

import numpy as np

from dicewise.agents._duel._sheet import still_needed
from dicewise.michigan._rules import MAX_DICE
from dicewise.michigan.batch._compiled import compiled
from dicewise.michigan.batch._position import Position, all_alike, logged
from dicewise.training._duel._cups import TALLY, cups_of, matches_in
from dicewise.training._duel._mix import CHALLENGING, Doubles, Mix
from dicewise.training._duel._standings import exact_worths
from dicewise.training._duel._turn import Turn


@compiled
def settle_calls(game: Position, mix: Mix, chances: Doubles, turn: Turn) -> None:
    """Fill a turn's `call_worths` and `called_worth`."""
    me, other = game.turn, 1 - game.turn
    # Both depend on a cup only through its matches: the chance of each, and of calling with it.
    theirs, calling, losses = (
        np.zeros(MAX_DICE + 1),
        np.zeros((2, MAX_DICE + 1)),
        np.zeros(MAX_DICE + 1),
    )
    first, last = cups_of(game, me)
    for cup in range(first, last):
        for call in range(2):
            share = turn.beliefs[me, cup - first] * mix.calls[cup, call]
            calling[call, matches_in(game, cup)] += share
    first, last = cups_of(game, other)
    for cup in range(first, last):
        theirs[matches_in(game, cup)] += turn.beliefs[other, cup - first]

    of_pass = game.moves > 0 and game.log_face[logged(game, 0)] == 0
    needed, (right, wrong) = still_needed(game), exact_worths(game, chances)
    for mine in range(MAX_DICE + 1):
        for call in range(2):
            turn.call_worths[call, mine] = 0
            for held in range(game.hidden[other] + 1):
                worth = right if mine + held == needed else wrong
                if call == CHALLENGING:
                    worth = 0 if of_pass else 1 if mine + held < needed else -1
                turn.call_worths[call, mine] += theirs[held] * worth
                losses[held] += calling[call, mine] * worth

    doubted, doubt = of_pass * calling[CHALLENGING].sum(), 0.0
    for cup in range(first, last):
        honest = 1 if of_pass and all_alike(TALLY[cup] + game.pushed[other]) else -1
        turn.called_worth[cup - first] = doubted * honest - losses[matches_in(game, cup)]
        doubt -= of_pass * turn.beliefs[other, cup - first] * honest
    for mine in range(MAX_DICE + 1):
        turn.call_worths[CHALLENGING, mine] += doubt
