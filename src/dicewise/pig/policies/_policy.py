"""What every policy shares: the rules come first, and it can be written out state by state."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, write_text
from dicewise.pig._rules import Rules
from dicewise.pig._state import State
from dicewise.pig.policies._saved import policy_to_json

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from dicewise.pig._answers._answer import Answer

    Decisions = NDArray[np.bool_]

# Writing a policy out means visiting each of goal³ states.
MAX_TABLE_GOAL = 500


class Policy(ABC):
    """A choice to roll or hold for every state of one game. `load_policy` makes one."""

    answer: "Answer | None" = None
    """What it was read from, if that was a table, a list of choices or values."""

    def __init__(self, name: str, rules: Rules) -> None:
        self.name = name
        self.rules = rules

    def __repr__(self) -> str:
        return f"<Policy {self.name} for {self.rules}>"

    def rolls(self, score: int, opponent: int, turn_total: int) -> bool:
        """Whether to roll. Every policy rolls at a turn total of 0, and holds once that wins."""
        if not self.rules.can_roll(score, turn_total):
            return False
        return not self.rules.can_hold(turn_total) or self._chooses(score, opponent, turn_total)

    def act(self, view: State) -> bool:
        """`rolls`, as a referee asks for it."""
        return self.rolls(*view.position)

    def new_game(self, seed: int) -> None:  # noqa: B027 - most policies have nothing to do
        """Seed a user's function that draws random numbers, so that a game repeats."""

    def close(self) -> None:  # noqa: B027
        """End the process that runs a user's function. It starts again if needed."""

    def rolls_on(self, score: int) -> "Decisions":
        """`rolls` for every state with this score, as an array indexed [opponent, turn total]."""
        goal = self.rules.goal
        if goal > MAX_TABLE_GOAL:
            raise InputError(
                f"A policy can be written out for goals up to {MAX_TABLE_GOAL}, not {goal:,}."
            )
        rolls = self._tabulate(score)
        rolls[:, 0], rolls[:, goal - score :] = True, False
        return rolls

    def rows(self) -> Iterator["Decisions"]:
        """`rolls_on` each score in turn, so that memory need never hold all goal³ states."""
        return map(self.rolls_on, range(self.rules.goal))

    @cached_property
    def decisions(self) -> "Decisions":
        """`rolls` for every state, as a read-only array indexed [score, opponent, turn total]."""
        import numpy as np

        goal = self.rules.goal
        decisions: Decisions = np.fromiter(self.rows(), (np.bool_, (goal, goal)))
        decisions.flags.writeable = False
        return decisions

    @cached_property
    def hold(self) -> "NDArray[np.int64]":
        """The hold table: for each [score, opponent], the smallest turn total that it holds at."""
        import numpy as np

        first_hold = np.array([rolls.argmin(axis=1) for rolls in self.rows()], np.int64)
        return np.where(first_hold == 0, self.rules.goal, first_hold)

    def save(self, path: StrPath) -> None:
        """Write the whole policy as JSON, which `load_policy` reads back."""
        write_text(path, policy_to_json(self.rules, self.rows()))

    @abstractmethod
    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        """Whether to roll, where the rules allow both choices."""

    @abstractmethod
    def _tabulate(self, score: int) -> "Decisions":
        """A new array of `_chooses` on this score. Where there is no choice, it is ignored."""
