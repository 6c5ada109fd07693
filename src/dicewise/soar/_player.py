"""The agent's side of the game loop. It runs in the child, beside the kernel.

At each step of the game the agent is shown the table, and runs until it sends `sleep`. The link is
rebuilt after each command. What follows a move (a re-roll, a showdown) is the game's to say, so a
run pauses when a move is whole, and goes on with the next view.
"""

import re
import time

from dicewise._support.errors import IllegalMoveError, UnreadableMoveError
from dicewise._support.text import quoted
from dicewise.michigan import Bid, Forfeit, Move, View
from dicewise.soar._commands import Identifier, Push, read_command
from dicewise.soar._kernel import InterruptError, Kernel, StoppedError
from dicewise.soar._link import RoundEnd, build_link
from dicewise.soar._setup import Setup

_MOST_REFUSALS = 20
"""An agent that keeps moving out of turn has its run cut short after this many tries."""


class SoarPlayer:
    """A Soar agent at the table."""

    def __init__(self, setup: Setup) -> None:
        self.kernel = Kernel(setup)
        self._seed = 0
        self._awake = False  # Whether the last run is still open.
        self._done = False  # Whether the agent has halted, with its game over.

    def learns(self) -> bool:
        return self.kernel.learns()

    def command(self, line: str) -> str:
        return self.kernel.command(line)

    def tests(self, attribute: str) -> bool:
        """Whether any of the agent's rules names this attribute."""
        rules = self.kernel.command("print --full --all")
        return bool(re.search(rf"[\^.]{re.escape(attribute)}(?![\w-])", rules))

    def effort(self) -> tuple[int, float, float]:
        """Decision cycles so far, the processor time that they took, and that of this process."""
        return self.kernel.cycles, self.kernel.seconds, time.process_time()

    def new_game(self, seed: int) -> None:
        self._seed, self._awake, self._done = seed, False, False
        self.kernel.new_game(seed)

    def observe(self, view: View, rounds: list[RoundEnd]) -> str | None:
        """A run off turn. Returns the agent's fault, if any, which costs it nothing."""
        if self._done:
            return None
        self.kernel.start_count()
        try:
            earlier = self._watch(view, rounds) if self._awake else None
            return self._watch(view, rounds) or earlier
        except StoppedError as stop:
            self._done = self.kernel.halted and (view.winner is not None or not view.hand)
            if self._done:
                return None
            self._recover(stop)
            return str(stop)

    def act(self, view: View, rounds: list[RoundEnd]) -> Move:
        self.kernel.start_count()
        try:
            # A sleep that ends an open run is no fault: the run for this turn is still to come.
            move = self._run_for_move(view, rounds) if self._awake else None
            return move or self._run_for_move(view, rounds) or Forfeit("slept without moving")
        except StoppedError as stop:
            self._recover(stop)
            return Forfeit(str(stop))
        except (IllegalMoveError, UnreadableMoveError) as error:
            return Forfeit(f"illegal command: {error}")

    def traced(self, view: View, rounds: list[RoundEnd], level: int) -> tuple[str, Move | None]:
        """What the kernel prints during a run, and the move if it is the agent's turn."""
        self.kernel.command(f"trace {level}")
        move = None
        with self.kernel.listening() as printed:
            if view.turn == view.seat:
                move = self.act(view, rounds)
            else:
                self.observe(view, rounds)
        self.kernel.command("trace 0")
        return "".join(printed), move

    def pose(self, view: View, rounds: list[RoundEnd]) -> None:
        """Start a run, and leave the running to a debugger."""
        self.kernel.show(build_link(view, rounds))
        self.kernel.read_input()

    def serve_debugger(self) -> None:
        self.kernel.serve_debugger()

    def _watch(self, view: View, rounds: list[RoundEnd]) -> str | None:
        fault = None
        for _ in range(_MOST_REFUSALS):
            self.kernel.show(build_link(view, rounds))
            for name, command in self._next_commands():
                self.kernel.mark(command, complete=False)
                is_lacking = name == "push" and not view.rules.push
                fault = f"sent {quoted(name)} {'in a game with none' if is_lacking else 'out of turn'}"
            if not self._awake:
                break
        return fault

    def _run_for_move(self, view: View, rounds: list[RoundEnd]) -> Move | None:
        self.kernel.show(build_link(view, rounds))
        move = self._take(view, None)
        if isinstance(move, Bid) and not move.push and self._awake and view.rules.push:
            self.kernel.show(build_link(view, rounds, held=move))
            move = self._take(view, move)
        return move

    def _take(self, view: View, move: Move | None) -> Move | None:
        """The move so far, once the agent's next commands are added to it."""
        commands = sorted(self._next_commands(), key=lambda named: named[0] == "push")
        complete = False
        try:
            for name, command in commands:
                move = _joined(move, read_command(name, command))
                view.check(move)
            complete = True
        finally:
            for _, command in commands:
                self.kernel.mark(command, complete=complete)
        return move

    def _next_commands(self) -> list[tuple[str, Identifier]]:
        """Run to the next output. A `sleep` in it is dealt with here, and ends the run."""
        self._awake = True
        others = []
        for name, command in self.kernel.run():
            if name == "sleep":
                self._awake = False
                self.kernel.mark(command, complete=True)
            else:
                others.append((name, command))
        return others

    def _recover(self, stop: StoppedError) -> None:
        """After an interrupt the agent can run on. After a halt or a loop it starts afresh."""
        if not isinstance(stop, InterruptError):
            self._awake = False
            self.kernel.init_soar(self._seed)


def _joined(move: Move | None, wish: Move | Push) -> Move:
    if not isinstance(wish, Push):
        if move is not None:
            raise IllegalMoveError("A turn has one move. After a bid, send push or sleep.")
        return wish
    if not isinstance(move, Bid) or move.push:
        raise IllegalMoveError("A push comes once, straight after your own bid.")
    return Bid(move.count, move.face, wish.faces)
