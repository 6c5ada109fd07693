"""`dicewise train`: train a player by self-play, as the champion was."""

from pathlib import Path
from typing import Annotated

import typer

from dicewise.cli._options import Json, Seed
from dicewise.cli._output import print_result, progress
from dicewise.training import Plan, train

_USUAL = Plan()


def command(
    folder: Annotated[
        Path,
        typer.Argument(metavar="FOLDER", help="Where the checkpoint, weights and curves are kept."),
    ],
    steps: Annotated[
        int, typer.Option(metavar="N", help="Decisions for the player to learn from.")
    ] = _USUAL.steps,
    critic_steps: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Decisions for the critic, which values a table between rounds.",
            show_default="a tenth of the steps",
        ),
    ] = None,
    guard_steps: Annotated[
        int,
        typer.Option(metavar="N", help="Decisions for a new heads-up policy."),
    ] = _USUAL.guard_steps,
    guard_rules: Annotated[
        str, typer.Option(metavar="NAME", help="The rule set that the heads-up policy learns.")
    ] = _USUAL.guard_rules,
    start: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="Go on from champion or a weights file.")
    ] = None,
    learning_rate: Annotated[
        tuple[float, float], typer.Option(metavar="FIRST LAST", help="It falls in a line.")
    ] = _USUAL.learning_rate,
    entropy: Annotated[
        tuple[float, float],
        typer.Option(metavar="FIRST LAST", help="The bonus for mixing. It falls geometrically."),
    ] = _USUAL.entropy,
    sparring: Annotated[
        float, typer.Option(metavar="SHARE", help="Tables that seat simple, quirky players.")
    ] = _USUAL.sparring,
    width: Annotated[
        int, typer.Option(metavar="N", help="Units for each face, in a new network.")
    ] = _USUAL.width,
    blocks: Annotated[
        int, typer.Option(metavar="N", help="Layers after the first, in a new network.")
    ] = _USUAL.blocks,
    tables: Annotated[
        int, typer.Option(metavar="N", help="Games in play at once.")
    ] = _USUAL.tables,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Train a player of liar's dice by self-play. The same command resumes a stopped run."""
    plan = Plan(
        steps=steps,
        critic_steps=steps // 10 if critic_steps is None else critic_steps,
        guard_steps=guard_steps,
        guard_rules=guard_rules,
        start=start,
        learning_rate=learning_rate,
        entropy=entropy,
        sparring=sparring,
        width=width,
        blocks=blocks,
        tables=tables,
    )
    with progress("Training") as report:
        run = train(folder, plan, seed=seed, progress=report)
    print_result(run, json)
