"""A user's function `(score, opponent, turn_total) -> bool` as a policy."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dicewise._child import Child, ChildError
from dicewise._errors import InputError
from dicewise._seeds import seed_globals
from dicewise._text import quoted
from dicewise._usercode import describe_error, load_code, split_spec
from dicewise.pig._rules import Rules
from dicewise.pig.policies._policy import Policy

if TYPE_CHECKING:
    from dicewise.pig.policies._policy import Decisions

Function = Callable[[int, int, int], object]

TIME_LIMIT = 20.0
# A short limit on each choice must still leave time for imports.
LEAST_TIME_TO_LOAD = 10.0
# A function that draws random numbers is all but sure to contradict itself in so many answers.
_SECOND_ASKINGS = 2000


class _Interview:
    """Puts questions to a function, and checks its answers."""

    def __init__(self, name: str, function: Function) -> None:
        self._name, self._function = name, function
        try:
            if not callable(function) or inspect.isclass(function):
                raise TypeError
            inspect.signature(function).bind(0, 0, 1)
        except TypeError:
            raise InputError(
                f"{name} is not a policy: that is a function of (score, opponent, turn_total)."
            ) from None
        except ValueError:
            pass  # Compiled functions may have no signature to check.

    def seed(self, seed: int) -> None:
        seed_globals(seed)

    def ask(self, score: int, opponent: int, turn_total: int) -> bool:
        try:
            answer = self._function(score, opponent, turn_total)
            # Not just any truth value: "hold" is true, and a forgotten `return` is false.
            if answer in (True, False):
                return bool(answer)
            fault = f"returned {quoted(answer)}, not True (roll) or False (hold),"
        except (Exception, SystemExit) as error:
            fault = f"raised {describe_error(error)}"
        raise InputError(
            f"{self._name} {fault} at score {score}, opponent {opponent}, turn total {turn_total}."
        )

    def ask_all(self, goal: int) -> bytearray:
        answers = bytearray(goal**3)
        for i in range(goal):
            for j in range(goal):
                start = (i * goal + j) * goal
                answers[start + 1 : start + goal - i] = bytes(
                    [self.ask(i, j, k) for k in range(1, goal - i)]
                )
        for turn in range(min(_SECOND_ASKINGS, goal**3) if goal > 1 else 0):
            i, j = turn % (goal - 1), turn // goal % goal
            k = 1 + turn // 3 % (goal - 1 - i)
            if self.ask(i, j, k) != answers[(i * goal + j) * goal + k]:
                raise InputError(
                    f"{self._name} both rolls and holds at score {i}, opponent {j}, turn total "
                    f"{k}. To be graded exactly, a policy must not be random or keep state."
                )
        return answers


class FunctionPolicy(Policy):
    """A function of the caller's own program, run in this process."""

    def __init__(self, function: Function, rules: Rules) -> None:
        super().__init__(getattr(function, "__name__", type(function).__name__), rules)
        self._interview = _Interview(self.name, function)

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        return self._interview.ask(score, opponent, turn_total)

    def _tabulate(self) -> "Decisions":
        return _as_array(self._interview.ask_all(self.rules.goal), self.rules.goal)


class GuestPolicy(Policy):
    """FILE.py:NAME, run in a child process, where it can crash, loop or print without harm."""

    def __init__(self, spec: str, rules: Rules, seconds: float) -> None:
        super().__init__(spec, rules)
        path, name = split_spec(spec)
        self._spec = f"{path.resolve()}:{name}"
        self._seconds = seconds
        self._child: Child | None = None
        self.new_game(0)  # A file that does not load is refused now.

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_child": None}

    def new_game(self, seed: int) -> None:
        self._call("seed", seed)

    def close(self) -> None:
        if self._child is not None:
            self._child.close()

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        return bool(self._call("ask", score, opponent, turn_total))

    def _tabulate(self) -> "Decisions":
        try:
            return _as_array(self._call("ask_all", self.rules.goal), self.rules.goal)
        finally:
            self.close()

    def _call(self, method: str, *args: int) -> Any:
        try:
            if self._child is None:
                to_load = max(self._seconds, LEAST_TIME_TO_LOAD)
                self._child = Child(_host, self.name, self._spec, start_seconds=to_load, quiet=True)
            return self._child.call(method, *args, seconds=self._seconds)
        except ChildError as error:
            raise InputError(f"{self.name} {error}.") from None


def _host(name: str, spec: str) -> _Interview:
    """The child's side."""
    seed_globals(0)
    return _Interview(name, load_code(spec))


def _as_array(answers: bytearray, goal: int) -> "Decisions":
    import numpy as np

    return np.frombuffer(answers, dtype=np.bool_).reshape(goal, goal, goal)
