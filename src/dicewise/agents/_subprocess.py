"""A user's class, FILE.py:NAME, kept in a child process so that it can only hurt itself."""

import gc
import logging
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any

from dicewise._support.child import START_SECONDS, Child
from dicewise._support.errors import ChildError, InputError
from dicewise._support.seeds import seed_globals
from dicewise._support.text import printable
from dicewise._support.usercode import describe_error, load_code, own_modules, split_spec, unload
from dicewise.agents._agent import (
    MOVE_SECONDS,
    BaseAgent,
    call_hook,
    has_policy,
    interrupts,
    learns,
    memory_of,
    watches,
)
from dicewise.agents._seating import ask
from dicewise.michigan import Forfeit, Move, Rules, Showdown, View

_log = logging.getLogger("dicewise")


class SubprocessAgent(BaseAgent):
    """Stands in for the user's agent, and builds it afresh after a crash or a time-out.

    A crash or a time-out off turn costs the agent its next move. A hook that only raises is
    reported, and costs nothing. Nor does any failure in `interrupt`, which is taken for a no.
    """

    def __init__(self, spec: str, move_seconds: float = MOVE_SECONDS) -> None:
        super().__init__()
        path, name = split_spec(spec)
        self._spec = spec
        self._seconds = move_seconds
        self._seed = 0
        self._owed: Forfeit | None = None
        self._showdowns: tuple[Showdown, ...] = ()  # Those that the child already has.
        self._warned: set[str] = set()
        try:
            self._child = Child(_InChild, f"{path.resolve()}:{name}")
            traits = self._child.call("traits", seconds=START_SECONDS)
            self.learns, self._watches, self._interrupts, self.has_policy = traits
        except ChildError as error:
            raise InputError(f"{spec} does not load: it {error}.") from None

    def new_game(self, seed: int) -> None:
        self._seed, self._owed = seed, None
        self._off_turn("new_game")

    def observe(self, view: View) -> None:
        if self._watches and not self._owed:
            self._off_turn("observe", view)

    def interrupt(self, view: View) -> bool:
        if not self._interrupts or self._owed:
            return False
        try:
            return bool(self._call("interrupt", view))
        except (ChildError, InputError) as error:
            self._warn("interrupt", error)
            return False

    def act(self, view: View) -> Move:
        if owed := self._owed:
            self._owed = None
            return owed
        try:
            move: Move = self._call("act", view)
        except (ChildError, InputError) as error:
            return Forfeit(str(error))
        return move

    def check_rules(self, rules: Rules) -> None:
        try:
            self._child.call("check_rules", rules, seconds=START_SECONDS)
        except (ChildError, InputError) as error:
            raise InputError(f"{self._spec} does not play {rules.name}: {error}") from None

    def check_table(self, rules: Rules, dice: tuple[int, ...]) -> None:
        try:
            self._child.call("check_table", rules, dice, seconds=START_SECONDS)
        except (ChildError, InputError) as error:
            raise InputError(f"{self._spec} does not play at this table: {error}") from None

    def policy_table(self, view: View, wanted: Any) -> dict[Move, Any]:
        try:
            return dict(self._child.call("policy_table", view, wanted, seconds=self._seconds))
        except ChildError as error:
            raise InputError(f"{self._spec}: its policy {error}.") from None

    def snapshot(self) -> bytes | None:
        """A digest of what the agent remembers, if it can be had."""
        with suppress(ChildError, InputError):
            if self._child.alive:
                return bytes(self._child.call("snapshot", self._seed, seconds=START_SECONDS))
        return None

    def forget(self) -> None:
        """Become a new agent, with its file run afresh, without the cost of a new process."""
        if self._child.alive:
            self._off_turn("close")
        if self._child.alive:
            with suppress(ChildError, InputError):
                self._child.call("forget", seconds=START_SECONDS)
                return
        self._child.close()  # The next call starts another.

    def close(self) -> None:
        if self._child.alive:
            self._off_turn("close")
        self._child.close()

    def _call(self, method: str, view: View | None) -> Any:
        if method == "new_game" or self._child.pid is None:
            self._showdowns = ()
            self._child.call("new_game", self._seed, seconds=self._seconds)
        if view is None:
            return self._child.call(method, seconds=self._seconds) if method == "close" else None
        # Sending every showdown with every move would take time in the square of a game's length.
        known = len(self._showdowns)
        known = known if view.showdowns[:known] == self._showdowns else 0
        self._showdowns = view.showdowns
        news = replace(view, showdowns=view.showdowns[known:])
        return self._child.call(method, news, known, seconds=self._seconds)

    def _off_turn(self, hook: str, view: View | None = None) -> None:
        try:
            self._call(hook, view)
        except (ChildError, InputError) as error:
            if not self._child.alive:
                self._owed = Forfeit(f"{hook} {error}")
            self._warn(hook, error)

    def _warn(self, hook: str, error: Exception) -> None:
        if hook not in self._warned:
            self._warned.add(hook)
            _log.warning("%s", printable(f"{self._spec}: {hook} {error}"))


class _InChild:
    """The child's side."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._showdowns: tuple[Showdown, ...] = ()
        self._path, self._name = split_spec(spec)
        with suppress(OSError):
            if b"numpy" in self._path.read_bytes():
                import_module("numpy")  # Imported in mid-game, it would miss that game's seed.
        self._build()

    def traits(self) -> tuple[bool | None, bool, bool, bool]:
        agent = self._agent
        return learns(agent), watches(agent), interrupts(agent), has_policy(agent)

    def new_game(self, seed: int) -> None:
        seed_globals(seed)
        call_hook(self._agent, "new_game", seed)

    def observe(self, news: View, known: int) -> None:
        call_hook(self._agent, "observe", self._whole(news, known))

    def interrupt(self, news: View, known: int) -> bool:
        return bool(self._agent.interrupt(self._whole(news, known)))

    def act(self, news: View, known: int) -> Move:
        return ask(self._agent, self._whole(news, known))

    def close(self) -> None:
        call_hook(self._agent, "close")

    def check_rules(self, rules: Rules) -> None:
        call_hook(self._agent, "check_rules", rules)

    def check_table(self, rules: Rules, dice: tuple[int, ...]) -> None:
        call_hook(self._agent, "check_table", rules, dice)

    def policy_table(self, view: View, wanted: Any) -> dict[Move, Any]:
        from dicewise.agents._policies import policy_table  # It loads NumPy, and a game does not.

        return policy_table(self._agent, view, wanted)

    def snapshot(self, seed: int) -> bytes:
        return memory_of(self._agent, seed, own_modules(self._path.parent))

    def forget(self) -> None:
        del self._agent
        unload(self._path.parent)
        self._build()
        gc.collect()

    def _build(self) -> None:
        seed_globals(0)
        kind = load_code(self._spec)
        if not callable(kind) or not callable(getattr(kind, "act", None)):
            raise InputError(
                f"{self._name} is not an agent: that is a class with a method act(view)."
            )
        seed_globals(0)
        try:
            self._agent = kind()
        except (Exception, SystemExit) as error:
            raise InputError(f"{self._name}() cannot be built: {describe_error(error)}") from None

    def _whole(self, news: View, known: int) -> View:
        self._showdowns = self._showdowns[:known] + news.showdowns
        return replace(news, showdowns=self._showdowns)
