"""dicewise experiment"""

from pathlib import Path
from typing import Annotated

import typer

from dicewise.cli._options import Json, Seed
from dicewise.cli._output import print_json, progress


def command(
    goal: Annotated[
        int, typer.Option(metavar="N", help="Piglet's goal. Two trials play to three times it.")
    ] = 4,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many runs of each kind.")] = 20,
    steps: Annotated[float, typer.Option(metavar="N", help="The moves in each run.")] = 20_000_000,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Runs at once. One a core if not given.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw every run: PNG, SVG or PDF.")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Find out whether self-play always leads to optimal play, over many runs of Piglet."""
    from dicewise.pig.learning import run_experiment

    if plot:
        from dicewise._figures import check_figure_path

        check_figure_path(plot)
    with progress("Learning") as report:
        experiment = run_experiment(
            goal=goal, seeds=seeds, steps=steps, seed=seed, jobs=jobs, progress=report
        )
    if plot:
        from dicewise.pig import plots

        plots.save_figure(plots.experiment(experiment), plot)
    if as_json:
        print_json(experiment.to_json())
    else:
        print(experiment)
