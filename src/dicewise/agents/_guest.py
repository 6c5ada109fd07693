"""A user's class, FILE.py:NAME, kept in a child process so that it can only hurt itself."""

import logging
import random
import sys
from typing import Any

from dicewise._child import Child, ChildError
from dicewise._errors import InputError
from dicewise._text import printable
from dicewise._usercode import describe_error, load_code, split_spec
from dicewise.agents._agent import BaseAgent, call_hook, watches
from dicewise.agents._referee import ask
from dicewise.michigan import Forfeit, Move, View

MOVE_SECONDS = 5.0

_log = logging.getLogger("dicewise")


class GuestAgent(BaseAgent):
    """Stands in for the user's agent, and builds it afresh after a crash or a time-out."""

    def __init__(self, spec: str, move_seconds: float = MOVE_SECONDS) -> None:
        super().__init__()
        path, name = split_spec(spec)
        self._spec = spec
        self._seconds = move_seconds
        self._seed = 0
        self._warned: set[str] = set()
        try:
            self._child = Child(_Host, f"{path.resolve()}:{name}")
            self.learns, self._watches = self._child.call("traits", seconds=move_seconds)
        except ChildError as error:
            raise InputError(f"{spec} does not load: it {error}.") from None

    def new_game(self, seed: int) -> None:
        self._seed = seed
        self._off_turn("new_game", seed)

    def observe(self, view: View) -> None:
        if self._watches:
            self._off_turn("observe", view)

    def act(self, view: View) -> Move:
        try:
            move: Move = self._call("act", view)
        except (ChildError, InputError) as error:
            return Forfeit(str(error))
        return move

    def close(self) -> None:
        if self._child.alive:
            self._off_turn("close")
        self._child.close()

    def _call(self, method: str, *args: object) -> Any:
        if self._child.pid is None and method != "new_game":
            self._child.call("new_game", self._seed, seconds=self._seconds)
        return self._child.call(method, *args, seconds=self._seconds)

    def _off_turn(self, hook: str, *args: object) -> None:
        try:
            self._call(hook, *args)
        except (ChildError, InputError) as error:
            if hook not in self._warned:
                self._warned.add(hook)
                _log.warning("%s", printable(f"{self._spec}: {hook} {error}"))


class _Host:
    """The child's side."""

    def __init__(self, spec: str) -> None:
        name = spec.rpartition(":")[2]
        kind = load_code(spec)
        if not callable(getattr(kind, "act", None)):
            raise InputError(f"{name} is not an agent: that is a class with a method act(view).")
        _seed_globals(0)
        try:
            self._agent = kind()
        except (Exception, SystemExit) as error:
            raise InputError(f"{name}() cannot be built: {describe_error(error)}") from None

    def traits(self) -> tuple[bool, bool]:
        return bool(getattr(self._agent, "learns", False)), watches(self._agent)

    def new_game(self, seed: int) -> None:
        _seed_globals(seed)
        call_hook(self._agent, "new_game", seed)

    def observe(self, view: View) -> None:
        call_hook(self._agent, "observe", view)

    def act(self, view: View) -> Move:
        return ask(self._agent, view)

    def close(self) -> None:
        call_hook(self._agent, "close")


def _seed_globals(seed: int) -> None:
    """Most agents use `random` or `numpy.random` directly, and a seed must repeat them too."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
