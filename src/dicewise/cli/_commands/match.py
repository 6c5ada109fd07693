"""`dicewise match`: agents at one table."""

from functools import partial
from typing import Annotated

import typer

from dicewise._support.errors import InputError
from dicewise.agents import MOVE_SECONDS
from dicewise.cli import _arena
from dicewise.cli._options import Dice, Goal, Json, MemoryLimit, MoveSeconds, Seed, dice_in

_TEST = "Sequential test"


def _rate(help: str) -> object:
    return typer.Option(metavar="P", help=help, rich_help_panel=_TEST)


def command(
    agents: _arena.Agents,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", help="Games to play: 1,000, or with --sprt at most 100,000."),
    ] = None,
    rules: _arena.Rules = "michigan",
    dice: Dice = None,
    goal: Goal = None,
    seed: Seed = None,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    memory_limit: MemoryLimit = None,
    style: Annotated[
        bool, typer.Option("--style", help="Also show how each plays, and its time a move.")
    ] = False,
    as_json: Json = False,
    sprt: Annotated[
        bool,
        typer.Option(
            "--sprt",
            help="Stop as soon as it is clear whether the first agent is better.",
            rich_help_panel=_TEST,
        ),
    ] = False,
    margin: Annotated[float | None, _rate("The gain in win rate to find, if not 0.02.")] = None,
    alpha: Annotated[float | None, _rate("The risk of a false 'better', if not 0.05.")] = None,
    beta: Annotated[float | None, _rate("The risk of missing that gain, if not 0.05.")] = None,
    record: _arena.Record = None,
    save: _arena.Save = None,
    csv: _arena.Csv = None,
    chart: _arena.Chart = None,
    jobs: _arena.Jobs = 1,
    scheduler: _arena.Scheduler = None,
    send: _arena.Send = None,
) -> None:
    """Play agents against each other, on the same dice from every seat."""
    from dicewise.arena import Sprt, match

    rates = {"margin": margin, "alpha": alpha, "beta": beta}
    given = {name: rate for name, rate in rates.items() if rate is not None}
    if given and not sprt:
        raise InputError(f"--{next(iter(given))} belongs to the sequential test. Add --sprt.")
    event = partial(
        match,
        agents,
        games=games,
        sprt=Sprt(**given) if sprt else None,
        rules=rules,
        dice=dice_in(dice),
        goal=goal,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        files=send or (),
        move_seconds=move_seconds,
    )
    _arena.hold(event, save=save, record=record, csv=csv, chart=chart, style=style, as_json=as_json)
