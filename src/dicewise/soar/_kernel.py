"""The Soar kernel, with one agent in it. It can crash, so this runs only in a child process."""

import contextlib
import itertools
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import soar_sml as sml

from dicewise._support.errors import InputError
from dicewise._support.files import read_text
from dicewise._support.text import printable, quoted
from dicewise.soar._chunking import older_settings, without_computed_preferences
from dicewise.soar._commands import Identifier, describe
from dicewise.soar._learned import check_format, is_learned, learned_file
from dicewise.soar._link import Node
from dicewise.soar._memories import memories_of, restore_memories
from dicewise.soar._setup import FILE_MEGABYTES, Setup
from dicewise.soar._sources import files_sourced, is_file
from dicewise.soar._stalls import impasse, loop

Commands = list[tuple[str, Identifier]]

# Anything that lets one game change the next, and how the kernel says that it is on.
_LEARNING = {
    "soar": r"Enabled:.*\b(EBC|SMem|EpMem|RL)\b",
    "decide indifferent-selection --auto-reduce": r"\bon\b",
}
_UNITS = {"decision": sml.sml_DECIDE, "phase": sml.sml_PHASE, "elaboration": sml.sml_ELABORATION}
_CYCLES_OF_A_LOOP = 20
_CAREFUL_STEPS = 5000


class StoppedError(Exception):
    """The agent stopped without a command. The message reads on from a subject: "halted"."""


class InterruptError(StoppedError):
    """A stop from which the agent can run on."""


