"""dicewise advise: roll or hold?"""

from dataclasses import asdict
from typing import Annotated

import typer

from dicewise import pig
from dicewise.cli._options import Goal, Json, PigGame
from dicewise.cli._output import print_json, progress

# So that a negative score is refused as a score, rather than as an unknown option.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def command(
    game: PigGame,
    score: Annotated[int, typer.Argument(metavar="SCORE", help="Your score, before this turn.")],
    opponent: Annotated[int, typer.Argument(metavar="OPPONENT", help="Your opponent's score.")],
    turn_total: Annotated[
        int, typer.Argument(metavar="TURN_TOTAL", help="Your points so far this turn.")
    ],
    goal: Goal = None,
    as_json: Json = False,
) -> None:
    """Say whether to roll or hold, and the chance of winning after each."""
    rules = pig.load_rules(game, goal)
    rules.check_position(score, opponent, turn_total)
    with progress(f"Solving {rules}") as report:
        advice = pig.solve(rules, progress=report).advise(score, opponent, turn_total)
    if as_json:
        print_json(asdict(advice))
    else:
        print(advice.describe(rules.verb))
