"""Finding the command, running it, and turning its errors into exit codes."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from dicewise import __version__
from dicewise._errors import DicewiseError, InputError
from dicewise.cli._output import say

# Each is a module in `_commands` with a function `command`, or a Typer `app` of subcommands.
_PANELS = {
    "Play": ("serve", "play", "replay", "review", "odds"),
    "Piglet and Pig": ("solve", "advise", "grade", "learn", "experiment", "plot"),
    "Research": ("match", "tournament", "soar", "equilibrium", "train"),
}
_COMMANDS = {name: panel for panel, names in _PANELS.items() for name in names}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return the exit code."""
    if arguments is None:  # The process is ours, not a caller's.
        _collect_less()
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console without Unicode is no error.
    try:
        command = typer.main.get_command(_app(arguments[0]))
        code = command.main(_spread(arguments), prog_name="dicewise", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except DicewiseError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # The reader has left.
        return 1
    except (OSError, MemoryError) as error:
        return _fail(str(error) or "Out of memory.", 1)
    except (KeyboardInterrupt, typer.Abort):
        code = 130
    return _fail("Interrupted.", 1) if code == 130 else code or 0


def _collect_less() -> None:
    """Numba's import makes many objects that last. Don't keep searching them for garbage."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _spread(arguments: list[str]) -> list[str]:
    """Typer's options take one value each, so repeat `--against` for each agent after it."""
    spread: list[str] = []
    for word in arguments:
        if arguments[0] == "play" and spread[-2:-1] == ["--against"] and not word.startswith("-"):
            spread.append("--against")
        spread.append(word)
    return spread


def _fail(message: str, code: int) -> int:
    say(f"dicewise: {message}")
    return code


def _app(first_word: str) -> typer.Typer:
    """The command that was asked for, alone, so that it doesn't wait for the others to load."""
    app = typer.Typer(
        add_completion=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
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
