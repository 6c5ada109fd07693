"""Finding the command, running it, and turning its errors into exit codes."""

import atexit
import errno
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from dicewise import __version__
from dicewise._support.errors import DicewiseError, InputError
from dicewise.cli._output import say
from dicewise.cli._signals import stop_on_signals

# Each is a module in `_commands` with a function `command`, or a Typer `app` of subcommands.
_PANELS = {
    "Play": ("serve", "play", "join", "replay", "review", "hint", "practice", "odds"),
    "Piglet and Pig": ("solve", "advise", "grade", "learn", "experiment", "plot"),
    "Research": ("match", "tournament", "exploit", "soar", "equilibrium", "train"),
    "The web table's games": ("backup", "restore"),
}
_KINDS = "(?i)(unknown|honest|bluffer|champion|perfect),?"
_SEVERAL = {
    "play": {"--against": "[^-].*"},
    "hint": {"--dice": "[0-9,;]+", "--lives": "[0-9,;]+", "--opponents": _KINDS},
    "practice": {"--dice": "[0-9,;]+"},
    "review": {"--opponents": _KINDS},
}
_HELP = ["-h", "--help"]
_COMMANDS = {name: panel for panel, names in _PANELS.items() for name in names}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return the exit code."""
    if arguments is None:  # The process is ours, not a caller's.
        _collect_less()
        stop_on_signals()
        _fill_closed_streams()
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console without Unicode is no error.
    try:
        command = typer.main.get_command(_app(arguments[0]))
        _plain_help(command)
        code = command.main(_spread(arguments), prog_name="dicewise", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except DicewiseError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:  # The reader has left.
        return _fail(None, 1)
    except (OSError, MemoryError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC and not error.filename:
            # Any other file that is full says so itself.
            return _fail(f"Cannot write to standard output: {error.strerror}.", 1)
        return _fail(str(error) or "Out of memory.", 1)
    except (KeyboardInterrupt, typer.Abort):
        code = 130
    return _fail("Interrupted.", 1) if code == 130 else code or 0


def _collect_less() -> None:
    """Numba's import makes many objects that last. Don't keep searching them for garbage."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _fill_closed_streams() -> None:
    """Or else the next file to be opened would take a stream's number, and get its text."""
    for name in "stdin", "stdout", "stderr":
        if getattr(sys, name) is None:
            stream = open(os.devnull, "r" if name == "stdin" else "w")  # noqa: PTH123, SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def _spread(arguments: list[str]) -> list[str]:
    """Typer's options take one value each, so repeat one that is given several."""
    values = _SEVERAL.get(arguments[0], {})
    spread: list[str] = []
    for word in arguments:
        if spread[1:] and spread[-2] in values and re.fullmatch(values[spread[-2]], word):
            spread.append(spread[-2])
        spread.append(word)
    return spread


def _fail(message: str | None, code: int) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
    if message:
        say(f"dicewise: {message}")
    return code


def _app(first_word: str) -> typer.Typer:
    """The command that was asked for, alone, so that it doesn't wait for the others to load."""
    app = typer.Typer(add_completion=False, context_settings={"help_option_names": _HELP})
    app.callback()(_top)
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        module = import_module(f"dicewise.cli._commands.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name, rich_help_panel=_COMMANDS[name])
        else:
            settings = getattr(module, "CONTEXT_SETTINGS", None)
            add = app.command(name, rich_help_panel=_COMMANDS[name], context_settings=settings)
            add(module.command)
    return app


def _plain_help(command: Any) -> None:
    """Typer has no setting to leave Python's types and ranges out of its help."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP)):
        shown = parameter.metavar if parameter.param_type_name == "option" else None
        parameter.display_type_rich = lambda ctx, shown=shown: shown
        parameter._get_number_range_help_str = lambda: None
    for subcommand in getattr(command, "commands", {}).values():
        _plain_help(subcommand)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"dicewise {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Play, solve and study dice games of bluff and risk. Start with: dicewise play"""
