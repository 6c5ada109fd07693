"""The mix of moves that a sheet gives every cup, and sums over that mix.

A move's weight is the product of its entries' weights, so the sums factor by holding.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.agents._duel._sheet import (
    HELD_TO_PASS,
    NEEDS,
    NO_ENTRY,
    RUNS,
    SPARE,
    STAYS,
    call_entries,
    run_counts,
    still_needed,
)
from dicewise.agents._neural._features import Floats
from dicewise.agents._neural._menu import on_show
from dicewise.michigan.batch._compiled import compiled
from dicewise.michigan.batch._kernels import Numbers
from dicewise.michigan.batch._position import Position
from dicewise.training._duel._cups import (
    ALL_RUNS,
    FIRST_PLAN,
    HELD,
    HOLDINGS,
    ONES,
    PUSHED,
    RUN,
    RUN_ENTRY,
    TALLY,
    cups_of,
    holdings_of,
)

Doubles = NDArray[np.float64]

CHALLENGING, CALLING_EXACT, PASSING = range(3)


@dataclass
class Mix:
    """The fields of `MIX`. Compiled code passes a record far more cheaply than many arrays."""

    counts: Doubles
    """For each run, the share of each of its places."""
    runs: Doubles
    plans: Doubles
    stays: Doubles
    pushes: Doubles
    """The weights of each run and plan, and of each holding's plans without a push and with."""
    stay_scale: Doubles
    push_scale: Doubles
    """For each cup, what turns those weights into chances."""
    calls: Doubles
    entries: Numbers
    """For each cup, the chance of each call, and its entry."""
    run_means: Doubles
    stay_sums: Doubles
    push_sums: Doubles
    kept: Doubles
    passed: Doubles
    stay_means: Doubles
    bid_means: Doubles
    """These are filled by `average`."""


MIX = np.dtype(
    [
        ("counts", float, (ALL_RUNS, NEEDS)),
        *((name, float, ALL_RUNS) for name in ("runs", "run_means")),
        ("plans", float, len(RUN)),
        *((name, float, len(HELD)) for name in ("stays", "pushes", "stay_sums", "push_sums")),
        *(
            (name, float, len(TALLY))
            for name in ("stay_scale", "push_scale", "kept", "passed", "stay_means", "bid_means")
        ),
        ("calls", float, (len(TALLY), 3)),
        ("entries", np.int64, (len(TALLY), 3)),
    ]
)
Mixes = NDArray[Any]


def weights_of(logits: Any, xp: Any = np) -> Any:
    """Kept within bounds, so that no product of a move's weights is zero or infinite."""
    return xp.exp(xp.clip(logits, -60, 60))


