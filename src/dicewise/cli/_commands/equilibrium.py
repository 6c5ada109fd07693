"""`dicewise equilibrium`"""

import zipfile
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dicewise._common.outputs import FileKind, check_outputs
from dicewise._support.errors import InputError
from dicewise.cli._options import Json
from dicewise.cli._output import print_json, progress, say
from dicewise.cli._results import deliver
from dicewise.michigan import FACES, RULE_SETS, USUAL_DICE, load_rules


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
            help="The opener's dice, then the responder's: 1 1 by default. Up to six each, "
            "or four in all with pushes or passes.",
        ),
    ] = None,
    lives: Annotated[
        tuple[int, int] | None,
        typer.Option(
            metavar="N N",
            help="In a game for lives: the opener's, then the responder's. All of them by default.",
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
    face: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Group the cups by how many of this face they hold. By default, the last bid's.",
        ),
    ] = None,
    holding: Annotated[
        int | None, typer.Option(metavar="N", help="List each cup that holds so many of that face.")
    ] = None,
    target: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Solve each round to this exploitability. By default 0.00005 with a die each, "
            "rising to 0.004 with more.",
        ),
    ] = None,
    iterations: Annotated[
        int | None,
        typer.Option(metavar="N", help="Stop each round after this many. 20,000 by default."),
    ] = None,
    plain: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="Solve a restricted Nash response, to this share of plain players.",
        ),
    ] = None,
    faces: Annotated[
        int | None, typer.Option(metavar="N", help="A die's faces, for openspiel. 6 by default.")
    ] = None,
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Show the package's equilibrium, without solving.")
    ] = False,
    champion: Annotated[
        bool, typer.Option("--champion", help="Show what the champion plays by default instead.")
    ] = False,
    cheat_sheet: Annotated[
        bool, typer.Option("--cheat-sheet", help="Print a solved game's play on one page.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Solve every round that can follow too, and save them all as a .npz file. "
            "The same command then resumes a stopped run.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Solve a heads-up round of liar's dice, prove its bound, and show the strategy."""
    from dicewise import equilibrium
    from dicewise.equilibrium import OPENSPIEL, Endgame, OpenSpielGame, read_moves

    name, moves = game.strip().lower(), read_moves(",".join(after or ()))
    table = {"--exact": exact, "--starting-dice": starting_dice}
    table |= {"--shipped": shipped or None, "--champion": champion or None}
    effort = {"--target": target, "--iterations": iterations, "--plain": plain}
    grouping = {"--face": face, "--holding": holding}
    if cheat_sheet:
        others = {"--dice": dice, "--lives": lives, "--after": after, "--faces": faces}
        _refuse(
            table | effort | grouping | others | {"--out": out}, "has no effect on a cheat sheet"
        )
        sheet = equilibrium.cheat_sheet(game)
        if json:
            print_json(sheet.to_json())
        else:
            print(sheet)
        return
    if json:
        _refuse(grouping, "has no effect on the JSON, which has every cup")
    check_outputs((), [game], own={FileKind.ROUND: out})
    if name != OPENSPIEL:
        _refuse({"--faces": faces}, "is only for openspiel")

    wanted: Endgame | OpenSpielGame | None = None
    if name == OPENSPIEL:
        _refuse({"--lives": lives}, "is not for openspiel, which is one round")
        wanted = OpenSpielGame(dice or (1, 1), len(FACES) if faces is None else faces)
    elif not (name.endswith(".npz") or zipfile.is_zipfile(game)):
        rules, left = load_rules(game), exact or Exacts.BOTH
        if rules.exact != "once":
            _refuse({"--exact": exact}, f"is for an exact that can be spent: {rules.name} has none")
        wanted = Endgame(
            dice=dice or (1, 1),
            exact=(left in ("both", "opener"), left in ("both", "responder")),
            starting_dice=max(USUAL_DICE, *dice or (1,))
            if starting_dice is None
            else starting_dice,
            rules=rules,
            lives=lives,
        )
    if not isinstance(wanted, Endgame):
        _refuse(table, "is only for a round of a rule set that is yet to be solved")

    copy = out
    if wanted is None:
        _refuse(effort, "has no effect on a saved solution")
        solution = equilibrium.load_solution(game, dice, lives)
    elif isinstance(wanted, Endgame) and (shipped or champion):
        _refuse(effort, "has no effect on a shipped solution")
        solution = equilibrium.shipped_solution(wanted, restricted=champion)
    else:
        with progress("Solving") as report:
            solution = equilibrium.solve(
                wanted, target=target, iterations=iterations, out=out, plain=plain or 0.0,
                progress=report,
            )  # fmt: skip
        copy = None

    def show(is_saved: bool) -> None:
        if out and is_saved:
            say(f"Saved {out}")
        if json:
            print_json(solution.to_json(moves))
        else:
            print(solution.describe(moves, face=face, holding=holding))

    deliver([(copy, solution.save)], show)


def _refuse(options: Mapping[str, object], why: str) -> None:
    for option, value in options.items():
        if value is not None:
            raise InputError(f"{option} {why}.")
