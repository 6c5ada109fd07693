"""How each entry of a position's two sheets should change, once two more moves are known.

The logits follow the policy gradient, with an entropy bonus, summed over every cup and move. A
call's worth is exact. A bid's is the network's estimate, corrected for the one bid that was
followed by what it turned out to be worth. The worths learn from that same error.

The gradient of a move that is never made is almost nothing, even if the move has become good. So
the logits are also drawn a little towards the curious player's mix: that is the *revival*.
"""

from typing import NamedTuple

import numpy as np

from dicewise.agents._duel._sheet import ENTRIES, HELD_TO_PASS, NEEDS, NO_ENTRY
from dicewise.agents._neural._features import Floats
from dicewise.michigan.batch._compiled import Games, compiled, kernel
from dicewise.michigan.batch._kernels import Numbers
from dicewise.michigan.batch._position import Position, size
from dicewise.training._duel._cups import (
    ALL_RUNS,
    FIRST_CUP,
    FIRST_PLAN,
    HELD,
    HOLDINGS,
    MOST_CUPS,
    ONES,
    PRIOR,
    RUN,
    RUN_ENTRY,
    cups_of,
    holdings_of,
    matches_in,
)
from dicewise.training._duel._mix import (
    PASSING,
    Doubles,
    Mix,
    Mixes,
    average,
    find,
    share_of,
    spread,
)
from dicewise.training._duel._play import Sheets
from dicewise.training._duel._turn import Turn, Turns

_STRAY = 0.1
"""How far each cup counts as if the moves so far said nothing, so that every cup learns."""
_MOST_TERMS = 8
_HOLDINGS = len(HELD)


class Slopes(NamedTuple):
    logits: Floats
    worths: Floats
    found: Doubles
    """The best estimate of each position's worth to the player on turn."""
    error: Doubles
    """The mean squared error in the worth of the move that was followed."""


@compiled
def _outcomes(game: Position, push: int, reply: Turn, then: Turn, out: Doubles) -> None:
    """What the move that was followed turned out to be worth to each cup."""
    hidden = game.hidden[game.turn] - size(push)
    first, last, mean = FIRST_CUP[hidden], FIRST_CUP[hidden + 1], 0.0
    for n in range(last - first):
        out[n] = reply.called_worth[n]
        if reply.onward * reply.weight:
            out[n] += reply.onward * then.mover_worth[n]
        mean += PRIOR[first + n] * out[n]
    if push:
        out[:] = mean


@compiled
def _list_terms(mix: Mix, cup: int, turn: Turn, terms: Numbers, n: int) -> int:
    """List the entries that a cup adds up for the move. Return how many: none if it cannot."""
    for face in range(6):
        terms[n, 2 + face] = HELD[HOLDINGS[cup, face]] + HELD_TO_PASS * (turn.face == 0)
    if turn.face == 0:
        # A pass has one entry of its own, so the last of the six moves up.
        terms[n, 0], terms[n, 1] = mix.entries[cup, PASSING], terms[n, 7]
        return 7
    plan, place = find(cup, turn.needed, turn.face, turn.push)
    if plan == NO_ENTRY:
        return 0
    terms[n, 0], terms[n, 1] = RUN_ENTRY[RUN[plan]] + place, ONES[plan]
    return 2 if turn.push else 8


@kernel
def _learn_from_move(
    game: Position,
    mixes: Mixes,
    turns: tuple[Turn, Turn, Turn],
    worths: Floats,
    cares: Doubles,
    surprises: Doubles,
    logit_slopes: Floats,
    worth_slopes: Floats,
) -> float:
    """Fill `surprises` with the correction to each cup's worth. Return the squared error."""
    (turn, reply, then), (first, last) = turns, cups_of(game, game.turn)
    errors, heeds = np.empty(MOST_CUPS), np.empty(MOST_CUPS)
    terms, lengths = np.empty((MOST_CUPS, _MOST_TERMS), np.int64), np.empty(MOST_CUPS, np.int64)
    _outcomes(game, turn.push, reply, then, errors)
    mix, curious = mixes[0], mixes[1]
    likely = possible = 1e-30
    for cup in range(first, last):
        n = cup - first
        lengths[n] = _list_terms(mix, cup, turn, terms, n)
        for term in range(lengths[n]):
            errors[n] -= worths[terms[n, term]]
        share = share_of(mix, cup, turn.needed, turn.face, turn.push)
        surprises[n] = reply.weight * errors[n] * min(share / turn.drawn, 20)
        share += share_of(curious, cup, turn.needed, turn.face, turn.push) / 3
        heeds[n] = turn.beliefs[game.turn, n] * share
        likely, possible = likely + heeds[n], possible + PRIOR[cup] * (lengths[n] > 0)
    squares = 0.0
    for cup in range(first, last):
        n = cup - first
        # Cups that would not make the move must still know what it is worth.
        heed = reply.weight * (0.6 * heeds[n] / likely + 0.4 * PRIOR[cup] / possible)
        for term in range(lengths[n]):
            worth_slopes[terms[n, term]] += heed * errors[n]
            logit_slopes[terms[n, term]] += cares[n] * surprises[n]
        squares += heed * errors[n] ** 2 * (lengths[n] > 0)
    return squares


