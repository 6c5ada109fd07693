"""A Soar agent as a player: the parent's side of the child process that holds the kernel."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dicewise._child import START_SECONDS, Child, ChildError
from dicewise._errors import InputError, require_extra
from dicewise._files import StrPath
from dicewise._text import printable
from dicewise.agents import BaseAgent
from dicewise.agents._guest import MOVE_SECONDS
from dicewise.michigan import Forfeit, Move, View
from dicewise.soar._link import round_ends
from dicewise.soar._setup import CYCLES, Setup

_log = logging.getLogger("dicewise")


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
        super().__init__()
        require_extra("soar", "soar_sml")
        self._setup = Setup.of(file, off=off, load=load, commands=commands, cycles=cycles)
        self._name = "soar" if file is None else f"soar:{Path(file)}"
        self._seconds = move_seconds
        self._seed = 0
        self._started = False  # Whether the kernel has been told of the game in hand.
        self._warned: set[str] = set()
        try:
            self._child = Child(_seat, self._setup, quiet=True)
            self.learns = self._child.call("learns")
        except ChildError as error:
            raise InputError(f"{self._name} does not load: Soar {error}.") from None

    def new_game(self, seed: int) -> None:
        self._seed, self._started = seed, False

    def forget(self) -> None:
        """Nothing to do: unless the agent learns, each game starts from freshly loaded rules."""

    def observe(self, view: View) -> None:
        try:
            fault = self._look("observe", view)
        except (ChildError, InputError) as error:
            fault = str(error)
        if fault and fault not in self._warned:
            self._warned.add(fault)
            _log.warning("%s", printable(f"{self._name}, off turn, {fault}. That costs nothing."))

    def act(self, view: View) -> Move:
        try:
            move: Move = self._look("act", view)
        except (ChildError, InputError) as error:
            return Forfeit(str(error))
        return move

    def command(self, line: str) -> str:
        """Run a Soar command now, and return what it prints."""
        text: str = self._child.call("command", line)
        return text

    def close(self) -> None:
        self._child.close()

    def __enter__(self) -> "SoarAgent":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<SoarAgent {self._name}>"

    def _look(self, method: str, view: View) -> Any:
        if not self._started or self._child.pid is None:
            self._child.call("new_game", self._seed, seconds=START_SECONDS)
            self._started = True
        light = replace(view, showdowns=())
        return self._child.call(method, light, round_ends(view), seconds=self._seconds)


def _seat(setup: Setup) -> object:
    from dicewise.soar._looks import Seat  # Only the child loads the kernel.

    return Seat(setup)
