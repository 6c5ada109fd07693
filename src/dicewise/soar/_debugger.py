"""A Soar prompt on a live game. The agent runs only as far as it is told to."""

import re
from collections.abc import Callable

from dicewise._support.errors import ChildError, InputError
from dicewise.michigan import Forfeit, Move, View
from dicewise.soar._agent import SoarAgent
from dicewise.soar._link import build_link, round_ends
from dicewise.soar._link_text import InputLink
from dicewise.soar._outcome import Outcome
from dicewise.soar._stalls import folded

HELP = """\
Any Soar command works, such as print s1, matches RULE, or preferences s1 operator.
  step, run N   one decision, or N; add -p for phases or -e for elaborations
  run           on to the agent's next command
  next          on to the start of its next turn
  link          print the input link
  source        load its files afresh, and start this step of the game again
  init-soar     empty its working memory, and start this step again
  skip          give up this step; on its turn, that is a forfeit
  help, quit"""

_RUN = re.compile(r"(run|step|[de])((?:\s+(?:-\S+|\d{1,9}))*)")
_UNITS = {"d": "decision", "p": "phase", "e": "elaboration", "o": None}
_SECONDS = 60


class Debugger:
    """A player for the referee. `ask` reads a line, given a prompt, and `tell` shows text."""

    def __init__(
        self, agent: SoarAgent, ask: Callable[[str], str], tell: Callable[[str], object]
    ) -> None:
        self._agent, self._ask, self._tell = agent, ask, tell
        self._is_hurrying = self._has_called = False
        self._trace = agent._folder / "trace.txt"
        self._read = 0
        self._traced_in: int | None = None

    def act(self, view: View) -> Move:
        self._is_hurrying = False
        move = self._debug(view)
        assert move is not None
        return move

    def observe(self, view: View) -> None:
        if view.hand:
            self._has_called = self._debug(view) is not None
        else:
            self._agent.observe(view)

    def interrupt(self, view: View) -> bool:
        return self._has_called

    def _debug(self, view: View) -> Move | None:
        is_on_turn, outcome = view.turn == view.seat, Outcome(None, None, False, "")
        self._begin(view)
        while not outcome.is_over:
            line = (
                "run"
                if self._is_hurrying
                else self._ask("soar> " if is_on_turn else "soar, off turn> ")
            )
            word = line.strip().lower()
            if word == "skip":
                return outcome.move or Forfeit("skipped") if is_on_turn else None
            try:
                outcome = self._obey(line.strip(), view, outcome)
            except InputError as error:
                self._tell(str(error))
            except ChildError as error:
                self._show_trace()
                self._tell(f"Soar {error}. It starts this step again, in a new kernel.")
                outcome, self._is_hurrying = Outcome(None, None, False, ""), False
                self._begin(view)
        return outcome.move

    def _obey(self, line: str, view: View, before: Outcome) -> Outcome:
        word = line.lower()
        self._is_hurrying |= word == "next"
        if run := _RUN.fullmatch("run" if word == "next" else word):
            return self._run(run[1], run[2].split(), view)
        if word in ("source", "init-soar", "init", "soar init"):
            self._agent._call("reset", word == "source", seconds=_SECONDS)
            self._traced_in = None
            for sentence in self._agent._call("misspelt", seconds=_SECONDS):
                self._tell(sentence)
            self._begin(view)
            return Outcome(None, None, False, "")
        if word == "link":
            self._tell(str(InputLink(build_link(view, round_ends(view), before.move))))
        elif word in ("help", "?"):
            self._tell(HELP)
        elif line:
            self._tell(self._agent._call("command", line, seconds=_SECONDS).strip("\n"))
        return before

    def _run(self, verb: str, words: list[str], view: View) -> Outcome:
        counts = [int(word) for word in words if word.isdecimal()]
        flags = [word.lstrip("-")[:1] for word in words if word.startswith("-")] + ["e"] * (
            verb == "e"
        )
        usual = "decision" if counts or verb != "run" else None
        unit = next((_UNITS[flag] for flag in flags if flag in _UNITS), usual)
        outcome: Outcome = self._agent._call(
            "advance", unit, counts[0] if counts else 1, seconds=_SECONDS
        )
        self._show_trace()
        if isinstance(outcome.move, Forfeit):
            self._tell(f"That would be a forfeit: {outcome.move.reason.rstrip('.')}.")
            self._tell("The step starts again. Mend the rules and type source, or skip.")
            self._is_hurrying = False
            self._begin(view)
            return Outcome(None, None, False, "")
        if outcome.fault and not outcome.is_over:
            # With nothing to decide, an agent may halt or stall at no cost.
            if view.turn != view.seat or outcome.move:
                self._tell(f"It {outcome.fault}. That costs nothing here.")
                return outcome._replace(is_over=True)
            self._is_hurrying = False
            self._tell(f"It {outcome.fault}. Look around, mend the rules and type source, or skip.")
        return outcome

    def _begin(self, view: View) -> None:
        agent = self._agent
        agent._join_game()
        if self._traced_in != agent._child.pid:
            agent._call("trace_to", self._trace, 1)
            self._traced_in = agent._child.pid
        agent._call("begin", view, round_ends(view), seconds=_SECONDS)
        agent._call("read_input", seconds=_SECONDS)
        self._show_trace()

    def _show_trace(self) -> None:
        with self._trace.open("rb") as file:
            file.seek(self._read)
            new = file.read()
        self._read += len(new)
        if text := folded(new.decode(errors="replace")).strip("\n"):
            self._tell(text)
