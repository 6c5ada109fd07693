"""`dicewise tournament`: a round robin."""

from functools import partial
from typing import Annotated

import typer

from dicewise.agents import MOVE_SECONDS
from dicewise.cli import _arena
from dicewise.cli._options import Dice, Goal, Json, MemoryLimit, MoveSeconds, Seed, dice_in
from dicewise.cli._output import say


def command(
    agents: _arena.Agents,
    games: Annotated[int, typer.Option(metavar="N", help="Games at each table.")] = 200,
    seats: Annotated[int, typer.Option(metavar="N", help="Players at each table.")] = 2,
    layout: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="How a class's files are named, as for grade."),
    ] = None,
    rules: _arena.Rules = "michigan",
    dice: Dice = None,
    goal: Goal = None,
    seed: Seed = None,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    memory_limit: MemoryLimit = None,
    as_json: Json = False,
    record: _arena.Record = None,
    save: _arena.Save = None,
    csv: _arena.Csv = None,
    chart: _arena.Chart = None,
    jobs: _arena.Jobs = 1,
    scheduler: _arena.Scheduler = None,
    send: _arena.Send = None,
) -> None:
    """Play a round robin, for ratings, a cross-table and each agent's style."""
    from dicewise.classroom import tournament

    event = partial(
        tournament,
        agents,
        games=games,
        seats=seats,
        layout=layout,
        tell=say,
        rules=rules,
        dice=dice_in(dice),
        goal=goal,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        files=send or (),
        move_seconds=move_seconds,
    )
    _arena.hold(event, save=save, record=record, csv=csv, chart=chart, style=True, as_json=as_json)
