"""How far a student's values are from the true chances."""

from dataclasses import asdict, dataclass

import numpy as np

from dicewise._support.text import plural
from dicewise.pig._answers._answer import Answer
from dicewise.pig._solution import Solution
from dicewise.pig._sweep import rounding_of

TOLERANCE = 0.001


@dataclass(frozen=True, slots=True, kw_only=True)
class Values:
    """Of the `states` that were given a value, those that are `wrong` by more than `tolerance`.

    The largest error is at `state`: in its value, or in that of an `action` there. If the values
    are one player's chances on both players' turns, it is on the `turn` of A or of B.
    """

    states: int
    wrong: int
    tolerance: float
    state: tuple[int, int, int]
    action: str | None
    turn: str | None
    given: float
    right: float
    first_given: float | None
    first_right: float

    @property
    def largest_error(self) -> float:
        return abs(self.given - self.right)

    def to_json(self) -> dict[str, object]:
        return {**asdict(self), "largest_error": self.largest_error}

    def __str__(self) -> str:
        if not self.wrong:
            turns = ", on both players' turns" if self.turn else ""
            return f"Values: all {self.states:,} are right to within {self.tolerance:g}{turns}."
        last = self.action or self.turn
        name = "{}({})".format(
            "Q" if self.action else "V",
            ", ".join(map(str, [*self.state, last][: 3 + bool(last)])),
        )
        text = (
            f"Values: {self.wrong:,} of {plural(self.states, 'state')} "
            f"{'is' if self.wrong == 1 else 'are'} wrong by more than {self.tolerance:g}.\n"
            f"The worst is {name} = {self.given:.4f}, which should be {self.right:.4f}."
        )
        if self.first_given is not None and any(self.state):
            text += f"\nV(0, 0, 0) is {self.first_given:.4f}, and should be {self.first_right:.4f}."
        return text


def grade_values(answer: Answer, solution: Solution, tolerance: float | None) -> Values | None:
    """Unless a `tolerance` is given, values that were printed short are allowed their rounding."""
    if (values := answer.values) is None:
        return None
    if tolerance is None:
        tolerance = max(TOLERANCE, rounding_of(values))
    best = solution.choices()
    given, right = [values], [best.win]
    if (advantage := answer.advantage) is not None:
        given += [values + np.minimum(advantage, 0), values - np.maximum(advantage, 0)]
        right += [best.roll, best.hold]
    if answer.waiting is not None:
        given, right = [values, answer.waiting], [best.win, 1 - best.win]
    errors = np.nan_to_num(np.abs(np.subtract(given, right)), nan=-1)
    kind, i, j, k = map(int, np.unravel_index(errors.argmax(), errors.shape))
    is_wrong, by_turn = errors > tolerance + 1e-9, answer.waiting is not None
    return Values(
        states=int((errors[: 1 + by_turn] >= 0).sum()),
        wrong=int((is_wrong if by_turn else is_wrong.any(axis=0)).sum()),
        tolerance=tolerance,
        state=(j, i, k) if by_turn and kind else (i, j, k),
        action=None if by_turn else (None, solution.rules.verb, "hold")[kind],
        turn="AB"[kind] if by_turn else None,
        given=float(given[kind][i, j, k]),
        right=float(right[kind][i, j, k]),
        first_given=None if np.isnan(values[0, 0, 0]) else float(values[0, 0, 0]),
        first_right=solution.first_player_wins,
    )
