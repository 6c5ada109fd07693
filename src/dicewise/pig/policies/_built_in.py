"""Policies that need no code of the user's: optimal play, rules of thumb and tables."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from dicewise._errors import InputError
from dicewise.pig._games import GAMES
from dicewise.pig._rules import Rules
from dicewise.pig.policies._policy import Policy

if TYPE_CHECKING:
    from dicewise.pig._solution import Solution
    from dicewise.pig.policies._policy import Decisions


class Optimal(Policy):
    """Best play against best play. The game is solved when the first choice is asked for."""

    def __init__(self, rules: Rules) -> None:
        super().__init__("optimal", rules)

    @cached_property
    def solution(self) -> "Solution":
        from dicewise.pig._solve import solve

        return solve(self.rules)

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        return self.solution.should_roll(score, opponent, turn_total)

    def _tabulate(self) -> "Decisions":
        import numpy as np

        return np.stack([self.solution.choices(score).rolls for score in range(self.rules.goal)])


class _Threshold(Policy):
    """Holds at a turn total that depends on the two scores, and above it."""

    @abstractmethod
    def _holds_at(self, score: int, opponent: int) -> int: ...

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        return turn_total < self._holds_at(score, opponent)

    def _tabulate(self) -> "Decisions":
        import numpy as np

        scores = range(self.rules.goal)
        table = np.array([[self._holds_at(i, j) for j in scores] for i in scores])
        return np.arange(self.rules.goal) < table[..., np.newaxis]


class HoldAt(_Threshold):
    def __init__(self, rules: Rules, turn_total: int) -> None:
        super().__init__(f"hold-at-{turn_total}", rules)
        self._turn_total = turn_total

    def _holds_at(self, score: int, opponent: int) -> int:
        return self._turn_total


class KeepPace(_Threshold):
    """Neller and Presser's "keep pace and end race", which is tuned to Pig to 100."""

    def __init__(self, rules: Rules) -> None:
        pig = GAMES["pig"]
        if (rules.goal, rules.gains, rules.bust) != (pig.goal, pig.gains, pig.bust):
            raise InputError(f"keep-pace is a rule for {pig} only, not for {rules}.")
        super().__init__("keep-pace", rules)

    def _holds_at(self, score: int, opponent: int) -> int:
        if max(score, opponent) >= 71:
            return self.rules.goal
        return 21 + (opponent - score + 4) // 8  # The nearest whole number, halves rounding up.


class HoldTable(_Threshold):
    def __init__(self, name: str, rules: Rules, table: Sequence[Sequence[int]]) -> None:
        super().__init__(name, rules)
        self._table = table

    def _holds_at(self, score: int, opponent: int) -> int:
        return self._table[score][opponent]


class DecisionTable(Policy):
    """A choice for each state, so that it may hold and then roll again at a higher turn total."""

    def __init__(self, name: str, rules: Rules, decisions: "Decisions") -> None:
        super().__init__(name, rules)
        self._table = decisions

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        return bool(self._table[score, opponent, turn_total])

    def _tabulate(self) -> "Decisions":
        return self._table
