"""`dicewise equilibrium`"""

import zipfile
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.errors import InputError
from dicewise._support.outputs import FileKind, check_outputs
from dicewise.cli._options import Json
from dicewise.cli._output import print_json, progress, say
from dicewise.cli._results import deliver
from dicewise.michigan import RULE_SETS, USUAL_DICE, load_rules


class Exacts(StrEnum):
    BOTH = "both"
    OPENER = "opener"
    RESPONDER = "responder"
    NONE = "none"


def command(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME",
            help=f"{', '.join(RULE_SETS)}, a rules file, openspiel, or a file from --out.",
        ),
    ] = "michigan",
    dice: Annotated[
        tuple[int, int] | None,
        typer.Option(
            metavar="N N",
            help="The opener's dice, then the responder's: 1 1 by default. Up to three in all, "
            "or four with no pushes or passes.",
        ),
    ] = None,
    exact: Annotated[
        Exacts | None,
        typer.Option(case_sensitive=False, help="Who still has an exact call. Both by default."),
    ] = None,
    starting_dice: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most that an exact can win back to. 5 by default."),
    ] = None,
    after: Annotated[
        list[str] | None,
        typer.Option(metavar="MOVES", help='Show the decision after these: "1 4, 2 5 push 5".'),
    ] = None,
    target: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Solve to this exploitability. By default 0.00005, or 0.002 with three dice "
            "and 0.004 with four.",
        ),
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many. 5,000 by default.")
    ] = None,
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Show the champion's own solution, without solving.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the whole strategy, as a .npz file.")
    ] = None,
    json: Json = False,
) -> None:
    """Solve a small round of liar's dice to equilibrium, and show the strategy."""
    from dicewise import equilibrium
    from dicewise.equilibrium import ITERATIONS, OPENSPIEL, read_moves

    name, moves = game.strip().lower(), read_moves(",".join(after or ()))
    table = {"--dice": dice, "--exact": exact, "--starting-dice": starting_dice}
    table |= {"--shipped": shipped or None}
    effort = {"--target": target, "--iterations": iterations}
    check_outputs((), [game], own={FileKind.ROUND: out})

    wanted: equilibrium.Endgame | str = name
    if name != OPENSPIEL and not (name.endswith(".npz") or zipfile.is_zipfile(game)):
        rules, left = load_rules(game), exact or Exacts.BOTH
        if rules.exact != "once":
            _refuse({"--exact": exact}, f"is for an exact that can be spent: {rules.name} has none")
        wanted = equilibrium.Endgame(
            dice=dice or (1, 1),
            exact=(left in ("both", "opener"), left in ("both", "responder")),
            starting_dice=USUAL_DICE if starting_dice is None else starting_dice,
            rules=rules,
        )
    if isinstance(wanted, str):
        _refuse(table, "is only for a round of a rule set that is yet to be solved")
    if isinstance(wanted, str) and name != OPENSPIEL:
        _refuse(effort, "has no effect on a saved solution")
        solution = equilibrium.load_solution(game)
    elif shipped and not isinstance(wanted, str):
        _refuse(effort, "has no effect with --shipped")
        solution = equilibrium.shipped_solution(wanted)
    else:
        limit = ITERATIONS if iterations is None else iterations
        with progress("Solving") as report:
            solution = equilibrium.solve(wanted, target=target, iterations=limit, progress=report)

    def show(is_saved: bool) -> None:
        if out and is_saved:
            say(f"Saved {out}")
        if json:
            print_json(solution.to_json(moves))
        else:
            print(solution.describe(moves))

    deliver([(out, solution.save)], show)


def _refuse(options: Mapping[str, object], why: str) -> None:
    for option, value in options.items():
        if value is not None:
            raise InputError(f"{option} {why}.")
