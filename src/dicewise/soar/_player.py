"""The agent's side of the game loop. It runs in the child, beside the kernel.

At each step of the game the agent is shown the table, and runs until it sends `sleep`. The link is
rebuilt after each command. What follows a move (a re-roll, a showdown) is the game's to say, so a
run pauses when a move is whole, and goes on with the next view.
"""

import time
from dataclasses import dataclass
from pathlib import Path

from dicewise._support.errors import IllegalMoveError, UnreadableMoveError
from dicewise._support.text import quoted
from dicewise.michigan import Bid, Exact, Forfeit, Move, View
from dicewise.soar._commands import Push, read_command
from dicewise.soar._kernel import Commands, InterruptError, Kernel, StoppedError
from dicewise.soar._link import RoundEnd, build_link
from dicewise.soar._outcome import Outcome
from dicewise.soar._setup import Setup
from dicewise.soar._spelling import attributes_tested, missing_from_the_link
from dicewise.soar._stalls import without_notices

_MOST_REFUSALS = 20
"""An agent that keeps moving out of turn has its run cut short after this many tries."""


@dataclass(slots=True)
class _Step:
    """One view of the game, and what the agent has made of it so far."""

    view: View
    rounds: list[RoundEnd]
    is_carried_over: bool
    """Whether the last run is still open. The sleep that ends it is not for this step."""
    move: Move | None = None
    fault: str | None = None
    refusals: int = 0
    is_over: bool = False


