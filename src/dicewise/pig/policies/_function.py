"""A user's function `(score, opponent, turn_total) -> bool` as a policy."""

import inspect
import random
import sys
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from dicewise._support.child import Child
from dicewise._support.errors import ChildError, InputError
from dicewise._support.seeds import seed_globals
from dicewise._support.snapshot import snapshot
from dicewise._support.text import quoted
from dicewise._support.usercode import describe_error, load_code, own_modules, split_spec, unload
from dicewise.pig._answers._answer import choice_in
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
_MOST_GOAL_TO_PLAY_BY_TABLE = 200
_CALLS_A_QUESTION = 500


class Interview:
    """Puts questions to a function, and checks its answers."""

    def __init__(self, name: str, function: Function, goal: int) -> None:
        with suppress(TypeError, ValueError):
            if "goal" in list(inspect.signature(function).parameters)[3:]:
                function = partial(function, goal=goal)  # type: ignore[call-arg]
        self._name, self._function, self._goal = name, function, goal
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
            # Not just any truth value: a forgotten `return` is false.
            if answer in (True, False):
                return bool(answer)
            if (choice := choice_in(answer)) is not None:
                return choice
            fault = f'returned {quoted(answer)}, not True or "roll", nor False or "hold",'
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


class _Asked(Policy):
    """A function that is asked for each choice, until it has been asked for them all."""

    _answers: bytearray | None = None

    def _chooses(self, score: int, opponent: int, turn_total: int) -> bool:
        if self._answers is None:
            return self._ask(score, opponent, turn_total)
        goal = self.rules.goal
        return bool(self._answers[(score * goal + opponent) * goal + turn_total])

    def _tabulate(self, score: int) -> "Decisions":
        import numpy as np

        goal = self.rules.goal
        self._answers = self._answers or self._ask_all()
        answers = np.frombuffer(self._answers, np.bool_).reshape(goal, goal, goal)
        return np.array(answers[score])

    @abstractmethod
    def _ask(self, score: int, opponent: int, turn_total: int) -> bool: ...

    @abstractmethod
    def _ask_all(self) -> bytearray: ...


class FunctionPolicy(_Asked):
    """A function of the caller's own program, run in this process."""

    def __init__(self, function: Function, rules: Rules) -> None:
        super().__init__(getattr(function, "__name__", type(function).__name__), rules)
        self._interview = Interview(self.name, function, rules.goal)

    def _ask(self, score: int, opponent: int, turn_total: int) -> bool:
        return self._interview.ask(score, opponent, turn_total)

    def _ask_all(self) -> bytearray:
        return self._interview.ask_all(self.rules.goal)


class SubprocessPolicy(_Asked):
    """FILE.py:NAME, run in a child process, where it can crash, loop or print without harm.

    With `name`, it goes by that, and works in the file's folder rather than the caller's.
    """

    def __init__(
        self,
        spec: str,
        rules: Rules,
        seconds: float,
        name: str | None = None,
        python: str | None = None,
    ) -> None:
        super().__init__(name or spec, rules)
        path, function = split_spec(spec)
        self._spec = f"{path.resolve()}:{function}"
        self._folder = path.resolve().parent if name else None
        self._seconds, self._python = seconds, python
        self._child: Child | None = None
        self._asked = 0
        self._may_tabulate = rules.goal <= _MOST_GOAL_TO_PLAY_BY_TABLE
        self.new_game(0)  # A file that does not load is refused now.

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_child": None}

    def new_game(self, seed: int) -> None:
        if self._answers is None:
            self._call("seed", seed)

    def forget(self) -> None:
        """Run the file afresh.

        A question to another process costs as much as hundreds of calls within it. So once there
        have been many, a function that keeps no state and draws no random number is asked for
        every choice at once, and then needs no process.
        """
        if self._answers is not None:
            return
        try:
            self._call("reload", seconds=self._seconds_to_load)
            if self._may_tabulate and self._asked * _CALLS_A_QUESTION > self.rules.goal**3:
                self._may_tabulate = False
                self._answers = self._call("ask_all_if_pure", self.rules.goal)
                self.close()
        except InputError:
            self.close()  # If it fails in a game too, it forfeits there.

    def close(self) -> None:
        if self._child is not None:
            self._child.close()

    @property
    def _seconds_to_load(self) -> float:
        return max(self._seconds, LEAST_TIME_TO_LOAD)

    def _ask(self, score: int, opponent: int, turn_total: int) -> bool:
        self._asked += 1
        return bool(self._call("ask", score, opponent, turn_total))

    def _ask_all(self) -> bytearray:
        try:
            answers: bytearray = self._call("ask_all", self.rules.goal)
            return answers
        finally:
            self.close()

    def _call(self, method: str, *args: int, seconds: float | None = None) -> Any:
        try:
            if self._child is None:
                self._child = Child(
                    _InChild,
                    self.name,
                    self._spec,
                    self.rules.goal,
                    start_seconds=self._seconds_to_load,
                    quiet=True,
                    folder=self._folder,
                    python=self._python,
                )
            return self._child.call(method, *args, seconds=seconds or self._seconds)
        except ChildError as error:
            raise InputError(f"{self.name} {error}.") from None


class _InChild(Interview):
    """The child's side."""

    def __init__(self, name: str, spec: str, goal: int) -> None:
        self._spec, self._folder = spec, split_spec(spec)[0].parent
        seed_globals(0)
        super().__init__(name, load_code(spec), goal)

    def reload(self) -> None:
        unload(self._folder)
        seed_globals(0)
        super().__init__(self._name, load_code(self._spec), self._goal)

    def ask_all_if_pure(self, goal: int) -> bytearray | None:
        def state() -> bytes:
            numpy = sys.modules.get("numpy")
            generators = random.getstate(), numpy and numpy.random.get_state()
            return snapshot(generators, own_modules(self._folder), generators=True)

        before, answers = state(), self.ask_all(goal)
        return answers if state() == before else None
