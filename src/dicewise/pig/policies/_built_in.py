"""Policies that need no code of the user's: optimal play, rules of thumb and tables."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from dicewise._support.errors import InputError
from dicewise.pig._games import GAMES
from dicewise.pig._rules import Rules
from dicewise.pig.policies._policy import Policy

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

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

    @cached_property
    def hold(self) -> "NDArray[np.int64]":
        return self.solution.hold

    def _tabulate(self, score: int) -> "Decisions":
        return self.solution._rolls_on(score)


@lru_cache(maxsize=4)
def optimal_for(rules: Rules) -> Optimal:
    """Solved once for a folder of submissions, or for all the points of a learning curve."""
    return Optimal(rules)


class _Threshold(Policy):
    """Holds at a turn total that depends on the two scores, and above it."""

    @abstractmethod
    def _holds_at(self, score: int, opponent: int) -> int: ...

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        return turn_total < self._holds_at(score, opponent)

    def _tabulate(self, score: int) -> "Decisions":
        import numpy as np

        holds = np.array([self._holds_at(score, j) for j in range(self.rules.goal)])
        return np.arange(self.rules.goal) < holds[:, np.newaxis]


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

    def __init__(self, name: str, rules: Rules, rows: Iterable["Decisions"]) -> None:
        import numpy as np

        super().__init__(name, rules)
        self._bits = [np.packbits(rolls, bitorder="little").tobytes() for rolls in rows]

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        byte, bit = divmod(opponent * self.rules.goal + turn_total, 8)
        return bool(self._bits[score][byte] >> bit & 1)

    def _tabulate(self, score: int) -> "Decisions":
        import numpy as np

        goal, bits = self.rules.goal, np.frombuffer(self._bits[score], np.uint8)
        rolls = np.unpackbits(bits, count=goal**2, bitorder="little")
        return rolls.view(np.bool_).reshape(goal, goal)