class SoarPlayer:
    """A Soar agent at the table."""

    def __init__(self, setup: Setup, folder: Path) -> None:
        self.kernel = Kernel(setup, folder)
        self._seed = 0
        self._awake = False  # Whether the last run is still open.
        self._done = False  # Whether the agent has halted, with its game over.
        self._written: list[str] = []

    def traits(self) -> tuple[bool, bool]:
        """Whether it learns, and whether it chunks."""
        return self.kernel.learns(), self.kernel.chunks()

    def command(self, line: str) -> str:
        text = self.kernel.command(line)
        self.kernel.make_safe_to_chunk()
        return text

    def learned(self) -> str:
        return self.kernel.learned()

    def load_learned(self, text: str) -> None:
        self.kernel.load_learned(text)

    def tests(self, attribute: str) -> bool:
        return attribute in attributes_tested(self._own_rules())

    def misspelt(self) -> list[str]:
        return missing_from_the_link(self._own_rules())

    def _own_rules(self) -> str:
        return self.kernel.command("print --full --user --defaults --template")

    def effort(self) -> tuple[int, float, float]:
        """Decision cycles so far, the processor time that they took, and that of this process."""
        return self.kernel.cycles, self.kernel.seconds, time.process_time()

    def gather_writes(self, wanted: bool) -> None:
        self.kernel.on_print = self._written.append if wanted else None

    def trace_to(self, path: Path, level: int) -> None:
        """From now on. Each piece is written at once, so that a crash loses none."""
        self._trace = path.open("a", encoding="utf-8", errors="replace", buffering=1)
        self.kernel.command(f"trace {level}")
        self.kernel.on_print = self.kernel.on_mark = self._write_trace

    def _write_trace(self, text: str) -> None:
        print(text, end="", file=self._trace, flush=True)

    def new_game(self, seed: int) -> None:
        self._seed, self._awake, self._done = seed, False, False
        self.kernel.new_game(seed)

    def play(self, view: View, rounds: list[RoundEnd]) -> Outcome:
        """Run through a step, or just as far as a bid to which a push may be added."""
        self.begin(view, rounds)
        return self.play_on()

    def play_on(self) -> Outcome:
        step, before = self._step, self._step.move
        while not step.is_over and step.move is before:
            self._run()
        return self._outcome()

    def begin(self, view: View, rounds: list[RoundEnd]) -> None:
        self._step = _Step(view, rounds, self._awake, is_over=self._done and view.turn != view.seat)
        if not self._step.is_over:
            self.kernel.start_count()
            self._show()

    def advance(self, unit: str | None, count: int) -> Outcome:
        """For a debugger: so many decisions, phases or elaborations, or else to the next command.

        A stall is reported, and leaves the agent as it is.
        """
        step, fault = self._step, None
        self.kernel.start_count()
        try:
            for _ in range(count):
                if commands := self.kernel.step(unit) if unit else self.kernel.run():
                    self._take(commands)
                    if not step.is_over:
                        self.kernel.read_input()
                    break
        except StoppedError as stop:
            fault, self._awake = str(stop), False
        return self._outcome()._replace(fault=fault)

    def read_input(self) -> None:
        """For a debugger. An agent that has halted before its game is over starts afresh."""
        if self.kernel.halted:
            self.kernel.init_soar(self._seed)
            self._show()
        self.kernel.read_input()

    def reset(self, reload: bool) -> None:
        """Empty working memory and, if asked, load the files again."""
        if reload:
            self.kernel.reload()
        self._awake = self._done = False
        self.kernel.init_soar(self._seed)

    def serve_debugger(self) -> None:
        self.kernel.serve_debugger()

    def _outcome(self) -> Outcome:
        written, self._written[:] = without_notices("".join(self._written)), []
        return Outcome(self._step.move, self._step.fault, self._step.is_over, written)

    def _show(self) -> None:
        step = self._step
        self._awake = True
        self.kernel.show(build_link(step.view, step.rounds, step.move))

    def _run(self) -> None:
        step, view = self._step, self._step.view
        try:
            self._take(self.kernel.run())
        except StoppedError as stop:
            step.is_over = True
            is_finished = view.turn != view.seat and (view.winner is not None or not view.hand)
            self._done = is_finished and self.kernel.halted
            if self._done:
                return
            if view.turn == view.seat and step.move is None:
                step.move = Forfeit(str(stop))
            else:
                step.fault = str(stop)
            # After an interrupt the agent can run on. After a halt or a loop it starts afresh.
            self._awake = False
            if not isinstance(stop, InterruptError):
                self.kernel.init_soar(self._seed)

    def _take(self, commands: Commands) -> None:
        step = self._step
        others = sorted((c for c in commands if c[0] != "sleep"), key=lambda c: c[0] == "push")
        is_on_turn = step.view.turn == step.view.seat
        if [name for name, _ in others] == ["exact"] and step.view.may_interrupt:
            step.move, complete = Exact(step.view.seat), True
        else:
            complete = self._add_to_move(others) if is_on_turn else self._refuse(others)
        for name, command in commands:
            self.kernel.mark(command, complete=complete or name == "sleep")
        self._awake = len(others) == len(commands)
        if step.move is not None:
            may_push = isinstance(step.move, Bid) and not step.move.push and step.view.rules.push
            step.is_over = not (may_push and self._awake)
        elif not self._awake or step.refusals >= _MOST_REFUSALS:
            step.is_over, step.is_carried_over, step.refusals = not step.is_carried_over, False, 0
            if step.is_over and is_on_turn:
                step.move = Forfeit("slept without moving")
        if not step.is_over:
            self._show()

    def _add_to_move(self, commands: Commands) -> bool:
        step = self._step
        try:
            for name, command in commands:
                step.move = _joined(step.move, read_command(name, command))
                step.view.check(step.move)
        except (IllegalMoveError, UnreadableMoveError) as error:
            step.move = Forfeit(f"illegal command: {error}")
            return False
        return True

    def _refuse(self, commands: Commands) -> bool:
        step = self._step
        step.refusals += 1
        for name, _ in commands:
            is_lacking = name == "push" and not step.view.rules.push
            step.fault = (
                f"sent {quoted(name)} {'in a game with none' if is_lacking else 'out of turn'}"
            )
        return False


def _joined(move: Move | None, wish: Move | Push) -> Move:
    if not isinstance(wish, Push):
        if move is not None:
            raise IllegalMoveError("A turn has one move. After a bid, send push or sleep.")
        return wish
    if not isinstance(move, Bid) or move.push:
        raise IllegalMoveError("A push comes once, straight after your own bid.")
    return Bid(move.count, move.face, wish.faces)
