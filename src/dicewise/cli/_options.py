"""Options that mean the same in every command."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else.")]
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
