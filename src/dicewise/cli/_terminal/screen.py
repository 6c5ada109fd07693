"""The terminal as a game sees it: lines out, and a prompt that always knows the same few words."""

import contextlib
import io
import sys
import textwrap
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from rich.text import Text

from dicewise._support.errors import InputError
from dicewise._support.text import printable
from dicewise.cli._output import console

_T = TypeVar("_T")

_QUIT = ("quit", "q", "exit", "resign")
_SHORT = {"?": "help", "rule": "rules", "hints": "hint"}


class Quit(Exception):  # noqa: N818
    """The player is leaving: by `quit`, or by the end of input."""


def word_in(typed: str) -> str:
    return typed.strip().strip(".!").lower()


class Screen:
    """Plain ASCII is enough for all of it; colour and lines are added where there is room."""

    def __init__(self) -> None:
        self._console = console()
        self.ascii_only = self._console.options.ascii_only

    def line(self, *parts: str | Text, style: str = "") -> None:
        text = Text.assemble(*(printable(p) if isinstance(p, str) else p for p in parts))
        text.stylize_before(style)
        # A pipe gets whole lines, for whatever reads them next.
        self._console.print(text, soft_wrap=not self._console.is_terminal)

    def paragraphs(self, text: str) -> None:
        for line in text.expandtabs().strip("\n").split("\n"):
            self.line(line)

    def wrapped(self, text: str, indent: str) -> None:
        width = min(self._console.width, 100)
        self.paragraphs(textwrap.fill(text, width, initial_indent=indent, subsequent_indent=indent))

    def heading(self, title: str) -> None:
        dash = "-" if self.ascii_only else "─"
        fill = max(2, min(self._console.width, 72) - len(title) - 4)
        self.line()
        self.line(f"{dash * 2} {title} {dash * fill}", style="bold")

    @property
    def is_live(self) -> bool:
        """Whether a person is there, and not a script."""
        return self._console.is_terminal and sys.stdin is not None and sys.stdin.isatty()

    def wait(self, prompt: str) -> None:
        """Keep the screen as it is until a person goes on."""
        if self.is_live and self.input(prompt).strip().lower() in _QUIT:
            raise Quit

    def pause(self, seconds: float) -> None:
        """Give a person time to follow. A script gets no pause."""
        if self.is_live:
            time.sleep(seconds)

    def ask(
        self,
        read: Callable[[str], _T],
        topics: Mapping[str, Callable[[str], None]],
        *,
        empty: bool = False,
    ) -> _T:
        """Prompt until `read` accepts a line. A topic's name shows it, and costs nothing.

        A topic is given the rest of its line. With `empty`, a line with nothing on it is read too.
        """
        while True:
            typed = self.input("> ")
            line = word_in(typed)
            word, _, rest = line.partition(" ")
            word = _SHORT.get(word, word)
            try:
                if line in _QUIT:
                    raise Quit
                if word in topics:
                    topics[word](rest)
                elif word or empty:
                    return read(typed)
            except InputError as error:
                self.line(str(error), style="yellow")

    def input(self, prompt: str) -> str:
        if sys.stdin is None:
            raise Quit
        typing = sys.stdin.isatty()
        if typing:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  Gives input() the arrow keys and a history.
        if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
            with contextlib.suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="replace")
        try:
            typed = input(prompt).lstrip("\ufeff")
        except EOFError:
            self.line()
            raise Quit from None
        if not typing:
            self.line(typed.rstrip("\r")[:200])  # Nothing else echoes a script's moves.
        return typed
