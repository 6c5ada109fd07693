"""dicewise experiment"""

from pathlib import Path
from typing import Annotated

import typer

from dicewise._common.outputs import check_outputs
from dicewise.cli._options import Json, Seed
from dicewise.cli._output import print_result, progress
from dicewise.cli._results import deliver, so_far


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
        from dicewise._support.figures import check_figure_path

        check_figure_path(plot)
        check_outputs([plot])
    with progress("Learning") as report:
        experiment, stopped = so_far(
            lambda: run_experiment(
                goal=goal, seeds=seeds, steps=steps, seed=seed, jobs=jobs, progress=report
            )
        )

    def draw(path: Path) -> None:
        from dicewise.pig import plots

        plots.save_figure(plots.experiment(experiment), path)

    deliver([(plot, draw)], lambda _: print_result(experiment, as_json), stopped)
