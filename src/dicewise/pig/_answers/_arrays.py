"""Choices or values for every state, as arrays indexed [score, opponent, turn total]."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import InputError
from dicewise.pig._answers._answer import Answer
from dicewise.pig._choices import Floats

MAX_GOAL = 200
ROLL, HOLD = 0, 1


def states_of(goal: int) -> NDArray[np.bool_]:
    """Where the game is not yet won."""
    score, _, turn_total = np.ogrid[:goal, :1, :goal]
    return np.broadcast_to(score + turn_total < goal, (goal, goal, goal))


def check_size(size: int) -> None:
    if size > MAX_GOAL + 1:
        raise InputError(f"states are read one by one for goals up to {MAX_GOAL}, not {size:,}.")


def from_array(array: NDArray[Any]) -> Answer:
    """V at the start of a turn, V or choices in every state, or Q with a last axis of two."""
    if array.ndim == 2:
        array = array[..., np.newaxis]
    if (
        array.ndim not in (3, 4)
        or array.shape[0] != array.shape[1]
        or array.shape[3:] not in ((), (2,))
    ):
        raise InputError(
            f"its shape is {array.shape}, which is that of no table, policy or values."
        )
    check_size(len(array))
    if array.ndim == 4:
        return answer_of(q=array.astype(np.float64), is_in_order=False)
    numbers = array.astype(np.float64)
    # Values that are all 1 are no policy, but what a missing "1 −" leads to.
    is_whole = array.dtype.kind != "f" or (np.isin(numbers, (0, 1)).all() and _has_a_hold(numbers))
    return answer_of(rolls=numbers) if is_whole else answer_of(values=numbers)


def _has_a_hold(numbers: Floats) -> bool:
    return bool((_fitted(numbers, len(numbers)) == 0).any())


def answer_of(
    *,
    rolls: Floats | None = None,
    values: Floats | None = None,
    q: Floats | None = None,
    is_in_order: bool = True,
) -> Answer:
    """`q` has the value of rolling and then of holding or, unless `is_in_order`, the reverse."""
    if q is not None and values is None and (turns := _by_turn(q)):
        return with_waiting(*(answer_of(values=own) for own in turns))
    first = next(array for array in (values, q, rolls) if array is not None)
    goal = len(first) - _has_a_border(first, are_choices=first is rolls)
    rolls, values, q = (None if a is None else _fitted(a, goal) for a in (rolls, values, q))
    advantage = None
    if q is not None:
        q = q if is_in_order or _rolling_comes_first(q) else q[..., ::-1]
        q[:, :, 0, HOLD] = np.nan
        advantage = q[..., ROLL] - q[..., HOLD]
        values = np.fmax(q[..., ROLL], q[..., HOLD]) if values is None else values
        if rolls is None and 2 * np.isnan(values[states_of(goal)]).mean() > 1:
            raise InputError("it has no value for most states.")
    if rolls is not None:
        _check_choices(rolls)
    if values is not None:
        if np.isnan(values).all():
            raise InputError("it has no values.")
        if rolls is None and q is None and np.isnan(values[..., 0]).any():
            i, j = np.argwhere(np.isnan(values[..., 0]))[0]
            raise InputError(f"it has no value for the start of a turn at score {i} against {j}.")
        # Percentages, or a reward of 1 for a win and −1 for a loss.
        low, middle = np.nanquantile(values, [0.1, 0.5])
        scale = 100 if 2 < middle <= 100 else 2 if -1 <= low < -1e-3 else 1
        values = (values + (scale == 2)) / scale
        advantage = None if advantage is None else advantage / scale
    return Answer(goal, rolls=rolls, values=values, advantage=advantage)


def with_waiting(moving: Answer, waiting: Answer) -> Answer:
    """One player's chances on their own turn, and on the other's."""
    if moving.goal != waiting.goal:
        raise InputError("its values on the two players' turns are for different goals.")
    return replace(moving, waiting=waiting.values)


def _by_turn(pairs: Floats) -> tuple[Floats, Floats] | None:
    """The two halves, if the last index is whose turn it is, and not an action.

    V(a, b, k, A) + V(b, a, k, B) is then 1 in every state. Of Q, that is true only where k = 0.
    """
    first, second = pairs[..., 0], pairs[..., 1].swapaxes(0, 1)
    in_hand = states_of(len(pairs) - 1)[:, :, 1 : pairs.shape[2]]
    inner = np.s_[:-1, :-1, 1 : in_hand.shape[2] + 1]
    sums = (first + second)[inner][in_hand]
    if not sums.size or not np.median(np.nan_to_num(np.abs(sums - 1), nan=1)) < 0.02:
        return None
    # Points in hand help the player who holds them.
    helps = np.nansum((first[inner] - first[:-1, :-1, :1])[in_hand]) > 0
    return (first, second) if helps else (pairs[..., 1], first.swapaxes(0, 1))


def trimmed(answer: Answer) -> Answer:
    """Values without their last score, in an array that was made one too large."""
    goal = answer.goal - 1
    arrays = {name: getattr(answer, name) for name in ("values", "advantage", "waiting")}
    fitted: dict[str, Any] = {n: _fitted(a, goal) for n, a in arrays.items() if a is not None}
    return replace(answer, goal=goal, **fitted)


def _has_a_border(array: Floats, are_choices: bool) -> bool:
    """Whether the last score is the goal itself, against which nothing is left to choose."""
    if are_choices:
        known = np.nan_to_num(array)
        return len(array) > 2 and not known[:-1, -1].any() and bool(known[:-1, :-1, 0].all())
    starts = array[:, :, 0]
    won, lost, inner = (
        set(a[~np.isnan(a)]) for a in (starts[-1, :-1], starts[:-1, -1], starts[:-1, :-1])
    )
    return (
        len(inner) > 1
        and max(len(won), len(lost)) < 2
        and won <= {0, 0.5, 1}
        and lost <= {0, 0.5, -1}
    )


def _fitted(array: Floats, goal: int) -> Floats:
    fitted = np.full((goal, goal, goal, *array.shape[3:]), np.nan)
    fitted[:, :, : array.shape[2]] = array[:goal, :goal, :goal]
    fitted[~states_of(goal)] = np.nan
    fitted[np.isinf(fitted)] = np.nan
    np.clip(fitted, -1e6, 1e6, out=fitted)
    return fitted


def _rolling_comes_first(q: Floats) -> bool:
    """A hold is worth the same however the points that it banks are split, and a roll is not."""
    drift = np.nansum(np.abs(q[1:, :, 1:-1] - q[:-1, :, 2:]), axis=(0, 1, 2))
    if drift[0] != drift[1]:
        return bool(drift[0] > drift[1])
    first, second = np.nansum(q[:, :, 0], axis=(0, 1))  # A turn starts with a roll.
    return bool(first >= second)


def check_polarity(rolls: NDArray[Any]) -> None:
    """A turn that holds at first and rolls later is more likely written the other way round."""
    rise = 0
    for score, own in enumerate(rolls):
        rise += np.nansum(np.diff(own[:, 1 : len(rolls) - score].astype(np.float64)))
    if rise > 0:
        raise InputError(
            "it holds early in a turn and rolls later, so 1 or True may mean to hold. "
            "Say roll or hold for each state."
        )


def _check_choices(rolls: Floats) -> None:
    if not (rolls[..., 0] == 1).any():
        check_polarity(rolls)
    unclear = states_of(len(rolls)) & ~np.isin(rolls, (0, 1))
    unclear[..., 0] = False
    # After a hold, a list may well stop.
    unclear &= ~(
        np.isnan(rolls)
        & np.logical_or.accumulate((rolls == 0) & (np.arange(len(rolls)) > 0), axis=2)
    )
    if unclear.any():
        i, j, k = np.argwhere(unclear)[0]
        raise InputError(
            f"it says neither to roll nor to hold at score {i}, opponent {j}, turn total {k}."
        )
