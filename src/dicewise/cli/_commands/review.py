"""dicewise review: the coach's view of a recorded game, or of many."""

import re
from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.cli._options import Json, Move, Opponents, Seat
from dicewise.cli._output import print_json, print_result, progress, say
from dicewise.cli._records import games_of, graded_games
from dicewise.games import GAMES

_GAMES = 200


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record: one game a line.")],
    seat: Seat = None,
    game: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Which game, from 1. That seat's last if not given."),
    ] = None,
    every: Annotated[
        bool, typer.Option("--all", help="Find that player's leaks, over their games in the file.")
    ] = False,
    last: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"With --all: how many games, if not {_GAMES}."),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="ROUND.MOVE", help="Give the advice at one turn, anyone's: 3.2."),
    ] = None,
    move: Move = None,
    opponents: Opponents = None,
    as_json: Json = False,
) -> None:
    """Grade one player's moves in a recorded game, or find their leaks over many."""
    from dicewise import coach
    from dicewise.cli._terminal.advice import show_advice
    from dicewise.cli._terminal.review import show_review

    if every and (game or at):
        raise InputError("--all takes every game. Leave out --game and --at.")
    if (move is not None and at is None) or (last and not every):
        raise InputError("--move goes with --at, and --last with --all.")
    if every:
        graded = graded_games(file, seat, last or _GAMES, opponents)
        print_result(found := coach.leaks([(n, moves) for n, _, moves in graded]), as_json)
        if found.leaks and not as_json:
            say("To try these again, run `dicewise practice` with the same file and seat.")
            for leak in found.leaks:
                name = leak.positions[0][1].position.rules.name
                rules = name if name in GAMES else "RULES_FILE"
                say(f"For fresh positions: dicewise practice --rules {rules} --only {leak.drill}")
        return
    ((number, record, own),) = games_of(file, seat, wanted=game)
    if at is not None:
        show_advice(coach.turn_at(record, *_place(at)), record.players, move, opponents, as_json)
        return
    with progress("Reviewing") as report:
        review = coach.review(record, own, opponents=opponents, progress=report)
    if as_json:
        print_json(review.to_json())
    else:
        show_review(review, record, number)
        say(f"To try a move again, add: --game {number} --at PLACE --move MOVE")


def _place(text: str) -> tuple[int, int]:
    """A Pig game is one round."""
    if not (found := re.fullmatch(r"\s*(?:([0-9]{1,9})[.,:/ ]+)?([0-9]{1,9})\s*", text)):
        raise InputError(f"--at takes a round and a move, such as 3.2, not {quoted(text)}.")
    return int(found[1] or 1), int(found[2])
