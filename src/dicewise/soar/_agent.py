"""A Soar agent as a player: the parent's side of the child process that holds the kernel."""

import json
import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dicewise._support.child import START_SECONDS, Child, OutOfMemoryError
from dicewise._support.errors import ChildError, InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath
from dicewise._support.text import listing, printable
from dicewise.agents import MOVE_SECONDS, BaseAgent
from dicewise.michigan import Forfeit, Move, Rules, View
from dicewise.soar._learned import learned_file
from dicewise.soar._link import LEAST_BID, beyond_the_original, round_ends
from dicewise.soar._setup import CYCLES, Address, Setup

_log = logging.getLogger("dicewise")

_PRINT_SECONDS = 600


class SoarAgent(BaseAgent):
    """Plays by the Soar rules in `file`, or by the bundled ones.

    `off` names parts of the bundled agent to leave out. Each file in `load` is sourced next, and
    then `commands` are run. A move that takes more than `cycles` decision cycles or `move_seconds`
    is forfeited. The kernel lives in a child process until `close`, or the end of a `with` block.
    """

    def __init__(
        self,
        file: StrPath | None = None,
        *,
        off: Iterable[str] = (),
        load: Iterable[StrPath] = (),
        commands: Iterable[str] = (),
        cycles: int = CYCLES,
        move_seconds: float = MOVE_SECONDS,
    ) -> None:
        setup = Setup.of(file, off=off, load=load, commands=commands, cycles=cycles)
        self._start("soar" if file is None else f"soar:{Path(file)}", setup, move_seconds)

    def _start(self, name: str, setup: Setup, move_seconds: float) -> None:
        super().__init__()
        require_extra("soar", "soar_sml")
        self.name = name
        self._setup = setup
        self._seconds = move_seconds
        self._seed = 0
        self._started = False  # Whether the kernel has been told of the game in hand.
        self._saved = ""  # What to teach a restarted kernel.
        self._owed: Forfeit | None = None
        self._warned: set[str] = set()
        try:
            self._child = Child(_player, setup, quiet=True)
            self.learns = self._child.call("learns", seconds=START_SECONDS)
        except ChildError as error:
            raise InputError(f"{name} does not load: Soar {error}.") from None

    def check_rules(self, rules: Rules) -> None:
        """An agent written for the original link takes Michigan's order of bids as given."""
        unlike = beyond_the_original(rules)
        if unlike and not self._call("tests", LEAST_BID, seconds=_PRINT_SECONDS):
            options = listing((f"{o} = {json.dumps(rules.options[o])}" for o in unlike), "and")
            raise InputError(
                f"{self.name} cannot play {rules.name}: the original IO link cannot express "
                f"{options}. An agent whose rules read ^{LEAST_BID} can, as the bundled one does."
            )

    def new_game(self, seed: int) -> None:
        self._seed, self._started, self._owed = seed, False, None

    def forget(self) -> None:
        """Nothing to do: unless the agent learns, each game starts from freshly loaded rules."""

    def observe(self, view: View) -> None:
        if self._owed:
            return
        try:
            fault = self._show("observe", view)
        except OutOfMemoryError as error:
            self._owed, fault = Forfeit(str(error)), None
        except (ChildError, InputError) as error:
            fault = str(error)
        if fault:
            self._warn(f"{fault}. That was off turn, and costs nothing.")

    def act(self, view: View) -> Move:
        if owed := self._owed:
            self._owed = None
            return owed
        try:
            move: Move = self._show("act", view)
        except (ChildError, InputError) as error:
            return Forfeit(str(error))
        return move

    def command(self, line: str) -> str:
        """Run a Soar command now, and return what it prints.

        Unless the agent learns, its rules are loaded afresh for each game: give `commands` for a
        setting that is to last.
        """
        text: str = self._call("command", line)
        self.learns = self._call("learns", seconds=START_SECONDS)
        return text

    def learned_rules(self) -> str:
        """The agent's reinforcement-learning rules and chunks as they stand, as a Soar file."""
        commands = ("print --full --rl", "print --full --chunks")
        self._saved = learned_file(
            self._call("command", c, seconds=_PRINT_SECONDS) for c in commands
        )
        return self._saved

    def close(self) -> None:
        self._child.close()

    def __enter__(self) -> "SoarAgent":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<SoarAgent {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has a kernel of its own, which starts with what this one has learned."""
        return _rebuilt, (self.name, self._setup_now(), self._seconds)

    def _variant(self, *commands: str, address: Address | None = None) -> "SoarAgent":
        """A copy that runs further commands after loading."""
        setup = replace(
            self._setup_now(), commands=(*self._setup.commands, *commands), address=address
        )
        return _rebuilt(self.name, setup, self._seconds)

    def _setup_now(self) -> Setup:
        return replace(self._setup, learned=self.learned_rules()) if self.learns else self._setup

    def _show(self, method: str, view: View, *args: object) -> Any:
        if not self._started or not self._child.alive:
            self._call("new_game", self._seed, seconds=START_SECONDS)
            self._started = True
        light = replace(view, showdowns=())
        return self._call(method, light, round_ends(view), *args, seconds=self._seconds)

    def _call(self, method: str, *args: object, seconds: float | None = None) -> Any:
        if not self._child.alive:
            self._started = False
            self._child.start()
            self._child.call("command", self._saved, seconds=START_SECONDS)
            if self.learns:
                self._warn("has a new kernel. What it learned since it was last saved is lost.")
        return self._child.call(method, *args, seconds=seconds)

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning("%s", printable(f"{self.name} {message}"))


def _rebuilt(name: str, setup: Setup, move_seconds: float) -> SoarAgent:
    agent = SoarAgent.__new__(SoarAgent)
    agent._start(name, setup, move_seconds)
    return agent


def _player(setup: Setup) -> object:
    from dicewise.soar._player import SoarPlayer  # Only the child loads the kernel.

    return SoarPlayer(setup)