class Kernel:
    """Shows the agent a link, and runs it until it sends commands. Memories go in `folder`."""

    def __init__(self, setup: Setup, folder: Path) -> None:
        self._setup, self._folder = setup, folder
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
        self.on_print: Callable[[str], object] | None = None
        """Given what the agent prints as it runs."""
        self.on_mark: Callable[[str], object] | None = None
        """Given a line on each command that it sends."""
        self._learns = False
        self._read_files()
        self._build()
        if re.search(r"Number of rules:\s+0\b", self.command("soar")):
            raise InputError(f"{setup.files[0]} holds no Soar rules.")

    def _read_files(self) -> None:
        self._files = files_sourced(self._setup.files, self._setup.commands)
        self._as_loaded = _stamps(self._files)
        self._settings = older_settings(self._files)
        self._texts = {path: read_text(path, FILE_MEGABYTES) for path in self._setup.files}

    def _build(self) -> None:
        # Soar sources any settings.soar in the working folder, which would make results local.
        with contextlib.chdir(Path(__file__).parent):
            self._agent = self._kernel.CreateAgent("dicewise")
        self._input = self._agent.GetInputLink()
        self._agent.GetOutputLink()  # The kernel reports output only once this was asked for.
        self._seed(0)
        self._has_run = False
        for line in self._settings:
            self.command(line)
        for path, text in self._texts.items():
            self._source(path, text)
        self.load_learned(self._setup.learned)
        for line in ("trace 0", "soar timers off", *self._setup.commands):
            self.command(line)
        self.command(f"soar max-nil-output-cycles {self._setup.cycles}")
        self.make_safe_to_chunk()

    def command(self, line: str, failure: str | None = None) -> str:
        """What a Soar command prints. If it fails, that is raised as an `InputError`."""
        printed: list[str] = []
        with self._listening(printed.append):
            result = self._agent.ExecuteCommandLine(line)
            worked = self._agent.GetLastCommandLineResult()
        text = "".join([*printed, result])
        if not worked:
            failure = failure or f"The command {quoted(line)} failed"
            raise InputError(f"{failure}. Soar says:\n{_complaint(text)}")
        return text

    def _source(self, path: Path, text: str) -> None:
        check_format(text, path)
        as_saved = path.read_bytes().replace(b"\r\n", b"\n") == text.encode()
        name = re.sub(r'["\\]', r"\\\g<0>", path.name)
        with contextlib.chdir(path.parent):
            # Soar names the line of a fault only if it opens the file, but it reads only UTF-8.
            self.command(f'source "./{name}"' if as_saved else text, f"{path} does not load")
        if is_learned(text):
            restore_memories(text, self.command, self._folder)

    def learned(self) -> str:
        """The reinforcement-learning rules, chunks and memories, as a Soar file."""
        tuned = self.command("print --full --rl")
        names = set(re.findall(r"^sp \{(\S+)", tuned, re.MULTILINE))
        chunks = re.findall(r"(?ms)^(sp \{(\S+).*?^\}$)", self.command("print --full --chunks"))
        others = [chunk for chunk, name in chunks if name not in names]
        return learned_file([tuned, *others], memories_of(self.command, self._folder))

    def load_learned(self, text: str) -> None:
        self.command(text)
        restore_memories(text, self.command, self._folder)

    @contextlib.contextmanager
    def _listening(self, hear: Callable[[str], object]) -> Iterator[None]:
        handler = self._agent.RegisterForPrintEvent(
            sml.smlEVENT_PRINT, lambda _event, _data, _agent, text: hear(text), None
        )
        try:
            yield
        finally:
            self._agent.UnregisterForPrintEvent(handler)

    def learns(self) -> bool:
        """Whether the agent has ever been set to carry something from one game to the next."""
        if not self._learns:
            self._learns = any(re.search(on, self.command(line)) for line, on in _LEARNING.items())
        return self._learns

    def chunks(self) -> bool:
        return bool(re.search(r"Enabled:.*\bEBC\b", self.command("soar")))

    def make_safe_to_chunk(self) -> None:
        if self.chunks():
            for rule in without_computed_preferences(
                self.command("print --full --user --defaults")
            ):
                self.command(rule)

    def start_count(self) -> None:
        """Give the agent its full allowance of decision cycles."""
        self._last_cycle = self.cycles + self._setup.cycles

    def new_game(self, seed: int) -> None:
        # init-soar leaves traces of old games in the order in which rules fire, and so in random
        # choices. Only a new agent plays the same after any history. But a learner must stay, and
        # so must the rules of a match whose files are being edited.
        if self._has_run and not self.learns() and _stamps(self._files) == self._as_loaded:
            self._rebuild()
        self.init_soar(seed)

    def reload(self) -> None:
        """Start again from the files as they now are."""
        self._read_files()
        self._rebuild()

    def _rebuild(self) -> None:
        self._clear()
        self._kernel.DestroyAgent(self._agent)
        self._build()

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
        if self.on_mark:
            self.on_mark(f"\nSent {describe(command)}: {'complete' if complete else 'error'}\n")

    def _send_marks(self) -> None:
        for command, complete in self._marks:
            command.CreateStringWME("status", "complete" if complete else "error")
        self._marks.clear()

    def read_input(self) -> None:
        """Run just far enough for the link to be in working memory."""
        self._finish_cycle()
        self._advance(self._agent.RunSelf, 1, sml.sml_PHASE)

    def serve_debugger(self) -> None:
        self._kernel.CheckForIncomingCommands()

    @property
    def halted(self) -> bool:
        return bool(self._agent.GetRunState() == sml.sml_RUNSTATE_HALTED)

    def run(self) -> Commands:
        """The agent's next commands, by name. Raises `StoppedError` if none will come."""
        agent = self._agent
        # The kernel holds back what it prints until a run or a cycle ends, and a crash loses that.
        for steps in itertools.count():
            is_careful = self.on_mark is not None and steps < _CAREFUL_STEPS
            before = agent.GetDecisionCycleCounter()
            if is_careful:
                commands = self._advance(agent.RunSelf, 1, sml.sml_ELABORATION)
            else:
                commands = self._advance(agent.RunSelfTilOutput)
            self.cycles += max(not is_careful, agent.GetDecisionCycleCounter() - before)
            if self.cycles > self._last_cycle:
                raise StoppedError(impasse(self.command) or self._loop())
            if commands:
                break
            try:
                self._check_running()
            except InterruptError:
                # A full stack of states stops each decision, even when a command is ready to go.
                if not (impasse(self.command) and (commands := self._finish_cycle())):
                    raise
                break
        return commands

    def _finish_cycle(self) -> Commands:
        commands: Commands = []
        while not self.halted and self._agent.GetCurrentPhase() != sml.sml_INPUT_PHASE:
            commands += self._advance(self._agent.RunSelf, 1, sml.sml_PHASE)
        return commands

    def step(self, unit: str) -> Commands:
        """Run for one decision, phase or elaboration."""
        commands = self._advance(self._agent.RunSelf, 1, _UNITS[unit])
        if not commands:
            self._check_running()
        return commands

    def _advance(self, run: Callable[..., object], *how_far: int) -> Commands:
        agent, self._has_run = self._agent, True
        self._send_marks()
        if self.halted:
            raise StoppedError("halted")
        with self._listening(self.on_print) if self.on_print else contextlib.nullcontext():
            start = time.process_time()
            run(*how_far)
            self.seconds += time.process_time() - start
        commands = [agent.GetCommand(index) for index in range(agent.GetNumberCommands())]
        # A run that stops before its output phase would report these again.
        agent.ClearOutputLinkChanges()
        # The original environment ignores questions to its retired probability server.
        return [named for c in commands if (named := (c.GetCommandName(), c))[0] != "qna-query"]

    def _check_running(self) -> None:
        state = self._agent.GetRunState()
        if state == sml.sml_RUNSTATE_HALTED:
            raise StoppedError("halted")
        if state == sml.sml_RUNSTATE_INTERRUPTED:
            raise InterruptError(impasse(self.command) or "was interrupted by a rule")

    def _loop(self) -> str:
        was_on = re.search(r"Decisions:\s+on", self.command("trace"))
        trace = self.command(f"trace --decisions\nrun {_CYCLES_OF_A_LOOP}")
        self.command("" if was_on else "trace --decisions remove")
        self._agent.ClearOutputLinkChanges()
        return loop(trace, self._setup.cycles)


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