@compiled
def _weigh_runs(game: Position, weights: Floats, mix: Mix) -> None:
    shown = on_show(game)
    for run in range(ALL_RUNS):
        _, low, high = run_counts(game, shown, run // RUNS + 1, run % RUNS)
        entry, total = RUN_ENTRY[run], 0.0
        for n in range(low, high):
            total += weights[entry + n]
        mix.runs[run], scale = total, 1 / total if total else 0.0
        for n in range(NEEDS):
            mix.counts[run, n] = weights[entry + n] * scale * (low <= n < high)


@compiled
def spread(game: Position, weights: Floats, mix: Mix) -> None:
    """Fill `mix` for the player on turn. `weights` are the exponentials of a sheet of logits."""
    _weigh_runs(game, weights, mix)
    for holding in holdings_of(game):
        mix.pushes[holding] = 0
        for plan in range(FIRST_PLAN[holding], FIRST_PLAN[holding + 1]):
            mix.plans[plan] = mix.runs[RUN[plan]] * weights[ONES[plan]]
            mix.pushes[holding] += mix.plans[plan] * (plan > FIRST_PLAN[holding])
        mix.stays[holding] = mix.plans[FIRST_PLAN[holding]]
    needed, (first, last) = still_needed(game), cups_of(game, game.turn)
    for cup in range(first, last):
        kept = passed = 1.0
        stays = total = 0.0
        for face in range(6):
            holding = HOLDINGS[cup, face]
            kept *= weights[HELD[holding]]
            passed *= weights[HELD[holding] + HELD_TO_PASS]
            stays += mix.stays[holding]
            total += mix.pushes[holding]
        for call, entry in enumerate(call_entries(game, needed, TALLY[cup])):
            weight = weights[entry] * (passed if call == PASSING else 1.0) * (entry != NO_ENTRY)
            mix.entries[cup, call], mix.calls[cup, call] = entry, weight
            total += weight
        scale = 1 / (total + kept * stays)
        mix.stay_scale[cup], mix.push_scale[cup] = kept * scale, scale
        for call in range(3):
            mix.calls[cup, call] *= scale


@compiled
def average(game: Position, sheet: Floats, mix: Mix) -> None:
    """For each cup, sum a sheet's figure for each bid, times the chance of that bid."""
    for run in range(ALL_RUNS):
        mean = 0.0
        for n in range(NEEDS):
            mean += mix.counts[run, n] * sheet[RUN_ENTRY[run] + n]
        mix.run_means[run] = mean
    for holding in holdings_of(game):
        mix.push_sums[holding] = 0
        for plan in range(FIRST_PLAN[holding], FIRST_PLAN[holding + 1]):
            part = mix.plans[plan] * (mix.run_means[RUN[plan]] + sheet[ONES[plan]])
            if plan == FIRST_PLAN[holding]:
                mix.stay_sums[holding] = part
            else:
                mix.push_sums[holding] += part
    first, last = cups_of(game, game.turn)
    for cup in range(first, last):
        kept = passed = stays = stay_sum = push_sum = 0.0
        for face in range(6):
            holding = HOLDINGS[cup, face]
            kept += sheet[HELD[holding]]
            passed += sheet[HELD[holding] + HELD_TO_PASS]
            stays += mix.stays[holding]
            stay_sum += mix.stay_sums[holding]
            push_sum += mix.push_sums[holding]
        mix.kept[cup], mix.passed[cup] = kept, passed + sheet[mix.entries[cup, PASSING]]
        mix.stay_means[cup] = mix.stay_scale[cup] * (stay_sum + stays * kept)
        mix.bid_means[cup] = mix.stay_means[cup] + mix.push_scale[cup] * push_sum


@compiled
def goes_on(mix: Mix, cup: int) -> float:
    """The chance of a bid or a pass."""
    return float(max(1 - mix.calls[cup, CHALLENGING] - mix.calls[cup, CALLING_EXACT], 0))


@compiled
def plan_share(mix: Mix, cup: int, plan: int, push: int) -> float:
    return float(mix.plans[plan] * (mix.push_scale[cup] if push else mix.stay_scale[cup]))


@compiled
def pick(game: Position, mix: Mix, cup: int, left: float) -> tuple[int, int, int]:
    """The bid or pass at which a cup's shares, added up, reach `left`. A pass has no face."""
    count = face = push = 0
    left -= mix.calls[cup, PASSING]
    for at in range(6):
        first = FIRST_PLAN[HOLDINGS[cup, at]]
        for plan in range(first, FIRST_PLAN[HOLDINGS[cup, at] + 1]):
            for n in range(NEEDS):
                share = plan_share(mix, cup, plan, plan - first) * mix.counts[RUN[plan], n]
                if left > 0 and share > 0:
                    face, push, left = at + 1, PUSHED[cup, at, plan - first], left - share
                    count = run_counts(game, on_show(game), face, RUN[plan] % RUNS)[0] + n
    return count, face, push


@compiled
def find(cup: int, needed: int, face: int, push: int) -> tuple[int, int]:
    """A cup's plan for a bid, and the place in its run. `needed` leaves out the dice on show."""
    first = np.int64(FIRST_PLAN[HOLDINGS[cup, face - 1]])
    for plan in range(first, FIRST_PLAN[HOLDINGS[cup, face - 1] + 1]):
        if PUSHED[cup, face - 1, plan - first] == push:
            place = needed + SPARE - RUN[plan] % RUNS % STAYS
            return (plan, place) if 0 <= place < NEEDS else (NO_ENTRY, 0)
    return NO_ENTRY, 0


@compiled
def share_of(mix: Mix, cup: int, needed: int, face: int, push: int) -> float:
    """How often a cup makes a bid or, with no face, passes."""
    if face == 0:
        return float(mix.calls[cup, PASSING])
    plan, place = find(cup, needed, face, push)
    if plan == NO_ENTRY:
        return 0.0
    return float(plan_share(mix, cup, plan, push) * mix.counts[RUN[plan], place])
