"""Options that mean the same in every command."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.errors import InputError
from dicewise._support.memory_limit import MEMORY_LIMIT, MEMORY_VARIABLE
from dicewise._support.text import quoted


def _limit_memory(context: typer.Context, megabytes: int | None) -> None:
    if megabytes is not None:
        before = os.environ.get(MEMORY_VARIABLE, "")
        context.call_on_close(lambda: os.environ.update({MEMORY_VARIABLE: before}))
        os.environ[MEMORY_VARIABLE] = str(megabytes)


def dice_in(text: str | None) -> int | tuple[int, ...] | None:
    """What `--dice` gives: one number for all, or one for each seat."""
    if text is None:
        return None
    parts = re.split(r"[,;\s]+", text.strip(", "))
    if not all(re.fullmatch(r"-?[0-9]{1,9}", part) for part in parts):
        raise InputError(f"--dice is a number, or one a seat as in 4,3,5; not {quoted(text)}.")
    return tuple(map(int, parts)) if parts[1:] else int(parts[0])


Dice = Annotated[
    str | None,
    typer.Option(metavar="N", help="Dice each, if not five; or for each seat, as in 4,3,5."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else.")]
Seat = Annotated[
    str | None,
    typer.Option(
        "--seat", metavar="SEAT", help="A name, or a number from 0. Yours, or else the first."
    ),
]
Move = Annotated[
    str | None, typer.Option("--move", metavar="MOVE", help='A move to judge, such as "4 5".')
]
Opponents = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KIND",
        help="unknown, honest, bluffer, champion or perfect: one for all, or one each in order.",
    ),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="Repeat a run exactly. Drawn if not given.")
]
Goal = Annotated[
    int | None, typer.Option(metavar="N", help="The score that wins a Pig game, if not its own.")
]
PigGame = Annotated[
    str,
    typer.Argument(metavar="GAME", help="piglet, pig, two-dice-pig, big-pig or a rules file."),
]
MoveSeconds = Annotated[
    float,
    typer.Option(
        min=0.001,
        max=86_400,
        metavar="S",
        help="A Soar agent or FILE.py:NAME forfeits a move that takes longer.",
    ),
]
MemoryLimit = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=10**8,
        metavar="MB",
        callback=_limit_memory,
        help=f"The memory for each Soar agent or FILE.py:NAME, if not {MEMORY_LIMIT:,}.",
    ),
]
Database = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Where games are kept, if not in your data folder."),
]
