"""dicewise learn"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from dicewise._common.outputs import FileKind, check_outputs
from dicewise.cli._options import Goal, Json, PigGame, Seed
from dicewise.cli._output import print_result, progress
from dicewise.cli._results import deliver, so_far


def _share(text: str) -> Any:
    return typer.Option(metavar="0..1", help=text, rich_help_panel="Methods that sample")


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text, rich_help_panel="Saving")


def command(
    game: PigGame,
    goal: Goal = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="M",
            help="q-learning, sarsa or monte-carlo, from sampled rolls; "
            "value-iteration or policy-iteration, from the odds.",
        ),
    ] = "q-learning",
    steps: Annotated[
        float | None,
        typer.Option(
            metavar="N", help="The budget: moves, such as 1e9, or passes over all states."
        ),
    ] = None,
    exploration: Annotated[float | None, _share("The chance of a random move.")] = None,
    final_exploration: Annotated[float | None, _share("That chance from half-way on.")] = None,
    starts: Annotated[float | None, _share("The share of games that start at random.")] = None,
    step_size: Annotated[float | None, _share("The step size; constant without --decay.")] = None,
    decay: Annotated[float | None, _share("Divide the step size by visits to this power.")] = None,
    average: Annotated[float | None, _share("Average Q over this last share of the run.")] = None,
    out: Annotated[Path | None, _file("Save the policy, for grade, play and match.")] = None,
    curve: Annotated[Path | None, _file("Save the learning curve as CSV.")] = None,
    plot: Annotated[Path | None, _file("Draw the learning curve: PNG, SVG or PDF.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Learn by self-play, and compare the result with optimal play.

    The defaults depend on the size of the game, and are printed with the result.
    """
    from dicewise.pig.learning import learn

    check_outputs([curve, plot], [game], own={FileKind.POLICY: out})
    if plot:
        from dicewise._support.figures import check_figure_path

        check_figure_path(plot)
    with progress("Learning") as report:
        work = partial(
            learn,
            game,
            goal,
            method=method,
            steps=steps,
            exploration=exploration,
            final_exploration=final_exploration,
            starts=starts,
            step_size=step_size,
            decay=decay,
            average=average,
            seed=seed,
            progress=report,
        )
        run, stopped = so_far(work)

    def draw(path: Path) -> None:
        from dicewise.pig import plots

        plots.save_figure(plots.learning(run), path)

    saves = [(out, run.policy.save), (curve, run.save_curve), (plot, draw)]
    deliver(saves, lambda _: print_result(run, as_json), stopped)
