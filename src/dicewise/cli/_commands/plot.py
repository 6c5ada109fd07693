"""dicewise plot"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicewise._common.outputs import check_outputs
from dicewise._support.errors import InputError
from dicewise._support.seeds import draw_seed
from dicewise._support.text import listing, quoted, suggestion
from dicewise.cli._options import Goal, Json, MemoryLimit, PigGame, Seed
from dicewise.cli._output import print_json, progress, say

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each figure, and the options that mean something to it.
_FIGURES = {
    "table": ["--policy"],
    "convergence": [],
    "boundary": ["--policy"],
    "section": ["--policy", "--opponent"],
    "reach": ["--policy"],
    "contours": ["--policy"],
    "learning": ["--curve", "--steps"],
    "mistakes": ["--policy"],
}
_STEPS = 20_000_000


def command(
    game: PigGame,
    figure: Annotated[str, typer.Argument(metavar="FIGURE", help=f"{listing(_FIGURES)}.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf file.")],
    goal: Goal = None,
    policy: Annotated[
        str | None, typer.Option("--policy", metavar="POLICY", help="Draw this, not optimal play.")
    ] = None,
    opponent: Annotated[
        int | None, typer.Option(metavar="N", help="For section. 30% of the goal if not given.")
    ] = None,
    curve: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="For learning: a saved curve. May be repeated."),
    ] = None,
    steps: Annotated[
        float | None, typer.Option(metavar="N", help="For learning: the budget of each new run.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The figure's title.")] = None,
    seed: Seed = None,
    memory_limit: MemoryLimit = None,
    as_json: Json = False,
) -> None:
    """Draw a picture of a Pig game.

    \b
    table        the hold table as a heat map
    convergence  value iteration settling on the true chances
    boundary     the roll/hold boundary in three dimensions
    section      its cross-section at one score of the opponent's
    reach        the states that optimal play reaches
    contours     the chance of winning
    learning     saved learning curves, or new runs of three methods
    mistakes     where --policy differs from optimal play, and the cost
    """
    if figure not in _FIGURES:
        raise InputError(
            f"There is no figure called {quoted(figure)}.{suggestion(figure, _FIGURES)} "
            f"Choose {listing(_FIGURES)}."
        )
    given = {"--policy": policy, "--opponent": opponent, "--curve": curve, "--steps": steps}
    for option, value in given.items():
        if value is not None and option not in _FIGURES[figure]:
            users = listing((name for name in _FIGURES if option in _FIGURES[name]), "and")
            raise InputError(f"{option} is for {users}, not {figure}.")
    if figure == "mistakes" and policy is None:
        raise InputError("Say whose mistakes to draw: --policy POLICY.")
    from dicewise._support.figures import check_figure_path
    from dicewise.pig import plots

    check_figure_path(out)
    check_outputs([out], [game, policy, *(curve or ())])
    if figure == "learning":
        drawn = _learning(game, goal, curve, steps, seed, title)
    else:
        options = {option[2:]: value for option, value in given.items() if value is not None}
        drawn = getattr(plots, figure)(game, goal, title=title, **options)
    plots.save_figure(drawn, out)
    if as_json:
        print_json({"figure": figure, "out": str(out)})


def _learning(
    game: str,
    goal: int | None,
    curves: list[Path] | None,
    steps: float | None,
    seed: int | None,
    title: str | None,
) -> "Figure":
    from dicewise.pig import load_rules, plots
    from dicewise.pig.learning import SAMPLING, learn, read_curve

    rules = load_rules(game, goal)
    if curves:
        if steps is not None:
            raise InputError("--steps is for new runs, and --curve draws saved ones. Give one.")
        distinct = len({path.stem for path in curves}) == len(curves)
        return plots.learning(
            {p.stem if distinct else str(p): read_curve(p) for p in curves}, title=title
        )
    seed, runs = draw_seed() if seed is None else seed, []
    for method in SAMPLING:
        with progress(method) as report:
            budget = _STEPS if steps is None else steps
            runs.append(learn(rules, method=method, steps=budget, seed=seed, progress=report))
    say(f"Seed: {seed}")
    return plots.learning(runs, title=title)
