"""A Soar agent as a player: the parent's side of the child process that holds the kernel."""

import json
import logging
import re
import shutil
import weakref
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from dicewise._support import child_side
from dicewise._support.child import START_SECONDS, Child, OutOfMemoryError
from dicewise._support.errors import ChildError, InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath
from dicewise._support.text import listing, printable
from dicewise.agents import MOVE_SECONDS, BaseAgent
from dicewise.michigan import Forfeit, Move, Rules, View
from dicewise.soar._link import LEAST_BID, RoundEnd, beyond_the_original
from dicewise.soar._outcome import Outcome
from dicewise.soar._setup import CYCLES, Address, Setup

FREEZE = ("rl --set learning off", "chunk never")
LINES_SHOWN = 20

_log = logging.getLogger("dicewise")
_PRINT_SECONDS = 600

# An arena builds an agent many times, and need not repeat itself.
_lines_shown = Counter[str]()


class SoarAgent(BaseAgent):
    """Plays by the Soar rules in `file`, or by the bundled ones.

    `off` names parts of the bundled agent to leave out. Each file in `load` is sourced next, and
    then `commands` are run. A move that takes more than `cycles` decision cycles or `move_seconds`
    is forfeited. `write` is how many lines of what its rules write to show: by default a few in a
    match, and none elsewhere, since they may tell of its cup. The kernel lives in a child process
    until `close`, or the end of a `with` block.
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
        write: float | None = None,
    ) -> None:
        setup = Setup.of(file, off=off, load=load, commands=commands, cycles=cycles)
        write = 0 if write is None and file is None else write
        self._start("soar" if file is None else f"soar:{Path(file)}", setup, move_seconds, write)
        if (file or load) and not child_side.is_serving:
            for sentence in self._call("misspelt", seconds=_PRINT_SECONDS):
                _say_once(f"{self.name}: {sentence}")

    def _start(self, name: str, setup: Setup, move_seconds: float, write: float | None) -> None:
        super().__init__()
        require_extra("soar", "soar_sml")
        self.name = name
        self.crash: str | None = None
        """How its kernel last failed, if it has."""
        self._setup, self._seconds, self._write = setup, move_seconds, write
        self._seed = 0
        self._started = False  # Whether the kernel has been told of the game in hand.
        self._views: list[tuple[View, list[RoundEnd]]] = []  # Of this game, for a copy to follow.
        self._saved = ""  # What to teach a restarted kernel.
        self._is_heard = False
        self._owed: Forfeit | None = None
        self._called_at: View | None = None  # Where it has sent `exact` out of turn.
        self._warned: set[str] = set()
        self._folder = Path(mkdtemp(prefix="dicewise-soar-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        try:
            self._child = Child(_player, setup, self._folder, quiet=True)
            self.learns, self._chunks = self._child.call("traits", seconds=START_SECONDS)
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

    def no_person_plays(self) -> None:
        """So what the agent writes gives nobody its cup."""
        self._write = LINES_SHOWN if self._write is None else self._write

    def new_game(self, seed: int) -> None:
        self._seed, self._started, self._owed, self._views = seed, False, None, []

    def forget(self) -> None:
        """Nothing to do: unless the agent learns, each game starts from freshly loaded rules."""

    def observe(self, view: View) -> None:
        self._called_at = None
        if self._owed:
            return
        try:
            outcome = self._show(view)
            self._called_at, fault = view if outcome.move else None, outcome.fault
        except OutOfMemoryError as error:
            self._owed, fault = Forfeit(str(error)), None
        except (ChildError, InputError) as error:
            fault = str(error)
        if fault:
            self._warn(f"{fault}. That was off turn, and costs nothing.")

    def interrupt(self, view: View) -> bool:
        """Whether it sent `exact` when it was shown this view."""
        return view == self._called_at

    def act(self, view: View) -> Move:
        if owed := self._owed:
            self._owed = None
            return owed
        try:
            outcome = self._show(view)
        except (ChildError, InputError) as error:
            return Forfeit(str(error))
        if outcome.fault:
            self._warn(f"{outcome.fault}, after its bid. The bid stands, but send push or sleep.")
        assert outcome.move is not None
        return outcome.move

    def command(self, line: str) -> str:
        """Run a Soar command now, and return what it prints.

        Unless the agent learns, its rules are loaded afresh for each game: give `commands` for a
        setting that is to last.
        """
        text: str = self._call("command", line)
        self.learns, self._chunks = self._call("traits", seconds=START_SECONDS)
        return text

    def learned_rules(self) -> str:
        """Its reinforcement-learning rules, chunks and memories as they stand, as a Soar file."""
        self._saved = str(self._call("learned", seconds=_PRINT_SECONDS))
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
        """A copy has a kernel of its own, which knows what this one has learned and seen."""
        built = self.name, self._setup_now(), self._seconds, self._write
        return _rebuilt, built, (self._seed, self._views, self._owed)

    def __setstate__(
        self, state: tuple[int, list[tuple[View, list[RoundEnd]]], Forfeit | None]
    ) -> None:
        """Go through the game so far, without learning from it a second time."""
        seed, views, owed = state
        self.new_game(seed)
        if views and views[-1][0].winner is None:
            thaw, write, self._write = self._freeze() if self.learns else [], self._write, 0
            for view, rounds in views:
                self._step(view, rounds)
            for line in thaw:
                self._call("command", line)
            self._write = write
        self._views, self._owed = list(views), owed

    def _freeze(self) -> list[str]:
        """Turn learning off, and return the commands that turn it on again."""
        stores = ("rl", "epmem")
        thaw = [
            f"{s} --set learning {self._call('command', f'{s} --get learning').split()[-1]}"
            for s in stores
        ]
        when = re.search(r"will learn rules\s+(\w+)", self._call("command", "chunk"))
        self._call("command", "\n".join([*FREEZE, "epmem --set learning off"]))
        return [*thaw, f"chunk {when[1] if when else 'never'}"]

    def _variant(self, *commands: str, address: Address | None = None) -> "SoarAgent":
        """A copy with no game in hand, which runs further commands after loading."""
        setup = replace(
            self._setup_now(), commands=(*self._setup.commands, *commands), address=address
        )
        return _rebuilt(self.name, setup, self._seconds, self._write)

    def _setup_now(self) -> Setup:
        return replace(self._setup, learned=self.learned_rules()) if self.learns else self._setup

    def _show(self, view: View) -> Outcome:
        # Showdowns are slow to send, and the link says little of them.
        rounds = self._views[-1][1] if self._views else []
        if len(rounds) != len(view.showdowns) or not view.history:
            rounds = [RoundEnd.of(showdown) for showdown in view.showdowns]
        self._views.append(shown := (replace(view, showdowns=()), rounds))
        try:
            return self._step(*shown)
        except ChildError as error:
            if self._child.alive or not self._chunks:
                raise
            self._stop_chunking()
            outcome = self._step(*shown)
            self._warn(f"cannot learn: with chunking on, Soar {error}. It plays on without.")
            return outcome

    def _stop_chunking(self) -> None:
        self._setup = replace(self._setup, commands=(*self._setup.commands, "chunk never"))
        self._child = Child(_player, self._setup, self._folder, quiet=True)
        self._child.call("load_learned", self._saved, seconds=START_SECONDS)
        self._chunks = self._started = self._is_heard = False

    def _step(self, view: View, rounds: list[RoundEnd]) -> Outcome:
        self._join_game()
        if self._is_heard != (is_wanted := _lines_shown[self.name] < (self._write or 0)):
            self._call("gather_writes", is_wanted)
            self._is_heard = is_wanted
        outcome: Outcome = self._call("play", view, rounds, seconds=self._seconds)
        self._relay(outcome.written)
        if outcome.is_over:
            return outcome
        try:
            rest: Outcome = self._call("play_on", seconds=self._seconds)
        except ChildError as error:
            return outcome._replace(fault=str(error))
        self._relay(rest.written)
        return rest

    def _join_game(self) -> None:
        if not self._started or not self._child.alive:
            self._call("new_game", self._seed, seconds=START_SECONDS)
            self._started = True

    def _relay(self, written: str) -> None:
        for line in filter(str.strip, written.splitlines()):
            if _lines_shown[self.name] < (self._write or 0):
                _lines_shown[self.name] += 1
                _log.warning("%s", printable(f"{self.name} writes: {line.strip()}"))
                if _lines_shown[self.name] == self._write:
                    _log.warning("%s", printable(f"For the rest, name it {self.name},write=all"))

    def _call(self, method: str, *args: object, seconds: float | None = None) -> Any:
        if not self._child.alive:
            self._started = self._is_heard = False
            self._child.start()
            self._child.call("load_learned", self._saved, seconds=START_SECONDS)
            if self.learns:
                self._warn("has a new kernel. What it learned since it was last saved is lost.")
        try:
            return self._child.call(method, *args, seconds=seconds)
        except ChildError as error:
            self.crash = str(error)
            raise

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning("%s", printable(f"{self.name} {message}"))


@lru_cache(maxsize=1000)
def _say_once(message: str) -> None:
    _log.warning("%s", printable(message))


def _rebuilt(name: str, setup: Setup, move_seconds: float, write: float | None) -> SoarAgent:
    agent = SoarAgent.__new__(SoarAgent)
    agent._start(name, setup, move_seconds, write)
    return agent


def _player(setup: Setup, folder: Path) -> object:
    from dicewise.soar._player import SoarPlayer  # Only the child loads the kernel.

    return SoarPlayer(setup, folder)
