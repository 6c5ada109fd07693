"""The Soar kernel, with one agent in it. It can crash, so this runs only in a child process."""

import contextlib
import re
import time
from collections.abc import Iterator
from pathlib import Path

import soar_sml as sml

from dicewise._support.errors import InputError
from dicewise._support.files import read_text
from dicewise._support.text import printable, quoted
from dicewise.soar._commands import Identifier
from dicewise.soar._learned import check_format
from dicewise.soar._link import Node
from dicewise.soar._setup import FILE_MEGABYTES, Setup
from dicewise.soar._sources import files_sourced, is_file

# Anything that lets one game change the next, and how the kernel says that it is on.
_LEARNING = {
    "soar": r"Enabled:.*\b(EBC|SMem|EpMem|RL)\b",
    "decide indifferent-selection --auto-reduce": r"\bon\b",
}


class StoppedError(Exception):
    """The agent stopped without a command. The message reads on from a subject: "halted"."""


class InterruptError(StoppedError):
    """A stop from which the agent can run on."""


class Kernel:
    """Shows the agent a link, and runs it until it sends commands."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        port = sml.Kernel.kUseAnyPort if setup.address else sml.Kernel.kSuppressListener
        self._kernel = sml.Kernel.CreateKernelInCurrentThread(True, port)
        if setup.address:
            from dicewise.soar._listener import take_over

            take_over(setup.address)
        self._kernel.SetAutoCommit(False)
        self._roots: list[Identifier] = []
        self._marks: list[tuple[Identifier, bool]] = []
        self._last_cycle = 0
        self.cycles = 0
        self.seconds = 0.0
        """Processor time spent running the agent."""
        self._build()
        if re.search(r"Number of rules:\s+0\b", self.command("soar")):
            raise InputError(f"{setup.files[0]} holds no Soar rules.")
        self._files = files_sourced(setup.files, setup.commands)
        self._as_loaded = _stamps(self._files)
        self._learns = False

    def _build(self) -> None:
        # Soar sources any settings.soar in the working folder, which would make results local.
        with contextlib.chdir(Path(__file__).parent):
            self._agent = self._kernel.CreateAgent("dicewise")
        self._input = self._agent.GetInputLink()
        self._agent.GetOutputLink()  # The kernel reports output only once this was asked for.
        self._seed(0)
        for path in self._setup.files:
            self._source(path)
        for line in (self._setup.learned, "trace 0", "soar timers off", *self._setup.commands):
            self.command(line)
        self.command(f"soar max-nil-output-cycles {self._setup.cycles}")
        self._has_run = False

    def command(self, line: str, failure: str | None = None) -> str:
        """What a Soar command prints. If it fails, that is raised as an `InputError`."""
        with self.listening() as printed:
            result = self._agent.ExecuteCommandLine(line)
            worked = self._agent.GetLastCommandLineResult()
        text = "".join([*printed, result])
        if not worked:
            failure = failure or f"The command {quoted(line)} failed"
            raise InputError(f"{failure}. Soar says:\n{_complaint(text)}")
        return text

    def _source(self, path: Path) -> None:
        text = read_text(path, FILE_MEGABYTES)
        check_format(text, path)
        as_saved = path.read_bytes().replace(b"\r\n", b"\n") == text.encode()
        name = re.sub(r'["\\]', r"\\\g<0>", path.name)
        with contextlib.chdir(path.parent):
            # Soar names the line of a fault only if it opens the file, but it reads only UTF-8.
            self.command(f'source "./{name}"' if as_saved else text, f"{path} does not load")

    @contextlib.contextmanager
    def listening(self) -> Iterator[list[str]]:
        """Gather what the agent prints."""
        printed: list[str] = []
        handler = self._agent.RegisterForPrintEvent(
            sml.smlEVENT_PRINT, lambda _event, _data, _agent, text: printed.append(text), None
        )
        try:
            yield printed
        finally:
            self._agent.UnregisterForPrintEvent(handler)

    def learns(self) -> bool:
        """Whether the agent has ever been set to carry something from one game to the next."""
        if not self._learns:
            self._learns = any(re.search(on, self.command(line)) for line, on in _LEARNING.items())
        return self._learns

    def start_count(self) -> None:
        """Give the agent its full allowance of decision cycles."""
        self._last_cycle = self.cycles + self._setup.cycles

    def new_game(self, seed: int) -> None:
        # init-soar leaves traces of old games in the order in which rules fire, and so in random
        # choices. Only a new agent plays the same after any history. But a learner must stay, and
        # so must the rules of a match whose files are being edited.
        if self._has_run and not self.learns() and _stamps(self._files) == self._as_loaded:
            self._clear()
            self._kernel.DestroyAgent(self._agent)
            self._build()
        self.init_soar(seed)

    def init_soar(self, seed: int) -> None:
        """Empty working memory. Rules stay, with whatever they have learned."""
        self._clear()
        self._agent.InitSoar()
        self._seed(seed)

    def _clear(self) -> None:
        self.show([])
        self._marks.clear()

    def _seed(self, seed: int) -> None:
        self._agent.ExecuteCommandLine(f"decide set-random-seed {seed % (2**31 - 1) + 1}")

    def show(self, link: Node) -> None:
        """Replace the whole link. Agents count on new identifiers: some leave notes on the old."""
        for root in self._roots:
            root.DestroyWME()
        self._roots = _add(self._input, link, {})

    def mark(self, command: Identifier, *, complete: bool) -> None:
        # Held until the next run: after a reset, the name may belong to another identifier.
        self._marks.append((command, complete))

    def _send_marks(self) -> None:
        for command, complete in self._marks:
            command.CreateStringWME("status", "complete" if complete else "error")
        self._marks.clear()

    def read_input(self) -> None:
        """Run just far enough for the link to be in working memory."""
        self._send_marks()
        self._agent.RunSelf(1, sml.sml_PHASE)

    def serve_debugger(self) -> None:
        self._kernel.CheckForIncomingCommands()

    @property
    def halted(self) -> bool:
        return bool(self._agent.GetRunState() == sml.sml_RUNSTATE_HALTED)

    def run(self) -> list[tuple[str, Identifier]]:
        """The agent's next commands, by name. Raises `StoppedError` if none will come."""
        agent, self._has_run = self._agent, True
        self._send_marks()
        if self.halted:
            raise StoppedError("halted")
        while True:
            before, start = agent.GetDecisionCycleCounter(), time.process_time()
            agent.RunSelfTilOutput()
            self.seconds += time.process_time() - start
            self.cycles += max(1, agent.GetDecisionCycleCounter() - before)
            if self.cycles > self._last_cycle:
                raise StoppedError(f"took more than {self._setup.cycles:,} decision cycles")
            if count := agent.GetNumberCommands():
                commands = [agent.GetCommand(index) for index in range(count)]
                # A run that stops before its output phase would report these again.
                agent.ClearOutputLinkChanges()
                return [(command.GetCommandName(), command) for command in commands]
            state = agent.GetRunState()
            if state == sml.sml_RUNSTATE_HALTED:
                raise StoppedError("halted")
            if state == sml.sml_RUNSTATE_INTERRUPTED:
                raise InterruptError("was interrupted, by a rule or by too many impasses")


def _add(parent: Identifier, node: Node, made: dict[int, Identifier]) -> list[Identifier]:
    elements = []
    for attribute, value in node:
        if isinstance(value, int):
            element = parent.CreateIntWME(attribute, value)
        elif isinstance(value, str):
            element = parent.CreateStringWME(attribute, value)
        elif id(value) in made:
            element = parent.CreateSharedIdWME(attribute, made[id(value)])
        else:
            element = made[id(value)] = parent.CreateIdWME(attribute)
            _add(element, value, made)
        elements.append(element)
    return elements


def _stamps(files: list[Path]) -> list[int]:
    return [path.stat().st_mtime_ns if is_file(path) else 0 for path in files]


def _complaint(text: str) -> str:
    """Soar's message, without the star that it prints for each rule that did load."""
    lines = (line.lstrip("*#").replace("\t", " ").strip() for line in text.splitlines())
    # A file that sources itself is named a hundred times, which would crowd out the cause.
    distinct = list(dict.fromkeys(filter(None, lines)))
    return printable("\n".join(distinct[-12:])[-2000:], keep="\n")
