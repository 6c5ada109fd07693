"""The rule that turns a grade into points."""

import math
from dataclasses import dataclass

from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.pig.grading import Grade

_LOSS_FOR_NO_POINTS = 0.05


@dataclass(frozen=True, slots=True)
class Marking:
    """`rule` is cells, exact, loss or loss:LIMIT."""

    points: float = 100
    rule: str = "cells"

    def __post_init__(self) -> None:
        if not 0 < self.points <= 1e6:
            raise InputError(
                f"Full marks are more than 0 and at most a million, not {self.points}."
            )
        if self.rule not in ("cells", "exact") and not 0 < self._limit <= 0.5:
            raise InputError(
                f"There is no rule {quoted(self.rule)}. Choose cells, exact, loss, or loss:LIMIT "
                "with the loss that gets no points, such as loss:0.02."
            )

    @property
    def _limit(self) -> float:
        name, colon, limit = self.rule.partition(":")
        try:
            return math.nan if name != "loss" else float(limit) if colon else _LOSS_FOR_NO_POINTS
        except ValueError:
            return math.nan

    def share(self, grade: Grade) -> float:
        """Of full marks, for one goal."""
        cells = 1 - sum(not cell.tie for cell in grade.cells) / grade.rules.goal**2
        values = []
        if grade.values and grade.policy.answer and grade.policy.answer.values_count:
            values = [1 - grade.values.wrong / grade.values.states]
        if self.rule == "exact":
            return float(min([cells, *values]) == 1)
        if self.rule != "cells":
            cells = max(0, 1 - grade.own_loss / self._limit) if grade.own_loss > 1e-12 else 1
        return sum([cells, *values]) / (1 + len(values))

    def points_for(self, share: float) -> float:
        """Only a right answer gets full marks."""
        most = max(0.0, round(self.points - 0.01, 2))
        return self.points if share == 1 else min(round(self.points * share, 2), most)

    def __str__(self) -> str:
        if self.rule == "exact":
            return f"{self.points:g} points if no cell or value is wrong, and otherwise none."
        choices = (
            "the share of cells that are right"
            if self.rule == "cells"
            else f"1 − loss / {self._limit:g}"
        )
        return (
            f"{self.points:g} points times {choices}. Where values are given too, the share of "
            "them that are right counts for half."
        )
