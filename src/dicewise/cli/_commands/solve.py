"""dicewise solve: optimal play for a game of the Pig family."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicewise import pig
from dicewise._common.outputs import check_outputs
from dicewise.cli._options import Goal, Json, PigGame
from dicewise.cli._output import print_json, progress, say
from dicewise.cli._results import deliver

if TYPE_CHECKING:
    from fractions import Fraction

    from dicewise.pig import Solution


def command(
    game: PigGame,
    goal: Goal = None,
    exact: Annotated[bool, typer.Option("--exact", help="Work in fractions.")] = False,
    equations: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="standard, or same-player: never one minus the opponent's chance."
        ),
    ] = "standard",
    values: Annotated[
        bool, typer.Option("--values", help="Print every state's value, in place of the table.")
    ] = False,
    show_equations: Annotated[
        bool, typer.Option("--show-equations", help="Print the equations, in place of the table.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="Save the table: FILE.txt or FILE.csv."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Print the optimal hold table of Piglet, Pig or a game like them.

    Row i, column j is the smallest turn total at which to hold, on a score of i against j.
    """
    from dicewise.pig import check_table_path, check_values_goal, equation_lines, value_lines

    rules = pig.load_rules(game, goal)
    if out:
        check_table_path(out)
        check_outputs([out], [game])
    same_player = equations == "same-player"
    written = equation_lines(rules, same_player) if show_equations else []
    if values:
        check_values_goal(rules)
    with progress(f"Solving {rules}") as report:
        solution = pig.solve(rules, exact=exact, equations=equations, progress=report)
    turns = [] if not values else ["A", "B"] if same_player else [None]
    listed = {turn: solution.values(other_turn=turn == "B") for turn in turns}

    def show(is_saved: bool) -> None:
        if as_json:
            lists = {
                "other_turn_values" if t == "B" else "values": _rows(v) for t, v in listed.items()
            }
            print_json(
                {**solution.to_json(), **lists, **({"equations": written} if written else {})}
            )
            if solution.too_close:
                say(solution.summary())
        elif written or listed:
            parts = [written, *(value_lines(listed[turn], turn) for turn in turns)]
            print(*filter(None, map("\n".join, parts)), sep="\n\n", flush=True)
            say(solution.summary())
        elif out and is_saved:
            print(solution.summary())
            say(f"Saved the hold table in {out}.")
        else:
            _print_table(solution)
            # Unless a fraction was asked for, standard output is the table alone, fit for a pipe.
            (print if exact else say)(solution.summary())

    deliver([(out, solution.save)], show)


def _rows(values: "dict[tuple[int, int, int], float | Fraction]") -> list[dict[str, object]]:
    from dicewise.pig import fraction_text

    return [
        {"score": i, "opponent": j, "turn_total": k, "win": float(win)}
        | ({} if isinstance(win, float) else {"win_exact": fraction_text(win)})
        for (i, j, k), win in values.items()
    ]


def _print_table(solution: "Solution") -> None:
    """Print the table, or a sample if it would wrap on the screen."""
    from dicewise.pig import sampled_text, table_text

    text, columns = table_text(solution.hold), shutil.get_terminal_size().columns
    if not sys.stdout.isatty() or len(text.partition("\n")[0]) <= columns:
        print(text, flush=True)
    else:
        print(sampled_text(solution.hold, columns))
        print("The whole table is too wide for the screen. Save it with --out FILE, or pipe it.")
