"""What `match` and `tournament` share: their options, and running one from the command line."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicewise._support.errors import ChangedPlayerError
from dicewise._support.files import write_text
from dicewise.agents import AGENT_FORMS
from dicewise.cli._output import print_json, progress, say
from dicewise.cli._results import FileToSave, deliver
from dicewise.cli._terminal.screen import Quit, Screen, word_in
from dicewise.games import GAMES

if TYPE_CHECKING:
    from dicewise.arena import Result

_SCALE, _FILES = "Scale", "Files"
# A run that is shorter than this is quicker to repeat than to read about.
_WORTH_RESUMING_SECONDS = 10

Agents = Annotated[
    list[str],
    typer.Argument(
        metavar="AGENT",
        help=f"{AGENT_FORMS}; NAME=AGENT names one. A tournament takes a class's folder or zip. "
        "For a Pig game, policies: optimal, hold-at-N, keep-pace, a file or FILE.py:NAME.",
    ),
]
Rules = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help=f"{', '.join(GAMES)} or a rules file.",
    ),
]
Jobs = Annotated[
    int, typer.Option(metavar="N", help="Play in this many processes.", rich_help_panel=_SCALE)
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.", rich_help_panel=_SCALE),
]
Send = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="PATH",
        help="A data file or folder that an agent reads, for the cluster. May be repeated.",
        rich_help_panel=_SCALE,
    ),
]
Record = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Add every game to this record.", rich_help_panel=_FILES),
]
Save = Annotated[
    Path | None,
    typer.Option(
        "--save",
        "--resume",
        metavar="FILE",
        help="Save results here as they come. The same command carries on from them.",
        rich_help_panel=_FILES,
    ),
]
Csv = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write the standings as CSV.", rich_help_panel=_FILES),
]
Chart = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Draw them as PNG, SVG or PDF.", rich_help_panel=_FILES),
]


def hold(
    event: Callable[..., "Result"],
    *,
    save: Path | None,
    record: Path | None,
    csv: Path | None,
    chart: Path | None,
    style: bool,
    as_json: bool,
) -> None:
    """Run `event(save=, record=, outputs=, progress=)`, then print and write its result."""
    if chart:
        from dicewise._support.figures import check_figure_path, save_figure

        check_figure_path(chart)
    event = partial(event, record=record, outputs=[path for path in (csv, chart) if path])

    def show(result: "Result") -> None:
        if as_json:
            print_json(result.to_json(timing=style))
        else:
            print(result.to_text(style=style), flush=True)

    try:
        result = _resumably(event, save)
    except ChangedPlayerError as error:
        show(error.result)
        if not save or as_json or not _starts_again(save):
            raise
        result = _resumably(event, save)
    saves: list[FileToSave] = [
        (csv, lambda path: write_text(path, result.to_csv())),
        (chart, lambda path: save_figure(result.chart(), path)),
    ]
    deliver(saves, lambda _: show(result))


def _starts_again(save: Path) -> bool:
    """Ask, if a person is there, and then move the saved run out of the way."""
    screen = Screen()
    if not screen.is_live:
        return False
    names = (save.with_stem(f"{save.stem}-earlier-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists())
    with suppress(Quit):
        screen.line()
        screen.line(f"Start again with the players as they are now, and keep this run as {kept}?")
        if word_in(screen.input("yes or no> ")) in ("y", "yes"):
            save.rename(kept)
            return True
    return False


def _resumably(event: Callable[..., "Result"], save: Path | None) -> "Result":
    """Without `--save` the run is saved all the same, in a file that goes when it is complete."""
    path = save or _scratch_file()
    how = "the same command." if save else f"the same command and --resume {path}"
    started, has_results, told = time.monotonic(), False, bool(save) or not path
    try:
        with progress("Playing") as show:

            def report(done: float, total: float) -> None:
                nonlocal has_results, told
                show(done, total)
                has_results = done > 0
                if not told and time.monotonic() - started > _WORTH_RESUMING_SECONDS:
                    told = True
                    say(f"If this run is cut short, carry on with {how}")

            result = event(save=path, progress=report)
        has_results = False
    except ChangedPlayerError:
        has_results = False
        raise
    finally:
        if has_results and path:
            say(f"The results so far are saved. Carry on with {how}")
        elif path and not save:
            path.unlink(missing_ok=True)
    return result


def _scratch_file() -> Path | None:
    try:
        descriptor, name = tempfile.mkstemp(prefix="dicewise-run-", suffix=".jsonl")
    except OSError:  # As in a read-only container.
        return None
    os.close(descriptor)
    return Path(name)