@kernel
def _add_gradient(
    game: Position, mix: Mix, sheet: Floats, gains: Doubles, cares: Doubles, slopes: Floats
) -> None:
    """Add care × chance × (gain − usual gain) to each entry of each move of each cup.

    A bid's gain is on the sheet, which `mix` has averaged. A cup's row of `gains` has that of each
    call, and then the usual.
    """
    first, last = cups_of(game, game.turn)
    sums, runs = np.zeros((_HOLDINGS, 6)), np.zeros((ALL_RUNS, 2))
    for cup in range(first, last):
        care, usual, stays, slope = cares[cup - first], gains[cup - first, 3], 0.0, 0.0
        for call in range(3):
            slope = care * mix.calls[cup, call] * (gains[cup - first, call] - usual)
            slopes[mix.entries[cup, call]] += slope
        for face in range(6):
            stays += mix.stays[HOLDINGS[cup, face]]
        staying, pushing = care * mix.stay_scale[cup], care * mix.push_scale[cup]
        kept_slope = care * mix.stay_means[cup] - staying * stays * usual
        for face in range(6):
            holding = HOLDINGS[cup, face]
            sums[holding, 0] += staying
            sums[holding, 1] += staying * (mix.kept[cup] - usual)
            sums[holding, 2] += pushing
            sums[holding, 3] -= pushing * usual
            sums[holding, 4] += kept_slope
            sums[holding, 5] += slope
    for holding in holdings_of(game):
        slopes[HELD[holding]] += sums[holding, 4]
        slopes[HELD[holding] + HELD_TO_PASS] += sums[holding, 5]
        for plan in range(FIRST_PLAN[holding], FIRST_PLAN[holding + 1]):
            at, run = 2 * (plan > FIRST_PLAN[holding]), RUN[plan]
            share = mix.plans[plan] * sums[holding, at]
            slope = share * (mix.run_means[run] + sheet[ONES[plan]])
            slope += mix.plans[plan] * sums[holding, at + 1]
            slopes[ONES[plan]] += slope
            runs[run, 0] += share
            runs[run, 1] += slope
    for run in range(ALL_RUNS):
        for n in range(NEEDS):
            within = sheet[RUN_ENTRY[run] + n] - mix.run_means[run]
            slopes[RUN_ENTRY[run] + n] += mix.counts[run, n] * (
                runs[run, 1] + runs[run, 0] * within
            )


@kernel
def find_slopes(
    games: Games,
    sheets: Sheets,
    turns: tuple[Turns, Turns, Turns],
    entropy: float,
    revival: float,
    mixes: Mixes,
    slopes: Slopes,
) -> None:
    cares, surprises, gains = np.empty(MOST_CUPS), np.empty(MOST_CUPS), np.empty((MOST_CUPS, 4))
    soft, mix = np.empty(ENTRIES, np.float32), mixes[0]
    for row in range(len(games)):
        game, turn, logits, worths = (
            games[row],
            turns[0][row],
            sheets.logits[row],
            sheets.worths[row],
        )
        logit_slopes, worth_slopes = slopes.logits[row], slopes.worths[row]
        first, last = cups_of(game, game.turn)
        for n in range(2):
            spread(game, (sheets.curious if n else sheets.weights)[row], mixes[n])
        for n in range(last - first):
            belief = turn.beliefs[game.turn, n]
            cares[n] = sheets.learns[row] * (belief + _STRAY * (PRIOR[first + n] - belief))
            surprises[n] = 0
        if turn.drawn:
            ahead = turn, turns[1][row], turns[2][row]
            slopes.error[row] = _learn_from_move(
                game, mixes, ahead, worths, cares, surprises, logit_slopes, worth_slopes
            )
        for entry in range(ENTRIES):
            soft[entry] = worths[entry] - entropy * logits[entry]
        average(game, soft, mix)
        for cup in range(first, last):
            n = cup - first
            slopes.found[row] += turn.beliefs[game.turn, n] * (turn.mover_worth[n] + surprises[n])
            for call in range(2):
                entry, known = mix.entries[cup, call], turn.call_worths[call, matches_in(game, cup)]
                gains[n, call] = known - entropy * logits[entry]
                worth_slopes[entry] += 0.3 * cares[n] * (known - worths[entry]) * (entry >= 0)
            gains[n, PASSING] = mix.passed[cup]
            gains[n, 3] = mix.bid_means[cup] + surprises[n] + revival
            for call in range(3):
                gains[n, 3] += mix.calls[cup, call] * gains[n, call]
        _add_gradient(game, mix, soft, gains, cares, logit_slopes)
        # The revival took its share of the mix above. It gives that to the curious player's moves.
        soft[:] = 0
        gains[: last - first, :3], gains[: last - first, 3] = 0, -revival
        _add_gradient(game, mixes[1], soft, gains, cares, logit_slopes)
